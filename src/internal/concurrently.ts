import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"

/**
 * Runs an Effect for each item, at most `concurrency` at once. The first failure interrupts the others. Use it in place of
 * `Effect.forEach` with a concurrency, which on Effect 3.22 never ends if it is interrupted before its fibers have started.
 */
export const concurrently = <A, B, E, R>(
  items: Iterable<A>,
  each: (item: A) => Effect.Effect<B, E, R>,
  concurrency: number = Number.POSITIVE_INFINITY,
): Effect.Effect<Array<B>, E, R> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.flatMap(Deferred.make<void, E>(), (ended) => {
      const [all, results]: [Array<A>, Array<B>] = [[...items], []]
      let running = Math.min(concurrency, all.length)
      if (running === 0) return Effect.succeed(results)
      // The workers share this iterator.
      const waiting = all.entries()
      const work = Effect.gen(function* () {
        for (const [at, item] of waiting) results[at] = yield* each(item)
      })
      const worker = Effect.flatMap(Effect.exit(work), (exit) =>
        Exit.isFailure(exit) || --running === 0 ? Deferred.done(ended, exit) : Effect.void,
      )
      const started = Effect.forEach(all.slice(0, running), () => Effect.fork(restore(worker)))
      return Effect.flatMap(started, (workers) =>
        Effect.ensuring(restore(Effect.as(Deferred.await(ended), results)), Fiber.interruptAll(workers)),
      )
    }),
  )
