import * as Cause from "effect/Cause"
import { describeFailure } from "../../internal/thrown.js"
import type { ControllerObserver } from "../../model/cluster.js"
import { isRead, type LoggedRequest } from "../requests.js"
import type { Refusal } from "../server/refusals.js"
import { NotSettled } from "./NotSettled.js"

/** A key that has failed this often in a row is taken to fail for ever. */
const MOST_FAILURES = 5

const failed = (reason: NotSettled["reason"], what: string, cause: Cause.Cause<unknown>): NotSettled => {
  const error = Cause.squash(cause)
  return new NotSettled({ reason, detail: `${what}: ${describeFailure(error)}`, cause: error })
}

/** What has gone wrong since `settle` last ended. */
export class Troubles implements ControllerObserver {
  /** How often each key has run since `settle` began, by its description. */
  #runs: Map<string, number> | undefined
  /** The first trouble that no later run can make good. */
  #final: NotSettled | undefined
  /** The keys whose latest run has failed. */
  readonly #failing = new Map<string, { readonly cause: Cause.Cause<unknown>; readonly willRetry: boolean }>()
  readonly #failuresInARow = new Map<string, number>()
  #refusedWrite: string | undefined
  #refusedRead: string | undefined

  constructor(private readonly onActivity: () => void) {}

  /** Gives the count of runs from now on. A key that has been failing gets all its tries, since the test may have mended it. */
  begin(): ReadonlyMap<string, number> {
    this.#failuresInARow.clear()
    this.#runs = new Map()
    return this.#runs
  }

  onRun(controller: string, key: string): void {
    const run = `${key} in the controller ${controller}`
    if (!this.#failing.delete(run)) this.#failuresInARow.delete(run)
    this.#runs?.set(run, (this.#runs.get(run) ?? 0) + 1)
    this.onActivity()
  }

  onFailure(controller: string, key: string, cause: Cause.Cause<unknown>, willRetry: boolean): void {
    const run = `${key} in the controller ${controller}`
    if (Cause.isDie(cause)) this.#final ??= failed("ReconcileFailed", `Reconciling ${run} threw`, cause)
    this.#failing.set(run, { cause, willRetry })
    this.#failuresInARow.set(run, (this.#failuresInARow.get(run) ?? 0) + 1)
  }

  onStop(controller: string, cause: Cause.Cause<unknown>): void {
    this.onEnd(`The controller ${controller}`, cause)
  }

  onEnd(program: string, cause: Cause.Cause<unknown>): void {
    if (!Cause.isInterruptedOnly(cause)) this.#final ??= failed("Stopped", `${program} has stopped`, cause)
  }

  /** A read or a dry run may be one of several ways to learn the same thing. Nothing stands in for a write. */
  onRefusal({ verb, query }: LoggedRequest, { particulars, message }: Refusal): void {
    if (!particulars.lacksPermission) return
    if (isRead(verb) || query.dryRun) this.#refusedRead = message
    else this.#refusedWrite ??= message
  }

  /** What is wrong, however the work that is under way ends. */
  certain(): NotSettled | undefined {
    if (this.#final) return this.#final
    for (const [run, { cause }] of this.#failing) {
      const count = this.#failuresInARow.get(run) ?? 0
      if (count >= MOST_FAILURES) return failed("ReconcileFailed", `Reconciling ${run} failed ${count} times`, cause)
    }
    return undefined
  }

  /** What is wrong once all is idle. With no controller, a refused read is why there is none: an election's, say. */
  atRest(hasControllers: boolean): NotSettled | undefined {
    for (const [run, { cause, willRetry }] of this.#failing)
      if (!willRetry) return failed("ReconcileFailed", `Reconciling ${run} failed`, cause)
    const refusal = this.#refusedWrite ?? (hasControllers ? undefined : this.#refusedRead)
    if (refusal === undefined) return undefined
    return new NotSettled({ reason: "Refused", detail: `The operator lacks a permission: ${refusal}` })
  }

  /** Each trouble is reported once, so that a test can expect it, mend it and go on. */
  clear(): void {
    this.#runs = this.#final = this.#refusedWrite = this.#refusedRead = undefined
    this.#failing.clear()
    this.#failuresInARow.clear()
  }
}
