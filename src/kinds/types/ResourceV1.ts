// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.resource.v1.AllocatedDeviceStatus` */
export interface AllocatedDeviceStatus {
  conditions?: MetaV1.Condition[] | null
  data?: MetaV1.RawExtension
  device: string
  driver: string
  networkData?: NetworkDeviceData
  pool: string
  shareID?: string
}

/** `io.k8s.api.resource.v1.AllocationResult` */
export interface AllocationResult {
  allocationTimestamp?: MetaV1.Time
  devices?: DeviceAllocationResult
  nodeSelector?: CoreV1.NodeSelector
}

/** `io.k8s.api.resource.v1.CELDeviceSelector` */
export interface CELDeviceSelector {
  expression: string
}

/** `io.k8s.api.resource.v1.CapacityRequestPolicy` */
export interface CapacityRequestPolicy {
  default?: MetaV1.Quantity | null
  validRange?: CapacityRequestPolicyRange
  validValues?: MetaV1.Quantity[]
}

/** `io.k8s.api.resource.v1.CapacityRequestPolicyRange` */
export interface CapacityRequestPolicyRange {
  max?: MetaV1.Quantity
  min: MetaV1.Quantity
  step?: MetaV1.Quantity
}

/** `io.k8s.api.resource.v1.CapacityRequirements` */
export interface CapacityRequirements {
  requests?: {
    [k: string]: MetaV1.Quantity
  }
}

/** `io.k8s.api.resource.v1.Counter` */
export interface Counter {
  value: MetaV1.Quantity
}

/** `io.k8s.api.resource.v1.CounterSet` */
export interface CounterSet {
  counters: {
    [k: string]: Counter
  }
  name: string
}

/** `io.k8s.api.resource.v1.Device` */
export interface Device {
  allNodes?: boolean
  allowMultipleAllocations?: boolean
  attributes?: {
    [k: string]: DeviceAttribute
  }
  bindingConditions?: string[]
  bindingFailureConditions?: string[]
  bindsToNode?: boolean
  capacity?: {
    [k: string]: DeviceCapacity
  }
  consumesCounters?: DeviceCounterConsumption[]
  name: string
  nodeName?: string
  nodeSelector?: CoreV1.NodeSelector
  taints?: DeviceTaint[]
}

/** `io.k8s.api.resource.v1.DeviceAllocationConfiguration` */
export interface DeviceAllocationConfiguration {
  opaque?: OpaqueDeviceConfiguration
  requests?: string[]
  source: string
}

/** `io.k8s.api.resource.v1.DeviceAllocationResult` */
export interface DeviceAllocationResult {
  config?: DeviceAllocationConfiguration[]
  results?: DeviceRequestAllocationResult[]
}

/** `io.k8s.api.resource.v1.DeviceAttribute` */
export interface DeviceAttribute {
  bool?: boolean
  int?: number
  string?: string
  version?: string
}

/** `io.k8s.api.resource.v1.DeviceCapacity` */
export interface DeviceCapacity {
  requestPolicy?: CapacityRequestPolicy
  value: MetaV1.Quantity
}

/** `io.k8s.api.resource.v1.DeviceClaim` */
export interface DeviceClaim {
  config?: DeviceClaimConfiguration[]
  constraints?: DeviceConstraint[]
  requests?: DeviceRequest[] | null
}

/** `io.k8s.api.resource.v1.DeviceClaimConfiguration` */
export interface DeviceClaimConfiguration {
  opaque?: OpaqueDeviceConfiguration
  requests?: string[]
}

/** `io.k8s.api.resource.v1.DeviceClass` */
export interface DeviceClass {
  apiVersion?: "resource.k8s.io/v1"
  kind?: "DeviceClass"
  metadata?: MetaV1.ObjectMeta
  spec: DeviceClassSpec
}

/** `io.k8s.api.resource.v1.DeviceClassConfiguration` */
export interface DeviceClassConfiguration {
  opaque?: OpaqueDeviceConfiguration
}

/** `io.k8s.api.resource.v1.DeviceClassSpec` */
export interface DeviceClassSpec {
  config?: DeviceClassConfiguration[]
  extendedResourceName?: string
  selectors?: DeviceSelector[]
}

/** `io.k8s.api.resource.v1.DeviceConstraint` */
export interface DeviceConstraint {
  distinctAttribute?: string
  matchAttribute?: string
  requests?: string[]
}

/** `io.k8s.api.resource.v1.DeviceCounterConsumption` */
export interface DeviceCounterConsumption {
  counterSet: string
  counters: {
    [k: string]: Counter
  }
}

