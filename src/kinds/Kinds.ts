// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type { Resource } from "../model/Resource.js"
import { clusterWide, namespaced } from "./builtIn.js"
import type * as Admission from "./types/AdmissionregistrationV1.js"
import type * as Apiextensions from "./types/ApiextensionsV1.js"
import type * as ApiregistrationV1 from "./types/ApiregistrationV1.js"
import type * as Apps from "./types/AppsV1.js"
import type * as AuthenticationV1 from "./types/AuthenticationV1.js"
import type * as AuthorizationV1 from "./types/AuthorizationV1.js"
import type * as AutoscalingV1 from "./types/AutoscalingV1.js"
import type * as Autoscaling from "./types/AutoscalingV2.js"
import type * as Batch from "./types/BatchV1.js"
import type * as Certificates from "./types/CertificatesV1.js"
import type * as Coordination from "./types/CoordinationV1.js"
import type * as Core from "./types/CoreV1.js"
import type * as Discovery from "./types/DiscoveryV1.js"
import type * as Events from "./types/EventsV1.js"
import type * as FlowcontrolV1 from "./types/FlowcontrolV1.js"
import type * as Networking from "./types/NetworkingV1.js"
import type * as NodeV1 from "./types/NodeV1.js"
import type * as Policy from "./types/PolicyV1.js"
import type * as Rbac from "./types/RbacV1.js"
import type * as ResourceV1 from "./types/ResourceV1.js"
import type * as Scheduling from "./types/SchedulingV1.js"
import type * as Storage from "./types/StorageV1.js"

export type * as MetaV1 from "../model/MetaV1.js"
export type * as AdmissionregistrationV1 from "./types/AdmissionregistrationV1.js"
export type * as ApiextensionsV1 from "./types/ApiextensionsV1.js"
export type * as ApiregistrationV1 from "./types/ApiregistrationV1.js"
export type * as AppsV1 from "./types/AppsV1.js"
export type * as AuthenticationV1 from "./types/AuthenticationV1.js"
export type * as AuthorizationV1 from "./types/AuthorizationV1.js"
export type * as AutoscalingV1 from "./types/AutoscalingV1.js"
export type * as AutoscalingV2 from "./types/AutoscalingV2.js"
export type * as BatchV1 from "./types/BatchV1.js"
export type * as CertificatesV1 from "./types/CertificatesV1.js"
export type * as CoordinationV1 from "./types/CoordinationV1.js"
export type * as CoreV1 from "./types/CoreV1.js"
export type * as DiscoveryV1 from "./types/DiscoveryV1.js"
export type * as EventsV1 from "./types/EventsV1.js"
export type * as FlowcontrolV1 from "./types/FlowcontrolV1.js"
export type * as NetworkingV1 from "./types/NetworkingV1.js"
export type * as NodeV1 from "./types/NodeV1.js"
export type * as PolicyV1 from "./types/PolicyV1.js"
export type * as RbacV1 from "./types/RbacV1.js"
export type * as ResourceV1 from "./types/ResourceV1.js"
export type * as SchedulingV1 from "./types/SchedulingV1.js"
export type * as StorageV1 from "./types/StorageV1.js"

/** The JSON of `apiregistration.k8s.io/v1` APIService. */
export type APIService = ApiregistrationV1.APIService
/** `apiregistration.k8s.io/v1` APIService, cluster-scoped. */
export const APIService: Resource<APIService> = /* @__PURE__ */ clusterWide("apiregistration.k8s.io/v1", "APIService")

/** The JSON of `v1` Binding. */
export type Binding = Core.Binding
/** `v1` Binding. Its only verbs: create. */
export const Binding: Resource<Binding> = /* @__PURE__ */ namespaced("v1", "Binding")

/** The JSON of `storage.k8s.io/v1` CSIDriver. */
export type CSIDriver = Storage.CSIDriver
/** `storage.k8s.io/v1` CSIDriver, cluster-scoped. */
export const CSIDriver: Resource<CSIDriver> = /* @__PURE__ */ clusterWide("storage.k8s.io/v1", "CSIDriver")

/** The JSON of `storage.k8s.io/v1` CSINode. */
export type CSINode = Storage.CSINode
/** `storage.k8s.io/v1` CSINode, cluster-scoped. */
export const CSINode: Resource<CSINode> = /* @__PURE__ */ clusterWide("storage.k8s.io/v1", "CSINode")

