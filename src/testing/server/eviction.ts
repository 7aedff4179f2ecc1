import { at, stringAt } from "../../internal/json.js"
import type { Call } from "./call.js"
import { remove } from "./deletion.js"
import { isEmpty, listOf, recordOf, selects } from "./document.js"
import { Refusal } from "./refusals.js"
import type { Storage, Stored } from "./storage.js"

export const BUDGETS = "poddisruptionbudgets.policy"

const statusCount = ({ object }: Stored, field: string): number => Number(at(object, "status", field) ?? 0)

const covers = ({ object: budget }: Stored, { object: { metadata } }: Stored): boolean =>
  budget.metadata.namespace === metadata.namespace && selects(at(budget, "spec", "selector"), metadata.labels)

export const isReady = ({ object }: Stored): boolean =>
  listOf(at(object, "status", "conditions")).some((it) => at(it, "type") === "Ready" && at(it, "status") === "True")

/** The budget that an eviction counts against. A Pod that serves nobody may go without counting. */
const budgetFor = (storage: Storage, pod: Stored): Stored | undefined => {
  const phase = stringAt(pod.object, "status", "phase") ?? ""
  if (["Pending", "Succeeded", "Failed"].includes(phase) || pod.object.metadata.deletionTimestamp) return undefined
  const [budget, another] = storage.list(BUDGETS).filter((budget) => covers(budget, pod))
  if (another) throw new Refusal(500, "a Pod with more than one PodDisruptionBudget cannot be evicted", { reason: "" })
  if (budget === undefined || isReady(pod)) return budget
  const desired = statusCount(budget, "desiredHealthy")
  const isMet = desired > 0 && statusCount(budget, "currentHealthy") >= desired
  return isMet || at(budget.object, "spec", "unhealthyPodEvictionPolicy") === "AlwaysAllow" ? undefined : budget
}

const checkBudget = (budget: Stored): void => {
  const blocked = (why: string, retryAfterSeconds?: number): Refusal =>
    new Refusal(429, "The eviction would violate the Pod's disruption budget.", {
      causes: [{ reason: "DisruptionBudget", message: `The disruption budget ${budget.name} ${why}` }],
      retryAfterSeconds,
    })
  if (statusCount(budget, "observedGeneration") < (budget.object.metadata.generation ?? 0)) {
    throw blocked("has no status for its current generation", 10)
  }
  if (statusCount(budget, "disruptionsAllowed") <= 0) throw blocked("allows no disruption now")
}

/** Deletes a Pod if its budget's status allows a disruption, and takes that disruption from the budget. */
export const evict = (storage: Storage, pod: Stored, call: Call, time: string): void => {
  if (stringAt(call.body, "metadata", "name") !== pod.name) {
    throw new Refusal(400, "the Eviction's name is not the one in the path")
  }
  const options = recordOf(at(call.body, "deleteOptions"))
  const dryRun = call.query.dryRun ?? options.dryRun
  const budget = budgetFor(storage, pod)
  if (budget) checkBudget(budget)
  if (budget && isEmpty(dryRun)) {
    const status = recordOf(budget.object.status)
    const disruptionsAllowed = statusCount(budget, "disruptionsAllowed") - 1
    const disruptedPods = { ...recordOf(status.disruptedPods), [pod.name]: time }
    storage.put(budget.served, { ...budget.object, status: { ...status, disruptionsAllowed, disruptedPods } })
  }
  remove(storage, pod, { ...call, body: { ...options, dryRun } }, time)
}
