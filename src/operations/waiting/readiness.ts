import { isEstablished } from "../../client/absent.js"
import type { Definition } from "../../crd/declaration.js"
import { at, listAt, numberAt, stringAt } from "../../internal/json.js"
import { isBuiltIn } from "../../model/groups.js"
import type { KubeObject } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"

/** How far an object has come. The reason and message can go into a condition as they are. */
export interface Readiness {
  /** `"Failed"` means that waiting is unlikely to help. */
  readonly state: "Ready" | "InProgress" | "Failed"
  /** Such as `Ready`, `ReplicasUnavailable` or `ProgressDeadlineExceeded`. */
  readonly reason: string
  /** Such as `1 of 3 replicas are available`. */
  readonly message: string
}

type Rule = (object: KubeObject) => Readiness

const READY: Readiness = { state: "Ready", reason: "Ready", message: "it is ready" }

const inProgress = (reason: string, message: string): Readiness => ({ state: "InProgress", reason, message })

const countOf = (object: KubeObject, field: string): number => numberAt(object, "status", field) ?? 0

const wantedOf = (object: KubeObject): number => numberAt(object, "spec", "replicas") ?? 1

const isBehind = (object: KubeObject, observed: number | undefined): boolean =>
  observed !== undefined && observed < (object.metadata?.generation ?? 0)

const notObserved = ({ metadata }: KubeObject): Readiness =>
  inProgress("GenerationNotObserved", `its controller has not yet seen generation ${metadata?.generation}`)

const conditionOf = (object: KubeObject, type: string): unknown =>
  listAt(object, "status", "conditions").find((condition) => at(condition, "type") === type)

const isTrue = (condition: unknown): boolean => at(condition, "status") === "True"

/** A verdict in the words of a condition or a status, where it has any. */
const quoting = (source: unknown, state: Readiness["state"], reason: string, message: string): Readiness => ({
  state,
  reason: stringAt(source, "reason") || reason,
  message: stringAt(source, "message") || message,
})

const updated = (count: number, wanted: number): Readiness | undefined =>
  count < wanted ? inProgress("ReplicasNotUpdated", `${count} of ${wanted} replicas are updated`) : undefined

const available = (count: number, wanted: number): Readiness | undefined =>
  count < wanted ? inProgress("ReplicasUnavailable", `${count} of ${wanted} replicas are available`) : undefined

const noSurplus = (count: number, wanted: number): Readiness | undefined =>
  count > wanted ? inProgress("ExtraReplicas", `${count - wanted} of ${count} replicas have yet to stop`) : undefined

/** A workload's controller always reports the generation, so a status without one has not been written yet. */
const workload =
  (rule: (object: KubeObject) => Readiness | undefined): Rule =>
  (object) =>
    isBehind(object, countOf(object, "observedGeneration")) ? notObserved(object) : (rule(object) ?? READY)

const deployment = (object: KubeObject): Readiness | undefined => {
  const progressing = conditionOf(object, "Progressing")
  if (at(progressing, "reason") === "ProgressDeadlineExceeded")
    return quoting(progressing, "Failed", "ProgressDeadlineExceeded", "its progress deadline has passed")
  return updated(countOf(object, "updatedReplicas"), wantedOf(object)) ?? replicaSet(object)
}

const replicaSet = (object: KubeObject): Readiness | undefined =>
  noSurplus(countOf(object, "replicas"), wantedOf(object)) ??
  available(countOf(object, "availableReplicas"), wantedOf(object))

const statefulSet = (object: KubeObject): Readiness | undefined => {
  const wanted = wantedOf(object)
  const strategy = at(object, "spec", "updateStrategy")
  const partition =
    at(strategy, "type") === "OnDelete" ? wanted : (numberAt(strategy, "rollingUpdate", "partition") ?? 0)
  return (
    updated(countOf(object, "updatedReplicas"), wanted - partition) ??
    noSurplus(countOf(object, "replicas"), wanted) ??
    available(numberAt(object, "status", "availableReplicas") ?? countOf(object, "readyReplicas"), wanted)
  )
}

const daemonSet = (object: KubeObject): Readiness | undefined => {
  const wanted = countOf(object, "desiredNumberScheduled")
  const toUpdate = at(object, "spec", "updateStrategy", "type") === "OnDelete" ? 0 : wanted
  return (
    updated(countOf(object, "updatedNumberScheduled"), toUpdate) ??
    available(countOf(object, "numberAvailable"), wanted)
  )
}

const pod: Rule = (object) => {
  const phase = stringAt(object, "status", "phase") ?? "Pending"
  if (phase === "Failed") return quoting(at(object, "status"), "Failed", "PodFailed", "the Pod has failed")
  const ready = conditionOf(object, "Ready")
  if (phase === "Succeeded" || isTrue(ready)) return READY
  return quoting(ready, "InProgress", "PodNotReady", `the Pod is ${phase}, and not ready`)
}

const job: Rule = (object) => {
  const failed = conditionOf(object, "Failed")
  if (isTrue(failed)) return quoting(failed, "Failed", "JobFailed", "the Job has failed")
  return isTrue(conditionOf(object, "Complete")) ? READY : inProgress("JobIncomplete", "the Job has not completed")
}