/** The JSON of `storage.k8s.io/v1` CSIStorageCapacity. */
export type CSIStorageCapacity = Storage.CSIStorageCapacity
/** `storage.k8s.io/v1` CSIStorageCapacity. */
export const CSIStorageCapacity: Resource<CSIStorageCapacity> = /* @__PURE__ */ namespaced(
  "storage.k8s.io/v1",
  "CSIStorageCapacity",
)

/** The JSON of `certificates.k8s.io/v1` CertificateSigningRequest. */
export type CertificateSigningRequest = Certificates.CertificateSigningRequest
/** `certificates.k8s.io/v1` CertificateSigningRequest, cluster-scoped. */
export const CertificateSigningRequest: Resource<CertificateSigningRequest> = /* @__PURE__ */ clusterWide(
  "certificates.k8s.io/v1",
  "CertificateSigningRequest",
)

/** The JSON of `rbac.authorization.k8s.io/v1` ClusterRole. */
export type ClusterRole = Rbac.ClusterRole
/** `rbac.authorization.k8s.io/v1` ClusterRole, cluster-scoped. */
export const ClusterRole: Resource<ClusterRole> = /* @__PURE__ */ clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRole",
)

/** The JSON of `rbac.authorization.k8s.io/v1` ClusterRoleBinding. */
export type ClusterRoleBinding = Rbac.ClusterRoleBinding
/** `rbac.authorization.k8s.io/v1` ClusterRoleBinding, cluster-scoped. */
export const ClusterRoleBinding: Resource<ClusterRoleBinding> = /* @__PURE__ */ clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRoleBinding",
)

/** The JSON of `v1` ComponentStatus. */
export type ComponentStatus = Core.ComponentStatus
/** `v1` ComponentStatus, cluster-scoped. Its only verbs: get, list. */
export const ComponentStatus: Resource<ComponentStatus> = /* @__PURE__ */ clusterWide("v1", "ComponentStatus")

/** The JSON of `v1` ConfigMap. */
export type ConfigMap = Core.ConfigMap
/** `v1` ConfigMap. */
export const ConfigMap: Resource<ConfigMap> = /* @__PURE__ */ namespaced("v1", "ConfigMap")

/** The JSON of `apps/v1` ControllerRevision. */
export type ControllerRevision = Apps.ControllerRevision
/** `apps/v1` ControllerRevision. */
export const ControllerRevision: Resource<ControllerRevision> = /* @__PURE__ */ namespaced(
  "apps/v1",
  "ControllerRevision",
)

/** The JSON of `v1` Event. */
export type CoreEvent = Core.Event
/** `v1` Event. */
export const CoreEvent: Resource<CoreEvent> = /* @__PURE__ */ namespaced("v1", "Event")

/** The JSON of `batch/v1` CronJob. */
export type CronJob = Batch.CronJob
/** `batch/v1` CronJob. */
export const CronJob: Resource<CronJob> = /* @__PURE__ */ namespaced("batch/v1", "CronJob")

/** The JSON of `apiextensions.k8s.io/v1` CustomResourceDefinition. */
export type CustomResourceDefinition = Apiextensions.CustomResourceDefinition
/** `apiextensions.k8s.io/v1` CustomResourceDefinition, cluster-scoped. */
export const CustomResourceDefinition: Resource<CustomResourceDefinition> = /* @__PURE__ */ clusterWide(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
)

/** The JSON of `apps/v1` DaemonSet. */
export type DaemonSet = Apps.DaemonSet
/** `apps/v1` DaemonSet. */
export const DaemonSet: Resource<DaemonSet> = /* @__PURE__ */ namespaced("apps/v1", "DaemonSet")

/** The JSON of `apps/v1` Deployment. */
export type Deployment = Apps.Deployment
/** `apps/v1` Deployment. */
export const Deployment: Resource<Deployment> = /* @__PURE__ */ namespaced("apps/v1", "Deployment")

/** The JSON of `resource.k8s.io/v1` DeviceClass. */
export type DeviceClass = ResourceV1.DeviceClass
/** `resource.k8s.io/v1` DeviceClass, cluster-scoped. */
export const DeviceClass: Resource<DeviceClass> = /* @__PURE__ */ clusterWide("resource.k8s.io/v1", "DeviceClass")

