import type * as Admission from "kubernetes-types/admissionregistration/v1.js"
import type * as Apiextensions from "kubernetes-types/apiextensions/v1.js"
import type * as Apps from "kubernetes-types/apps/v1.js"
import type * as Autoscaling from "kubernetes-types/autoscaling/v2.js"
import type * as Batch from "kubernetes-types/batch/v1.js"
import type * as Certificates from "kubernetes-types/certificates/v1.js"
import type * as Coordination from "kubernetes-types/coordination/v1.js"
import type * as Core from "kubernetes-types/core/v1.js"
import type * as Discovery from "kubernetes-types/discovery/v1.js"
import type * as Events from "kubernetes-types/events/v1.js"
import type * as Networking from "kubernetes-types/networking/v1.js"
import type * as Policy from "kubernetes-types/policy/v1.js"
import type * as Rbac from "kubernetes-types/rbac/v1.js"
import type * as Scheduling from "kubernetes-types/scheduling/v1.js"
import type * as Storage from "kubernetes-types/storage/v1.js"
import type { KubeObject } from "../model/object.js"
import { make, type Resource } from "../model/Resource.js"

const builtIn =
  (scope: "Namespaced" | "Cluster") =>
  <A extends KubeObject>(apiVersion: string, kind: string, plural: string): Resource<A> => {
    const slash = apiVersion.indexOf("/")
    return make({
      group: apiVersion.slice(0, Math.max(slash, 0)),
      version: apiVersion.slice(slash + 1),
      kind,
      plural,
      scope,
    })
  }
const namespaced = builtIn("Namespaced")
const clusterWide = builtIn("Cluster")

/** The JSON of a `ConfigMap`. */
export type ConfigMap = Core.ConfigMap
/** `v1` ConfigMap. */
export const ConfigMap: Resource<ConfigMap> = namespaced("v1", "ConfigMap", "configmaps")

/** The JSON of an `Endpoints`. */
export type Endpoints = Core.Endpoints
/** `v1` Endpoints. */
export const Endpoints: Resource<Endpoints> = namespaced("v1", "Endpoints", "endpoints")

/** The JSON of a `LimitRange`. */
export type LimitRange = Core.LimitRange
/** `v1` LimitRange. */
export const LimitRange: Resource<LimitRange> = namespaced("v1", "LimitRange", "limitranges")

/** The JSON of a `Namespace`. */
export type Namespace = Core.Namespace
/** `v1` Namespace, cluster-scoped. */
export const Namespace: Resource<Namespace> = clusterWide("v1", "Namespace", "namespaces")

/** The JSON of a `Node`. */
export type Node = Core.Node
/** `v1` Node, cluster-scoped. */
export const Node: Resource<Node> = clusterWide("v1", "Node", "nodes")

/** The JSON of a `PersistentVolume`. */
export type PersistentVolume = Core.PersistentVolume
/** `v1` PersistentVolume, cluster-scoped. */
export const PersistentVolume: Resource<PersistentVolume> = clusterWide("v1", "PersistentVolume", "persistentvolumes")

/** The JSON of a `PersistentVolumeClaim`. */
export type PersistentVolumeClaim = Core.PersistentVolumeClaim
/** `v1` PersistentVolumeClaim. */
export const PersistentVolumeClaim: Resource<PersistentVolumeClaim> = namespaced(
  "v1",
  "PersistentVolumeClaim",
  "persistentvolumeclaims",
)

/** The JSON of a `Pod`. */
export type Pod = Core.Pod
/** `v1` Pod. */
export const Pod: Resource<Pod> = namespaced("v1", "Pod", "pods")

/** The JSON of a `ResourceQuota`. */
export type ResourceQuota = Core.ResourceQuota
/** `v1` ResourceQuota. */
export const ResourceQuota: Resource<ResourceQuota> = namespaced("v1", "ResourceQuota", "resourcequotas")

/** The JSON of a `Secret`. */
export type Secret = Core.Secret
/** `v1` Secret. */
export const Secret: Resource<Secret> = namespaced("v1", "Secret", "secrets")

