import { Kinds } from "effect-kube"

const {
  APIService,
  CustomResourceDefinition,
  DaemonSet,
  Deployment,
  Job,
  PersistentVolumeClaim,
  Pod,
  ReplicaSet,
  StatefulSet,
} = Kinds

export const conditions = (type, status = "True", rest = {}) => ({ conditions: [{ type, status, ...rest }] })

const replicas = (replicas, updatedReplicas, availableReplicas, rest = {}) => ({
  observedGeneration: 1,
  replicas,
  updatedReplicas,
  availableReplicas,
  readyReplicas: availableReplicas,
  ...rest,
})
const daemons = (desiredNumberScheduled, updatedNumberScheduled, numberAvailable, observedGeneration = 1) => ({
  observedGeneration,
  desiredNumberScheduled,
  updatedNumberScheduled,
  numberAvailable,
})
const three = { replicas: 3 }
const partition = (partition) => ({ ...three, updateStrategy: { type: "RollingUpdate", rollingUpdate: { partition } } })
const late = conditions("Progressing", "False", { reason: "ProgressDeadlineExceeded" })

/** A resource, the spec and status of an object at generation 1, and the state and reason that they give. */
export const ROLLOUTS = [
  [Deployment, three, {}, "InProgress", "GenerationNotObserved"],
  [Deployment, three, replicas(3, 3, 3, { observedGeneration: 0 }), "InProgress", "GenerationNotObserved"],
  [Deployment, three, replicas(3, 2, 3), "InProgress", "ReplicasNotUpdated"],
  [Deployment, three, replicas(4, 3, 4), "InProgress", "ExtraReplicas"],
  [Deployment, three, replicas(3, 3, 2), "InProgress", "ReplicasUnavailable"],
  [Deployment, three, replicas(3, 3, 2, { readyReplicas: 3 }), "InProgress", "ReplicasUnavailable"],
  [Deployment, three, replicas(3, 3, 3), "Ready", "Ready"],
  [Deployment, {}, replicas(1, 1, 0), "InProgress", "ReplicasUnavailable"],
  [Deployment, { replicas: 0 }, { observedGeneration: 1 }, "Ready", "Ready"],
  [Deployment, three, replicas(3, 1, 2, late), "Failed", "ProgressDeadlineExceeded"],
  [Deployment, three, replicas(3, 1, 2, { ...late, observedGeneration: 0 }), "InProgress", "GenerationNotObserved"],
  [StatefulSet, three, {}, "InProgress", "GenerationNotObserved"],
  [StatefulSet, three, replicas(3, 2, 3), "InProgress", "ReplicasNotUpdated"],
  [StatefulSet, three, replicas(3, 3, 2), "InProgress", "ReplicasUnavailable"],
  [StatefulSet, three, replicas(3, 3, 3), "Ready", "Ready"],
  [StatefulSet, partition(2), replicas(3, 0, 3), "InProgress", "ReplicasNotUpdated"],
  [StatefulSet, partition(2), replicas(3, 1, 3), "Ready", "Ready"],
  [StatefulSet, partition(5), replicas(3, 0, 3), "Ready", "Ready"],
  [DaemonSet, {}, daemons(0, 0, 0, 0), "InProgress", "GenerationNotObserved"],
  [DaemonSet, {}, daemons(2, 1, 2), "InProgress", "ReplicasNotUpdated"],
  [DaemonSet, {}, daemons(2, 2, 1), "InProgress", "ReplicasUnavailable"],
  [DaemonSet, {}, daemons(2, 2, 2), "Ready", "Ready"],
  [DaemonSet, {}, daemons(0, 0, 0), "Ready", "Ready"],
]

/** Rollouts that `kubectl rollout status` calls complete too early. */
export const STRICTER = [
  [Deployment, three, replicas(4, 4, 4), "InProgress", "ExtraReplicas"],
  [StatefulSet, three, replicas(4, 4, 4), "InProgress", "ExtraReplicas"],
  [StatefulSet, three, replicas(3, 3, 2, { readyReplicas: 3 }), "InProgress", "ReplicasUnavailable"],
]

const onDelete = { ...three, updateStrategy: { type: "OnDelete" } }
const names = { names: { plural: "widgets", kind: "Widget" } }
const taken = (name) => conditions("NamesAccepted", "False", { message: `"${name}" is already in use` })

export const OTHERS = [
  [StatefulSet, onDelete, replicas(3, 0, 3), "Ready", "Ready"],
  [StatefulSet, onDelete, replicas(3, 0, 2), "InProgress", "ReplicasUnavailable"],
  [DaemonSet, onDelete, daemons(2, 0, 2), "Ready", "Ready"],
  [DaemonSet, onDelete, daemons(2, 0, 1), "InProgress", "ReplicasUnavailable"],
  [APIService, {}, {}, "InProgress", "NotAvailable"],
  [APIService, {}, conditions("Available", "False", { reason: "ServiceNotFound" }), "InProgress", "ServiceNotFound"],
  [APIService, {}, conditions("Available"), "Ready", "Ready"],
  [ReplicaSet, three, replicas(3, 0, 2), "InProgress", "ReplicasUnavailable"],
  [ReplicaSet, three, replicas(3, 0, 3), "Ready", "Ready"],
  [Pod, {}, { phase: "Pending" }, "InProgress", "PodNotReady"],
  [Pod, {}, { phase: "Running", ...conditions("Ready", "False") }, "InProgress", "PodNotReady"],
  [Pod, {}, { phase: "Running", ...conditions("Ready") }, "Ready", "Ready"],
  [Pod, {}, { phase: "Succeeded", ...conditions("Ready", "False") }, "Ready", "Ready"],
  [Pod, {}, { phase: "Failed", reason: "Evicted" }, "Failed", "Evicted"],
  [Job, {}, { active: 1 }, "InProgress", "JobIncomplete"],
  [Job, {}, conditions("Complete"), "Ready", "Ready"],
  [Job, {}, conditions("Failed", "True", { reason: "BackoffLimitExceeded" }), "Failed", "BackoffLimitExceeded"],
  [PersistentVolumeClaim, {}, { phase: "Pending" }, "InProgress", "NotBound"],
  [PersistentVolumeClaim, {}, { phase: "Bound" }, "Ready", "Ready"],
  [CustomResourceDefinition, names, { conditions: null }, "InProgress", "NotEstablished"],
  [CustomResourceDefinition, names, conditions("Established"), "Ready", "Ready"],
  [CustomResourceDefinition, names, taken("Widget"), "Failed", "NamesNotAccepted"],
  [CustomResourceDefinition, names, taken("Renamed"), "InProgress", "NotEstablished"],
]
