import * as Effect from "effect/Effect"
import { sleep } from "../internal/time.js"

/** When a read-modify-write is tried again. */
export interface ConflictRetry<E> {
  /** In all, the first one included. */
  readonly attempts: number
  /** Whether an error means that another writer came first. */
  readonly isConflict: (error: E) => boolean
  /** How many milliseconds to wait after so many attempts have failed. Defaults to none. */
  readonly delay?: (failures: number) => Effect.Effect<number>
}

/** Repeats an attempt that reads, decides and writes, while other writers keep coming first. */
export const retryOnConflict = <A, E>(
  attempt: Effect.Effect<A, E>,
  { attempts, isConflict, delay }: ConflictRetry<NoInfer<E>>,
): Effect.Effect<A, E> => {
  const run = (number: number): Effect.Effect<A, E> =>
    Effect.catchAll(attempt, (error) => {
      if (number >= attempts || !isConflict(error)) return Effect.fail(error)
      return Effect.zipRight(delay ? Effect.flatMap(delay(number), sleep) : Effect.void, run(number + 1))
    })
  return run(1)
}
