// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.core.v1.AWSElasticBlockStoreVolumeSource` */
export interface AWSElasticBlockStoreVolumeSource {
  fsType?: string
  partition?: number
  readOnly?: boolean
  volumeID: string
}

/** `io.k8s.api.core.v1.Affinity` */
export interface Affinity {
  nodeAffinity?: NodeAffinity
  podAffinity?: PodAffinity
  podAntiAffinity?: PodAntiAffinity
}

/** `io.k8s.api.core.v1.AppArmorProfile` */
export interface AppArmorProfile {
  localhostProfile?: string
  type: string
}

/** `io.k8s.api.core.v1.AttachedVolume` */
export interface AttachedVolume {
  devicePath: string
  name: string
}

/** `io.k8s.api.core.v1.AzureDiskVolumeSource` */
export interface AzureDiskVolumeSource {
  cachingMode?: string
  diskName: string
  diskURI: string
  fsType?: string
  kind?: string
  readOnly?: boolean
}

/** `io.k8s.api.core.v1.AzureFilePersistentVolumeSource` */
export interface AzureFilePersistentVolumeSource {
  readOnly?: boolean
  secretName: string
  secretNamespace?: string | null
  shareName: string
}

/** `io.k8s.api.core.v1.AzureFileVolumeSource` */
export interface AzureFileVolumeSource {
  readOnly?: boolean
  secretName: string
  shareName: string
}

/** `io.k8s.api.core.v1.Binding` */
export interface Binding {
  apiVersion?: "v1"
  kind?: "Binding"
  metadata?: MetaV1.ObjectMeta
  target: ObjectReference
}

/** `io.k8s.api.core.v1.CSIPersistentVolumeSource` */
export interface CSIPersistentVolumeSource {
  controllerExpandSecretRef?: SecretReference
  controllerPublishSecretRef?: SecretReference
  driver: string
  fsType?: string
  nodeExpandSecretRef?: SecretReference
  nodePublishSecretRef?: SecretReference
  nodeStageSecretRef?: SecretReference
  readOnly?: boolean
  volumeAttributes?: {
    [k: string]: string
  }
  volumeHandle: string
}

/** `io.k8s.api.core.v1.CSIVolumeSource` */
export interface CSIVolumeSource {
  driver: string
  fsType?: string
  nodePublishSecretRef?: LocalObjectReference
  readOnly?: boolean
  volumeAttributes?: {
    [k: string]: string
  }
}

/** `io.k8s.api.core.v1.Capabilities` */
export interface Capabilities {
  add?: string[]
  drop?: string[]
}

/** `io.k8s.api.core.v1.CephFSPersistentVolumeSource` */
export interface CephFSPersistentVolumeSource {
  monitors: string[]
  path?: string
  readOnly?: boolean
  secretFile?: string
  secretRef?: SecretReference
  user?: string
}

/** `io.k8s.api.core.v1.CephFSVolumeSource` */
export interface CephFSVolumeSource {
  monitors: string[]
  path?: string
  readOnly?: boolean
  secretFile?: string
  secretRef?: LocalObjectReference
  user?: string
}

/** `io.k8s.api.core.v1.CinderPersistentVolumeSource` */
export interface CinderPersistentVolumeSource {
  fsType?: string
  readOnly?: boolean
  secretRef?: SecretReference
  volumeID: string
}

/** `io.k8s.api.core.v1.CinderVolumeSource` */
export interface CinderVolumeSource {
  fsType?: string
  readOnly?: boolean
  secretRef?: LocalObjectReference
  volumeID: string
}

/** `io.k8s.api.core.v1.ClientIPConfig` */
export interface ClientIPConfig {
  timeoutSeconds?: number
}

/** `io.k8s.api.core.v1.ClusterTrustBundleProjection` */
export interface ClusterTrustBundleProjection {
  labelSelector?: MetaV1.LabelSelector
  name?: string
  optional?: boolean
  path: string
  signerName?: string
}

