// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import { make, type Resource } from "../model/Resource.js"
import type * as AdmissionregistrationV1 from "./types/AdmissionregistrationV1.js"
import type * as ApiextensionsV1 from "./types/ApiextensionsV1.js"
import type * as ApiregistrationV1 from "./types/ApiregistrationV1.js"
import type * as AppsV1 from "./types/AppsV1.js"
import type * as AuthenticationV1 from "./types/AuthenticationV1.js"
import type * as AuthorizationV1 from "./types/AuthorizationV1.js"
import type * as AutoscalingV1 from "./types/AutoscalingV1.js"
import type * as AutoscalingV2 from "./types/AutoscalingV2.js"
import type * as BatchV1 from "./types/BatchV1.js"
import type * as CertificatesV1 from "./types/CertificatesV1.js"
import type * as CoordinationV1 from "./types/CoordinationV1.js"
import type * as CoreV1 from "./types/CoreV1.js"
import type * as DiscoveryV1 from "./types/DiscoveryV1.js"
import type * as EventsV1 from "./types/EventsV1.js"
import type * as FlowcontrolV1 from "./types/FlowcontrolV1.js"
import type * as NetworkingV1 from "./types/NetworkingV1.js"
import type * as NodeV1 from "./types/NodeV1.js"
import type * as PolicyV1 from "./types/PolicyV1.js"
import type * as RbacV1 from "./types/RbacV1.js"
import type * as ResourceV1 from "./types/ResourceV1.js"
import type * as SchedulingV1 from "./types/SchedulingV1.js"
import type * as StorageV1 from "./types/StorageV1.js"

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
export const APIService: Resource<APIService> = /* @__PURE__ */ make({
  group: "apiregistration.k8s.io",
  version: "v1",
  kind: "APIService",
  plural: "apiservices",
  scope: "Cluster",
})

/** The JSON of `v1` Binding. */
export type Binding = CoreV1.Binding
/** `v1` Binding. Its only verbs: create. */
export const Binding: Resource<Binding> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Binding",
  plural: "bindings",
})

/** The JSON of `storage.k8s.io/v1` CSIDriver. */
export type CSIDriver = StorageV1.CSIDriver
/** `storage.k8s.io/v1` CSIDriver, cluster-scoped. */
export const CSIDriver: Resource<CSIDriver> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "CSIDriver",
  plural: "csidrivers",
  scope: "Cluster",
})

/** The JSON of `storage.k8s.io/v1` CSINode. */
export type CSINode = StorageV1.CSINode
/** `storage.k8s.io/v1` CSINode, cluster-scoped. */
export const CSINode: Resource<CSINode> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "CSINode",
  plural: "csinodes",
  scope: "Cluster",
})

/** The JSON of `storage.k8s.io/v1` CSIStorageCapacity. */
export type CSIStorageCapacity = StorageV1.CSIStorageCapacity
/** `storage.k8s.io/v1` CSIStorageCapacity. */
export const CSIStorageCapacity: Resource<CSIStorageCapacity> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "CSIStorageCapacity",
  plural: "csistoragecapacities",
})

/** The JSON of `certificates.k8s.io/v1` CertificateSigningRequest. */
export type CertificateSigningRequest = CertificatesV1.CertificateSigningRequest
/** `certificates.k8s.io/v1` CertificateSigningRequest, cluster-scoped. */
export const CertificateSigningRequest: Resource<CertificateSigningRequest> = /* @__PURE__ */ make({
  group: "certificates.k8s.io",
  version: "v1",
  kind: "CertificateSigningRequest",
  plural: "certificatesigningrequests",
  scope: "Cluster",
})

/** The JSON of `rbac.authorization.k8s.io/v1` ClusterRole. */
export type ClusterRole = RbacV1.ClusterRole
/** `rbac.authorization.k8s.io/v1` ClusterRole, cluster-scoped. */
export const ClusterRole: Resource<ClusterRole> = /* @__PURE__ */ make({
  group: "rbac.authorization.k8s.io",
  version: "v1",
  kind: "ClusterRole",
  plural: "clusterroles",
  scope: "Cluster",
})

