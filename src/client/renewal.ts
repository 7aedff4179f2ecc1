import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type * as Scope from "effect/Scope"

/**
 * Makes concurrent callers share one run of `renew` and its outcome. It runs in this scope, so a caller with a short
 * timeout cannot keep a slow renewal from ever finishing.
 *
 * The run is awaited and not joined. It has the FiberRefs of whoever asked first, such as the identity of the running
 * controller, and a join would hand those to every other caller.
 */
export const shareRenewal = <A, E>(
  renew: Effect.Effect<A, E>,
): Effect.Effect<Effect.Effect<A, E>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const scope = yield* Effect.scope
    const lock = yield* Effect.makeSemaphore(1)
    let renewal: Fiber.RuntimeFiber<A, E> | undefined
    const begin = Effect.gen(function* () {
      if (renewal === undefined || renewal.unsafePoll())
        renewal = yield* Effect.forkIn(Effect.interruptible(renew), scope)
      return renewal
    }).pipe(Effect.uninterruptible, lock.withPermits(1))
    return Effect.flatten(Effect.flatMap(begin, Fiber.await))
  })