/** The JSON of `discovery.k8s.io/v1` EndpointSlice. */
export type EndpointSlice = Discovery.EndpointSlice
/** `discovery.k8s.io/v1` EndpointSlice. */
export const EndpointSlice: Resource<EndpointSlice> = /* @__PURE__ */ namespaced("discovery.k8s.io/v1", "EndpointSlice")

/** The JSON of `v1` Endpoints. */
export type Endpoints = Core.Endpoints
/** `v1` Endpoints. */
export const Endpoints: Resource<Endpoints> = /* @__PURE__ */ namespaced("v1", "Endpoints", "endpoints")

/** The JSON of `events.k8s.io/v1` Event. */
export type Event = Events.Event
/** `events.k8s.io/v1` Event. */
export const Event: Resource<Event> = /* @__PURE__ */ namespaced("events.k8s.io/v1", "Event")

/** The JSON of `flowcontrol.apiserver.k8s.io/v1` FlowSchema. */
export type FlowSchema = FlowcontrolV1.FlowSchema
/** `flowcontrol.apiserver.k8s.io/v1` FlowSchema, cluster-scoped. */
export const FlowSchema: Resource<FlowSchema> = /* @__PURE__ */ clusterWide(
  "flowcontrol.apiserver.k8s.io/v1",
  "FlowSchema",
)

/** The JSON of `autoscaling/v2` HorizontalPodAutoscaler. */
export type HorizontalPodAutoscaler = Autoscaling.HorizontalPodAutoscaler
/** `autoscaling/v2` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscaler: Resource<HorizontalPodAutoscaler> = /* @__PURE__ */ namespaced(
  "autoscaling/v2",
  "HorizontalPodAutoscaler",
)

/** The JSON of `autoscaling/v1` HorizontalPodAutoscaler. */
export type HorizontalPodAutoscalerV1 = AutoscalingV1.HorizontalPodAutoscaler
/** `autoscaling/v1` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscalerV1: Resource<HorizontalPodAutoscalerV1> = /* @__PURE__ */ namespaced(
  "autoscaling/v1",
  "HorizontalPodAutoscaler",
)

/** The JSON of `networking.k8s.io/v1` IPAddress. */
export type IPAddress = Networking.IPAddress
/** `networking.k8s.io/v1` IPAddress, cluster-scoped. */
export const IPAddress: Resource<IPAddress> = /* @__PURE__ */ clusterWide("networking.k8s.io/v1", "IPAddress")

/** The JSON of `networking.k8s.io/v1` Ingress. */
export type Ingress = Networking.Ingress
/** `networking.k8s.io/v1` Ingress. */
export const Ingress: Resource<Ingress> = /* @__PURE__ */ namespaced("networking.k8s.io/v1", "Ingress")

/** The JSON of `networking.k8s.io/v1` IngressClass. */
export type IngressClass = Networking.IngressClass
/** `networking.k8s.io/v1` IngressClass, cluster-scoped. */
export const IngressClass: Resource<IngressClass> = /* @__PURE__ */ clusterWide("networking.k8s.io/v1", "IngressClass")

/** The JSON of `batch/v1` Job. */
export type Job = Batch.Job
/** `batch/v1` Job. */
export const Job: Resource<Job> = /* @__PURE__ */ namespaced("batch/v1", "Job")

/** The JSON of `coordination.k8s.io/v1` Lease. */
export type Lease = Coordination.Lease
/** `coordination.k8s.io/v1` Lease. */
export const Lease: Resource<Lease> = /* @__PURE__ */ namespaced("coordination.k8s.io/v1", "Lease")

/** The JSON of `v1` LimitRange. */
export type LimitRange = Core.LimitRange
/** `v1` LimitRange. */
export const LimitRange: Resource<LimitRange> = /* @__PURE__ */ namespaced("v1", "LimitRange")

/** The JSON of `authorization.k8s.io/v1` LocalSubjectAccessReview. */
export type LocalSubjectAccessReview = AuthorizationV1.LocalSubjectAccessReview
/** `authorization.k8s.io/v1` LocalSubjectAccessReview. Its only verbs: create. */
export const LocalSubjectAccessReview: Resource<LocalSubjectAccessReview> = /* @__PURE__ */ namespaced(
  "authorization.k8s.io/v1",
  "LocalSubjectAccessReview",
)