/** The JSON of `rbac.authorization.k8s.io/v1` ClusterRoleBinding. */
export type ClusterRoleBinding = RbacV1.ClusterRoleBinding
/** `rbac.authorization.k8s.io/v1` ClusterRoleBinding, cluster-scoped. */
export const ClusterRoleBinding: Resource<ClusterRoleBinding> = /* @__PURE__ */ make({
  group: "rbac.authorization.k8s.io",
  version: "v1",
  kind: "ClusterRoleBinding",
  plural: "clusterrolebindings",
  scope: "Cluster",
})

/** The JSON of `v1` ComponentStatus. */
export type ComponentStatus = CoreV1.ComponentStatus
/** `v1` ComponentStatus, cluster-scoped. Its only verbs: get, list. */
export const ComponentStatus: Resource<ComponentStatus> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "ComponentStatus",
  plural: "componentstatuses",
  scope: "Cluster",
})

/** The JSON of `v1` ConfigMap. */
export type ConfigMap = CoreV1.ConfigMap
/** `v1` ConfigMap. */
export const ConfigMap: Resource<ConfigMap> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "ConfigMap",
  plural: "configmaps",
})

/** The JSON of `apps/v1` ControllerRevision. */
export type ControllerRevision = AppsV1.ControllerRevision
/** `apps/v1` ControllerRevision. */
export const ControllerRevision: Resource<ControllerRevision> = /* @__PURE__ */ make({
  group: "apps",
  version: "v1",
  kind: "ControllerRevision",
  plural: "controllerrevisions",
})

/** The JSON of `v1` Event. */
export type CoreEvent = CoreV1.Event
/** `v1` Event. */
export const CoreEvent: Resource<CoreEvent> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Event",
  plural: "events",
})

/** The JSON of `batch/v1` CronJob. */
export type CronJob = BatchV1.CronJob
/** `batch/v1` CronJob. */
export const CronJob: Resource<CronJob> = /* @__PURE__ */ make({
  group: "batch",
  version: "v1",
  kind: "CronJob",
  plural: "cronjobs",
})

/** The JSON of `apiextensions.k8s.io/v1` CustomResourceDefinition. */
export type CustomResourceDefinition = ApiextensionsV1.CustomResourceDefinition
/** `apiextensions.k8s.io/v1` CustomResourceDefinition, cluster-scoped. */
export const CustomResourceDefinition: Resource<CustomResourceDefinition> = /* @__PURE__ */ make({
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  scope: "Cluster",
})

/** The JSON of `apps/v1` DaemonSet. */
export type DaemonSet = AppsV1.DaemonSet
/** `apps/v1` DaemonSet. */
export const DaemonSet: Resource<DaemonSet> = /* @__PURE__ */ make({
  group: "apps",
  version: "v1",
  kind: "DaemonSet",
  plural: "daemonsets",
})

/** The JSON of `apps/v1` Deployment. */
export type Deployment = AppsV1.Deployment
/** `apps/v1` Deployment. */
export const Deployment: Resource<Deployment> = /* @__PURE__ */ make({
  group: "apps",
  version: "v1",
  kind: "Deployment",
  plural: "deployments",
})

/** The JSON of `resource.k8s.io/v1` DeviceClass. */
export type DeviceClass = ResourceV1.DeviceClass
/** `resource.k8s.io/v1` DeviceClass, cluster-scoped. */
export const DeviceClass: Resource<DeviceClass> = /* @__PURE__ */ make({
  group: "resource.k8s.io",
  version: "v1",
  kind: "DeviceClass",
  plural: "deviceclasses",
  scope: "Cluster",
})