/** `io.k8s.api.core.v1.ComponentCondition` */
export interface ComponentCondition {
  error?: string
  message?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.ComponentStatus` */
export interface ComponentStatus {
  apiVersion?: "v1"
  conditions?: ComponentCondition[]
  kind?: "ComponentStatus"
  metadata?: MetaV1.ObjectMeta
}

/** `io.k8s.api.core.v1.ConfigMap` */
export interface ConfigMap {
  apiVersion?: "v1"
  binaryData?: {
    [k: string]: string
  }
  data?: {
    [k: string]: string
  }
  immutable?: boolean
  kind?: "ConfigMap"
  metadata?: MetaV1.ObjectMeta
}

/** `io.k8s.api.core.v1.ConfigMapEnvSource` */
export interface ConfigMapEnvSource {
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.ConfigMapKeySelector` */
export interface ConfigMapKeySelector {
  key: string
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.ConfigMapNodeConfigSource` */
export interface ConfigMapNodeConfigSource {
  kubeletConfigKey: string
  name: string
  namespace: string
  resourceVersion?: string
  uid?: string
}

/** `io.k8s.api.core.v1.ConfigMapProjection` */
export interface ConfigMapProjection {
  items?: KeyToPath[]
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.ConfigMapVolumeSource` */
export interface ConfigMapVolumeSource {
  defaultMode?: number
  items?: KeyToPath[]
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.Container` */
export interface Container {
  args?: string[]
  command?: string[]
  env?: EnvVar[]
  envFrom?: EnvFromSource[]
  image?: string
  imagePullPolicy?: string
  lifecycle?: Lifecycle
  livenessProbe?: Probe
  name: string
  ports?: ContainerPort[]
  readinessProbe?: Probe
  resizePolicy?: ContainerResizePolicy[]
  resources?: ResourceRequirements
  restartPolicy?: string
  restartPolicyRules?: ContainerRestartRule[]
  securityContext?: SecurityContext
  startupProbe?: Probe
  stdin?: boolean
  stdinOnce?: boolean
  terminationMessagePath?: string
  terminationMessagePolicy?: string
  tty?: boolean
  volumeDevices?: VolumeDevice[]
  volumeMounts?: VolumeMount[]
  workingDir?: string
}

/** `io.k8s.api.core.v1.ContainerExtendedResourceRequest` */
export interface ContainerExtendedResourceRequest {
  containerName: string
  requestName: string
  resourceName: string
}

/** `io.k8s.api.core.v1.ContainerImage` */
export interface ContainerImage {
  names?: string[] | null
  sizeBytes?: number
}

/** `io.k8s.api.core.v1.ContainerPort` */
export interface ContainerPort {
  containerPort: number
  hostIP?: string
  hostPort?: number
  name?: string
  protocol?: string
}

/** `io.k8s.api.core.v1.ContainerResizePolicy` */
export interface ContainerResizePolicy {
  resourceName: string
  restartPolicy: string
}

/** `io.k8s.api.core.v1.ContainerRestartRule` */
export interface ContainerRestartRule {
  action: string
  exitCodes?: ContainerRestartRuleOnExitCodes
}

/** `io.k8s.api.core.v1.ContainerRestartRuleOnExitCodes` */
export interface ContainerRestartRuleOnExitCodes {
  operator: string
  values?: number[]
}

/** `io.k8s.api.core.v1.ContainerState` */
export interface ContainerState {
  running?: ContainerStateRunning
  terminated?: ContainerStateTerminated
  waiting?: ContainerStateWaiting
}

/** `io.k8s.api.core.v1.ContainerStateRunning` */
export interface ContainerStateRunning {
  startedAt?: MetaV1.Time | null
}

/** `io.k8s.api.core.v1.ContainerStateTerminated` */
export interface ContainerStateTerminated {
  containerID?: string
  exitCode: number
  finishedAt?: MetaV1.Time | null
  message?: string
  reason?: string
  signal?: number
  startedAt?: MetaV1.Time | null
}

/** `io.k8s.api.core.v1.ContainerStateWaiting` */
export interface ContainerStateWaiting {
  message?: string
  reason?: string
}

/** `io.k8s.api.core.v1.ContainerStatus` */
export interface ContainerStatus {
  allocatedResources?: {
    [k: string]: MetaV1.Quantity
  }
  allocatedResourcesStatus?: ResourceStatus[]
  containerID?: string
  image: string
  imageID: string
  lastState?: ContainerState
  name: string
  ready: boolean
  resources?: ResourceRequirements
  restartCount: number
  started?: boolean
  state?: ContainerState
  stopSignal?: string
  user?: ContainerUser
  volumeMounts?: VolumeMountStatus[]
}

/** `io.k8s.api.core.v1.ContainerUser` */
export interface ContainerUser {
  linux?: LinuxContainerUser
}

/** `io.k8s.api.core.v1.DaemonEndpoint` */
export interface DaemonEndpoint {
  Port: number
}

/** `io.k8s.api.core.v1.DownwardAPIProjection` */
export interface DownwardAPIProjection {
  items?: DownwardAPIVolumeFile[]
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeFile` */
export interface DownwardAPIVolumeFile {
  fieldRef?: ObjectFieldSelector
  mode?: number
  path: string
  resourceFieldRef?: ResourceFieldSelector
}

/** `io.k8s.api.core.v1.DownwardAPIVolumeSource` */
export interface DownwardAPIVolumeSource {
  defaultMode?: number
  items?: DownwardAPIVolumeFile[]
}

/** `io.k8s.api.core.v1.EmptyDirVolumeSource` */
export interface EmptyDirVolumeSource {
  medium?: string
  sizeLimit?: MetaV1.Quantity
}

/** `io.k8s.api.core.v1.EndpointAddress` */
export interface EndpointAddress {
  hostname?: string
  ip: string
  nodeName?: string
  targetRef?: ObjectReference
}

/** `io.k8s.api.core.v1.EndpointPort` */
export interface EndpointPort {
  appProtocol?: string
  name?: string
  port: number
  protocol?: string
}

/** `io.k8s.api.core.v1.EndpointSubset` */
export interface EndpointSubset {
  addresses?: EndpointAddress[]
  notReadyAddresses?: EndpointAddress[]
  ports?: EndpointPort[]
}

/** `io.k8s.api.core.v1.Endpoints` */
export interface Endpoints {
  apiVersion?: "v1"
  kind?: "Endpoints"
  metadata?: MetaV1.ObjectMeta
  subsets?: EndpointSubset[]
}

/** `io.k8s.api.core.v1.EnvFromSource` */
export interface EnvFromSource {
  configMapRef?: ConfigMapEnvSource
  prefix?: string
  secretRef?: SecretEnvSource
}

/** `io.k8s.api.core.v1.EnvVar` */
export interface EnvVar {
  name: string
  value?: string
  valueFrom?: EnvVarSource
}

/** `io.k8s.api.core.v1.EnvVarSource` */
export interface EnvVarSource {
  configMapKeyRef?: ConfigMapKeySelector
  fieldRef?: ObjectFieldSelector
  fileKeyRef?: FileKeySelector
  resourceFieldRef?: ResourceFieldSelector
  secretKeyRef?: SecretKeySelector
}

/** `io.k8s.api.core.v1.EphemeralContainer` */
export interface EphemeralContainer {
  args?: string[]
  command?: string[]
  env?: EnvVar[]
  envFrom?: EnvFromSource[]
  image?: string
  imagePullPolicy?: string
  lifecycle?: Lifecycle
  livenessProbe?: Probe
  name: string
  ports?: ContainerPort[]
  readinessProbe?: Probe
  resizePolicy?: ContainerResizePolicy[]
  resources?: ResourceRequirements
  restartPolicy?: string
  restartPolicyRules?: ContainerRestartRule[]
  securityContext?: SecurityContext
  startupProbe?: Probe
  stdin?: boolean
  stdinOnce?: boolean
  targetContainerName?: string
  terminationMessagePath?: string
  terminationMessagePolicy?: string
  tty?: boolean
  volumeDevices?: VolumeDevice[]
  volumeMounts?: VolumeMount[]
  workingDir?: string
}

/** `io.k8s.api.core.v1.EphemeralVolumeSource` */
export interface EphemeralVolumeSource {
  volumeClaimTemplate?: PersistentVolumeClaimTemplate
}

/** `io.k8s.api.core.v1.Event` */
export interface Event {
  action?: string
  apiVersion?: "v1"
  count?: number
  eventTime?: MetaV1.MicroTime | null
  firstTimestamp?: MetaV1.Time | null
  involvedObject: ObjectReference
  kind?: "Event"
  lastTimestamp?: MetaV1.Time | null
  message?: string
  metadata: MetaV1.ObjectMeta
  reason?: string
  related?: ObjectReference
  reportingComponent?: string
  reportingInstance?: string
  series?: EventSeries
  source?: EventSource
  type?: string
}

/** `io.k8s.api.core.v1.EventSeries` */
export interface EventSeries {
  count?: number
  lastObservedTime?: MetaV1.MicroTime | null
}

/** `io.k8s.api.core.v1.EventSource` */
export interface EventSource {
  component?: string
  host?: string
}

/** `io.k8s.api.core.v1.ExecAction` */
export interface ExecAction {
  command?: string[]
}

/** `io.k8s.api.core.v1.FCVolumeSource` */
export interface FCVolumeSource {
  fsType?: string
  lun?: number
  readOnly?: boolean
  targetWWNs?: string[]
  wwids?: string[]
}

/** `io.k8s.api.core.v1.FileKeySelector` */
export interface FileKeySelector {
  key: string
  optional?: boolean
  path: string
  volumeName: string
}

/** `io.k8s.api.core.v1.FlexPersistentVolumeSource` */
export interface FlexPersistentVolumeSource {
  driver: string
  fsType?: string
  options?: {
    [k: string]: string
  }
  readOnly?: boolean
  secretRef?: SecretReference
}

/** `io.k8s.api.core.v1.FlexVolumeSource` */
export interface FlexVolumeSource {
  driver: string
  fsType?: string
  options?: {
    [k: string]: string
  }
  readOnly?: boolean
  secretRef?: LocalObjectReference
}

/** `io.k8s.api.core.v1.FlockerVolumeSource` */
export interface FlockerVolumeSource {
  datasetName?: string
  datasetUUID?: string
}

/** `io.k8s.api.core.v1.GCEPersistentDiskVolumeSource` */
export interface GCEPersistentDiskVolumeSource {
  fsType?: string
  partition?: number
  pdName: string
  readOnly?: boolean
}

/** `io.k8s.api.core.v1.GRPCAction` */
export interface GRPCAction {
  port: number
  service?: string | null
}

/** `io.k8s.api.core.v1.GitRepoVolumeSource` */
export interface GitRepoVolumeSource {
  directory?: string
  repository: string
  revision?: string
}

/** `io.k8s.api.core.v1.GlusterfsPersistentVolumeSource` */
export interface GlusterfsPersistentVolumeSource {
  endpoints: string
  endpointsNamespace?: string
  path: string
  readOnly?: boolean
}

/** `io.k8s.api.core.v1.GlusterfsVolumeSource` */
export interface GlusterfsVolumeSource {
  endpoints: string
  path: string
  readOnly?: boolean
}

/** `io.k8s.api.core.v1.HTTPGetAction` */
export interface HTTPGetAction {
  host?: string
  httpHeaders?: HTTPHeader[]
  path?: string
  port: MetaV1.IntOrString
  scheme?: string
}

/** `io.k8s.api.core.v1.HTTPHeader` */
export interface HTTPHeader {
  name: string
  value: string
}

/** `io.k8s.api.core.v1.HostAlias` */
export interface HostAlias {
  hostnames?: string[]
  ip: string
}

/** `io.k8s.api.core.v1.HostIP` */
export interface HostIP {
  ip: string
}

/** `io.k8s.api.core.v1.HostPathVolumeSource` */
export interface HostPathVolumeSource {
  path: string
  type?: string
}

/** `io.k8s.api.core.v1.ISCSIPersistentVolumeSource` */
export interface ISCSIPersistentVolumeSource {
  chapAuthDiscovery?: boolean
  chapAuthSession?: boolean
  fsType?: string
  initiatorName?: string
  iqn: string
  iscsiInterface?: string
  lun: number
  portals?: string[]
  readOnly?: boolean
  secretRef?: SecretReference
  targetPortal: string
}

/** `io.k8s.api.core.v1.ISCSIVolumeSource` */
export interface ISCSIVolumeSource {
  chapAuthDiscovery?: boolean
  chapAuthSession?: boolean
  fsType?: string
  initiatorName?: string
  iqn: string
  iscsiInterface?: string
  lun: number
  portals?: string[]
  readOnly?: boolean
  secretRef?: LocalObjectReference
  targetPortal: string
}

/** `io.k8s.api.core.v1.ImageVolumeSource` */
export interface ImageVolumeSource {
  pullPolicy?: string
  reference?: string
}

/** `io.k8s.api.core.v1.KeyToPath` */
export interface KeyToPath {
  key: string
  mode?: number
  path: string
}

/** `io.k8s.api.core.v1.Lifecycle` */
export interface Lifecycle {
  postStart?: LifecycleHandler
  preStop?: LifecycleHandler
  stopSignal?: string
}

/** `io.k8s.api.core.v1.LifecycleHandler` */
export interface LifecycleHandler {
  exec?: ExecAction
  httpGet?: HTTPGetAction
  sleep?: SleepAction
  tcpSocket?: TCPSocketAction
}

/** `io.k8s.api.core.v1.LimitRange` */
export interface LimitRange {
  apiVersion?: "v1"
  kind?: "LimitRange"
  metadata?: MetaV1.ObjectMeta
  spec?: LimitRangeSpec
}

/** `io.k8s.api.core.v1.LimitRangeItem` */
export interface LimitRangeItem {
  default?: {
    [k: string]: MetaV1.Quantity
  }
  defaultRequest?: {
    [k: string]: MetaV1.Quantity
  }
  max?: {
    [k: string]: MetaV1.Quantity
  }
  maxLimitRequestRatio?: {
    [k: string]: MetaV1.Quantity
  }
  min?: {
    [k: string]: MetaV1.Quantity
  }
  type: string
}

/** `io.k8s.api.core.v1.LimitRangeSpec` */
export interface LimitRangeSpec {
  limits: LimitRangeItem[] | null
}

/** `io.k8s.api.core.v1.LinuxContainerUser` */
export interface LinuxContainerUser {
  gid: number
  supplementalGroups?: number[]
  uid: number
}

/** `io.k8s.api.core.v1.LoadBalancerIngress` */
export interface LoadBalancerIngress {
  hostname?: string
  ip?: string
  ipMode?: string
  ports?: PortStatus[]
}

/** `io.k8s.api.core.v1.LoadBalancerStatus` */
export interface LoadBalancerStatus {
  ingress?: LoadBalancerIngress[]
}

/** `io.k8s.api.core.v1.LocalObjectReference` */
export interface LocalObjectReference {
  name?: string
}

/** `io.k8s.api.core.v1.LocalVolumeSource` */
export interface LocalVolumeSource {
  fsType?: string
  path: string
}

/** `io.k8s.api.core.v1.ModifyVolumeStatus` */
export interface ModifyVolumeStatus {
  status: string
  targetVolumeAttributesClassName?: string
}

/** `io.k8s.api.core.v1.NFSVolumeSource` */
export interface NFSVolumeSource {
  path: string
  readOnly?: boolean
  server: string
}

/** `io.k8s.api.core.v1.Namespace` */
export interface Namespace {
  apiVersion?: "v1"
  kind?: "Namespace"
  metadata?: MetaV1.ObjectMeta
  spec?: NamespaceSpec
  status?: NamespaceStatus
}

/** `io.k8s.api.core.v1.NamespaceCondition` */
export interface NamespaceCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.NamespaceSpec` */
export interface NamespaceSpec {
  finalizers?: string[]
}

/** `io.k8s.api.core.v1.NamespaceStatus` */
export interface NamespaceStatus {
  conditions?: NamespaceCondition[]
  phase?: string
}

/** `io.k8s.api.core.v1.Node` */
export interface Node {
  apiVersion?: "v1"
  kind?: "Node"
  metadata?: MetaV1.ObjectMeta
  spec?: NodeSpec
  status?: NodeStatus
}

/** `io.k8s.api.core.v1.NodeAddress` */
export interface NodeAddress {
  address: string
  type: string
}

/** `io.k8s.api.core.v1.NodeAffinity` */
export interface NodeAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: PreferredSchedulingTerm[]
  requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector
}

/** `io.k8s.api.core.v1.NodeCondition` */
export interface NodeCondition {
  lastHeartbeatTime?: MetaV1.Time | null
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.NodeConfigSource` */
export interface NodeConfigSource {
  configMap?: ConfigMapNodeConfigSource
}

/** `io.k8s.api.core.v1.NodeConfigStatus` */
export interface NodeConfigStatus {
  active?: NodeConfigSource
  assigned?: NodeConfigSource
  error?: string
  lastKnownGood?: NodeConfigSource
}

/** `io.k8s.api.core.v1.NodeDaemonEndpoints` */
export interface NodeDaemonEndpoints {
  kubeletEndpoint?: DaemonEndpoint
}

/** `io.k8s.api.core.v1.NodeFeatures` */
export interface NodeFeatures {
  supplementalGroupsPolicy?: boolean
}

/** `io.k8s.api.core.v1.NodeRuntimeHandler` */
export interface NodeRuntimeHandler {
  features?: NodeRuntimeHandlerFeatures
  name?: string
}

/** `io.k8s.api.core.v1.NodeRuntimeHandlerFeatures` */
export interface NodeRuntimeHandlerFeatures {
  recursiveReadOnlyMounts?: boolean
  userNamespaces?: boolean
}

/** `io.k8s.api.core.v1.NodeSelector` */
export interface NodeSelector {
  nodeSelectorTerms: NodeSelectorTerm[]
}

/** `io.k8s.api.core.v1.NodeSelectorRequirement` */
export interface NodeSelectorRequirement {
  key: string
  operator: string
  values?: string[]
}

/** `io.k8s.api.core.v1.NodeSelectorTerm` */
export interface NodeSelectorTerm {
  matchExpressions?: NodeSelectorRequirement[]
  matchFields?: NodeSelectorRequirement[]
}

/** `io.k8s.api.core.v1.NodeSpec` */
export interface NodeSpec {
  configSource?: NodeConfigSource
  externalID?: string
  podCIDR?: string
  podCIDRs?: string[]
  providerID?: string
  taints?: Taint[]
  unschedulable?: boolean
}

/** `io.k8s.api.core.v1.NodeStatus` */
export interface NodeStatus {
  addresses?: NodeAddress[]
  allocatable?: {
    [k: string]: MetaV1.Quantity
  }
  capacity?: {
    [k: string]: MetaV1.Quantity
  }
  conditions?: NodeCondition[]
  config?: NodeConfigStatus
  daemonEndpoints?: NodeDaemonEndpoints
  features?: NodeFeatures
  images?: ContainerImage[]
  nodeInfo?: NodeSystemInfo
  phase?: string
  runtimeHandlers?: NodeRuntimeHandler[]
  volumesAttached?: AttachedVolume[]
  volumesInUse?: string[]
}

/** `io.k8s.api.core.v1.NodeSwapStatus` */
export interface NodeSwapStatus {
  capacity?: number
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
  swap?: NodeSwapStatus
  systemUUID: string
}

/** `io.k8s.api.core.v1.ObjectFieldSelector` */
export interface ObjectFieldSelector {
  apiVersion?: string
  fieldPath: string
}

/** `io.k8s.api.core.v1.ObjectReference` */
export interface ObjectReference {
  apiVersion?: string
  fieldPath?: string
  kind?: string
  name?: string
  namespace?: string
  resourceVersion?: string
  uid?: string
}

/** `io.k8s.api.core.v1.PersistentVolume` */
export interface PersistentVolume {
  apiVersion?: "v1"
  kind?: "PersistentVolume"
  metadata?: MetaV1.ObjectMeta
  spec?: PersistentVolumeSpec
  status?: PersistentVolumeStatus
}

/** `io.k8s.api.core.v1.PersistentVolumeClaim` */
export interface PersistentVolumeClaim {
  apiVersion?: "v1"
  kind?: "PersistentVolumeClaim"
  metadata?: MetaV1.ObjectMeta
  spec?: PersistentVolumeClaimSpec
  status?: PersistentVolumeClaimStatus
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimCondition` */
export interface PersistentVolumeClaimCondition {
  lastProbeTime?: MetaV1.Time | null
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimSpec` */
export interface PersistentVolumeClaimSpec {
  accessModes?: string[]
  dataSource?: TypedLocalObjectReference
  dataSourceRef?: TypedObjectReference
  resources?: VolumeResourceRequirements
  selector?: MetaV1.LabelSelector
  storageClassName?: string
  volumeAttributesClassName?: string
  volumeMode?: string
  volumeName?: string
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimStatus` */
export interface PersistentVolumeClaimStatus {
  accessModes?: string[]
  allocatedResourceStatuses?: {
    [k: string]: string
  }
  allocatedResources?: {
    [k: string]: MetaV1.Quantity
  }
  capacity?: {
    [k: string]: MetaV1.Quantity
  }
  conditions?: PersistentVolumeClaimCondition[]
  currentVolumeAttributesClassName?: string
  modifyVolumeStatus?: ModifyVolumeStatus
  phase?: string
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimTemplate` */
export interface PersistentVolumeClaimTemplate {
  metadata?: MetaV1.ObjectMeta
  spec: PersistentVolumeClaimSpec
}

/** `io.k8s.api.core.v1.PersistentVolumeClaimVolumeSource` */
export interface PersistentVolumeClaimVolumeSource {
  claimName: string
  readOnly?: boolean
}

/** `io.k8s.api.core.v1.PersistentVolumeSpec` */
export interface PersistentVolumeSpec {
  accessModes?: string[]
  awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource
  azureDisk?: AzureDiskVolumeSource
  azureFile?: AzureFilePersistentVolumeSource
  capacity?: {
    [k: string]: MetaV1.Quantity
  }
  cephfs?: CephFSPersistentVolumeSource
  cinder?: CinderPersistentVolumeSource
  claimRef?: ObjectReference
  csi?: CSIPersistentVolumeSource
  fc?: FCVolumeSource
  flexVolume?: FlexPersistentVolumeSource
  flocker?: FlockerVolumeSource
  gcePersistentDisk?: GCEPersistentDiskVolumeSource
  glusterfs?: GlusterfsPersistentVolumeSource
  hostPath?: HostPathVolumeSource
  iscsi?: ISCSIPersistentVolumeSource
  local?: LocalVolumeSource
  mountOptions?: string[]
  nfs?: NFSVolumeSource
  nodeAffinity?: VolumeNodeAffinity
  persistentVolumeReclaimPolicy?: string
  photonPersistentDisk?: PhotonPersistentDiskVolumeSource
  portworxVolume?: PortworxVolumeSource
  quobyte?: QuobyteVolumeSource
  rbd?: RBDPersistentVolumeSource
  scaleIO?: ScaleIOPersistentVolumeSource
  storageClassName?: string
  storageos?: StorageOSPersistentVolumeSource
  volumeAttributesClassName?: string
  volumeMode?: string
  vsphereVolume?: VsphereVirtualDiskVolumeSource
}

/** `io.k8s.api.core.v1.PersistentVolumeStatus` */
export interface PersistentVolumeStatus {
  lastPhaseTransitionTime?: MetaV1.Time
  message?: string
  phase?: string
  reason?: string
}

/** `io.k8s.api.core.v1.PhotonPersistentDiskVolumeSource` */
export interface PhotonPersistentDiskVolumeSource {
  fsType?: string
  pdID: string
}

/** `io.k8s.api.core.v1.Pod` */
export interface Pod {
  apiVersion?: "v1"
  kind?: "Pod"
  metadata?: MetaV1.ObjectMeta
  spec?: PodSpec
  status?: PodStatus
}

/** `io.k8s.api.core.v1.PodAffinity` */
export interface PodAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: WeightedPodAffinityTerm[]
  requiredDuringSchedulingIgnoredDuringExecution?: PodAffinityTerm[]
}

/** `io.k8s.api.core.v1.PodAffinityTerm` */
export interface PodAffinityTerm {
  labelSelector?: MetaV1.LabelSelector
  matchLabelKeys?: string[]
  mismatchLabelKeys?: string[]
  namespaceSelector?: MetaV1.LabelSelector
  namespaces?: string[]
  topologyKey: string
}

/** `io.k8s.api.core.v1.PodAntiAffinity` */
export interface PodAntiAffinity {
  preferredDuringSchedulingIgnoredDuringExecution?: WeightedPodAffinityTerm[]
  requiredDuringSchedulingIgnoredDuringExecution?: PodAffinityTerm[]
}

/** `io.k8s.api.core.v1.PodCertificateProjection` */
export interface PodCertificateProjection {
  certificateChainPath?: string
  credentialBundlePath?: string
  keyPath?: string
  keyType: string
  maxExpirationSeconds?: number
  signerName: string
}

/** `io.k8s.api.core.v1.PodCondition` */
export interface PodCondition {
  lastProbeTime?: MetaV1.Time | null
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  observedGeneration?: number
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.PodDNSConfig` */
export interface PodDNSConfig {
  nameservers?: string[]
  options?: PodDNSConfigOption[]
  searches?: string[]
}

/** `io.k8s.api.core.v1.PodDNSConfigOption` */
export interface PodDNSConfigOption {
  name?: string
  value?: string
}

/** `io.k8s.api.core.v1.PodExtendedResourceClaimStatus` */
export interface PodExtendedResourceClaimStatus {
  requestMappings: ContainerExtendedResourceRequest[] | null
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
  resourceClaimName?: string
  resourceClaimTemplateName?: string
}

/** `io.k8s.api.core.v1.PodResourceClaimStatus` */
export interface PodResourceClaimStatus {
  name: string
  resourceClaimName?: string
}

/** `io.k8s.api.core.v1.PodSchedulingGate` */
export interface PodSchedulingGate {
  name: string
}

/** `io.k8s.api.core.v1.PodSecurityContext` */
export interface PodSecurityContext {
  appArmorProfile?: AppArmorProfile
  fsGroup?: number
  fsGroupChangePolicy?: string
  runAsGroup?: number
  runAsNonRoot?: boolean
  runAsUser?: number
  seLinuxChangePolicy?: string
  seLinuxOptions?: SELinuxOptions
  seccompProfile?: SeccompProfile
  supplementalGroups?: number[]
  supplementalGroupsPolicy?: string
  sysctls?: Sysctl[]
  windowsOptions?: WindowsSecurityContextOptions
}

/** `io.k8s.api.core.v1.PodSpec` */
export interface PodSpec {
  activeDeadlineSeconds?: number
  affinity?: Affinity
  automountServiceAccountToken?: boolean
  containers: Container[]
  dnsConfig?: PodDNSConfig
  dnsPolicy?: string
  enableServiceLinks?: boolean
  ephemeralContainers?: EphemeralContainer[]
  hostAliases?: HostAlias[]
  hostIPC?: boolean
  hostNetwork?: boolean
  hostPID?: boolean
  hostUsers?: boolean
  hostname?: string
  hostnameOverride?: string
  imagePullSecrets?: LocalObjectReference[]
  initContainers?: Container[]
  nodeName?: string
  nodeSelector?: {
    [k: string]: string
  }
  os?: PodOS
  overhead?: {
    [k: string]: MetaV1.Quantity
  }
  preemptionPolicy?: string
  priority?: number
  priorityClassName?: string
  readinessGates?: PodReadinessGate[]
  resourceClaims?: PodResourceClaim[]
  resources?: ResourceRequirements
  restartPolicy?: string
  runtimeClassName?: string
  schedulerName?: string
  schedulingGates?: PodSchedulingGate[]
  securityContext?: PodSecurityContext
  serviceAccount?: string
  serviceAccountName?: string
  setHostnameAsFQDN?: boolean
  shareProcessNamespace?: boolean
  subdomain?: string
  terminationGracePeriodSeconds?: number
  tolerations?: Toleration[]
  topologySpreadConstraints?: TopologySpreadConstraint[]
  volumes?: Volume[]
}

/** `io.k8s.api.core.v1.PodStatus` */
export interface PodStatus {
  conditions?: PodCondition[]
  containerStatuses?: ContainerStatus[]
  ephemeralContainerStatuses?: ContainerStatus[]
  extendedResourceClaimStatus?: PodExtendedResourceClaimStatus
  hostIP?: string
  hostIPs?: HostIP[]
  initContainerStatuses?: ContainerStatus[]
  message?: string
  nominatedNodeName?: string
  observedGeneration?: number
  phase?: string
  podIP?: string
  podIPs?: PodIP[]
  qosClass?: string
  reason?: string
  resize?: string
  resourceClaimStatuses?: PodResourceClaimStatus[]
  startTime?: MetaV1.Time
}

/** `io.k8s.api.core.v1.PodTemplate` */
export interface PodTemplate {
  apiVersion?: "v1"
  kind?: "PodTemplate"
  metadata?: MetaV1.ObjectMeta
  template?: PodTemplateSpec
}

/** `io.k8s.api.core.v1.PodTemplateSpec` */
export interface PodTemplateSpec {
  metadata?: MetaV1.ObjectMeta
  spec?: PodSpec
}

/** `io.k8s.api.core.v1.PortStatus` */
export interface PortStatus {
  error?: string
  port: number
  protocol: string
}

/** `io.k8s.api.core.v1.PortworxVolumeSource` */
export interface PortworxVolumeSource {
  fsType?: string
  readOnly?: boolean
  volumeID: string
}

/** `io.k8s.api.core.v1.PreferredSchedulingTerm` */
export interface PreferredSchedulingTerm {
  preference: NodeSelectorTerm
  weight: number
}

/** `io.k8s.api.core.v1.Probe` */
export interface Probe {
  exec?: ExecAction
  failureThreshold?: number
  grpc?: GRPCAction
  httpGet?: HTTPGetAction
  initialDelaySeconds?: number
  periodSeconds?: number
  successThreshold?: number
  tcpSocket?: TCPSocketAction
  terminationGracePeriodSeconds?: number
  timeoutSeconds?: number
}

/** `io.k8s.api.core.v1.ProjectedVolumeSource` */
export interface ProjectedVolumeSource {
  defaultMode?: number
  sources?: VolumeProjection[] | null
}

/** `io.k8s.api.core.v1.QuobyteVolumeSource` */
export interface QuobyteVolumeSource {
  group?: string
  readOnly?: boolean
  registry: string
  tenant?: string
  user?: string
  volume: string
}

/** `io.k8s.api.core.v1.RBDPersistentVolumeSource` */
export interface RBDPersistentVolumeSource {
  fsType?: string
  image: string
  keyring?: string
  monitors: string[]
  pool?: string
  readOnly?: boolean
  secretRef?: SecretReference
  user?: string
}

/** `io.k8s.api.core.v1.RBDVolumeSource` */
export interface RBDVolumeSource {
  fsType?: string
  image: string
  keyring?: string
  monitors: string[]
  pool?: string
  readOnly?: boolean
  secretRef?: LocalObjectReference
  user?: string
}

/** `io.k8s.api.core.v1.ReplicationController` */
export interface ReplicationController {
  apiVersion?: "v1"
  kind?: "ReplicationController"
  metadata?: MetaV1.ObjectMeta
  spec?: ReplicationControllerSpec
  status?: ReplicationControllerStatus
}

/** `io.k8s.api.core.v1.ReplicationControllerCondition` */
export interface ReplicationControllerCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.core.v1.ReplicationControllerSpec` */
export interface ReplicationControllerSpec {
  minReadySeconds?: number
  replicas?: number
  selector?: {
    [k: string]: string
  }
  template?: PodTemplateSpec
}

/** `io.k8s.api.core.v1.ReplicationControllerStatus` */
export interface ReplicationControllerStatus {
  availableReplicas?: number
  conditions?: ReplicationControllerCondition[]
  fullyLabeledReplicas?: number
  observedGeneration?: number
  readyReplicas?: number
  replicas: number
}

/** `io.k8s.api.core.v1.ResourceClaim` */
export interface ResourceClaim {
  name: string
  request?: string
}

/** `io.k8s.api.core.v1.ResourceFieldSelector` */
export interface ResourceFieldSelector {
  containerName?: string
  divisor?: MetaV1.Quantity
  resource: string
}

/** `io.k8s.api.core.v1.ResourceHealth` */
export interface ResourceHealth {
  health?: string
  resourceID: string
}

/** `io.k8s.api.core.v1.ResourceQuota` */
export interface ResourceQuota {
  apiVersion?: "v1"
  kind?: "ResourceQuota"
  metadata?: MetaV1.ObjectMeta
  spec?: ResourceQuotaSpec
  status?: ResourceQuotaStatus
}

/** `io.k8s.api.core.v1.ResourceQuotaSpec` */
export interface ResourceQuotaSpec {
  hard?: {
    [k: string]: MetaV1.Quantity
  }
  scopeSelector?: ScopeSelector
  scopes?: string[]
}

/** `io.k8s.api.core.v1.ResourceQuotaStatus` */
export interface ResourceQuotaStatus {
  hard?: {
    [k: string]: MetaV1.Quantity
  }
  used?: {
    [k: string]: MetaV1.Quantity
  }
}

/** `io.k8s.api.core.v1.ResourceRequirements` */
export interface ResourceRequirements {
  claims?: ResourceClaim[]
  limits?: {
    [k: string]: MetaV1.Quantity
  }
  requests?: {
    [k: string]: MetaV1.Quantity
  }
}

/** `io.k8s.api.core.v1.ResourceStatus` */
export interface ResourceStatus {
  name: string
  resources?: ResourceHealth[]
}

/** `io.k8s.api.core.v1.SELinuxOptions` */
export interface SELinuxOptions {
  level?: string
  role?: string
  type?: string
  user?: string
}

/** `io.k8s.api.core.v1.ScaleIOPersistentVolumeSource` */
export interface ScaleIOPersistentVolumeSource {
  fsType?: string
  gateway: string
  protectionDomain?: string
  readOnly?: boolean
  secretRef: SecretReference | null
  sslEnabled?: boolean
  storageMode?: string
  storagePool?: string
  system: string
  volumeName?: string
}

/** `io.k8s.api.core.v1.ScaleIOVolumeSource` */
export interface ScaleIOVolumeSource {
  fsType?: string
  gateway: string
  protectionDomain?: string
  readOnly?: boolean
  secretRef: LocalObjectReference | null
  sslEnabled?: boolean
  storageMode?: string
  storagePool?: string
  system: string
  volumeName?: string
}

/** `io.k8s.api.core.v1.ScopeSelector` */
export interface ScopeSelector {
  matchExpressions?: ScopedResourceSelectorRequirement[]
}

/** `io.k8s.api.core.v1.ScopedResourceSelectorRequirement` */
export interface ScopedResourceSelectorRequirement {
  operator: string
  scopeName: string
  values?: string[]
}

/** `io.k8s.api.core.v1.SeccompProfile` */
export interface SeccompProfile {
  localhostProfile?: string
  type: string
}

/** `io.k8s.api.core.v1.Secret` */
export interface Secret {
  apiVersion?: "v1"
  data?: {
    [k: string]: string
  }
  immutable?: boolean
  kind?: "Secret"
  metadata?: MetaV1.ObjectMeta
  stringData?: {
    [k: string]: string
  }
  type?: string
}

/** `io.k8s.api.core.v1.SecretEnvSource` */
export interface SecretEnvSource {
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.SecretKeySelector` */
export interface SecretKeySelector {
  key: string
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.SecretProjection` */
export interface SecretProjection {
  items?: KeyToPath[]
  name?: string
  optional?: boolean
}

/** `io.k8s.api.core.v1.SecretReference` */
export interface SecretReference {
  name?: string
  namespace?: string
}

/** `io.k8s.api.core.v1.SecretVolumeSource` */
export interface SecretVolumeSource {
  defaultMode?: number
  items?: KeyToPath[]
  optional?: boolean
  secretName?: string
}

/** `io.k8s.api.core.v1.SecurityContext` */
export interface SecurityContext {
  allowPrivilegeEscalation?: boolean
  appArmorProfile?: AppArmorProfile
  capabilities?: Capabilities
  privileged?: boolean
  procMount?: string
  readOnlyRootFilesystem?: boolean
  runAsGroup?: number
  runAsNonRoot?: boolean
  runAsUser?: number
  seLinuxOptions?: SELinuxOptions
  seccompProfile?: SeccompProfile
  windowsOptions?: WindowsSecurityContextOptions
}

/** `io.k8s.api.core.v1.Service` */
export interface Service {
  apiVersion?: "v1"
  kind?: "Service"
  metadata?: MetaV1.ObjectMeta
  spec?: ServiceSpec
  status?: ServiceStatus
}

/** `io.k8s.api.core.v1.ServiceAccount` */
export interface ServiceAccount {
  apiVersion?: "v1"
  automountServiceAccountToken?: boolean
  imagePullSecrets?: LocalObjectReference[]
  kind?: "ServiceAccount"
  metadata?: MetaV1.ObjectMeta
  secrets?: ObjectReference[]
}

/** `io.k8s.api.core.v1.ServiceAccountTokenProjection` */
export interface ServiceAccountTokenProjection {
  audience?: string
  expirationSeconds?: number
  path: string
}

/** `io.k8s.api.core.v1.ServicePort` */
export interface ServicePort {
  appProtocol?: string
  name?: string
  nodePort?: number
  port: number
  protocol?: string
  targetPort?: MetaV1.IntOrString
}

/** `io.k8s.api.core.v1.ServiceSpec` */
export interface ServiceSpec {
  allocateLoadBalancerNodePorts?: boolean
  clusterIP?: string
  clusterIPs?: string[]
  externalIPs?: string[]
  externalName?: string
  externalTrafficPolicy?: string
  healthCheckNodePort?: number
  internalTrafficPolicy?: string
  ipFamilies?: string[]
  ipFamilyPolicy?: string
  loadBalancerClass?: string
  loadBalancerIP?: string
  loadBalancerSourceRanges?: string[]
  ports?: ServicePort[]
  publishNotReadyAddresses?: boolean
  selector?: {
    [k: string]: string
  }
  sessionAffinity?: string
  sessionAffinityConfig?: SessionAffinityConfig
  trafficDistribution?: string
  type?: string
}

/** `io.k8s.api.core.v1.ServiceStatus` */
export interface ServiceStatus {
  conditions?: MetaV1.Condition[]
  loadBalancer?: LoadBalancerStatus
}

/** `io.k8s.api.core.v1.SessionAffinityConfig` */
export interface SessionAffinityConfig {
  clientIP?: ClientIPConfig
}

/** `io.k8s.api.core.v1.SleepAction` */
export interface SleepAction {
  seconds: number
}

/** `io.k8s.api.core.v1.StorageOSPersistentVolumeSource` */
export interface StorageOSPersistentVolumeSource {
  fsType?: string
  readOnly?: boolean
  secretRef?: ObjectReference
  volumeName?: string
  volumeNamespace?: string
}

/** `io.k8s.api.core.v1.StorageOSVolumeSource` */
export interface StorageOSVolumeSource {
  fsType?: string
  readOnly?: boolean
  secretRef?: LocalObjectReference
  volumeName?: string
  volumeNamespace?: string
}

/** `io.k8s.api.core.v1.Sysctl` */
export interface Sysctl {
  name: string
  value: string
}

/** `io.k8s.api.core.v1.TCPSocketAction` */
export interface TCPSocketAction {
  host?: string
  port: MetaV1.IntOrString
}

/** `io.k8s.api.core.v1.Taint` */
export interface Taint {
  effect: string
  key: string
  timeAdded?: MetaV1.Time
  value?: string
}

/** `io.k8s.api.core.v1.Toleration` */
export interface Toleration {
  effect?: string
  key?: string
  operator?: string
  tolerationSeconds?: number
  value?: string
}

/** `io.k8s.api.core.v1.TopologySelectorLabelRequirement` */
export interface TopologySelectorLabelRequirement {
  key: string
  values: string[]
}

/** `io.k8s.api.core.v1.TopologySelectorTerm` */
export interface TopologySelectorTerm {
  matchLabelExpressions?: TopologySelectorLabelRequirement[]
}

/** `io.k8s.api.core.v1.TopologySpreadConstraint` */
export interface TopologySpreadConstraint {
  labelSelector?: MetaV1.LabelSelector
  matchLabelKeys?: string[]
  maxSkew: number
  minDomains?: number
  nodeAffinityPolicy?: string
  nodeTaintsPolicy?: string
  topologyKey: string
  whenUnsatisfiable: string
}

/** `io.k8s.api.core.v1.TypedLocalObjectReference` */
export interface TypedLocalObjectReference {
  apiGroup?: string | null
  kind: string
  name: string
}

/** `io.k8s.api.core.v1.TypedObjectReference` */
export interface TypedObjectReference {
  apiGroup?: string | null
  kind: string
  name: string
  namespace?: string
}

/** `io.k8s.api.core.v1.Volume` */
export interface Volume {
  awsElasticBlockStore?: AWSElasticBlockStoreVolumeSource
  azureDisk?: AzureDiskVolumeSource
  azureFile?: AzureFileVolumeSource
  cephfs?: CephFSVolumeSource
  cinder?: CinderVolumeSource
  configMap?: ConfigMapVolumeSource
  csi?: CSIVolumeSource
  downwardAPI?: DownwardAPIVolumeSource
  emptyDir?: EmptyDirVolumeSource
  ephemeral?: EphemeralVolumeSource
  fc?: FCVolumeSource
  flexVolume?: FlexVolumeSource
  flocker?: FlockerVolumeSource
  gcePersistentDisk?: GCEPersistentDiskVolumeSource
  gitRepo?: GitRepoVolumeSource
  glusterfs?: GlusterfsVolumeSource
  hostPath?: HostPathVolumeSource
  image?: ImageVolumeSource
  iscsi?: ISCSIVolumeSource
  name: string
  nfs?: NFSVolumeSource
  persistentVolumeClaim?: PersistentVolumeClaimVolumeSource
  photonPersistentDisk?: PhotonPersistentDiskVolumeSource
  portworxVolume?: PortworxVolumeSource
  projected?: ProjectedVolumeSource
  quobyte?: QuobyteVolumeSource
  rbd?: RBDVolumeSource
  scaleIO?: ScaleIOVolumeSource
  secret?: SecretVolumeSource
  storageos?: StorageOSVolumeSource
  vsphereVolume?: VsphereVirtualDiskVolumeSource
}

/** `io.k8s.api.core.v1.VolumeDevice` */
export interface VolumeDevice {
  devicePath: string
  name: string
}

/** `io.k8s.api.core.v1.VolumeMount` */
export interface VolumeMount {
  mountPath: string
  mountPropagation?: string
  name: string
  readOnly?: boolean
  recursiveReadOnly?: string
  subPath?: string
  subPathExpr?: string
}

/** `io.k8s.api.core.v1.VolumeMountStatus` */
export interface VolumeMountStatus {
  mountPath: string
  name: string
  readOnly?: boolean
  recursiveReadOnly?: string
}

/** `io.k8s.api.core.v1.VolumeNodeAffinity` */
export interface VolumeNodeAffinity {
  required?: NodeSelector
}

/** `io.k8s.api.core.v1.VolumeProjection` */
export interface VolumeProjection {
  clusterTrustBundle?: ClusterTrustBundleProjection
  configMap?: ConfigMapProjection
  downwardAPI?: DownwardAPIProjection
  podCertificate?: PodCertificateProjection
  secret?: SecretProjection
  serviceAccountToken?: ServiceAccountTokenProjection
}

/** `io.k8s.api.core.v1.VolumeResourceRequirements` */
export interface VolumeResourceRequirements {
  limits?: {
    [k: string]: MetaV1.Quantity
  }
  requests?: {
    [k: string]: MetaV1.Quantity
  }
}

/** `io.k8s.api.core.v1.VsphereVirtualDiskVolumeSource` */
export interface VsphereVirtualDiskVolumeSource {
  fsType?: string
  storagePolicyID?: string
  storagePolicyName?: string
  volumePath: string
}

/** `io.k8s.api.core.v1.WeightedPodAffinityTerm` */
export interface WeightedPodAffinityTerm {
  podAffinityTerm: PodAffinityTerm
  weight: number
}

/** `io.k8s.api.core.v1.WindowsSecurityContextOptions` */
export interface WindowsSecurityContextOptions {
  gmsaCredentialSpec?: string
  gmsaCredentialSpecName?: string
  hostProcess?: boolean
  runAsUserName?: string
}
