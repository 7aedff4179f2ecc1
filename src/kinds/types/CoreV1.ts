// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as Redacted from "effect/Redacted"
import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.core.v1.AWSElasticBlockStoreVolumeSource` */
export interface AWSElasticBlockStoreVolumeSource {
  fsType?: string | undefined
  partition?: number | undefined
  readOnly?: boolean | undefined
  volumeID: string
}

/** `io.k8s.api.core.v1.Affinity` */
export interface Affinity {
  nodeAffinity?: NodeAffinity | undefined
  podAffinity?: PodAffinity | undefined
  podAntiAffinity?: PodAntiAffinity | undefined
}

/** `io.k8s.api.core.v1.AppArmorProfile` */
export interface AppArmorProfile {
  localhostProfile?: string | undefined
  type: string
}

/** `io.k8s.api.core.v1.AttachedVolume` */
export interface AttachedVolume {
  devicePath: string
  name: string
}

/** `io.k8s.api.core.v1.AzureDiskVolumeSource` */
export interface AzureDiskVolumeSource {
  cachingMode?: string | undefined
  diskName: string
  diskURI: string
  fsType?: string | undefined
  kind?: string | undefined
  readOnly?: boolean | undefined
}

/** `io.k8s.api.core.v1.AzureFilePersistentVolumeSource` */
export interface AzureFilePersistentVolumeSource {
  readOnly?: boolean | undefined
  secretName: string
  secretNamespace?: string | null | undefined
  shareName: string
}

/** `io.k8s.api.core.v1.AzureFileVolumeSource` */
export interface AzureFileVolumeSource {
  readOnly?: boolean | undefined
  secretName: string
  shareName: string
}

/** `io.k8s.api.core.v1.Binding` */
export interface Binding {
  apiVersion?: "v1" | undefined
  kind?: "Binding" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  target: ObjectReference
}

/** `io.k8s.api.core.v1.CSIPersistentVolumeSource` */
export interface CSIPersistentVolumeSource {
  controllerExpandSecretRef?: SecretReference | undefined
  controllerPublishSecretRef?: SecretReference | undefined
  driver: string
  fsType?: string | undefined
  nodeExpandSecretRef?: SecretReference | undefined
  nodePublishSecretRef?: SecretReference | undefined
  nodeStageSecretRef?: SecretReference | undefined
  readOnly?: boolean | undefined
  volumeAttributes?: { [k: string]: string } | undefined
  volumeHandle: string
}

/** `io.k8s.api.core.v1.CSIVolumeSource` */
export interface CSIVolumeSource {
  driver: string
  fsType?: string | undefined
  nodePublishSecretRef?: LocalObjectReference | undefined
  readOnly?: boolean | undefined
  volumeAttributes?: { [k: string]: string } | undefined
}

/** `io.k8s.api.core.v1.Capabilities` */
export interface Capabilities {
  add?: ReadonlyArray<string> | undefined
  drop?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.CephFSPersistentVolumeSource` */
export interface CephFSPersistentVolumeSource {
  monitors: ReadonlyArray<string>
  path?: string | undefined
  readOnly?: boolean | undefined
  secretFile?: string | undefined
  secretRef?: SecretReference | undefined
  user?: string | undefined
}

/** `io.k8s.api.core.v1.CephFSVolumeSource` */
export interface CephFSVolumeSource {
  monitors: ReadonlyArray<string>
  path?: string | undefined
  readOnly?: boolean | undefined
  secretFile?: string | undefined
  secretRef?: LocalObjectReference | undefined
  user?: string | undefined
}

/** `io.k8s.api.core.v1.CinderPersistentVolumeSource` */
export interface CinderPersistentVolumeSource {
  fsType?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: SecretReference | undefined
  volumeID: string
}

/** `io.k8s.api.core.v1.CinderVolumeSource` */
export interface CinderVolumeSource {
  fsType?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: LocalObjectReference | undefined
  volumeID: string
}

/** `io.k8s.api.core.v1.ClientIPConfig` */
export interface ClientIPConfig {
  timeoutSeconds?: number | undefined
}

/** `io.k8s.api.core.v1.ClusterTrustBundleProjection` */
export interface ClusterTrustBundleProjection {
  labelSelector?: MetaV1.LabelSelector | undefined
  name?: string | undefined
  optional?: boolean | undefined
  path: string
  signerName?: string | undefined
}

