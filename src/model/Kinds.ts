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
import type { KubeObject } from "./object.js"
import { make, type Resource } from "./Resource.js"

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

/** `v1` ConfigMap. */
export const ConfigMap: Resource<Core.ConfigMap> = namespaced("v1", "ConfigMap", "configmaps")

/** `v1` Endpoints. */
export const Endpoints: Resource<Core.Endpoints> = namespaced("v1", "Endpoints", "endpoints")

/** `v1` LimitRange. */
export const LimitRange: Resource<Core.LimitRange> = namespaced("v1", "LimitRange", "limitranges")

/** `v1` Namespace, cluster-scoped. */
export const Namespace: Resource<Core.Namespace> = clusterWide("v1", "Namespace", "namespaces")

/** `v1` Node, cluster-scoped. */
export const Node: Resource<Core.Node> = clusterWide("v1", "Node", "nodes")

/** `v1` PersistentVolume, cluster-scoped. */
export const PersistentVolume: Resource<Core.PersistentVolume> = clusterWide(
  "v1",
  "PersistentVolume",
  "persistentvolumes",
)

/** `v1` PersistentVolumeClaim. */
export const PersistentVolumeClaim: Resource<Core.PersistentVolumeClaim> = namespaced(
  "v1",
  "PersistentVolumeClaim",
  "persistentvolumeclaims",
)

/** `v1` Pod. */
export const Pod: Resource<Core.Pod> = namespaced("v1", "Pod", "pods")

/** `v1` ResourceQuota. */
export const ResourceQuota: Resource<Core.ResourceQuota> = namespaced("v1", "ResourceQuota", "resourcequotas")

/** `v1` Secret. */
export const Secret: Resource<Core.Secret> = namespaced("v1", "Secret", "secrets")

/** `v1` Service. */
export const Service: Resource<Core.Service> = namespaced("v1", "Service", "services")

/** `v1` ServiceAccount. */
export const ServiceAccount: Resource<Core.ServiceAccount> = namespaced("v1", "ServiceAccount", "serviceaccounts")

/** `apps/v1` ControllerRevision. */
export const ControllerRevision: Resource<Apps.ControllerRevision> = namespaced(
  "apps/v1",
  "ControllerRevision",
  "controllerrevisions",
)

/** `apps/v1` DaemonSet. */
export const DaemonSet: Resource<Apps.DaemonSet> = namespaced("apps/v1", "DaemonSet", "daemonsets")

/** `apps/v1` Deployment. */
export const Deployment: Resource<Apps.Deployment> = namespaced("apps/v1", "Deployment", "deployments")

/** `apps/v1` ReplicaSet. */
export const ReplicaSet: Resource<Apps.ReplicaSet> = namespaced("apps/v1", "ReplicaSet", "replicasets")

/** `apps/v1` StatefulSet. */
export const StatefulSet: Resource<Apps.StatefulSet> = namespaced("apps/v1", "StatefulSet", "statefulsets")

/** `batch/v1` CronJob. */
export const CronJob: Resource<Batch.CronJob> = namespaced("batch/v1", "CronJob", "cronjobs")

/** `batch/v1` Job. */
export const Job: Resource<Batch.Job> = namespaced("batch/v1", "Job", "jobs")

/** `autoscaling/v2` HorizontalPodAutoscaler. */
export const HorizontalPodAutoscaler: Resource<Autoscaling.HorizontalPodAutoscaler> = namespaced(
  "autoscaling/v2",
  "HorizontalPodAutoscaler",
  "horizontalpodautoscalers",
)

/** `coordination.k8s.io/v1` Lease. */
export const Lease: Resource<Coordination.Lease> = namespaced("coordination.k8s.io/v1", "Lease", "leases")

/** `discovery.k8s.io/v1` EndpointSlice. */
export const EndpointSlice: Resource<Discovery.EndpointSlice> = namespaced(
  "discovery.k8s.io/v1",
  "EndpointSlice",
  "endpointslices",
)

/** `events.k8s.io/v1` Event. */
export const Event: Resource<Events.Event> = namespaced("events.k8s.io/v1", "Event", "events")

/** `networking.k8s.io/v1` Ingress. */
export const Ingress: Resource<Networking.Ingress> = namespaced("networking.k8s.io/v1", "Ingress", "ingresses")

/** `networking.k8s.io/v1` IngressClass, cluster-scoped. */
export const IngressClass: Resource<Networking.IngressClass> = clusterWide(
  "networking.k8s.io/v1",
  "IngressClass",
  "ingressclasses",
)

/** `networking.k8s.io/v1` NetworkPolicy. */
export const NetworkPolicy: Resource<Networking.NetworkPolicy> = namespaced(
  "networking.k8s.io/v1",
  "NetworkPolicy",
  "networkpolicies",
)

/** `policy/v1` PodDisruptionBudget. */
export const PodDisruptionBudget: Resource<Policy.PodDisruptionBudget> = namespaced(
  "policy/v1",
  "PodDisruptionBudget",
  "poddisruptionbudgets",
)

/** `rbac.authorization.k8s.io/v1` ClusterRole, cluster-scoped. */
export const ClusterRole: Resource<Rbac.ClusterRole> = clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRole",
  "clusterroles",
)

/** `rbac.authorization.k8s.io/v1` ClusterRoleBinding, cluster-scoped. */
export const ClusterRoleBinding: Resource<Rbac.ClusterRoleBinding> = clusterWide(
  "rbac.authorization.k8s.io/v1",
  "ClusterRoleBinding",
  "clusterrolebindings",
)

/** `rbac.authorization.k8s.io/v1` Role. */
export const Role: Resource<Rbac.Role> = namespaced("rbac.authorization.k8s.io/v1", "Role", "roles")

/** `rbac.authorization.k8s.io/v1` RoleBinding. */
export const RoleBinding: Resource<Rbac.RoleBinding> = namespaced(
  "rbac.authorization.k8s.io/v1",
  "RoleBinding",
  "rolebindings",
)

/** `scheduling.k8s.io/v1` PriorityClass, cluster-scoped. */
export const PriorityClass: Resource<Scheduling.PriorityClass> = clusterWide(
  "scheduling.k8s.io/v1",
  "PriorityClass",
  "priorityclasses",
)

/** `storage.k8s.io/v1` StorageClass, cluster-scoped. */
export const StorageClass: Resource<Storage.StorageClass> = clusterWide(
  "storage.k8s.io/v1",
  "StorageClass",
  "storageclasses",
)

/** `certificates.k8s.io/v1` CertificateSigningRequest, cluster-scoped. */
export const CertificateSigningRequest: Resource<Certificates.CertificateSigningRequest> = clusterWide(
  "certificates.k8s.io/v1",
  "CertificateSigningRequest",
  "certificatesigningrequests",
)

/** `admissionregistration.k8s.io/v1` MutatingWebhookConfiguration, cluster-scoped. */
export const MutatingWebhookConfiguration: Resource<Admission.MutatingWebhookConfiguration> = clusterWide(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
  "mutatingwebhookconfigurations",
)

/** `admissionregistration.k8s.io/v1` ValidatingWebhookConfiguration, cluster-scoped. */
export const ValidatingWebhookConfiguration: Resource<Admission.ValidatingWebhookConfiguration> = clusterWide(
  "admissionregistration.k8s.io/v1",
  "ValidatingWebhookConfiguration",
  "validatingwebhookconfigurations",
)

/** `apiextensions.k8s.io/v1` CustomResourceDefinition, cluster-scoped. */
export const CustomResourceDefinition: Resource<Apiextensions.CustomResourceDefinition> = clusterWide(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
)