/** The JSON of `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration. */
export type MutatingWebhookConfiguration = Admission.MutatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration, cluster-scoped. */
export const MutatingWebhookConfiguration: Resource<MutatingWebhookConfiguration> = /* @__PURE__ */ clusterWide(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
)

/** The JSON of `v1` Namespace. */
export type Namespace = Core.Namespace
/** `v1` Namespace, cluster-scoped. */
export const Namespace: Resource<Namespace> = /* @__PURE__ */ clusterWide("v1", "Namespace")

/** The JSON of `networking.k8s.io/v1` NetworkPolicy. */
export type NetworkPolicy = Networking.NetworkPolicy
/** `networking.k8s.io/v1` NetworkPolicy. */
export const NetworkPolicy: Resource<NetworkPolicy> = /* @__PURE__ */ namespaced(
  "networking.k8s.io/v1",
  "NetworkPolicy",
)

/** The JSON of `v1` Node. */
export type Node = Core.Node
/** `v1` Node, cluster-scoped. */
export const Node: Resource<Node> = /* @__PURE__ */ clusterWide("v1", "Node")

/** The JSON of `v1` PersistentVolume. */
export type PersistentVolume = Core.PersistentVolume
/** `v1` PersistentVolume, cluster-scoped. */
export const PersistentVolume: Resource<PersistentVolume> = /* @__PURE__ */ clusterWide("v1", "PersistentVolume")

/** The JSON of `v1` PersistentVolumeClaim. */
export type PersistentVolumeClaim = Core.PersistentVolumeClaim
/** `v1` PersistentVolumeClaim. */
export const PersistentVolumeClaim: Resource<PersistentVolumeClaim> = /* @__PURE__ */ namespaced(
  "v1",
  "PersistentVolumeClaim",
)

/** The JSON of `v1` Pod. */
export type Pod = Core.Pod
/** `v1` Pod. */
export const Pod: Resource<Pod> = /* @__PURE__ */ namespaced("v1", "Pod")

/** The JSON of `policy/v1` PodDisruptionBudget. */
export type PodDisruptionBudget = Policy.PodDisruptionBudget
/** `policy/v1` PodDisruptionBudget. */
export const PodDisruptionBudget: Resource<PodDisruptionBudget> = /* @__PURE__ */ namespaced(
  "policy/v1",
  "PodDisruptionBudget",
)

/** The JSON of `v1` PodTemplate. */
export type PodTemplate = Core.PodTemplate
/** `v1` PodTemplate. */
export const PodTemplate: Resource<PodTemplate> = /* @__PURE__ */ namespaced("v1", "PodTemplate")

/** The JSON of `scheduling.k8s.io/v1` PriorityClass. */
export type PriorityClass = Scheduling.PriorityClass
/** `scheduling.k8s.io/v1` PriorityClass, cluster-scoped. */
export const PriorityClass: Resource<PriorityClass> = /* @__PURE__ */ clusterWide(
  "scheduling.k8s.io/v1",
  "PriorityClass",
)

/** The JSON of `flowcontrol.apiserver.k8s.io/v1` PriorityLevelConfiguration. */
export type PriorityLevelConfiguration = FlowcontrolV1.PriorityLevelConfiguration
/** `flowcontrol.apiserver.k8s.io/v1` PriorityLevelConfiguration, cluster-scoped. */
export const PriorityLevelConfiguration: Resource<PriorityLevelConfiguration> = /* @__PURE__ */ clusterWide(
  "flowcontrol.apiserver.k8s.io/v1",
  "PriorityLevelConfiguration",
)

/** The JSON of `apps/v1` ReplicaSet. */
export type ReplicaSet = Apps.ReplicaSet
/** `apps/v1` ReplicaSet. */
export const ReplicaSet: Resource<ReplicaSet> = /* @__PURE__ */ namespaced("apps/v1", "ReplicaSet")