/** The JSON of a `Service`. */
export type Service = Core.Service
/** `v1` Service. */
export const Service: Resource<Service> = namespaced("v1", "Service", "services")

/** The JSON of a `ServiceAccount`. */
export type ServiceAccount = Core.ServiceAccount
/** `v1` ServiceAccount. */
export const ServiceAccount: Resource<ServiceAccount> = namespaced("v1", "ServiceAccount", "serviceaccounts")

/** The JSON of a `ControllerRevision`. */
export type ControllerRevision = Apps.ControllerRevision
/** `apps/v1` ControllerRevision. */
export const ControllerRevision: Resource<ControllerRevision> = namespaced(
  "apps/v1",
  "ControllerRevision",
  "controllerrevisions",
)

/** The JSON of a `DaemonSet`. */
export type DaemonSet = Apps.DaemonSet
/** `apps/v1` DaemonSet. */
export const DaemonSet: Resource<DaemonSet> = namespaced("apps/v1", "DaemonSet", "daemonsets")

/** The JSON of a `Deployment`. */
export type Deployment = Apps.Deployment
/** `apps/v1` Deployment. */
export const Deployment: Resource<Deployment> = namespaced("apps/v1", "Deployment", "deployments")

/** The JSON of a `ReplicaSet`. */
export type ReplicaSet = Apps.ReplicaSet
/** `apps/v1` ReplicaSet. */
export const ReplicaSet: Resource<ReplicaSet> = namespaced("apps/v1", "ReplicaSet", "replicasets")

/** The JSON of a `StatefulSet`. */
export type StatefulSet = Apps.StatefulSet
/** `apps/v1` StatefulSet. */
export const StatefulSet: Resource<StatefulSet> = namespaced("apps/v1", "StatefulSet", "statefulsets")

/** The JSON of a `CronJob`. */
export type CronJob = Batch.CronJob
/** `batch/v1` CronJob. */
export const CronJob: Resource<CronJob> = namespaced("batch/v1", "CronJob", "cronjobs")

/** The JSON of a `Job`. */
export type Job = Batch.Job
/** `batch/v1` Job. */
export const Job: Resource<Job> = namespaced("batch/v1", "Job", "jobs")

/** The JSON of a `HorizontalPodAutoscaler`. */
export type HorizontalPodAutoscaler = Autoscaling.HorizontalPodAutoscaler
/** `autoscaling/v2` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscaler: Resource<HorizontalPodAutoscaler> = namespaced(
  "autoscaling/v2",
  "HorizontalPodAutoscaler",
  "horizontalpodautoscalers",
)

/** The JSON of a `Lease`. */
export type Lease = Coordination.Lease
/** `coordination.k8s.io/v1` Lease. */
export const Lease: Resource<Lease> = namespaced("coordination.k8s.io/v1", "Lease", "leases")

/** The JSON of an `EndpointSlice`. */
export type EndpointSlice = Discovery.EndpointSlice
/** `discovery.k8s.io/v1` EndpointSlice. */
export const EndpointSlice: Resource<EndpointSlice> = namespaced(
  "discovery.k8s.io/v1",
  "EndpointSlice",
  "endpointslices",
)

/** The JSON of an `Event`. */
export type Event = Events.Event
/** `events.k8s.io/v1` Event. */
export const Event: Resource<Event> = namespaced("events.k8s.io/v1", "Event", "events")

/** The JSON of an `Ingress`. */
export type Ingress = Networking.Ingress
/** `networking.k8s.io/v1` Ingress. */
export const Ingress: Resource<Ingress> = namespaced("networking.k8s.io/v1", "Ingress", "ingresses")

/** The JSON of an `IngressClass`. */
export type IngressClass = Networking.IngressClass
/** `networking.k8s.io/v1` IngressClass, cluster-scoped. */
export const IngressClass: Resource<IngressClass> = clusterWide(
  "networking.k8s.io/v1",
  "IngressClass",
  "ingressclasses",
)