/** The JSON of `discovery.k8s.io/v1` EndpointSlice. */
export type EndpointSlice = DiscoveryV1.EndpointSlice
/** `discovery.k8s.io/v1` EndpointSlice. */
export const EndpointSlice: Resource<EndpointSlice> = /* @__PURE__ */ make({
  group: "discovery.k8s.io",
  version: "v1",
  kind: "EndpointSlice",
  plural: "endpointslices",
})

/** The JSON of `v1` Endpoints. */
export type Endpoints = CoreV1.Endpoints
/** `v1` Endpoints. */
export const Endpoints: Resource<Endpoints> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Endpoints",
  plural: "endpoints",
})

/** The JSON of `events.k8s.io/v1` Event. */
export type Event = EventsV1.Event
/** `events.k8s.io/v1` Event. */
export const Event: Resource<Event> = /* @__PURE__ */ make({
  group: "events.k8s.io",
  version: "v1",
  kind: "Event",
  plural: "events",
})

/** The JSON of `flowcontrol.apiserver.k8s.io/v1` FlowSchema. */
export type FlowSchema = FlowcontrolV1.FlowSchema
/** `flowcontrol.apiserver.k8s.io/v1` FlowSchema, cluster-scoped. */
export const FlowSchema: Resource<FlowSchema> = /* @__PURE__ */ make({
  group: "flowcontrol.apiserver.k8s.io",
  version: "v1",
  kind: "FlowSchema",
  plural: "flowschemas",
  scope: "Cluster",
})

/** The JSON of `autoscaling/v2` HorizontalPodAutoscaler. */
export type HorizontalPodAutoscaler = AutoscalingV2.HorizontalPodAutoscaler
/** `autoscaling/v2` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscaler: Resource<HorizontalPodAutoscaler> = /* @__PURE__ */ make({
  group: "autoscaling",
  version: "v2",
  kind: "HorizontalPodAutoscaler",
  plural: "horizontalpodautoscalers",
})

/** The JSON of `autoscaling/v1` HorizontalPodAutoscaler. */
export type HorizontalPodAutoscalerV1 = AutoscalingV1.HorizontalPodAutoscaler
/** `autoscaling/v1` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscalerV1: Resource<HorizontalPodAutoscalerV1> = /* @__PURE__ */ make({
  group: "autoscaling",
  version: "v1",
  kind: "HorizontalPodAutoscaler",
  plural: "horizontalpodautoscalers",
})

/** The JSON of `networking.k8s.io/v1` IPAddress. */
export type IPAddress = NetworkingV1.IPAddress
/** `networking.k8s.io/v1` IPAddress, cluster-scoped. */
export const IPAddress: Resource<IPAddress> = /* @__PURE__ */ make({
  group: "networking.k8s.io",
  version: "v1",
  kind: "IPAddress",
  plural: "ipaddresses",
  scope: "Cluster",
})

/** The JSON of `networking.k8s.io/v1` Ingress. */
export type Ingress = NetworkingV1.Ingress
/** `networking.k8s.io/v1` Ingress. */
export const Ingress: Resource<Ingress> = /* @__PURE__ */ make({
  group: "networking.k8s.io",
  version: "v1",
  kind: "Ingress",
  plural: "ingresses",
})

/** The JSON of `networking.k8s.io/v1` IngressClass. */
export type IngressClass = NetworkingV1.IngressClass
/** `networking.k8s.io/v1` IngressClass, cluster-scoped. */
export const IngressClass: Resource<IngressClass> = /* @__PURE__ */ make({
  group: "networking.k8s.io",
  version: "v1",
  kind: "IngressClass",
  plural: "ingressclasses",
  scope: "Cluster",
})

/** The JSON of `batch/v1` Job. */
export type Job = BatchV1.Job
/** `batch/v1` Job. */
export const Job: Resource<Job> = /* @__PURE__ */ make({ group: "batch", version: "v1", kind: "Job", plural: "jobs" })

