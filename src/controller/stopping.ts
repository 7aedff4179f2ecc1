import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type * as Option from "effect/Option"

/**
 * Completes the moment the running work loses its right to run, as when an election around it is lost. Whatever grants
 * a grace period on interruption races it against this, because another replica is about to start the same work.
 */
export const currentEviction: FiberRef.FiberRef<Effect.Effect<void>> = globalValue("effect-kube/currentEviction", () =>
  FiberRef.unsafeMake<Effect.Effect<void>>(Effect.never),
)

/**
 * Gives a last step of a shutdown this long, and `None` if it needs more. It runs on a fiber of its own, because a
 * finalizer's children hear every further interruption, and a fiber that is stopped inside a race gets two.
 */
export const lastChance = <A, E>(step: Effect.Effect<A, E>, millis: number): Effect.Effect<Option.Option<A>, E> =>
  Effect.timeoutOption(step, millis).pipe(
    Effect.interruptible,
    Effect.forkDaemon,
    Effect.flatMap(Fiber.await),
    Effect.flatten,
    Effect.uninterruptible,
  )