/** The JSON of `v1` ReplicationController. */
export type ReplicationController = Core.ReplicationController
/** `v1` ReplicationController. */
export const ReplicationController: Resource<ReplicationController> = /* @__PURE__ */ namespaced(
  "v1",
  "ReplicationController",
)

/** The JSON of `resource.k8s.io/v1` ResourceClaim. */
export type ResourceClaim = ResourceV1.ResourceClaim
/** `resource.k8s.io/v1` ResourceClaim. */
export const ResourceClaim: Resource<ResourceClaim> = /* @__PURE__ */ namespaced("resource.k8s.io/v1", "ResourceClaim")

/** The JSON of `resource.k8s.io/v1` ResourceClaimTemplate. */
export type ResourceClaimTemplate = ResourceV1.ResourceClaimTemplate
/** `resource.k8s.io/v1` ResourceClaimTemplate. */
export const ResourceClaimTemplate: Resource<ResourceClaimTemplate> = /* @__PURE__ */ namespaced(
  "resource.k8s.io/v1",
  "ResourceClaimTemplate",
)

/** The JSON of `v1` ResourceQuota. */
export type ResourceQuota = Core.ResourceQuota
/** `v1` ResourceQuota. */
export const ResourceQuota: Resource<ResourceQuota> = /* @__PURE__ */ namespaced("v1", "ResourceQuota")

/** The JSON of `resource.k8s.io/v1` ResourceSlice. */
export type ResourceSlice = ResourceV1.ResourceSlice
/** `resource.k8s.io/v1` ResourceSlice, cluster-scoped. */
export const ResourceSlice: Resource<ResourceSlice> = /* @__PURE__ */ clusterWide("resource.k8s.io/v1", "ResourceSlice")

/** The JSON of `rbac.authorization.k8s.io/v1` Role. */
export type Role = Rbac.Role
/** `rbac.authorization.k8s.io/v1` Role. */
export const Role: Resource<Role> = /* @__PURE__ */ namespaced("rbac.authorization.k8s.io/v1", "Role")

/** The JSON of `rbac.authorization.k8s.io/v1` RoleBinding. */
export type RoleBinding = Rbac.RoleBinding
/** `rbac.authorization.k8s.io/v1` RoleBinding. */
export const RoleBinding: Resource<RoleBinding> = /* @__PURE__ */ namespaced(
  "rbac.authorization.k8s.io/v1",
  "RoleBinding",
)

/** The JSON of `node.k8s.io/v1` RuntimeClass. */
export type RuntimeClass = NodeV1.RuntimeClass
/** `node.k8s.io/v1` RuntimeClass, cluster-scoped. */
export const RuntimeClass: Resource<RuntimeClass> = /* @__PURE__ */ clusterWide("node.k8s.io/v1", "RuntimeClass")

/** The JSON of `v1` Secret. */
export type Secret = Core.Secret
/** `v1` Secret. */
export const Secret: Resource<Secret> = /* @__PURE__ */ namespaced("v1", "Secret")

/** The JSON of `authorization.k8s.io/v1` SelfSubjectAccessReview. */
export type SelfSubjectAccessReview = AuthorizationV1.SelfSubjectAccessReview
/** `authorization.k8s.io/v1` SelfSubjectAccessReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectAccessReview: Resource<SelfSubjectAccessReview> = /* @__PURE__ */ clusterWide(
  "authorization.k8s.io/v1",
  "SelfSubjectAccessReview",
)

/** The JSON of `authentication.k8s.io/v1` SelfSubjectReview. */
export type SelfSubjectReview = AuthenticationV1.SelfSubjectReview
/** `authentication.k8s.io/v1` SelfSubjectReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectReview: Resource<SelfSubjectReview> = /* @__PURE__ */ clusterWide(
  "authentication.k8s.io/v1",
  "SelfSubjectReview",
)

/** The JSON of `authorization.k8s.io/v1` SelfSubjectRulesReview. */
export type SelfSubjectRulesReview = AuthorizationV1.SelfSubjectRulesReview
/** `authorization.k8s.io/v1` SelfSubjectRulesReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectRulesReview: Resource<SelfSubjectRulesReview> = /* @__PURE__ */ clusterWide(
  "authorization.k8s.io/v1",
  "SelfSubjectRulesReview",
)

