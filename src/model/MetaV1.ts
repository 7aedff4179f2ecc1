// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Condition` */
export interface Condition {
  lastTransitionTime: Time
  message: string
  observedGeneration?: number
  reason: string
  status: string
  type: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions` */
export interface DeleteOptions {
  apiVersion?: string
  dryRun?: string[]
  gracePeriodSeconds?: number
  ignoreStoreReadErrorWithClusterBreakingPotential?: boolean
  kind?: string
  orphanDependents?: boolean
  preconditions?: Preconditions
  propagationPolicy?: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.FieldSelectorRequirement` */
export interface FieldSelectorRequirement {
  key: string
  operator: string
  values?: string[]
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.FieldsV1` */
export interface FieldsV1 {}

/** `io.k8s.apimachinery.pkg.util.intstr.IntOrString` */
export type IntOrString = number | string

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector` */
export interface LabelSelector {
  matchExpressions?: LabelSelectorRequirement[]
  matchLabels?: {
    [k: string]: string
  }
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelectorRequirement` */
export interface LabelSelectorRequirement {
  key: string
  operator: string
  values?: string[]
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.ManagedFieldsEntry` */
export interface ManagedFieldsEntry {
  apiVersion?: string
  fieldsType?: string
  fieldsV1?: FieldsV1
  manager?: string
  operation?: string
  subresource?: string
  time?: Time
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.MicroTime` */
export type MicroTime = string

/** `io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta` */
export interface ObjectMeta {
  annotations?: {
    [k: string]: string
  }
  creationTimestamp?: Time | null
  deletionGracePeriodSeconds?: number
  deletionTimestamp?: Time
  finalizers?: string[]
  generateName?: string
  generation?: number
  labels?: {
    [k: string]: string
  }
  managedFields?: ManagedFieldsEntry[]
  name?: string
  namespace?: string
  ownerReferences?: OwnerReference[]
  resourceVersion?: string
  selfLink?: string
  uid?: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.OwnerReference` */
export interface OwnerReference {
  apiVersion: string
  blockOwnerDeletion?: boolean
  controller?: boolean
  kind: string
  name: string
  uid: string
}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Preconditions` */
export interface Preconditions {
  resourceVersion?: string
  uid?: string
}

/** `io.k8s.apimachinery.pkg.api.resource.Quantity` */
export type Quantity = string

/** `io.k8s.apimachinery.pkg.runtime.RawExtension` */
export interface RawExtension {}

/** `io.k8s.apimachinery.pkg.apis.meta.v1.Time` */
export type Time = string