/** The JSON of `coordination.k8s.io/v1` Lease. */
export type Lease = CoordinationV1.Lease
/** `coordination.k8s.io/v1` Lease. */
export const Lease: Resource<Lease> = /* @__PURE__ */ make({
  group: "coordination.k8s.io",
  version: "v1",
  kind: "Lease",
  plural: "leases",
})

/** The JSON of `v1` LimitRange. */
export type LimitRange = CoreV1.LimitRange
/** `v1` LimitRange. */
export const LimitRange: Resource<LimitRange> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "LimitRange",
  plural: "limitranges",
})

/** The JSON of `authorization.k8s.io/v1` LocalSubjectAccessReview. */
export type LocalSubjectAccessReview = AuthorizationV1.LocalSubjectAccessReview
/** `authorization.k8s.io/v1` LocalSubjectAccessReview. Its only verbs: create. */
export const LocalSubjectAccessReview: Resource<LocalSubjectAccessReview> = /* @__PURE__ */ make({
  group: "authorization.k8s.io",
  version: "v1",
  kind: "LocalSubjectAccessReview",
  plural: "localsubjectaccessreviews",
})

/** The JSON of `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration. */
export type MutatingWebhookConfiguration = AdmissionregistrationV1.MutatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration, cluster-scoped. */
export const MutatingWebhookConfiguration: Resource<MutatingWebhookConfiguration> = /* @__PURE__ */ make({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "MutatingWebhookConfiguration",
  plural: "mutatingwebhookconfigurations",
  scope: "Cluster",
})

/** The JSON of `v1` Namespace. */
export type Namespace = CoreV1.Namespace
/** `v1` Namespace, cluster-scoped. */
export const Namespace: Resource<Namespace> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Namespace",
  plural: "namespaces",
  scope: "Cluster",
})

/** The JSON of `networking.k8s.io/v1` NetworkPolicy. */
export type NetworkPolicy = NetworkingV1.NetworkPolicy
/** `networking.k8s.io/v1` NetworkPolicy. */
export const NetworkPolicy: Resource<NetworkPolicy> = /* @__PURE__ */ make({
  group: "networking.k8s.io",
  version: "v1",
  kind: "NetworkPolicy",
  plural: "networkpolicies",
})

/** The JSON of `v1` Node. */
export type Node = CoreV1.Node
/** `v1` Node, cluster-scoped. */
export const Node: Resource<Node> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Node",
  plural: "nodes",
  scope: "Cluster",
})

/** The JSON of `v1` PersistentVolume. */
export type PersistentVolume = CoreV1.PersistentVolume
/** `v1` PersistentVolume, cluster-scoped. */
export const PersistentVolume: Resource<PersistentVolume> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "PersistentVolume",
  plural: "persistentvolumes",
  scope: "Cluster",
})

/** The JSON of `v1` PersistentVolumeClaim. */
export type PersistentVolumeClaim = CoreV1.PersistentVolumeClaim
/** `v1` PersistentVolumeClaim. */
export const PersistentVolumeClaim: Resource<PersistentVolumeClaim> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "PersistentVolumeClaim",
  plural: "persistentvolumeclaims",
})

/** The JSON of `v1` Pod. */
export type Pod = CoreV1.Pod
/** `v1` Pod. */
export const Pod: Resource<Pod> = /* @__PURE__ */ make({ group: "", version: "v1", kind: "Pod", plural: "pods" })

/** The JSON of `policy/v1` PodDisruptionBudget. */
export type PodDisruptionBudget = PolicyV1.PodDisruptionBudget
/** `policy/v1` PodDisruptionBudget. */
export const PodDisruptionBudget: Resource<PodDisruptionBudget> = /* @__PURE__ */ make({
  group: "policy",
  version: "v1",
  kind: "PodDisruptionBudget",
  plural: "poddisruptionbudgets",
})

/** The JSON of `v1` PodTemplate. */
export type PodTemplate = CoreV1.PodTemplate
/** `v1` PodTemplate. */
export const PodTemplate: Resource<PodTemplate> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "PodTemplate",
  plural: "podtemplates",
})