const claim: Rule = (object) =>
  at(object, "status", "phase") === "Bound" ? READY : inProgress("NotBound", "the claim is not bound")

const definition: Rule = (object) => {
  const names = conditionOf(object, "NamesAccepted")
  // These conditions carry no generation, so a refusal of a name that the spec no longer has is taken to be an old one.
  const [refused = ""] = /"[^"]+"/.exec(stringAt(names, "message") ?? "") ?? []
  if (at(names, "status") === "False" && JSON.stringify(at(object, "spec", "names") ?? {}).includes(refused))
    return quoting(names, "Failed", "NamesNotAccepted", "its names are not accepted")
  return isEstablished(object) ? READY : inProgress("NotEstablished", "the definition is not established")
}

const apiService: Rule = (object) => {
  const condition = conditionOf(object, "Available")
  return isTrue(condition) ? READY : quoting(condition, "InProgress", "NotAvailable", "its API is not available")
}

const ruleFor = ({ group, kind }: Id): Rule | undefined => {
  switch (`${group}/${kind}`) {
    case "apps/Deployment":
      return workload(deployment)
    case "apps/StatefulSet":
      return workload(statefulSet)
    case "apps/DaemonSet":
      return workload(daemonSet)
    case "apps/ReplicaSet":
    case "/ReplicationController":
      return workload(replicaSet)
    case "/Pod":
      return pod
    case "batch/Job":
      return job
    case "/PersistentVolumeClaim":
      return claim
    case "apiextensions.k8s.io/CustomResourceDefinition":
      return definition
    case "apiregistration.k8s.io/APIService":
      return apiService
    default:
      return undefined
  }
}

type MaybeDeclared = Id & { readonly definition?: Definition }

const declaresConditions = ({ definition }: MaybeDeclared): boolean => definition?.hasConditions() ?? false

const NO_READY_CONDITION = /* @__PURE__ */ inProgress("NoReadyCondition", "it has no Ready condition yet")

const byConditions = (resource: Id, object: KubeObject): Readiness => {
  const isCurrent = (condition: unknown): boolean => !isBehind(object, numberAt(condition, "observedGeneration"))
  const stalled = conditionOf(object, "Stalled")
  if (isTrue(stalled) && isCurrent(stalled)) return quoting(stalled, "Failed", "Stalled", "its controller has stalled")
  const reconciling = conditionOf(object, "Reconciling")
  if (isTrue(reconciling)) return quoting(reconciling, "InProgress", "Reconciling", "its controller is at work")
  const ready = conditionOf(object, "Ready")
  if (ready === undefined) {
    if (isTrue(stalled)) return notObserved(object)
    return declaresConditions(resource) ? NO_READY_CONDITION : READY
  }
  if (!isCurrent(ready)) return notObserved(object)
  return isTrue(ready) ? READY : quoting(ready, "InProgress", "NotReady", "its Ready condition is not True")
}

/** Whether an object that `readiness` finds ready may only seem so, because no controller has reported on it yet. */
export const mayBeUnseen = (resource: MaybeDeclared, object: KubeObject): boolean =>
  resource.definition === undefined && !isBuiltIn(resource.group) && conditionOf(object, "Ready") === undefined

/** What kinds that never report `Ready` have in its place. The first that an object has is the one that counts. */
const IN_PLACE_OF_READY = ["Available", "Programmed", "Healthy", "Established", "Succeeded", "Accepted"]

/** The readiness of an object that has no `Ready` condition, although its definition declares conditions. */
export const readinessWithoutReady = (object: KubeObject): Readiness => {
  const type = IN_PLACE_OF_READY.find((type) => conditionOf(object, type) !== undefined)
  if (type === undefined) return NO_READY_CONDITION
  const condition = conditionOf(object, type)
  if (isBehind(object, numberAt(condition, "observedGeneration"))) return notObserved(object)
  return isTrue(condition) ? READY : quoting(condition, "InProgress", "NotReady", `its ${type} condition is not True`)
}

export const METADATA_ONLY = "a metadata-only resource has no status to judge"

/**
 * Whether an object is ready, by the rules that `ready` waits for. It is pure, so a reconcile can ask it of a cached
 * child. An object that is being deleted is never ready.
 *
 * The rules are those of kstatus, with these differences:
 *
 * - A running or suspended Job waits, since what follows a Job needs its result. A Pod in phase `Failed` has failed.
 * - A Pod in `CrashLoopBackOff` or without a node waits, since a dependency or a node may be on its way.
 * - Counts of available replicas decide for workloads. `OnDelete` and a StatefulSet's partition excuse old replicas.
 * - A workload with no `observedGeneration` waits, and so does a condition whose own `observedGeneration` is behind.
 * - An APIService waits until it is available, and a custom object until it has the conditions that it declares.
 */
export const readiness = <A extends KubeObject>(resource: Id, object: A): Readiness => {
  if (resource.metadataOnly) return { state: "Failed", reason: "MetadataOnly", message: METADATA_ONLY }
  if (object.metadata?.deletionTimestamp) return inProgress("Terminating", "it is being deleted")
  if (isBehind(object, numberAt(object, "status", "observedGeneration"))) return notObserved(object)
  return ruleFor(resource)?.(object) ?? byConditions(resource, object)
}
