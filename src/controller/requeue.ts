import * as Duration from "effect/Duration"

const RequeueKey: unique symbol = Symbol.for("effect-kube/Requeue")

/** A handler's request to run again. Make one with `Controller.requeueAfter`. */
export class Requeue {
  /** @internal */
  declare readonly [RequeueKey]: true
  readonly after: Duration.Duration

  /** @internal */
  constructor(after: Duration.Duration) {
    this[RequeueKey] = true
    this.after = after
  }
}

/**
 * Return this from a handler to run again after a while, or sooner if something changes.
 * From `cleanup` it also means "not done yet", and the finalizer stays.
 */
export const requeueAfter = (after: Duration.DurationInput): Requeue => new Requeue(Duration.decode(after))

export const isRequeue = (result: unknown): result is Requeue =>
  typeof result === "object" && result !== null && RequeueKey in result