/** The JSON of `scheduling.k8s.io/v1` PriorityClass. */
export type PriorityClass = SchedulingV1.PriorityClass
/** `scheduling.k8s.io/v1` PriorityClass, cluster-scoped. */
export const PriorityClass: Resource<PriorityClass> = /* @__PURE__ */ make({
  group: "scheduling.k8s.io",
  version: "v1",
  kind: "PriorityClass",
  plural: "priorityclasses",
  scope: "Cluster",
})

/** The JSON of `flowcontrol.apiserver.k8s.io/v1` PriorityLevelConfiguration. */
export type PriorityLevelConfiguration = FlowcontrolV1.PriorityLevelConfiguration
/** `flowcontrol.apiserver.k8s.io/v1` PriorityLevelConfiguration, cluster-scoped. */
export const PriorityLevelConfiguration: Resource<PriorityLevelConfiguration> = /* @__PURE__ */ make({
  group: "flowcontrol.apiserver.k8s.io",
  version: "v1",
  kind: "PriorityLevelConfiguration",
  plural: "prioritylevelconfigurations",
  scope: "Cluster",
})

/** The JSON of `apps/v1` ReplicaSet. */
export type ReplicaSet = AppsV1.ReplicaSet
/** `apps/v1` ReplicaSet. */
export const ReplicaSet: Resource<ReplicaSet> = /* @__PURE__ */ make({
  group: "apps",
  version: "v1",
  kind: "ReplicaSet",
  plural: "replicasets",
})

/** The JSON of `v1` ReplicationController. */
export type ReplicationController = CoreV1.ReplicationController
/** `v1` ReplicationController. */
export const ReplicationController: Resource<ReplicationController> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "ReplicationController",
  plural: "replicationcontrollers",
})

/** The JSON of `resource.k8s.io/v1` ResourceClaim. */
export type ResourceClaim = ResourceV1.ResourceClaim
/** `resource.k8s.io/v1` ResourceClaim. */
export const ResourceClaim: Resource<ResourceClaim> = /* @__PURE__ */ make({
  group: "resource.k8s.io",
  version: "v1",
  kind: "ResourceClaim",
  plural: "resourceclaims",
})

/** The JSON of `resource.k8s.io/v1` ResourceClaimTemplate. */
export type ResourceClaimTemplate = ResourceV1.ResourceClaimTemplate
/** `resource.k8s.io/v1` ResourceClaimTemplate. */
export const ResourceClaimTemplate: Resource<ResourceClaimTemplate> = /* @__PURE__ */ make({
  group: "resource.k8s.io",
  version: "v1",
  kind: "ResourceClaimTemplate",
  plural: "resourceclaimtemplates",
})

/** The JSON of `v1` ResourceQuota. */
export type ResourceQuota = CoreV1.ResourceQuota
/** `v1` ResourceQuota. */
export const ResourceQuota: Resource<ResourceQuota> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "ResourceQuota",
  plural: "resourcequotas",
})

/** The JSON of `resource.k8s.io/v1` ResourceSlice. */
export type ResourceSlice = ResourceV1.ResourceSlice
/** `resource.k8s.io/v1` ResourceSlice, cluster-scoped. */
export const ResourceSlice: Resource<ResourceSlice> = /* @__PURE__ */ make({
  group: "resource.k8s.io",
  version: "v1",
  kind: "ResourceSlice",
  plural: "resourceslices",
  scope: "Cluster",
})

/** The JSON of `rbac.authorization.k8s.io/v1` Role. */
export type Role = RbacV1.Role
/** `rbac.authorization.k8s.io/v1` Role. */
export const Role: Resource<Role> = /* @__PURE__ */ make({
  group: "rbac.authorization.k8s.io",
  version: "v1",
  kind: "Role",
  plural: "roles",
})