/** `io.k8s.api.core.v1.ComponentCondition` */
export interface ComponentCondition {
  error?: string | undefined
  message?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.ComponentStatus` */
export interface ComponentStatus {
  apiVersion?: "v1" | undefined
  conditions?: ReadonlyArray<ComponentCondition> | undefined
  kind?: "ComponentStatus" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
}

/** `io.k8s.api.core.v1.ConfigMap` */
export interface ConfigMap {
  apiVersion?: "v1" | undefined
  binaryData?: { [k: string]: string } | undefined
  data?: { [k: string]: string } | undefined
  immutable?: boolean | undefined
  kind?: "ConfigMap" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
}

/** `io.k8s.api.core.v1.ConfigMapEnvSource` */
export interface ConfigMapEnvSource {
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.ConfigMapKeySelector` */
export interface ConfigMapKeySelector {
  key: string
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.ConfigMapNodeConfigSource` */
export interface ConfigMapNodeConfigSource {
  kubeletConfigKey: string
  name: string
  namespace: string
  resourceVersion?: string | undefined
  uid?: string | undefined
}

/** `io.k8s.api.core.v1.ConfigMapProjection` */
export interface ConfigMapProjection {
  items?: ReadonlyArray<KeyToPath> | undefined
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.ConfigMapVolumeSource` */
export interface ConfigMapVolumeSource {
  defaultMode?: number | undefined
  items?: ReadonlyArray<KeyToPath> | undefined
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.Container` */
export interface Container {
  args?: ReadonlyArray<string> | undefined
  command?: ReadonlyArray<string> | undefined
  env?: ReadonlyArray<EnvVar> | undefined
  envFrom?: ReadonlyArray<EnvFromSource> | undefined
  image?: string | undefined
  imagePullPolicy?: string | undefined
  lifecycle?: Lifecycle | undefined
  livenessProbe?: Probe | undefined
  name: string
  ports?: ReadonlyArray<ContainerPort> | undefined
  readinessProbe?: Probe | undefined
  resizePolicy?: ReadonlyArray<ContainerResizePolicy> | undefined
  resources?: ResourceRequirements | undefined
  restartPolicy?: string | undefined
  restartPolicyRules?: ReadonlyArray<ContainerRestartRule> | undefined
  securityContext?: SecurityContext | undefined
  startupProbe?: Probe | undefined
  stdin?: boolean | undefined
  stdinOnce?: boolean | undefined
  terminationMessagePath?: string | undefined
  terminationMessagePolicy?: string | undefined
  tty?: boolean | undefined
  volumeDevices?: ReadonlyArray<VolumeDevice> | undefined
  volumeMounts?: ReadonlyArray<VolumeMount> | undefined
  workingDir?: string | undefined
}

/** `io.k8s.api.core.v1.ContainerExtendedResourceRequest` */
export interface ContainerExtendedResourceRequest {
  containerName: string
  requestName: string
  resourceName: string
}

/** `io.k8s.api.core.v1.ContainerImage` */
export interface ContainerImage {
  names?: ReadonlyArray<string> | null | undefined
  sizeBytes?: number | undefined
}

/** `io.k8s.api.core.v1.ContainerPort` */
export interface ContainerPort {
  containerPort: number
  hostIP?: string | undefined
  hostPort?: number | undefined
  name?: string | undefined
  protocol?: string | undefined
}

/** `io.k8s.api.core.v1.ContainerResizePolicy` */
export interface ContainerResizePolicy {
  resourceName: string
  restartPolicy: string
}

/** `io.k8s.api.core.v1.ContainerRestartRule` */
export interface ContainerRestartRule {
  action: string
  exitCodes?: ContainerRestartRuleOnExitCodes | undefined
}

/** `io.k8s.api.core.v1.ContainerRestartRuleOnExitCodes` */
export interface ContainerRestartRuleOnExitCodes {
  operator: string
  values?: ReadonlyArray<number> | undefined
}

/** `io.k8s.api.core.v1.ContainerState` */
export interface ContainerState {
  running?: ContainerStateRunning | undefined
  terminated?: ContainerStateTerminated | undefined
  waiting?: ContainerStateWaiting | undefined
}

/** `io.k8s.api.core.v1.ContainerStateRunning` */
export interface ContainerStateRunning {
  startedAt?: MetaV1.Time | null | undefined
}

/** `io.k8s.api.core.v1.ContainerStateTerminated` */
export interface ContainerStateTerminated {
  containerID?: string | undefined
  exitCode: number
  finishedAt?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  signal?: number | undefined
  startedAt?: MetaV1.Time | null | undefined
}

/** `io.k8s.api.core.v1.ContainerStateWaiting` */
export interface ContainerStateWaiting {
  message?: string | undefined
  reason?: string | undefined
}

/** `io.k8s.api.core.v1.ContainerStatus` */
export interface ContainerStatus {
  allocatedResources?: { [k: string]: MetaV1.Quantity } | undefined
  allocatedResourcesStatus?: ReadonlyArray<ResourceStatus> | undefined
  containerID?: string | undefined
  image: string
  imageID: string
  lastState?: ContainerState | undefined
  name: string
  ready: boolean
  resources?: ResourceRequirements | undefined
  restartCount: number
  started?: boolean | undefined
  state?: ContainerState | undefined
  stopSignal?: string | undefined
  user?: ContainerUser | undefined
  volumeMounts?: ReadonlyArray<VolumeMountStatus> | undefined
}

/** `io.k8s.api.core.v1.ContainerUser` */
export interface ContainerUser {
  linux?: LinuxContainerUser | undefined
}

/** `io.k8s.api.core.v1.DaemonEndpoint` */
export interface DaemonEndpoint {
  Port: number
}

/** `io.k8s.api.core.v1.DownwardAPIProjection` */
export interface DownwardAPIProjection {
  items?: ReadonlyArray<DownwardAPIVolumeFile> | undefined
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeFile` */
export interface DownwardAPIVolumeFile {
  fieldRef?: ObjectFieldSelector | undefined
  mode?: number | undefined
  path: string
  resourceFieldRef?: ResourceFieldSelector | undefined
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeSource` */
export interface DownwardAPIVolumeSource {
  defaultMode?: number | undefined
  items?: ReadonlyArray<DownwardAPIVolumeFile> | undefined
}

/** `io.k8s.api.core.v1.EmptyDirVolumeSource` */
export interface EmptyDirVolumeSource {
  medium?: string | undefined
  sizeLimit?: MetaV1.Quantity | undefined
}

/** `io.k8s.api.core.v1.EndpointAddress` */
export interface EndpointAddress {
  hostname?: string | undefined
  ip: string
  nodeName?: string | undefined
  targetRef?: ObjectReference | undefined
}

/** `io.k8s.api.core.v1.EndpointPort` */
export interface EndpointPort {
  appProtocol?: string | undefined
  name?: string | undefined
  port: number
  protocol?: string | undefined
}

/** `io.k8s.api.core.v1.EndpointSubset` */
export interface EndpointSubset {
  addresses?: ReadonlyArray<EndpointAddress> | undefined
  notReadyAddresses?: ReadonlyArray<EndpointAddress> | undefined
  ports?: ReadonlyArray<EndpointPort> | undefined
}

/** `io.k8s.api.core.v1.Endpoints` */
export interface Endpoints {
  apiVersion?: "v1" | undefined
  kind?: "Endpoints" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  subsets?: ReadonlyArray<EndpointSubset> | undefined
}

/** `io.k8s.api.core.v1.EnvFromSource` */
export interface EnvFromSource {
  configMapRef?: ConfigMapEnvSource | undefined
  prefix?: string | undefined
  secretRef?: SecretEnvSource | undefined
}

/** `io.k8s.api.core.v1.EnvVar` */
export interface EnvVar {
  name: string
  value?: string | undefined
  valueFrom?: EnvVarSource | undefined
}

/** `io.k8s.api.core.v1.EnvVarSource` */
export interface EnvVarSource {
  configMapKeyRef?: ConfigMapKeySelector | undefined
  fieldRef?: ObjectFieldSelector | undefined
  fileKeyRef?: FileKeySelector | undefined
  resourceFieldRef?: ResourceFieldSelector | undefined
  secretKeyRef?: SecretKeySelector | undefined
}

/** `io.k8s.api.core.v1.EphemeralContainer` */
export interface EphemeralContainer {
  args?: ReadonlyArray<string> | undefined
  command?: ReadonlyArray<string> | undefined
  env?: ReadonlyArray<EnvVar> | undefined
  envFrom?: ReadonlyArray<EnvFromSource> | undefined
  image?: string | undefined
  imagePullPolicy?: string | undefined
  lifecycle?: Lifecycle | undefined
  livenessProbe?: Probe | undefined
  name: string
  ports?: ReadonlyArray<ContainerPort> | undefined
  readinessProbe?: Probe | undefined
  resizePolicy?: ReadonlyArray<ContainerResizePolicy> | undefined
  resources?: ResourceRequirements | undefined
  restartPolicy?: string | undefined
  restartPolicyRules?: ReadonlyArray<ContainerRestartRule> | undefined
  securityContext?: SecurityContext | undefined
  startupProbe?: Probe | undefined
  stdin?: boolean | undefined
  stdinOnce?: boolean | undefined
  targetContainerName?: string | undefined
  terminationMessagePath?: string | undefined
  terminationMessagePolicy?: string | undefined
  tty?: boolean | undefined
  volumeDevices?: ReadonlyArray<VolumeDevice> | undefined
  volumeMounts?: ReadonlyArray<VolumeMount> | undefined
  workingDir?: string | undefined
}

/** `io.k8s.api.core.v1.EphemeralVolumeSource` */
export interface EphemeralVolumeSource {
  volumeClaimTemplate?: PersistentVolumeClaimTemplate | undefined
}

/** `io.k8s.api.core.v1.Event` */
export interface Event {
  action?: string | undefined
  apiVersion?: "v1" | undefined
  count?: number | undefined
  eventTime?: MetaV1.MicroTime | null | undefined
  firstTimestamp?: MetaV1.Time | null | undefined
  involvedObject: ObjectReference
  kind?: "Event" | undefined
  lastTimestamp?: MetaV1.Time | null | undefined
  message?: string | undefined
  metadata: MetaV1.ObjectMeta
  reason?: string | undefined
  related?: ObjectReference | undefined
  reportingComponent?: string | undefined
  reportingInstance?: string | undefined
  series?: EventSeries | undefined
  source?: EventSource | undefined
  type?: string | undefined
}

/** `io.k8s.api.core.v1.EventSeries` */
export interface EventSeries {
  count?: number | undefined
  lastObservedTime?: MetaV1.MicroTime | null | undefined
}

/** `io.k8s.api.core.v1.EventSource` */
export interface EventSource {
  component?: string | undefined
  host?: string | undefined
}

/** `io.k8s.api.core.v1.ExecAction` */
export interface ExecAction {
  command?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.FCVolumeSource` */
export interface FCVolumeSource {
  fsType?: string | undefined
  lun?: number | undefined
  readOnly?: boolean | undefined
  targetWWNs?: ReadonlyArray<string> | undefined
  wwids?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.FileKeySelector` */
export interface FileKeySelector {
  key: string
  optional?: boolean | undefined
  path: string
  volumeName: string
}

/** `io.k8s.api.core.v1.FlexPersistentVolumeSource` */
export interface FlexPersistentVolumeSource {
  driver: string
  fsType?: string | undefined
  options?: { [k: string]: string } | undefined
  readOnly?: boolean | undefined
  secretRef?: SecretReference | undefined
}

/** `io.k8s.api.core.v1.FlexVolumeSource` */
export interface FlexVolumeSource {
  driver: string
  fsType?: string | undefined
  options?: { [k: string]: string } | undefined
  readOnly?: boolean | undefined
  secretRef?: LocalObjectReference | undefined
}

/** `io.k8s.api.core.v1.FlockerVolumeSource` */
export interface FlockerVolumeSource {
  datasetName?: string | undefined
  datasetUUID?: string | undefined
}

/** `io.k8s.api.core.v1.GCEPersistentDiskVolumeSource` */
export interface GCEPersistentDiskVolumeSource {
  fsType?: string | undefined
  partition?: number | undefined
  pdName: string
  readOnly?: boolean | undefined
}

/** `io.k8s.api.core.v1.GRPCAction` */
export interface GRPCAction {
  port: number
  service?: string | null | undefined
}

/** `io.k8s.api.core.v1.GitRepoVolumeSource` */
export interface GitRepoVolumeSource {
  directory?: string | undefined
  repository: string
  revision?: string | undefined
}

/** `io.k8s.api.core.v1.GlusterfsPersistentVolumeSource` */
export interface GlusterfsPersistentVolumeSource {
  endpoints: string
  endpointsNamespace?: string | undefined
  path: string
  readOnly?: boolean | undefined
}

/** `io.k8s.api.core.v1.GlusterfsVolumeSource` */
export interface GlusterfsVolumeSource {
  endpoints: string
  path: string
  readOnly?: boolean | undefined
}

/** `io.k8s.api.core.v1.HTTPGetAction` */
export interface HTTPGetAction {
  host?: string | undefined
  httpHeaders?: ReadonlyArray<HTTPHeader> | undefined
  path?: string | undefined
  port: MetaV1.IntOrString
  scheme?: string | undefined
}

/** `io.k8s.api.core.v1.HTTPHeader` */
export interface HTTPHeader {
  name: string
  value: string
}

/** `io.k8s.api.core.v1.HostAlias` */
export interface HostAlias {
  hostnames?: ReadonlyArray<string> | undefined
  ip: string
}

/** `io.k8s.api.core.v1.HostIP` */
export interface HostIP {
  ip: string
}

/** `io.k8s.api.core.v1.HostPathVolumeSource` */
export interface HostPathVolumeSource {
  path: string
  type?: string | undefined
}

/** `io.k8s.api.core.v1.ISCSIPersistentVolumeSource` */
export interface ISCSIPersistentVolumeSource {
  chapAuthDiscovery?: boolean | undefined
  chapAuthSession?: boolean | undefined
  fsType?: string | undefined
  initiatorName?: string | undefined
  iqn: string
  iscsiInterface?: string | undefined
  lun: number
  portals?: ReadonlyArray<string> | undefined
  readOnly?: boolean | undefined
  secretRef?: SecretReference | undefined
  targetPortal: string
}

/** `io.k8s.api.core.v1.ISCSIVolumeSource` */
export interface ISCSIVolumeSource {
  chapAuthDiscovery?: boolean | undefined
  chapAuthSession?: boolean | undefined
  fsType?: string | undefined
  initiatorName?: string | undefined
  iqn: string
  iscsiInterface?: string | undefined
  lun: number
  portals?: ReadonlyArray<string> | undefined
  readOnly?: boolean | undefined
  secretRef?: LocalObjectReference | undefined
  targetPortal: string
}

/** `io.k8s.api.core.v1.ImageVolumeSource` */
export interface ImageVolumeSource {
  pullPolicy?: string | undefined
  reference?: string | undefined
}

/** `io.k8s.api.core.v1.KeyToPath` */
export interface KeyToPath {
  key: string
  mode?: number | undefined
  path: string
}

/** `io.k8s.api.core.v1.Lifecycle` */
export interface Lifecycle {
  postStart?: LifecycleHandler | undefined
  preStop?: LifecycleHandler | undefined
  stopSignal?: string | undefined
}

/** `io.k8s.api.core.v1.LifecycleHandler` */
export interface LifecycleHandler {
  exec?: ExecAction | undefined
  httpGet?: HTTPGetAction | undefined
  sleep?: SleepAction | undefined
  tcpSocket?: TCPSocketAction | undefined
}

/** `io.k8s.api.core.v1.LimitRange` */
export interface LimitRange {
  apiVersion?: "v1" | undefined
  kind?: "LimitRange" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: LimitRangeSpec | undefined
}

/** `io.k8s.api.core.v1.LimitRangeItem` */
export interface LimitRangeItem {
  default?: { [k: string]: MetaV1.Quantity } | undefined
  defaultRequest?: { [k: string]: MetaV1.Quantity } | undefined
  max?: { [k: string]: MetaV1.Quantity } | undefined
  maxLimitRequestRatio?: { [k: string]: MetaV1.Quantity } | undefined
  min?: { [k: string]: MetaV1.Quantity } | undefined
  type: string
}

/** `io.k8s.api.core.v1.LimitRangeSpec` */
export interface LimitRangeSpec {
  limits: ReadonlyArray<LimitRangeItem> | null
}

/** `io.k8s.api.core.v1.LinuxContainerUser` */
export interface LinuxContainerUser {
  gid: number
  supplementalGroups?: ReadonlyArray<number> | undefined
  uid: number
}

/** `io.k8s.api.core.v1.LoadBalancerIngress` */
export interface LoadBalancerIngress {
  hostname?: string | undefined
  ip?: string | undefined
  ipMode?: string | undefined
  ports?: ReadonlyArray<PortStatus> | undefined
}

/** `io.k8s.api.core.v1.LoadBalancerStatus` */
export interface LoadBalancerStatus {
  ingress?: ReadonlyArray<LoadBalancerIngress> | undefined
}

/** `io.k8s.api.core.v1.LocalObjectReference` */
export interface LocalObjectReference {
  name?: string | undefined
}

/** `io.k8s.api.core.v1.LocalVolumeSource` */
export interface LocalVolumeSource {
  fsType?: string | undefined
  path: string
}

/** `io.k8s.api.core.v1.ModifyVolumeStatus` */
export interface ModifyVolumeStatus {
  status: string
  targetVolumeAttributesClassName?: string | undefined
}

/** `io.k8s.api.core.v1.NFSVolumeSource` */
export interface NFSVolumeSource {
  path: string
  readOnly?: boolean | undefined
  server: string
}

/** `io.k8s.api.core.v1.Namespace` */
export interface Namespace {
  apiVersion?: "v1" | undefined
  kind?: "Namespace" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: NamespaceSpec | undefined
  status?: NamespaceStatus | undefined
}

/** `io.k8s.api.core.v1.NamespaceCondition` */
export interface NamespaceCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.NamespaceSpec` */
export interface NamespaceSpec {
  finalizers?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.NamespaceStatus` */
export interface NamespaceStatus {
  conditions?: ReadonlyArray<NamespaceCondition> | undefined
  phase?: string | undefined
}

/** `io.k8s.api.core.v1.Node` */
export interface Node {
  apiVersion?: "v1" | undefined
  kind?: "Node" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: NodeSpec | undefined
  status?: NodeStatus | undefined
}

/** `io.k8s.api.core.v1.NodeAddress` */
export interface NodeAddress {
  address: string
  type: string
}

/** `io.k8s.api.core.v1.NodeAffinity` */
export interface NodeAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<PreferredSchedulingTerm> | undefined
  requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector | undefined
}

/** `io.k8s.api.core.v1.NodeCondition` */
export interface NodeCondition {
  lastHeartbeatTime?: MetaV1.Time | null | undefined
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.NodeConfigSource` */
export interface NodeConfigSource {
  configMap?: ConfigMapNodeConfigSource | undefined
}

/** `io.k8s.api.core.v1.NodeConfigStatus` */
export interface NodeConfigStatus {
  active?: NodeConfigSource | undefined
  assigned?: NodeConfigSource | undefined
  error?: string | undefined
  lastKnownGood?: NodeConfigSource | undefined
}

/** `io.k8s.api.core.v1.NodeDaemonEndpoints` */
export interface NodeDaemonEndpoints {
  kubeletEndpoint?: DaemonEndpoint | undefined
}

/** `io.k8s.api.core.v1.NodeFeatures` */
export interface NodeFeatures {
  supplementalGroupsPolicy?: boolean | undefined
}

/** `io.k8s.api.core.v1.NodeRuntimeHandler` */
export interface NodeRuntimeHandler {
  features?: NodeRuntimeHandlerFeatures | undefined
  name?: string | undefined
}

/** `io.k8s.api.core.v1.NodeRuntimeHandlerFeatures` */
export interface NodeRuntimeHandlerFeatures {
  recursiveReadOnlyMounts?: boolean | undefined
  userNamespaces?: boolean | undefined
}

/** `io.k8s.api.core.v1.NodeSelector` */
export interface NodeSelector {
  nodeSelectorTerms: ReadonlyArray<NodeSelectorTerm>
}

/** `io.k8s.api.core.v1.NodeSelectorRequirement` */
export interface NodeSelectorRequirement {
  key: string
  operator: string
  values?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.NodeSelectorTerm` */
export interface NodeSelectorTerm {
  matchExpressions?: ReadonlyArray<NodeSelectorRequirement> | undefined
  matchFields?: ReadonlyArray<NodeSelectorRequirement> | undefined
}

/** `io.k8s.api.core.v1.NodeSpec` */
export interface NodeSpec {
  configSource?: NodeConfigSource | undefined
  externalID?: string | undefined
  podCIDR?: string | undefined
  podCIDRs?: ReadonlyArray<string> | undefined
  providerID?: string | undefined
  taints?: ReadonlyArray<Taint> | undefined
  unschedulable?: boolean | undefined
}

/** `io.k8s.api.core.v1.NodeStatus` */
export interface NodeStatus {
  addresses?: ReadonlyArray<NodeAddress> | undefined
  allocatable?: { [k: string]: MetaV1.Quantity } | undefined
  capacity?: { [k: string]: MetaV1.Quantity } | undefined
  conditions?: ReadonlyArray<NodeCondition> | undefined
  config?: NodeConfigStatus | undefined
  daemonEndpoints?: NodeDaemonEndpoints | undefined
  features?: NodeFeatures | undefined
  images?: ReadonlyArray<ContainerImage> | undefined
  nodeInfo?: NodeSystemInfo | undefined
  phase?: string | undefined
  runtimeHandlers?: ReadonlyArray<NodeRuntimeHandler> | undefined
  volumesAttached?: ReadonlyArray<AttachedVolume> | undefined
  volumesInUse?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.NodeSwapStatus` */
export interface NodeSwapStatus {
  capacity?: number | undefined
}

/** `io.k8s.api.core.v1.NodeSystemInfo` */
export interface NodeSystemInfo {
  architecture: string
  bootID: string
  containerRuntimeVersion: string
  kernelVersion: string
  kubeProxyVersion: string
  kubeletVersion: string
  machineID: string
  operatingSystem: string
  osImage: string
  swap?: NodeSwapStatus | undefined
  systemUUID: string
}

/** `io.k8s.api.core.v1.ObjectFieldSelector` */
export interface ObjectFieldSelector {
  apiVersion?: string | undefined
  fieldPath: string
}

/** `io.k8s.api.core.v1.ObjectReference` */
export interface ObjectReference {
  apiVersion?: string | undefined
  fieldPath?: string | undefined
  kind?: string | undefined
  name?: string | undefined
  namespace?: string | undefined
  resourceVersion?: string | undefined
  uid?: string | undefined
}

/** `io.k8s.api.core.v1.PersistentVolume` */
export interface PersistentVolume {
  apiVersion?: "v1" | undefined
  kind?: "PersistentVolume" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PersistentVolumeSpec | undefined
  status?: PersistentVolumeStatus | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeClaim` */
export interface PersistentVolumeClaim {
  apiVersion?: "v1" | undefined
  kind?: "PersistentVolumeClaim" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PersistentVolumeClaimSpec | undefined
  status?: PersistentVolumeClaimStatus | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimCondition` */
export interface PersistentVolumeClaimCondition {
  lastProbeTime?: MetaV1.Time | null | undefined
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimSpec` */
export interface PersistentVolumeClaimSpec {
  accessModes?: ReadonlyArray<string> | undefined
  dataSource?: TypedLocalObjectReference | undefined
  dataSourceRef?: TypedObjectReference | undefined
  resources?: VolumeResourceRequirements | undefined
  selector?: MetaV1.LabelSelector | undefined
  storageClassName?: string | undefined
  volumeAttributesClassName?: string | undefined
  volumeMode?: string | undefined
  volumeName?: string | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimStatus` */
export interface PersistentVolumeClaimStatus {
  accessModes?: ReadonlyArray<string> | undefined
  allocatedResourceStatuses?: { [k: string]: string } | undefined
  allocatedResources?: { [k: string]: MetaV1.Quantity } | undefined
  capacity?: { [k: string]: MetaV1.Quantity } | undefined
  conditions?: ReadonlyArray<PersistentVolumeClaimCondition> | undefined
  currentVolumeAttributesClassName?: string | undefined
  modifyVolumeStatus?: ModifyVolumeStatus | undefined
  phase?: string | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimTemplate` */
export interface PersistentVolumeClaimTemplate {
  metadata?: MetaV1.ObjectMeta | undefined
  spec: PersistentVolumeClaimSpec
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimVolumeSource` */
export interface PersistentVolumeClaimVolumeSource {
  claimName: string
  readOnly?: boolean | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeSpec` */
export interface PersistentVolumeSpec {
  accessModes?: ReadonlyArray<string> | undefined
  awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource | undefined
  azureDisk?: AzureDiskVolumeSource | undefined
  azureFile?: AzureFilePersistentVolumeSource | undefined
  capacity?: { [k: string]: MetaV1.Quantity } | undefined
  cephfs?: CephFSPersistentVolumeSource | undefined
  cinder?: CinderPersistentVolumeSource | undefined
  claimRef?: ObjectReference | undefined
  csi?: CSIPersistentVolumeSource | undefined
  fc?: FCVolumeSource | undefined
  flexVolume?: FlexPersistentVolumeSource | undefined
  flocker?: FlockerVolumeSource | undefined
  gcePersistentDisk?: GCEPersistentDiskVolumeSource | undefined
  glusterfs?: GlusterfsPersistentVolumeSource | undefined
  hostPath?: HostPathVolumeSource | undefined
  iscsi?: ISCSIPersistentVolumeSource | undefined
  local?: LocalVolumeSource | undefined
  mountOptions?: ReadonlyArray<string> | undefined
  nfs?: NFSVolumeSource | undefined
  nodeAffinity?: VolumeNodeAffinity | undefined
  persistentVolumeReclaimPolicy?: string | undefined
  photonPersistentDisk?: PhotonPersistentDiskVolumeSource | undefined
  portworxVolume?: PortworxVolumeSource | undefined
  quobyte?: QuobyteVolumeSource | undefined
  rbd?: RBDPersistentVolumeSource | undefined
  scaleIO?: ScaleIOPersistentVolumeSource | undefined
  storageClassName?: string | undefined
  storageos?: StorageOSPersistentVolumeSource | undefined
  volumeAttributesClassName?: string | undefined
  volumeMode?: string | undefined
  vsphereVolume?: VsphereVirtualDiskVolumeSource | undefined
}

/** `io.k8s.api.core.v1.PersistentVolumeStatus` */
export interface PersistentVolumeStatus {
  lastPhaseTransitionTime?: MetaV1.Time | undefined
  message?: string | undefined
  phase?: string | undefined
  reason?: string | undefined
}

/** `io.k8s.api.core.v1.PhotonPersistentDiskVolumeSource` */
export interface PhotonPersistentDiskVolumeSource {
  fsType?: string | undefined
  pdID: string
}

/** `io.k8s.api.core.v1.Pod` */
export interface Pod {
  apiVersion?: "v1" | undefined
  kind?: "Pod" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PodSpec | undefined
  status?: PodStatus | undefined
}

/** `io.k8s.api.core.v1.PodAffinity` */
export interface PodAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<WeightedPodAffinityTerm> | undefined
  requiredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<PodAffinityTerm> | undefined
}

/** `io.k8s.api.core.v1.PodAffinityTerm` */
export interface PodAffinityTerm {
  labelSelector?: MetaV1.LabelSelector | undefined
  matchLabelKeys?: ReadonlyArray<string> | undefined
  mismatchLabelKeys?: ReadonlyArray<string> | undefined
  namespaceSelector?: MetaV1.LabelSelector | undefined
  namespaces?: ReadonlyArray<string> | undefined
  topologyKey: string
}

/** `io.k8s.api.core.v1.PodAntiAffinity` */
export interface PodAntiAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<WeightedPodAffinityTerm> | undefined
  requiredDuringSchedulingIgnoredDuringExecution?: ReadonlyArray<PodAffinityTerm> | undefined
}

/** `io.k8s.api.core.v1.PodCertificateProjection` */
export interface PodCertificateProjection {
  certificateChainPath?: string | undefined
  credentialBundlePath?: string | undefined
  keyPath?: string | undefined
  keyType: string
  maxExpirationSeconds?: number | undefined
  signerName: string
}

/** `io.k8s.api.core.v1.PodCondition` */
export interface PodCondition {
  lastProbeTime?: MetaV1.Time | null | undefined
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  observedGeneration?: number | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.PodDNSConfig` */
export interface PodDNSConfig {
  nameservers?: ReadonlyArray<string> | undefined
  options?: ReadonlyArray<PodDNSConfigOption> | undefined
  searches?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.PodDNSConfigOption` */
export interface PodDNSConfigOption {
  name?: string | undefined
  value?: string | undefined
}

/** `io.k8s.api.core.v1.PodExtendedResourceClaimStatus` */
export interface PodExtendedResourceClaimStatus {
  requestMappings: ReadonlyArray<ContainerExtendedResourceRequest> | null
  resourceClaimName: string
}

/** `io.k8s.api.core.v1.PodIP` */
export interface PodIP {
  ip: string
}

/** `io.k8s.api.core.v1.PodOS` */
export interface PodOS {
  name: string
}

/** `io.k8s.api.core.v1.PodReadinessGate` */
export interface PodReadinessGate {
  conditionType: string
}

/** `io.k8s.api.core.v1.PodResourceClaim` */
export interface PodResourceClaim {
  name: string
  resourceClaimName?: string | undefined
  resourceClaimTemplateName?: string | undefined
}

/** `io.k8s.api.core.v1.PodResourceClaimStatus` */
export interface PodResourceClaimStatus {
  name: string
  resourceClaimName?: string | undefined
}

/** `io.k8s.api.core.v1.PodSchedulingGate` */
export interface PodSchedulingGate {
  name: string
}

/** `io.k8s.api.core.v1.PodSecurityContext` */
export interface PodSecurityContext {
  appArmorProfile?: AppArmorProfile | undefined
  fsGroup?: number | undefined
  fsGroupChangePolicy?: string | undefined
  runAsGroup?: number | undefined
  runAsNonRoot?: boolean | undefined
  runAsUser?: number | undefined
  seLinuxChangePolicy?: string | undefined
  seLinuxOptions?: SELinuxOptions | undefined
  seccompProfile?: SeccompProfile | undefined
  supplementalGroups?: ReadonlyArray<number> | undefined
  supplementalGroupsPolicy?: string | undefined
  sysctls?: ReadonlyArray<Sysctl> | undefined
  windowsOptions?: WindowsSecurityContextOptions | undefined
}

/** `io.k8s.api.core.v1.PodSpec` */
export interface PodSpec {
  activeDeadlineSeconds?: number | undefined
  affinity?: Affinity | undefined
  automountServiceAccountToken?: boolean | undefined
  containers: ReadonlyArray<Container>
  dnsConfig?: PodDNSConfig | undefined
  dnsPolicy?: string | undefined
  enableServiceLinks?: boolean | undefined
  ephemeralContainers?: ReadonlyArray<EphemeralContainer> | undefined
  hostAliases?: ReadonlyArray<HostAlias> | undefined
  hostIPC?: boolean | undefined
  hostNetwork?: boolean | undefined
  hostPID?: boolean | undefined
  hostUsers?: boolean | undefined
  hostname?: string | undefined
  hostnameOverride?: string | undefined
  imagePullSecrets?: ReadonlyArray<LocalObjectReference> | undefined
  initContainers?: ReadonlyArray<Container> | undefined
  nodeName?: string | undefined
  nodeSelector?: { [k: string]: string } | undefined
  os?: PodOS | undefined
  overhead?: { [k: string]: MetaV1.Quantity } | undefined
  preemptionPolicy?: string | undefined
  priority?: number | undefined
  priorityClassName?: string | undefined
  readinessGates?: ReadonlyArray<PodReadinessGate> | undefined
  resourceClaims?: ReadonlyArray<PodResourceClaim> | undefined
  resources?: ResourceRequirements | undefined
  restartPolicy?: string | undefined
  runtimeClassName?: string | undefined
  schedulerName?: string | undefined
  schedulingGates?: ReadonlyArray<PodSchedulingGate> | undefined
  securityContext?: PodSecurityContext | undefined
  serviceAccount?: string | undefined
  serviceAccountName?: string | undefined
  setHostnameAsFQDN?: boolean | undefined
  shareProcessNamespace?: boolean | undefined
  subdomain?: string | undefined
  terminationGracePeriodSeconds?: number | undefined
  tolerations?: ReadonlyArray<Toleration> | undefined
  topologySpreadConstraints?: ReadonlyArray<TopologySpreadConstraint> | undefined
  volumes?: ReadonlyArray<Volume> | undefined
}

/** `io.k8s.api.core.v1.PodStatus` */
export interface PodStatus {
  conditions?: ReadonlyArray<PodCondition> | undefined
  containerStatuses?: ReadonlyArray<ContainerStatus> | undefined
  ephemeralContainerStatuses?: ReadonlyArray<ContainerStatus> | undefined
  extendedResourceClaimStatus?: PodExtendedResourceClaimStatus | undefined
  hostIP?: string | undefined
  hostIPs?: ReadonlyArray<HostIP> | undefined
  initContainerStatuses?: ReadonlyArray<ContainerStatus> | undefined
  message?: string | undefined
  nominatedNodeName?: string | undefined
  observedGeneration?: number | undefined
  phase?: string | undefined
  podIP?: string | undefined
  podIPs?: ReadonlyArray<PodIP> | undefined
  qosClass?: string | undefined
  reason?: string | undefined
  resize?: string | undefined
  resourceClaimStatuses?: ReadonlyArray<PodResourceClaimStatus> | undefined
  startTime?: MetaV1.Time | undefined
}

/** `io.k8s.api.core.v1.PodTemplate` */
export interface PodTemplate {
  apiVersion?: "v1" | undefined
  kind?: "PodTemplate" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  template?: PodTemplateSpec | undefined
}

/** `io.k8s.api.core.v1.PodTemplateSpec` */
export interface PodTemplateSpec {
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PodSpec | undefined
}

/** `io.k8s.api.core.v1.PortStatus` */
export interface PortStatus {
  error?: string | undefined
  port: number
  protocol: string
}

/** `io.k8s.api.core.v1.PortworxVolumeSource` */
export interface PortworxVolumeSource {
  fsType?: string | undefined
  readOnly?: boolean | undefined
  volumeID: string
}

/** `io.k8s.api.core.v1.PreferredSchedulingTerm` */
export interface PreferredSchedulingTerm {
  preference: NodeSelectorTerm
  weight: number
}

/** `io.k8s.api.core.v1.Probe` */
export interface Probe {
  exec?: ExecAction | undefined
  failureThreshold?: number | undefined
  grpc?: GRPCAction | undefined
  httpGet?: HTTPGetAction | undefined
  initialDelaySeconds?: number | undefined
  periodSeconds?: number | undefined
  successThreshold?: number | undefined
  tcpSocket?: TCPSocketAction | undefined
  terminationGracePeriodSeconds?: number | undefined
  timeoutSeconds?: number | undefined
}

/** `io.k8s.api.core.v1.ProjectedVolumeSource` */
export interface ProjectedVolumeSource {
  defaultMode?: number | undefined
  sources?: ReadonlyArray<VolumeProjection> | null | undefined
}

/** `io.k8s.api.core.v1.QuobyteVolumeSource` */
export interface QuobyteVolumeSource {
  group?: string | undefined
  readOnly?: boolean | undefined
  registry: string
  tenant?: string | undefined
  user?: string | undefined
  volume: string
}

/** `io.k8s.api.core.v1.RBDPersistentVolumeSource` */
export interface RBDPersistentVolumeSource {
  fsType?: string | undefined
  image: string
  keyring?: string | undefined
  monitors: ReadonlyArray<string>
  pool?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: SecretReference | undefined
  user?: string | undefined
}

/** `io.k8s.api.core.v1.RBDVolumeSource` */
export interface RBDVolumeSource {
  fsType?: string | undefined
  image: string
  keyring?: string | undefined
  monitors: ReadonlyArray<string>
  pool?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: LocalObjectReference | undefined
  user?: string | undefined
}

/** `io.k8s.api.core.v1.ReplicationController` */
export interface ReplicationController {
  apiVersion?: "v1" | undefined
  kind?: "ReplicationController" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ReplicationControllerSpec | undefined
  status?: ReplicationControllerStatus | undefined
}

/** `io.k8s.api.core.v1.ReplicationControllerCondition` */
export interface ReplicationControllerCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.core.v1.ReplicationControllerSpec` */
export interface ReplicationControllerSpec {
  minReadySeconds?: number | undefined
  replicas?: number | undefined
  selector?: { [k: string]: string } | undefined
  template?: PodTemplateSpec | undefined
}

/** `io.k8s.api.core.v1.ReplicationControllerStatus` */
export interface ReplicationControllerStatus {
  availableReplicas?: number | undefined
  conditions?: ReadonlyArray<ReplicationControllerCondition> | undefined
  fullyLabeledReplicas?: number | undefined
  observedGeneration?: number | undefined
  readyReplicas?: number | undefined
  replicas: number
}

/** `io.k8s.api.core.v1.ResourceClaim` */
export interface ResourceClaim {
  name: string
  request?: string | undefined
}

/** `io.k8s.api.core.v1.ResourceFieldSelector` */
export interface ResourceFieldSelector {
  containerName?: string | undefined
  divisor?: MetaV1.Quantity | undefined
  resource: string
}

/** `io.k8s.api.core.v1.ResourceHealth` */
export interface ResourceHealth {
  health?: string | undefined
  resourceID: string
}

/** `io.k8s.api.core.v1.ResourceQuota` */
export interface ResourceQuota {
  apiVersion?: "v1" | undefined
  kind?: "ResourceQuota" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ResourceQuotaSpec | undefined
  status?: ResourceQuotaStatus | undefined
}

/** `io.k8s.api.core.v1.ResourceQuotaSpec` */
export interface ResourceQuotaSpec {
  hard?: { [k: string]: MetaV1.Quantity } | undefined
  scopeSelector?: ScopeSelector | undefined
  scopes?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.ResourceQuotaStatus` */
export interface ResourceQuotaStatus {
  hard?: { [k: string]: MetaV1.Quantity } | undefined
  used?: { [k: string]: MetaV1.Quantity } | undefined
}

/** `io.k8s.api.core.v1.ResourceRequirements` */
export interface ResourceRequirements {
  claims?: ReadonlyArray<ResourceClaim> | undefined
  limits?: { [k: string]: MetaV1.Quantity } | undefined
  requests?: { [k: string]: MetaV1.Quantity } | undefined
}

/** `io.k8s.api.core.v1.ResourceStatus` */
export interface ResourceStatus {
  name: string
  resources?: ReadonlyArray<ResourceHealth> | undefined
}

/** `io.k8s.api.core.v1.SELinuxOptions` */
export interface SELinuxOptions {
  level?: string | undefined
  role?: string | undefined
  type?: string | undefined
  user?: string | undefined
}

/** `io.k8s.api.core.v1.ScaleIOPersistentVolumeSource` */
export interface ScaleIOPersistentVolumeSource {
  fsType?: string | undefined
  gateway: string
  protectionDomain?: string | undefined
  readOnly?: boolean | undefined
  secretRef: SecretReference | null
  sslEnabled?: boolean | undefined
  storageMode?: string | undefined
  storagePool?: string | undefined
  system: string
  volumeName?: string | undefined
}

/** `io.k8s.api.core.v1.ScaleIOVolumeSource` */
export interface ScaleIOVolumeSource {
  fsType?: string | undefined
  gateway: string
  protectionDomain?: string | undefined
  readOnly?: boolean | undefined
  secretRef: LocalObjectReference | null
  sslEnabled?: boolean | undefined
  storageMode?: string | undefined
  storagePool?: string | undefined
  system: string
  volumeName?: string | undefined
}

/** `io.k8s.api.core.v1.ScopeSelector` */
export interface ScopeSelector {
  matchExpressions?: ReadonlyArray<ScopedResourceSelectorRequirement> | undefined
}

/** `io.k8s.api.core.v1.ScopedResourceSelectorRequirement` */
export interface ScopedResourceSelectorRequirement {
  operator: string
  scopeName: string
  values?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.core.v1.SeccompProfile` */
export interface SeccompProfile {
  localhostProfile?: string | undefined
  type: string
}

/** `io.k8s.api.core.v1.Secret` */
export interface Secret {
  apiVersion?: "v1" | undefined
  data?: { [k: string]: string } | undefined
  immutable?: boolean | undefined
  kind?: "Secret" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  stringData?: { [k: string]: string | Redacted.Redacted } | undefined
  type?: string | undefined
}

/** `io.k8s.api.core.v1.SecretEnvSource` */
export interface SecretEnvSource {
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.SecretKeySelector` */
export interface SecretKeySelector {
  key: string
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.SecretProjection` */
export interface SecretProjection {
  items?: ReadonlyArray<KeyToPath> | undefined
  name?: string | undefined
  optional?: boolean | undefined
}

/** `io.k8s.api.core.v1.SecretReference` */
export interface SecretReference {
  name?: string | undefined
  namespace?: string | undefined
}

/** `io.k8s.api.core.v1.SecretVolumeSource` */
export interface SecretVolumeSource {
  defaultMode?: number | undefined
  items?: ReadonlyArray<KeyToPath> | undefined
  optional?: boolean | undefined
  secretName?: string | undefined
}

/** `io.k8s.api.core.v1.SecurityContext` */
export interface SecurityContext {
  allowPrivilegeEscalation?: boolean | undefined
  appArmorProfile?: AppArmorProfile | undefined
  capabilities?: Capabilities | undefined
  privileged?: boolean | undefined
  procMount?: string | undefined
  readOnlyRootFilesystem?: boolean | undefined
  runAsGroup?: number | undefined
  runAsNonRoot?: boolean | undefined
  runAsUser?: number | undefined
  seLinuxOptions?: SELinuxOptions | undefined
  seccompProfile?: SeccompProfile | undefined
  windowsOptions?: WindowsSecurityContextOptions | undefined
}

/** `io.k8s.api.core.v1.Service` */
export interface Service {
  apiVersion?: "v1" | undefined
  kind?: "Service" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ServiceSpec | undefined
  status?: ServiceStatus | undefined
}

/** `io.k8s.api.core.v1.ServiceAccount` */
export interface ServiceAccount {
  apiVersion?: "v1" | undefined
  automountServiceAccountToken?: boolean | undefined
  imagePullSecrets?: ReadonlyArray<LocalObjectReference> | undefined
  kind?: "ServiceAccount" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  secrets?: ReadonlyArray<ObjectReference> | undefined
}

/** `io.k8s.api.core.v1.ServiceAccountTokenProjection` */
export interface ServiceAccountTokenProjection {
  audience?: string | undefined
  expirationSeconds?: number | undefined
  path: string
}

/** `io.k8s.api.core.v1.ServicePort` */
export interface ServicePort {
  appProtocol?: string | undefined
  name?: string | undefined
  nodePort?: number | undefined
  port: number
  protocol?: string | undefined
  targetPort?: MetaV1.IntOrString | undefined
}

/** `io.k8s.api.core.v1.ServiceSpec` */
export interface ServiceSpec {
  allocateLoadBalancerNodePorts?: boolean | undefined
  clusterIP?: string | undefined
  clusterIPs?: ReadonlyArray<string> | undefined
  externalIPs?: ReadonlyArray<string> | undefined
  externalName?: string | undefined
  externalTrafficPolicy?: string | undefined
  healthCheckNodePort?: number | undefined
  internalTrafficPolicy?: string | undefined
  ipFamilies?: ReadonlyArray<string> | undefined
  ipFamilyPolicy?: string | undefined
  loadBalancerClass?: string | undefined
  loadBalancerIP?: string | undefined
  loadBalancerSourceRanges?: ReadonlyArray<string> | undefined
  ports?: ReadonlyArray<ServicePort> | undefined
  publishNotReadyAddresses?: boolean | undefined
  selector?: { [k: string]: string } | undefined
  sessionAffinity?: string | undefined
  sessionAffinityConfig?: SessionAffinityConfig | undefined
  trafficDistribution?: string | undefined
  type?: string | undefined
}

/** `io.k8s.api.core.v1.ServiceStatus` */
export interface ServiceStatus {
  conditions?: ReadonlyArray<MetaV1.Condition> | undefined
  loadBalancer?: LoadBalancerStatus | undefined
}

/** `io.k8s.api.core.v1.SessionAffinityConfig` */
export interface SessionAffinityConfig {
  clientIP?: ClientIPConfig | undefined
}

/** `io.k8s.api.core.v1.SleepAction` */
export interface SleepAction {
  seconds: number
}

/** `io.k8s.api.core.v1.StorageOSPersistentVolumeSource` */
export interface StorageOSPersistentVolumeSource {
  fsType?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: ObjectReference | undefined
  volumeName?: string | undefined
  volumeNamespace?: string | undefined
}

/** `io.k8s.api.core.v1.StorageOSVolumeSource` */
export interface StorageOSVolumeSource {
  fsType?: string | undefined
  readOnly?: boolean | undefined
  secretRef?: LocalObjectReference | undefined
  volumeName?: string | undefined
  volumeNamespace?: string | undefined
}

/** `io.k8s.api.core.v1.Sysctl` */
export interface Sysctl {
  name: string
  value: string
}

/** `io.k8s.api.core.v1.TCPSocketAction` */
export interface TCPSocketAction {
  host?: string | undefined
  port: MetaV1.IntOrString
}

/** `io.k8s.api.core.v1.Taint` */
export interface Taint {
  effect: string
  key: string
  timeAdded?: MetaV1.Time | undefined
  value?: string | undefined
}

/** `io.k8s.api.core.v1.Toleration` */
export interface Toleration {
  effect?: string | undefined
  key?: string | undefined
  operator?: string | undefined
  tolerationSeconds?: number | undefined
  value?: string | undefined
}

/** `io.k8s.api.core.v1.TopologySelectorLabelRequirement` */
export interface TopologySelectorLabelRequirement {
  key: string
  values: ReadonlyArray<string>
}

/** `io.k8s.api.core.v1.TopologySelectorTerm` */
export interface TopologySelectorTerm {
  matchLabelExpressions?: ReadonlyArray<TopologySelectorLabelRequirement> | undefined
}

/** `io.k8s.api.core.v1.TopologySpreadConstraint` */
export interface TopologySpreadConstraint {
  labelSelector?: MetaV1.LabelSelector | undefined
  matchLabelKeys?: ReadonlyArray<string> | undefined
  maxSkew: number
  minDomains?: number | undefined
  nodeAffinityPolicy?: string | undefined
  nodeTaintsPolicy?: string | undefined
  topologyKey: string
  whenUnsatisfiable: string
}

/** `io.k8s.api.core.v1.TypedLocalObjectReference` */
export interface TypedLocalObjectReference {
  apiGroup?: string | null | undefined
  kind: string
  name: string
}

/** `io.k8s.api.core.v1.TypedObjectReference` */
export interface TypedObjectReference {
  apiGroup?: string | null | undefined
  kind: string
  name: string
  namespace?: string | undefined
}

/** `io.k8s.api.core.v1.Volume` */
export interface Volume {
  awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource | undefined
  azureDisk?: AzureDiskVolumeSource | undefined
  azureFile?: AzureFileVolumeSource | undefined
  cephfs?: CephFSVolumeSource | undefined
  cinder?: CinderVolumeSource | undefined
  configMap?: ConfigMapVolumeSource | undefined
  csi?: CSIVolumeSource | undefined
  downwardAPI?: DownwardAPIVolumeSource | undefined
  emptyDir?: EmptyDirVolumeSource | undefined
  ephemeral?: EphemeralVolumeSource | undefined
  fc?: FCVolumeSource | undefined
  flexVolume?: FlexVolumeSource | undefined
  flocker?: FlockerVolumeSource | undefined
  gcePersistentDisk?: GCEPersistentDiskVolumeSource | undefined
  gitRepo?: GitRepoVolumeSource | undefined
  glusterfs?: GlusterfsVolumeSource | undefined
  hostPath?: HostPathVolumeSource | undefined
  image?: ImageVolumeSource | undefined
  iscsi?: ISCSIVolumeSource | undefined
  name: string
  nfs?: NFSVolumeSource | undefined
  persistentVolumeClaim?: PersistentVolumeClaimVolumeSource | undefined
  photonPersistentDisk?: PhotonPersistentDiskVolumeSource | undefined
  portworxVolume?: PortworxVolumeSource | undefined
  projected?: ProjectedVolumeSource | undefined
  quobyte?: QuobyteVolumeSource | undefined
  rbd?: RBDVolumeSource | undefined
  scaleIO?: ScaleIOVolumeSource | undefined
  secret?: SecretVolumeSource | undefined
  storageos?: StorageOSVolumeSource | undefined
  vsphereVolume?: VsphereVirtualDiskVolumeSource | undefined
}

/** `io.k8s.api.core.v1.VolumeDevice` */
export interface VolumeDevice {
  devicePath: string
  name: string
}

/** `io.k8s.api.core.v1.VolumeMount` */
export interface VolumeMount {
  mountPath: string
  mountPropagation?: string | undefined
  name: string
  readOnly?: boolean | undefined
  recursiveReadOnly?: string | undefined
  subPath?: string | undefined
  subPathExpr?: string | undefined
}

/** `io.k8s.api.core.v1.VolumeMountStatus` */
export interface VolumeMountStatus {
  mountPath: string
  name: string
  readOnly?: boolean | undefined
  recursiveReadOnly?: string | undefined
}

/** `io.k8s.api.core.v1.VolumeNodeAffinity` */
export interface VolumeNodeAffinity {
  required?: NodeSelector | undefined
}

/** `io.k8s.api.core.v1.VolumeProjection` */
export interface VolumeProjection {
  clusterTrustBundle?: ClusterTrustBundleProjection | undefined
  configMap?: ConfigMapProjection | undefined
  downwardAPI?: DownwardAPIProjection | undefined
  podCertificate?: PodCertificateProjection | undefined
  secret?: SecretProjection | undefined
  serviceAccountToken?: ServiceAccountTokenProjection | undefined
}

/** `io.k8s.api.core.v1.VolumeResourceRequirements` */
export interface VolumeResourceRequirements {
  limits?: { [k: string]: MetaV1.Quantity } | undefined
  requests?: { [k: string]: MetaV1.Quantity } | undefined
}

/** `io.k8s.api.core.v1.VsphereVirtualDiskVolumeSource` */
export interface VsphereVirtualDiskVolumeSource {
  fsType?: string | undefined
  storagePolicyID?: string | undefined
  storagePolicyName?: string | undefined
  volumePath: string
}

/** `io.k8s.api.core.v1.WeightedPodAffinityTerm` */
export interface WeightedPodAffinityTerm {
  podAffinityTerm: PodAffinityTerm
  weight: number
}

/** `io.k8s.api.core.v1.WindowsSecurityContextOptions` */
export interface WindowsSecurityContextOptions {
  gmsaCredentialSpec?: string | undefined
  gmsaCredentialSpecName?: string | undefined
  hostProcess?: boolean | undefined
  runAsUserName?: string | undefined
}
