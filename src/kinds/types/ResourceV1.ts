// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.resource.v1.AllocatedDeviceStatus` */
export interface AllocatedDeviceStatus {
  conditions?: ReadonlyArray<MetaV1.Condition> | null | undefined
  data?: MetaV1.RawExtension | undefined
  device: string
  driver: string
  networkData?: NetworkDeviceData | undefined
  pool: string
  shareID?: string | undefined
}

/** `io.k8s.api.resource.v1.AllocationResult` */
export interface AllocationResult {
  allocationTimestamp?: MetaV1.Time | undefined
  devices?: DeviceAllocationResult | undefined
  nodeSelector?: CoreV1.NodeSelector | undefined
}

/** `io.k8s.api.resource.v1.CELDeviceSelector` */
export interface CELDeviceSelector {
  expression: string
}

/** `io.k8s.api.resource.v1.CapacityRequestPolicy` */
export interface CapacityRequestPolicy {
  default?: MetaV1.Quantity | null | undefined
  validRange?: CapacityRequestPolicyRange | undefined
  validValues?: ReadonlyArray<MetaV1.Quantity> | undefined
}

/** `io.k8s.api.resource.v1.CapacityRequestPolicyRange` */
export interface CapacityRequestPolicyRange {
  max?: MetaV1.Quantity | undefined
  min: MetaV1.Quantity
  step?: MetaV1.Quantity | undefined
}

/** `io.k8s.api.resource.v1.CapacityRequirements` */
export interface CapacityRequirements {
  requests?: { [k: string]: MetaV1.Quantity } | undefined
}

/** `io.k8s.api.resource.v1.Counter` */
export interface Counter {
  value: MetaV1.Quantity
}

/** `io.k8s.api.resource.v1.CounterSet` */
export interface CounterSet {
  counters: { [k: string]: Counter }
  name: string
}

/** `io.k8s.api.resource.v1.Device` */
export interface Device {
  allNodes?: boolean | undefined
  allowMultipleAllocations?: boolean | undefined
  attributes?: { [k: string]: DeviceAttribute } | undefined
  bindingConditions?: ReadonlyArray<string> | undefined
  bindingFailureConditions?: ReadonlyArray<string> | undefined
  bindsToNode?: boolean | undefined
  capacity?: { [k: string]: DeviceCapacity } | undefined
  consumesCounters?: ReadonlyArray<DeviceCounterConsumption> | undefined
  name: string
  nodeName?: string | undefined
  nodeSelector?: CoreV1.NodeSelector | undefined
  taints?: ReadonlyArray<DeviceTaint> | undefined
}

/** `io.k8s.api.resource.v1.DeviceAllocationConfiguration` */
export interface DeviceAllocationConfiguration {
  opaque?: OpaqueDeviceConfiguration | undefined
  requests?: ReadonlyArray<string> | undefined
  source: string
}

/** `io.k8s.api.resource.v1.DeviceAllocationResult` */
export interface DeviceAllocationResult {
  config?: ReadonlyArray<DeviceAllocationConfiguration> | undefined
  results?: ReadonlyArray<DeviceRequestAllocationResult> | undefined
}

/** `io.k8s.api.resource.v1.DeviceAttribute` */
export interface DeviceAttribute {
  bool?: boolean | undefined
  int?: number | undefined
  string?: string | undefined
  version?: string | undefined
}

/** `io.k8s.api.resource.v1.DeviceCapacity` */
export interface DeviceCapacity {
  requestPolicy?: CapacityRequestPolicy | undefined
  value: MetaV1.Quantity
}

/** `io.k8s.api.resource.v1.DeviceClaim` */
export interface DeviceClaim {
  config?: ReadonlyArray<DeviceClaimConfiguration> | undefined
  constraints?: ReadonlyArray<DeviceConstraint> | undefined
  requests?: ReadonlyArray<DeviceRequest> | null | undefined
}

