import type * as Duration from "effect/Duration"

/** How much one pass may do. By default it runs until nothing is due. */
export interface Budget {
  /**
   * No handler starts later than this after the pass began, its first lists included, except that one always does.
   * Those that are running then get the `gracePeriod`.
   */
  readonly time?: Duration.DurationInput | undefined
  /** How many times handlers may run. */
  readonly count?: number | undefined
}

/** What one pass did. Keys are `namespace/name`, or `name` for a cluster-scoped object. */
export interface PassResult {
  /** The keys whose last handler succeeded in this pass. */
  readonly reconciled: ReadonlyArray<string>
  /** The keys whose last handler failed or died in this pass, each with its error or defect. */
  readonly failed: ReadonlyArray<{ readonly key: string; readonly error: unknown }>
  /** The keys that are due and did not get to run, or were interrupted. They go first next time. */
  readonly left: ReadonlyArray<string>
  /**
   * When the next key is due, in milliseconds since the epoch: now if the budget has left one, and else the first retry
   * or requeue, which may be now too. It is `undefined` if there is none. Resyncs, and keys that wait for a namespace to sync, do not count.
   */
  readonly nextDue: number | undefined
}