/** `io.k8s.api.resource.v1.DeviceRequest` */
export interface DeviceRequest {
  exactly?: ExactDeviceRequest
  firstAvailable?: DeviceSubRequest[]
  name: string
}

/** `io.k8s.api.resource.v1.DeviceRequestAllocationResult` */
export interface DeviceRequestAllocationResult {
  adminAccess?: boolean
  bindingConditions?: string[]
  bindingFailureConditions?: string[]
  consumedCapacity?: {
    [k: string]: MetaV1.Quantity
  }
  device: string
  driver: string
  pool: string
  request: string
  shareID?: string
  tolerations?: DeviceToleration[]
}

/** `io.k8s.api.resource.v1.DeviceSelector` */
export interface DeviceSelector {
  cel?: CELDeviceSelector
}

/** `io.k8s.api.resource.v1.DeviceSubRequest` */
export interface DeviceSubRequest {
  allocationMode?: string
  capacity?: CapacityRequirements
  count?: number
  deviceClassName: string
  name: string
  selectors?: DeviceSelector[]
  tolerations?: DeviceToleration[]
}

/** `io.k8s.api.resource.v1.DeviceTaint` */
export interface DeviceTaint {
  effect: string
  key: string
  timeAdded?: MetaV1.Time
  value?: string
}

/** `io.k8s.api.resource.v1.DeviceToleration` */
export interface DeviceToleration {
  effect?: string
  key?: string
  operator?: string
  tolerationSeconds?: number
  value?: string
}

/** `io.k8s.api.resource.v1.ExactDeviceRequest` */
export interface ExactDeviceRequest {
  adminAccess?: boolean
  allocationMode?: string
  capacity?: CapacityRequirements
  count?: number
  deviceClassName: string
  selectors?: DeviceSelector[]
  tolerations?: DeviceToleration[]
}

/** `io.k8s.api.resource.v1.NetworkDeviceData` */
export interface NetworkDeviceData {
  hardwareAddress?: string
  interfaceName?: string
  ips?: string[]
}

/** `io.k8s.api.resource.v1.OpaqueDeviceConfiguration` */
export interface OpaqueDeviceConfiguration {
  driver: string
  parameters: MetaV1.RawExtension
}

/** `io.k8s.api.resource.v1.ResourceClaim` */
export interface ResourceClaim {
  apiVersion?: "resource.k8s.io/v1"
  kind?: "ResourceClaim"
  metadata?: MetaV1.ObjectMeta
  spec: ResourceClaimSpec
  status?: ResourceClaimStatus
}

/** `io.k8s.api.resource.v1.ResourceClaimConsumerReference` */
export interface ResourceClaimConsumerReference {
  apiGroup?: string
  name: string
  resource: string
  uid: string
}

/** `io.k8s.api.resource.v1.ResourceClaimSpec` */
export interface ResourceClaimSpec {
  devices?: DeviceClaim
}

/** `io.k8s.api.resource.v1.ResourceClaimStatus` */
export interface ResourceClaimStatus {
  allocation?: AllocationResult
  devices?: AllocatedDeviceStatus[]
  reservedFor?: ResourceClaimConsumerReference[]
}

/** `io.k8s.api.resource.v1.ResourceClaimTemplate` */
export interface ResourceClaimTemplate {
  apiVersion?: "resource.k8s.io/v1"
  kind?: "ResourceClaimTemplate"
  metadata?: MetaV1.ObjectMeta
  spec: ResourceClaimTemplateSpec
}

/** `io.k8s.api.resource.v1.ResourceClaimTemplateSpec` */
export interface ResourceClaimTemplateSpec {
  metadata?: MetaV1.ObjectMeta
  spec: ResourceClaimSpec
}

/** `io.k8s.api.resource.v1.ResourcePool` */
export interface ResourcePool {
  generation: number
  name: string
  resourceSliceCount: number
}

/** `io.k8s.api.resource.v1.ResourceSlice` */
export interface ResourceSlice {
  apiVersion?: "resource.k8s.io/v1"
  kind?: "ResourceSlice"
  metadata?: MetaV1.ObjectMeta
  spec: ResourceSliceSpec
}

/** `io.k8s.api.resource.v1.ResourceSliceSpec` */
export interface ResourceSliceSpec {
  allNodes?: boolean
  devices?: Device[] | null
  driver: string
  nodeName?: string
  nodeSelector?: CoreV1.NodeSelector
  perDeviceNodeSelection?: boolean
  pool: ResourcePool
  sharedCounters?: CounterSet[]
}
