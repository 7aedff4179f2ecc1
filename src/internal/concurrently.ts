import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"

/**
 * Runs an Effect for each item, at most `concurrency` at once, and gives how each has ended. Use it in place of
 * `Effect.forEach` with a concurrency, which on Effect 3.22 never ends if it is interrupted before its fibers have started.
 */
export const exitsOf = <A, B, E, R>(
  items: ReadonlyArray<A>,
  each: (item: A) => Effect.Effect<B, E, R>,
  concurrency: number,
): Effect.Effect<Array<Exit.Exit<B, E>>, never, R> =>
  Effect.uninterruptibleMask((restore) => {
    const exits: Array<Exit.Exit<B, E>> = []
    // The workers share this iterator.
    const waiting = items.entries()
    const worker = Effect.gen(function* () {
      for (const [at, item] of waiting) exits[at] = yield* Effect.exit(Effect.suspend(() => each(item)))
    })
    const started = Effect.forEach(items.slice(0, concurrency), () => Effect.fork(restore(worker)))
    return Effect.flatMap(started, (workers) => {
      const ended = Effect.as(Effect.forEach(workers, Fiber.join, { discard: true }), exits)
      return Effect.ensuring(restore(ended), Fiber.interruptAll(workers))
    })
  })