/** The JSON of `v1` Service. */
export type Service = Core.Service
/** `v1` Service. */
export const Service: Resource<Service> = /* @__PURE__ */ namespaced("v1", "Service")

/** The JSON of `v1` ServiceAccount. */
export type ServiceAccount = Core.ServiceAccount
/** `v1` ServiceAccount. */
export const ServiceAccount: Resource<ServiceAccount> = /* @__PURE__ */ namespaced("v1", "ServiceAccount")

/** The JSON of `networking.k8s.io/v1` ServiceCIDR. */
export type ServiceCIDR = Networking.ServiceCIDR
/** `networking.k8s.io/v1` ServiceCIDR, cluster-scoped. */
export const ServiceCIDR: Resource<ServiceCIDR> = /* @__PURE__ */ clusterWide("networking.k8s.io/v1", "ServiceCIDR")

/** The JSON of `apps/v1` StatefulSet. */
export type StatefulSet = Apps.StatefulSet
/** `apps/v1` StatefulSet. */
export const StatefulSet: Resource<StatefulSet> = /* @__PURE__ */ namespaced("apps/v1", "StatefulSet")

/** The JSON of `storage.k8s.io/v1` StorageClass. */
export type StorageClass = Storage.StorageClass
/** `storage.k8s.io/v1` StorageClass, cluster-scoped. */
export const StorageClass: Resource<StorageClass> = /* @__PURE__ */ clusterWide("storage.k8s.io/v1", "StorageClass")

/** The JSON of `authorization.k8s.io/v1` SubjectAccessReview. */
export type SubjectAccessReview = AuthorizationV1.SubjectAccessReview
/** `authorization.k8s.io/v1` SubjectAccessReview, cluster-scoped. Its only verbs: create. */
export const SubjectAccessReview: Resource<SubjectAccessReview> = /* @__PURE__ */ clusterWide(
  "authorization.k8s.io/v1",
  "SubjectAccessReview",
)

/** The JSON of `authentication.k8s.io/v1` TokenReview. */
export type TokenReview = AuthenticationV1.TokenReview
/** `authentication.k8s.io/v1` TokenReview, cluster-scoped. Its only verbs: create. */
export const TokenReview: Resource<TokenReview> = /* @__PURE__ */ clusterWide("authentication.k8s.io/v1", "TokenReview")

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicy. */
export type ValidatingAdmissionPolicy = Admission.ValidatingAdmissionPolicy
/** `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicy, cluster-scoped. */
export const ValidatingAdmissionPolicy: Resource<ValidatingAdmissionPolicy> = /* @__PURE__ */ clusterWide(
  "admissionregistration.k8s.io/v1",
  "ValidatingAdmissionPolicy",
)

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicyBinding. */
export type ValidatingAdmissionPolicyBinding = Admission.ValidatingAdmissionPolicyBinding
/** `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicyBinding, cluster-scoped. */
export const ValidatingAdmissionPolicyBinding: Resource<ValidatingAdmissionPolicyBinding> = /* @__PURE__ */ clusterWide(
  "admissionregistration.k8s.io/v1",
  "ValidatingAdmissionPolicyBinding",
)

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration. */
export type ValidatingWebhookConfiguration = Admission.ValidatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration, cluster-scoped. */
export const ValidatingWebhookConfiguration: Resource<ValidatingWebhookConfiguration> = /* @__PURE__ */ clusterWide(
  "admissionregistration.k8s.io/v1",
  "ValidatingWebhookConfiguration",
)

/** The JSON of `storage.k8s.io/v1` VolumeAttachment. */
export type VolumeAttachment = Storage.VolumeAttachment
/** `storage.k8s.io/v1` VolumeAttachment, cluster-scoped. */
export const VolumeAttachment: Resource<VolumeAttachment> = /* @__PURE__ */ clusterWide(
  "storage.k8s.io/v1",
  "VolumeAttachment",
)

/** The JSON of `storage.k8s.io/v1` VolumeAttributesClass. */
export type VolumeAttributesClass = Storage.VolumeAttributesClass
/** `storage.k8s.io/v1` VolumeAttributesClass, cluster-scoped. */
export const VolumeAttributesClass: Resource<VolumeAttributesClass> = /* @__PURE__ */ clusterWide(
  "storage.k8s.io/v1",
  "VolumeAttributesClass",
)
