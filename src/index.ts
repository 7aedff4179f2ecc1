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
export * from "./controller/events/index.js"
export * as Health from "./controller/Health.js"
export * as Prometheus from "./controller/prometheus/Prometheus.js"
export * from "./crd/index.js"
export * as Deploy from "./deploy/Deploy.js"
export * from "./endpoints/index.js"
export * as Filter from "./informer/Filter.js"
export * as Informer from "./informer/Informer.js"
export { ResyncScheduler, type ResyncSchedulerService } from "./informer/ResyncScheduler.js"
export * as Kube from "./Kube.js"
export * as Kinds from "./kinds/Kinds.js"
export * from "./leader/index.js"
export type { ApiRequest, ApiResponse } from "./model/api.js"
export type { Added, Change, Deleted, Resync, Updated } from "./model/change.js"
export { InformerStopped, SubscriberOverflow } from "./model/informerErrors.js"
export * as KubeError from "./model/KubeError.js"
export * as LabelSelector from "./model/LabelSelector.js"
export * as Owner from "./model/Owner.js"
export { type KubeObject, keyOf, type Live, type ObjectName, type ObjectRef } from "./model/object.js"
export * as Quantity from "./model/Quantity.js"
export * as Resource from "./model/Resource.js"
export type { Fields, LabelMatch, Labels } from "./model/selectors.js"
export * as Version from "./model/Version.js"
export * as Crd from "./operations/Crd.js"
export * from "./operations/index.js"
export * as Manifests from "./operations/Manifests.js"
export * as Wait from "./operations/Wait.js"
export * as Plugin from "./plugin/Plugin.js"
export {
  type Indexer,
  InformerStore,
  type InformerStoreService,
  type Store,
  type StoreOptions,
} from "./store/InformerStore.js"
export type { WatchEvent, WatchItem, WatchOptions } from "./watch/events.js"
export * as TimeTravel from "./watch/TimeTravel.js"
export { WatchStream, type WatchStreamService } from "./watch/WatchStream.js"
export { Client } from "./writes/Client.js"
