import * as DateTime from "effect/DateTime"
import * as Duration from "effect/Duration"
import { InvalidInput } from "../model/KubeError.js"

const RequeueKey: unique symbol = Symbol.for("effect-kube/Requeue")

/** A handler's request to run again. Make one with `Controller.requeueAfter` or `requeueAt`. */
export class Requeue {
  /** @internal */
  declare readonly [RequeueKey]: true
  readonly after: Duration.Duration
  /** From `requeueAt`, in milliseconds since the epoch. It takes the place of `after`. */
  readonly at: number | undefined

  /** @internal */
  constructor(after: Duration.Duration, at?: number) {
    this[RequeueKey] = true
    this.after = after
    this.at = at
  }
}

/**
 * Return this from a handler to run again after a while, or sooner if something changes.
 * From `cleanup` it also means "not done yet", and the finalizer stays.
 */
export const requeueAfter = (after: Duration.DurationInput): Requeue => new Requeue(Duration.decode(after))

/**
 * The same for a time: a `Date`, a `DateTime`, or milliseconds since the epoch. One that has passed means at once.
 * Each run replaces the request of the one before, so return the next time from every run.
 */
export const requeueAt = (time: Date | DateTime.DateTime | number): Requeue => {
  const at = DateTime.isDateTime(time) ? DateTime.toEpochMillis(time) : Number(time)
  if (Number.isNaN(at)) throw new InvalidInput({ field: "requeueAt", detail: `${time} is not a time` })
  return new Requeue(Duration.zero, at)
}

/** In milliseconds. It is infinite for a run that waits for a change alone. */
export const delayOf = ({ after, at }: Requeue, now: number): number =>
  at === undefined ? Duration.toMillis(after) : Math.max(0, at - now)

export const isRequeue = (result: unknown): result is Requeue =>
  typeof result === "object" && result !== null && RequeueKey in result