/** The JSON of a `NetworkPolicy`. */
export type NetworkPolicy = Networking.NetworkPolicy
/** `networking.k8s.io/v1` NetworkPolicy. */
export const NetworkPolicy: Resource<NetworkPolicy> = namespaced(
  "networking.k8s.io/v1",
  "NetworkPolicy",
  "networkpolicies",
)

/** The JSON of a `PodDisruptionBudget`. */
export type PodDisruptionBudget = Policy.PodDisruptionBudget
/** `policy/v1` PodDisruptionBudget. */
export const PodDisruptionBudget: Resource<PodDisruptionBudget> = namespaced(
  "policy/v1",
  "PodDisruptionBudget",
  "poddisruptionbudgets",
)

/** The JSON of a `ClusterRole`. */
export type ClusterRole = Rbac.ClusterRole
/** `rbac.authorization.k8s.io/v1` ClusterRole, cluster-scoped. */
export const ClusterRole: Resource<ClusterRole> = clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRole",
  "clusterroles",
)

/** The JSON of a `ClusterRoleBinding`. */
export type ClusterRoleBinding = Rbac.ClusterRoleBinding
/** `rbac.authorization.k8s.io/v1` ClusterRoleBinding, cluster-scoped. */
export const ClusterRoleBinding: Resource<ClusterRoleBinding> = clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRoleBinding",
  "clusterrolebindings",
)

/** The JSON of a `Role`. */
export type Role = Rbac.Role
/** `rbac.authorization.k8s.io/v1` Role. */
export const Role: Resource<Role> = namespaced("rbac.authorization.k8s.io/v1", "Role", "roles")

/** The JSON of a `RoleBinding`. */
export type RoleBinding = Rbac.RoleBinding
/** `rbac.authorization.k8s.io/v1` RoleBinding. */
export const RoleBinding: Resource<RoleBinding> = namespaced(
  "rbac.authorization.k8s.io/v1",
  "RoleBinding",
  "rolebindings",
)

/** The JSON of a `PriorityClass`. */
export type PriorityClass = Scheduling.PriorityClass
/** `scheduling.k8s.io/v1` PriorityClass, cluster-scoped. */
export const PriorityClass: Resource<PriorityClass> = clusterWide(
  "scheduling.k8s.io/v1",
  "PriorityClass",
  "priorityclasses",
)

/** The JSON of a `StorageClass`. */
export type StorageClass = Storage.StorageClass
/** `storage.k8s.io/v1` StorageClass, cluster-scoped. */
export const StorageClass: Resource<StorageClass> = clusterWide("storage.k8s.io/v1", "StorageClass", "storageclasses")

/** The JSON of a `CertificateSigningRequest`. */
export type CertificateSigningRequest = Certificates.CertificateSigningRequest
/** `certificates.k8s.io/v1` CertificateSigningRequest, cluster-scoped. */
export const CertificateSigningRequest: Resource<CertificateSigningRequest> = clusterWide(
  "certificates.k8s.io/v1",
  "CertificateSigningRequest",
  "certificatesigningrequests",
)

/** The JSON of a `MutatingWebhookConfiguration`. */
export type MutatingWebhookConfiguration = Admission.MutatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration, cluster-scoped. */
export const MutatingWebhookConfiguration: Resource<MutatingWebhookConfiguration> = clusterWide(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
  "mutatingwebhookconfigurations",
)

/** The JSON of a `ValidatingWebhookConfiguration`. */
export type ValidatingWebhookConfiguration = Admission.ValidatingWebhookConfiguration
/** `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration, cluster-scoped. */
export const ValidatingWebhookConfiguration: Resource<ValidatingWebhookConfiguration> = clusterWide(
  "admissionregistration.k8s.io/v1",
  "ValidatingWebhookConfiguration",
  "validatingwebhookconfigurations",
)

/** The JSON of a `CustomResourceDefinition`. */
export type CustomResourceDefinition = Apiextensions.CustomResourceDefinition
/** `apiextensions.k8s.io/v1` CustomResourceDefinition, cluster-scoped. */
export const CustomResourceDefinition: Resource<CustomResourceDefinition> = clusterWide(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
)
