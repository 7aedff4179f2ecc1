// Stands in for the controllers, the kubelet and the cloud, which report on what an operator has made.
import { digest } from "../../internal/fingerprint.js"
import { at, type JsonRecord, own, sameJson } from "../../internal/json.js"
import { isObject, type KubeObject, type Live } from "../../model/object.js"
import { type Document, listOf, recordOf, selects } from "./document.js"
import { BUDGETS, isReady } from "./eviction.js"
import { trackUpdate } from "./managers.js"
import type { Commit, Storage, Stored } from "./storage.js"

/** All of them, or those that a function chooses. */
export type ReadyWorkloads = boolean | ((object: Live<KubeObject & { readonly spec?: unknown }>) => boolean)

/** Gives `undefined` for an object that has nothing to report. */
type Report = (object: Document, time: string) => JsonRecord | undefined

const replicasOf = ({ spec }: Document): number => Number(at(spec, "replicas") ?? 1)

const condition = (type: string, time: string, reason?: string): JsonRecord => ({
  type,
  status: "True",
  lastTransitionTime: time,
  reason,
})

/** A real server leaves out the counts that are zero. */
const counts = (object: Document, ...fields: ReadonlyArray<string>): JsonRecord => ({
  observedGeneration: object.metadata.generation,
  ...Object.fromEntries(
    ["replicas", "readyReplicas", "availableReplicas", ...fields].map((field) => [
      field,
      replicasOf(object) || undefined,
    ]),
  ),
})

const replicaSet: Report = (object) => ({ ...counts(object, "fullyLabeledReplicas"), replicas: replicasOf(object) })

const LOAD_BALANCER = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } }

const REPORTS: Readonly<Record<string, Report>> = {
  "deployments.apps": (object, time) => ({
    ...counts(object, "updatedReplicas"),
    conditions: [
      condition("Available", time, "MinimumReplicasAvailable"),
      condition("Progressing", time, "NewReplicaSetAvailable"),
    ],
  }),
  "statefulsets.apps": (object) => {
    const revision = `${object.metadata.name}-${digest(JSON.stringify(at(object.spec, "template") ?? {}))}`
    const [replicas, all] = [replicasOf(object), counts(object, "updatedReplicas", "currentReplicas")]
    return { ...all, replicas, availableReplicas: replicas, currentRevision: revision, updateRevision: revision }
  },
  "replicasets.apps": replicaSet,
  replicationcontrollers: replicaSet,
  "daemonsets.apps": ({ metadata }) => ({
    observedGeneration: metadata.generation,
    desiredNumberScheduled: 1,
    currentNumberScheduled: 1,
    updatedNumberScheduled: 1,
    numberReady: 1,
    numberAvailable: 1,
    numberMisscheduled: 0,
  }),
  "jobs.batch": ({ spec, status }, time) => {
    const hasEnded = listOf(at(status, "conditions")).some(
      (it) => at(it, "status") === "True" && (at(it, "type") === "Complete" || at(it, "type") === "Failed"),
    )
    if (hasEnded || at(spec, "suspend")) return undefined
    return {
      startTime: time,
      completionTime: time,
      succeeded: at(spec, "completions") ?? 1,
      conditions: [condition("SuccessCriteriaMet", time), condition("Complete", time)],
    }
  },
  pods: ({ spec, status }, time) => {
    if (at(status, "phase") === "Succeeded" || at(status, "phase") === "Failed") return undefined
    return {
      phase: "Running",
      conditions: ["PodScheduled", "Initialized", "ContainersReady", "Ready"].map((type) => condition(type, time)),
      containerStatuses: listOf(at(spec, "containers")).map((container) => ({
        name: at(container, "name"),
        image: at(container, "image"),
        imageID: "",
        ready: true,
        started: true,
        restartCount: 0,
        state: { running: { startedAt: time } },
      })),
    }
  },
  persistentvolumeclaims: ({ spec }) => ({
    phase: "Bound",
    accessModes: at(spec, "accessModes"),
    capacity: at(spec, "resources", "requests"),
  }),
  services: ({ spec }) => (at(spec, "type") === "LoadBalancer" ? LOAD_BALANCER : undefined),
  "ingresses.networking.k8s.io": () => LOAD_BALANCER,
}

/** The fields of the status that an object has once it is ready. */
export const readyStatus = (resource: string, object: Document, time: string): JsonRecord | undefined =>
  own(REPORTS, resource)?.(object, time)

/** No Pods are made for these, so a budget counts their replicas. */
const REPLICATED = ["deployments.apps", "statefulsets.apps", "replicasets.apps"]

const budgetStatus = (storage: Storage, { spec, metadata }: Document): JsonRecord => {
  const selected = (resource: string, ...labels: ReadonlyArray<string>): ReadonlyArray<Stored> =>
    storage
      .list(resource)
      .filter(({ object }) => object.metadata.namespace === metadata.namespace)
      .filter(({ object }) => selects(at(spec, "selector"), at(object, ...labels, "metadata", "labels")))
  const pods = selected("pods")
  const workloads = pods.length > 0 ? [] : REPLICATED.flatMap((resource) => selected(resource, "spec", "template"))
  const total = (count: (object: Document) => number): number =>
    workloads.reduce((sum, { object }) => sum + count(object), 0)
  const expectedPods = pods.length + total(replicasOf)
  const currentHealthy = pods.filter(isReady).length + total(({ status }) => Number(at(status, "readyReplicas") ?? 0))
  const scaled = (limit: unknown): number =>
    typeof limit === "string" ? Math.ceil((Number.parseInt(limit, 10) * expectedPods) / 100) : Number(limit ?? 0)
  const most = at(spec, "maxUnavailable")
  const desiredHealthy =
    most === undefined ? scaled(at(spec, "minAvailable")) : Math.max(0, expectedPods - scaled(most))
  const disruptionsAllowed = Math.max(0, currentHealthy - desiredHealthy)
  return { observedGeneration: metadata.generation, expectedPods, currentHealthy, desiredHealthy, disruptionsAllowed }
}

const isNewSpec = (before: Document | undefined, after: Document): boolean =>
  before === undefined || before.metadata.generation !== after.metadata.generation || !sameJson(before.spec, after.spec)

/** Writes the statuses that one commit calls for. */
export const reportReady = (storage: Storage, commit: Commit, time: string, chosen: ReadyWorkloads): void => {
  const write = ({ served, object }: Stored, fields: JsonRecord | undefined): void => {
    if (fields === undefined || object.metadata.deletionTimestamp !== undefined) return
    if (typeof chosen === "function" && !(isObject<KubeObject>(object) && chosen(object))) return
    const status = { ...recordOf(object.status), ...fields }
    if (sameJson(status, object.status)) return
    const author = { served, time, manager: "kube-controller-manager", subresource: "status" }
    storage.put(served, trackUpdate(author, object, { ...object, status }))
  }
  const { resource, key, before, after } = commit
  const current = storage.get(resource, key)
  if (current && after && isNewSpec(before?.object, after.object)) {
    const { object } = current
    write(current, resource === BUDGETS ? budgetStatus(storage, object) : readyStatus(resource, object, time))
  }
  if (resource === "pods" || REPLICATED.includes(resource)) {
    const { namespace } = (after ?? before)?.object.metadata ?? {}
    for (const budget of storage.list(BUDGETS))
      if (budget.object.metadata.namespace === namespace) write(budget, budgetStatus(storage, budget.object))
  }
}
