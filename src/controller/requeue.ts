import * as Duration from "effect/Duration"

/** A handler's request to run again. Make one with `Controller.requeueAfter`. */
export class Requeue {
  readonly after: Duration.Duration

  /** @internal */
  constructor(after: Duration.Duration) {
    this.after = after
  }
}

/**
 * Return this from a handler to run again after a while, or sooner if something changes.
 * From `cleanup` it also means "not done yet", and the finalizer stays.
 */
export const requeueAfter = (after: Duration.DurationInput): Requeue => new Requeue(Duration.decode(after))