/** `io.k8s.api.resource.v1.DeviceClaimConfiguration` */
export interface DeviceClaimConfiguration {
  opaque?: OpaqueDeviceConfiguration | undefined
  requests?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.resource.v1.DeviceClass` */
export interface DeviceClass {
  apiVersion?: "resource.k8s.io/v1" | undefined
  kind?: "DeviceClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: DeviceClassSpec
}

/** `io.k8s.api.resource.v1.DeviceClassConfiguration` */
export interface DeviceClassConfiguration {
  opaque?: OpaqueDeviceConfiguration | undefined
}

/** `io.k8s.api.resource.v1.DeviceClassSpec` */
export interface DeviceClassSpec {
  config?: ReadonlyArray<DeviceClassConfiguration> | undefined
  extendedResourceName?: string | undefined
  selectors?: ReadonlyArray<DeviceSelector> | undefined
}

/** `io.k8s.api.resource.v1.DeviceConstraint` */
export interface DeviceConstraint {
  distinctAttribute?: string | undefined
  matchAttribute?: string | undefined
  requests?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.resource.v1.DeviceCounterConsumption` */
export interface DeviceCounterConsumption {
  counterSet: string
  counters: { [k: string]: Counter }
}

/** `io.k8s.api.resource.v1.DeviceRequest` */
export interface DeviceRequest {
  exactly?: ExactDeviceRequest | undefined
  firstAvailable?: ReadonlyArray<DeviceSubRequest> | undefined
  name: string
}

/** `io.k8s.api.resource.v1.DeviceRequestAllocationResult` */
export interface DeviceRequestAllocationResult {
  adminAccess?: boolean | undefined
  bindingConditions?: ReadonlyArray<string> | undefined
  bindingFailureConditions?: ReadonlyArray<string> | undefined
  consumedCapacity?: { [k: string]: MetaV1.Quantity } | undefined
  device: string
  driver: string
  pool: string
  request: string
  shareID?: string | undefined
  tolerations?: ReadonlyArray<DeviceToleration> | undefined
}

/** `io.k8s.api.resource.v1.DeviceSelector` */
export interface DeviceSelector {
  cel?: CELDeviceSelector | undefined
}

/** `io.k8s.api.resource.v1.DeviceSubRequest` */
export interface DeviceSubRequest {
  allocationMode?: string | undefined
  capacity?: CapacityRequirements | undefined
  count?: number | undefined
  deviceClassName: string
  name: string
  selectors?: ReadonlyArray<DeviceSelector> | undefined
  tolerations?: ReadonlyArray<DeviceToleration> | undefined
}

/** `io.k8s.api.resource.v1.DeviceTaint` */
export interface DeviceTaint {
  effect: string
  key: string
  timeAdded?: MetaV1.Time | undefined
  value?: string | undefined
}

/** `io.k8s.api.resource.v1.DeviceToleration` */
export interface DeviceToleration {
  effect?: string | undefined
  key?: string | undefined
  operator?: string | undefined
  tolerationSeconds?: number | undefined
  value?: string | undefined
}

/** `io.k8s.api.resource.v1.ExactDeviceRequest` */
export interface ExactDeviceRequest {
  adminAccess?: boolean | undefined
  allocationMode?: string | undefined
  capacity?: CapacityRequirements | undefined
  count?: number | undefined
  deviceClassName: string
  selectors?: ReadonlyArray<DeviceSelector> | undefined
  tolerations?: ReadonlyArray<DeviceToleration> | undefined
}

/** `io.k8s.api.resource.v1.NetworkDeviceData` */
export interface NetworkDeviceData {
  hardwareAddress?: string | undefined
  interfaceName?: string | undefined
  ips?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.resource.v1.OpaqueDeviceConfiguration` */
export interface OpaqueDeviceConfiguration {
  driver: string
  parameters: MetaV1.RawExtension
}

/** `io.k8s.api.resource.v1.ResourceClaim` */
export interface ResourceClaim {
  apiVersion?: "resource.k8s.io/v1" | undefined
  kind?: "ResourceClaim" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: ResourceClaimSpec
  status?: ResourceClaimStatus | undefined
}

/** `io.k8s.api.resource.v1.ResourceClaimConsumerReference` */
export interface ResourceClaimConsumerReference {
  apiGroup?: string | undefined
  name: string
  resource: string
  uid: string
}

/** `io.k8s.api.resource.v1.ResourceClaimSpec` */
export interface ResourceClaimSpec {
  devices?: DeviceClaim | undefined
}

/** `io.k8s.api.resource.v1.ResourceClaimStatus` */
export interface ResourceClaimStatus {
  allocation?: AllocationResult | undefined
  devices?: ReadonlyArray<AllocatedDeviceStatus> | undefined
  reservedFor?: ReadonlyArray<ResourceClaimConsumerReference> | undefined
}

/** `io.k8s.api.resource.v1.ResourceClaimTemplate` */
export interface ResourceClaimTemplate {
  apiVersion?: "resource.k8s.io/v1" | undefined
  kind?: "ResourceClaimTemplate" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: ResourceClaimTemplateSpec
}

/** `io.k8s.api.resource.v1.ResourceClaimTemplateSpec` */
export interface ResourceClaimTemplateSpec {
  metadata?: MetaV1.ObjectMeta | undefined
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
  apiVersion?: "resource.k8s.io/v1" | undefined
  kind?: "ResourceSlice" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: ResourceSliceSpec
}

/** `io.k8s.api.resource.v1.ResourceSliceSpec` */
export interface ResourceSliceSpec {
  allNodes?: boolean | undefined
  devices?: ReadonlyArray<Device> | null | undefined
  driver: string
  nodeName?: string | undefined
  nodeSelector?: CoreV1.NodeSelector | undefined
  perDeviceNodeSelection?: boolean | undefined
  pool: ResourcePool
  sharedCounters?: ReadonlyArray<CounterSet> | undefined
}
