// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Condition` */
export interface Condition {
  lastTransitionTime: Time
  message: string
  observedGeneration?: number | undefined
  reason: string
  status: string
  type: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions` */
export interface DeleteOptions {
  apiVersion?: string | undefined
  dryRun?: ReadonlyArray<string> | undefined
  gracePeriodSeconds?: number | undefined
  ignoreStoreReadErrorWithClusterBreakingPotential?: boolean | undefined
  kind?: string | undefined
  orphanDependents?: boolean | undefined
  preconditions?: Preconditions | undefined
  propagationPolicy?: string | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.FieldSelectorRequirement` */
export interface FieldSelectorRequirement {
  key: string
  operator: string
  values?: ReadonlyArray<string> | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.FieldsV1` */
export interface FieldsV1 {}

/** `io.k8s.apimachinery.pkg.util.intstr.IntOrString` */
export type IntOrString = number | string

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector` */
export interface LabelSelector {
  matchExpressions?: ReadonlyArray<LabelSelectorRequirement> | undefined
  matchLabels?: { [k: string]: string } | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelectorRequirement` */
export interface LabelSelectorRequirement {
  key: string
  operator: string
  values?: ReadonlyArray<string> | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.ManagedFieldsEntry` */
export interface ManagedFieldsEntry {
  apiVersion?: string | undefined
  fieldsType?: string | undefined
  fieldsV1?: FieldsV1 | undefined
  manager?: string | undefined
  operation?: string | undefined
  subresource?: string | undefined
  time?: Time | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.MicroTime` */
export type MicroTime = string

/** `io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta` */
export interface ObjectMeta {
  annotations?: { [k: string]: string } | undefined
  creationTimestamp?: Time | null | undefined
  deletionGracePeriodSeconds?: number | undefined
  deletionTimestamp?: Time | undefined
  finalizers?: ReadonlyArray<string> | undefined
  generateName?: string | undefined
  generation?: number | undefined
  labels?: { [k: string]: string } | undefined
  managedFields?: ReadonlyArray<ManagedFieldsEntry> | undefined
  name?: string | undefined
  namespace?: string | undefined
  ownerReferences?: ReadonlyArray<OwnerReference> | undefined
  resourceVersion?: string | undefined
  selfLink?: string | undefined
  uid?: string | undefined
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.OwnerReference` */
export interface OwnerReference {
  apiVersion: string
  blockOwnerDeletion?: boolean | undefined
  controller?: boolean | undefined
  kind: string
  name: string
  uid: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Preconditions` */
export interface Preconditions {
  resourceVersion?: string | undefined
  uid?: string | undefined
}

/** `io.k8s.apimachinery.pkg.api.resource.Quantity` */
export type Quantity = string

/** `io.k8s.apimachinery.pkg.runtime.RawExtension` */
export interface RawExtension {}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Time` */
export type Time = string
