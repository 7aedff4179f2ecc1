import * as Data from "effect/Data"

/** Why `settle` gave up. */
export class NotSettled extends Data.TaggedError("NotSettled")<{
  /**
   * - `ReconcileFailed`: a handler threw, failed terminally, or kept failing.
   * - `Stopped`: a controller, or a program given to `start`, has failed.
   * - `Refused`: the server refuses an informer's list or watch, or the operator lacks a permission.
   * - `Restless`: reconciles keep causing each other.
   * - `Stuck`: something is unfinished, and nothing happens.
   */
  readonly reason: "ReconcileFailed" | "Stopped" | "Refused" | "Restless" | "Stuck"
  readonly detail: string
  /** What the handler, controller or informer failed with. */
  readonly cause?: unknown
}> {
  override get message(): string {
    return this.detail
  }
}
