// The `condition` option: the outcome of each run, as a condition of its object.
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { isGone } from "../client/absent.js"
import type { ConditionMerge } from "../conditions/ConditionMerge.js"
import * as Conditions from "../conditions/Conditions.js"
import { cut } from "../events/text.js"
import { stringAt } from "../internal/json.js"
import { REASON } from "../model/condition.js"
import type { Live } from "../model/object.js"
import { isOwnerDeleting } from "../writes/ownership.js"
import { describeSafely } from "./failures.js"
import { isRequeue } from "./requeue.js"
import type { Run } from "./run.js"

/** In bytes. */
const LONGEST_MESSAGE = 1024

type State = Pick<Conditions.Input, "status" | "reason"> & { readonly message: string }

const notReady = (reason: string | undefined, message: string): State => ({
  status: "False",
  // A child's own reason, or an error's tag, may be any text.
  reason: reason !== undefined && reason.length <= 256 && REASON.test(reason) ? reason : "Failed",
  message: cut(message, LONGEST_MESSAGE),
})

/** The same failure often comes with another time, port or request id. */
const isSameFailure = (one: string, other: string): boolean => {
  const shapeOf = (text: string): string => text.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? "0" : word))
  return shapeOf(one) === shapeOf(other)
}

const stateOfFailure = (run: Run, object: Live, type: string, cause: Cause.Cause<unknown>): State => {
  const error = Cause.squash(cause)
  const state = notReady(isOwnerDeleting(error) ? "Deleting" : stringAt(error, "_tag"), describeSafely(error, run))
  const failed = { ...state, message: run.isCleanup ? `Cleanup failed: ${state.message}` : state.message }
  const { reason, message = "", observedGeneration } = Conditions.get(object, type) ?? {}
  const repeats = reason === failed.reason && observedGeneration === object.metadata.generation
  return repeats && isSameFailure(message, failed.message) ? { ...failed, message } : failed
}

/** `undefined` if the run has nothing to say of its object. */
const stateOfSuccess = (run: Run, object: Live, type: string, result: unknown): State | undefined => {
  const { owner, waiting } = run
  if (owner === undefined) {
    const error = run.controller.primary.undecodable.get(run.key)?.error
    return error && notReady("Undecodable", error.message)
  }
  if (run.conditionTypes?.has(type)) return undefined
  if (waiting) return waiting.reason === undefined ? undefined : notReady(waiting.reason, waiting.message)
  if (!run.isCleanup) return { status: "True", reason: "Reconciled", message: "" }
  if (isRequeue(result)) return notReady("Deleting", "Its cleanup is not done yet")
  const { deletionTimestamp, finalizers = [] } = object.metadata
  return deletionTimestamp && finalizers.length > 1 ? notReady("Deleting", "Its cleanup is done") : undefined
}

/** Writes the outcome of a run, and gives that outcome. A run that has succeeded fails if it cannot be written. */
export const reportOutcome = (
  run: Run,
  object: Live,
  type: string,
  exit: Exit.Exit<unknown, unknown>,
): Effect.Effect<unknown, unknown, ConditionMerge> => {
  const write = (state: State): Effect.Effect<unknown, unknown, ConditionMerge> =>
    Effect.catchIf(
      Conditions.set(run.controller.primary.resource, object, { type, ...state }),
      isGone,
      () => Effect.void,
    )
  if (Exit.isSuccess(exit)) {
    const state = stateOfSuccess(run, object, type, exit.value)
    return state === undefined ? exit : Effect.as(write(state), exit.value)
  }
  return write(stateOfFailure(run, object, type, exit.cause)).pipe(
    Effect.catchAll((error) => Effect.logDebug(`The failure is not in its condition: ${describeSafely(error, run)}`)),
    Effect.zipRight(exit),
  )
}