/** The JSON of `rbac.authorization.k8s.io/v1` RoleBinding. */
export type RoleBinding = RbacV1.RoleBinding
/** `rbac.authorization.k8s.io/v1` RoleBinding. */
export const RoleBinding: Resource<RoleBinding> = /* @__PURE__ */ make({
  group: "rbac.authorization.k8s.io",
  version: "v1",
  kind: "RoleBinding",
  plural: "rolebindings",
})

/** The JSON of `node.k8s.io/v1` RuntimeClass. */
export type RuntimeClass = NodeV1.RuntimeClass
/** `node.k8s.io/v1` RuntimeClass, cluster-scoped. */
export const RuntimeClass: Resource<RuntimeClass> = /* @__PURE__ */ make({
  group: "node.k8s.io",
  version: "v1",
  kind: "RuntimeClass",
  plural: "runtimeclasses",
  scope: "Cluster",
})

/** The JSON of `v1` Secret. */
export type Secret = CoreV1.Secret
/** `v1` Secret. */
export const Secret: Resource<Secret> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Secret",
  plural: "secrets",
})

/** The JSON of `authorization.k8s.io/v1` SelfSubjectAccessReview. */
export type SelfSubjectAccessReview = AuthorizationV1.SelfSubjectAccessReview
/** `authorization.k8s.io/v1` SelfSubjectAccessReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectAccessReview: Resource<SelfSubjectAccessReview> = /* @__PURE__ */ make({
  group: "authorization.k8s.io",
  version: "v1",
  kind: "SelfSubjectAccessReview",
  plural: "selfsubjectaccessreviews",
  scope: "Cluster",
})

/** The JSON of `authentication.k8s.io/v1` SelfSubjectReview. */
export type SelfSubjectReview = AuthenticationV1.SelfSubjectReview
/** `authentication.k8s.io/v1` SelfSubjectReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectReview: Resource<SelfSubjectReview> = /* @__PURE__ */ make({
  group: "authentication.k8s.io",
  version: "v1",
  kind: "SelfSubjectReview",
  plural: "selfsubjectreviews",
  scope: "Cluster",
})

/** The JSON of `authorization.k8s.io/v1` SelfSubjectRulesReview. */
export type SelfSubjectRulesReview = AuthorizationV1.SelfSubjectRulesReview
/** `authorization.k8s.io/v1` SelfSubjectRulesReview, cluster-scoped. Its only verbs: create. */
export const SelfSubjectRulesReview: Resource<SelfSubjectRulesReview> = /* @__PURE__ */ make({
  group: "authorization.k8s.io",
  version: "v1",
  kind: "SelfSubjectRulesReview",
  plural: "selfsubjectrulesreviews",
  scope: "Cluster",
})

/** The JSON of `v1` Service. */
export type Service = CoreV1.Service
/** `v1` Service. */
export const Service: Resource<Service> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "Service",
  plural: "services",
})

/** The JSON of `v1` ServiceAccount. */
export type ServiceAccount = CoreV1.ServiceAccount
/** `v1` ServiceAccount. */
export const ServiceAccount: Resource<ServiceAccount> = /* @__PURE__ */ make({
  group: "",
  version: "v1",
  kind: "ServiceAccount",
  plural: "serviceaccounts",
})

/** The JSON of `networking.k8s.io/v1` ServiceCIDR. */
export type ServiceCIDR = NetworkingV1.ServiceCIDR
/** `networking.k8s.io/v1` ServiceCIDR, cluster-scoped. */
export const ServiceCIDR: Resource<ServiceCIDR> = /* @__PURE__ */ make({
  group: "networking.k8s.io",
  version: "v1",
  kind: "ServiceCIDR",
  plural: "servicecidrs",
  scope: "Cluster",
})

