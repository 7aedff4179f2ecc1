import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"

/**
 * Makes concurrent callers share one run of `renew` and its outcome. It runs in this scope, so a caller with a short
 * timeout cannot keep a slow renewal from ever finishing.
 *
 * Nothing passes between callers. The run has the FiberRefs of the layer and not of whoever asked first, and it is
 * awaited and not joined: a join would hand its FiberRefs, such as the running controller's identity, to the joiner.
 */
export const shareRenewal = <A, E>(
  renew: Effect.Effect<A, E>,
): Effect.Effect<Effect.Effect<A, E>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const scope = yield* Effect.scope
    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    let renewal: Fiber.RuntimeFiber<A, E> | undefined
    return Effect.suspend(() => {
      if (renewal === undefined || renewal.unsafePoll() !== null)
        renewal = runFork(Effect.interruptible(renew), { scope })
      return Effect.flatten(Fiber.await(renewal))
    })
  })
