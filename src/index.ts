// What `Kube.layer` provides, and what is built on it.

export { Connection, type ConnectionOptions, type ConnectionService } from "./client/Connection.js"
export type {
  ApplyOptions,
  CreateOptions,
  DeepPartial,
  DeleteOptions,
  JsonPatchOperation,
  ListOptions,
  ListResult,
  Patch,
  UpdateOptions,
  WriteOptions,
} from "./client/options.js"
export type { ClientService } from "./client/service.js"
export * from "./conditions/index.js"
export * as Controller from "./controller/Controller.js"
export * as Child from "./controller/children/Child.js"
export * from "./crd/index.js"
export * as Deploy from "./deploy/Deploy.js"
export * from "./endpoints/index.js"
export * from "./events/EventRecorder.js"
export * as Filter from "./informer/Filter.js"
export * as Informer from "./informer/Informer.js"
export { ResyncScheduler, type ResyncSchedulerService } from "./informer/ResyncScheduler.js"
export * as Kube from "./Kube.js"
export * as Kinds from "./kinds/Kinds.js"
export * as LeaderElection from "./leader/LeaderElection.js"
export type { ApiRequest, ApiResponse } from "./model/api.js"
export * as Checksum from "./model/Checksum.js"
export type { Added, Change, Deleted, Resync, Updated } from "./model/change.js"
export { InformerStopped, SubscriberOverflow } from "./model/informerErrors.js"
export * as KubeError from "./model/KubeError.js"
export * as LabelSelector from "./model/LabelSelector.js"
export * as Owner from "./model/Owner.js"
export { type KubeObject, keyOf, type Live, type ObjectName, type ObjectRef } from "./model/object.js"
export * as Quantity from "./model/Quantity.js"
export * as Resource from "./model/Resource.js"
export * as Secrets from "./model/Secrets.js"
export type { Fields, LabelMatch, Labels } from "./model/selectors.js"
export * as Version from "./model/Version.js"
export * as Explanations from "./observability/Explanations.js"
export * as Health from "./observability/Health.js"
export * as Prometheus from "./observability/Prometheus.js"
export * as Collection from "./operations/Collection.js"
export * as Crd from "./operations/crd/Crd.js"
export * as Discovery from "./operations/discovery/Discovery.js"
export * as Manifests from "./operations/manifests/Manifests.js"
export * as Pods from "./operations/pods/Pods.js"
export * as Scale from "./operations/Scale.js"
export * as ServiceAccounts from "./operations/ServiceAccounts.js"
export * as Wait from "./operations/waiting/Wait.js"
export * as Plugin from "./plugin/Plugin.js"
export * as Sharding from "./sharding/Sharding.js"
export { InformerStore, type InformerStoreService } from "./store/InformerStore.js"
export type { Indexer, Store, StoreOptions } from "./store/store.js"
export type { WatchEvent, WatchItem, WatchOptions } from "./watch/events.js"
export * as TimeTravel from "./watch/TimeTravel.js"
export { WatchStream, type WatchStreamService } from "./watch/WatchStream.js"
export { Client } from "./writes/Client.js"