/** The JSON of `apps/v1` StatefulSet. */
export type StatefulSet = AppsV1.StatefulSet
/** `apps/v1` StatefulSet. */
export const StatefulSet: Resource<StatefulSet> = /* @__PURE__ */ make({
  group: "apps",
  version: "v1",
  kind: "StatefulSet",
  plural: "statefulsets",
})

/** The JSON of `storage.k8s.io/v1` StorageClass. */
export type StorageClass = StorageV1.StorageClass
/** `storage.k8s.io/v1` StorageClass, cluster-scoped. */
export const StorageClass: Resource<StorageClass> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "StorageClass",
  plural: "storageclasses",
  scope: "Cluster",
})

/** The JSON of `authorization.k8s.io/v1` SubjectAccessReview. */
export type SubjectAccessReview = AuthorizationV1.SubjectAccessReview
/** `authorization.k8s.io/v1` SubjectAccessReview, cluster-scoped. Its only verbs: create. */
export const SubjectAccessReview: Resource<SubjectAccessReview> = /* @__PURE__ */ make({
  group: "authorization.k8s.io",
  version: "v1",
  kind: "SubjectAccessReview",
  plural: "subjectaccessreviews",
  scope: "Cluster",
})

/** The JSON of `authentication.k8s.io/v1` TokenReview. */
export type TokenReview = AuthenticationV1.TokenReview
/** `authentication.k8s.io/v1` TokenReview, cluster-scoped. Its only verbs: create. */
export const TokenReview: Resource<TokenReview> = /* @__PURE__ */ make({
  group: "authentication.k8s.io",
  version: "v1",
  kind: "TokenReview",
  plural: "tokenreviews",
  scope: "Cluster",
})

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicy. */
export type ValidatingAdmissionPolicy = AdmissionregistrationV1.ValidatingAdmissionPolicy
/** `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicy, cluster-scoped. */
export const ValidatingAdmissionPolicy: Resource<ValidatingAdmissionPolicy> = /* @__PURE__ */ make({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "ValidatingAdmissionPolicy",
  plural: "validatingadmissionpolicies",
  scope: "Cluster",
})

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicyBinding. */
export type ValidatingAdmissionPolicyBinding = AdmissionregistrationV1.ValidatingAdmissionPolicyBinding
/** `admissionregistration.k8s.io/v1` ValidatingAdmissionPolicyBinding, cluster-scoped. */
export const ValidatingAdmissionPolicyBinding: Resource<ValidatingAdmissionPolicyBinding> = /* @__PURE__ */ make({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "ValidatingAdmissionPolicyBinding",
  plural: "validatingadmissionpolicybindings",
  scope: "Cluster",
})

/** The JSON of `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration. */
export type ValidatingWebhookConfiguration = AdmissionregistrationV1.ValidatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration, cluster-scoped. */
export const ValidatingWebhookConfiguration: Resource<ValidatingWebhookConfiguration> = /* @__PURE__ */ make({
  group: "admissionregistration.k8s.io",
  version: "v1",
  kind: "ValidatingWebhookConfiguration",
  plural: "validatingwebhookconfigurations",
  scope: "Cluster",
})

/** The JSON of `storage.k8s.io/v1` VolumeAttachment. */
export type VolumeAttachment = StorageV1.VolumeAttachment
/** `storage.k8s.io/v1` VolumeAttachment, cluster-scoped. */
export const VolumeAttachment: Resource<VolumeAttachment> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "VolumeAttachment",
  plural: "volumeattachments",
  scope: "Cluster",
})

/** The JSON of `storage.k8s.io/v1` VolumeAttributesClass. */
export type VolumeAttributesClass = StorageV1.VolumeAttributesClass
/** `storage.k8s.io/v1` VolumeAttributesClass, cluster-scoped. */
export const VolumeAttributesClass: Resource<VolumeAttributesClass> = /* @__PURE__ */ make({
  group: "storage.k8s.io",
  version: "v1",
  kind: "VolumeAttributesClass",
  plural: "volumeattributesclasses",
  scope: "Cluster",
})
