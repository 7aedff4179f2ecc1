import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type * as Option from "effect/Option"
import { within } from "./race.js"

/**
 * Completes the moment the running work loses its right to run, as when an election around it is lost. Whatever grants
 * a grace period on interruption races it against this, because another replica is about to start the same work.
 */
export const currentForcedStop: FiberRef.FiberRef<Effect.Effect<void>> = globalValue(
  "effect-kube/currentForcedStop",
  () => FiberRef.unsafeMake<Effect.Effect<void>>(Effect.never),
)

/**
 * Runs a step of a shutdown with a time limit, and gives `None` if it needs longer. No interruption cuts it short.
 * It needs a daemon fiber for that: a finalizer's children are interrupted along with their parent, and a parent that
 * is stopped inside a race is interrupted twice.
 */
export const runShutdownStep = <A, E>(step: Effect.Effect<A, E>, millis: number): Effect.Effect<Option.Option<A>, E> =>
  within(step, millis).pipe(
    Effect.interruptible,
    Effect.forkDaemon,
    Effect.flatMap(Fiber.await),
    Effect.flatten,
    Effect.uninterruptible,
  )

/** How work has ended that was interrupted because of `stop`, if there was one. Whatever went wrong while it wound down is kept. */
export const afterStop = <A, E, E2>(work: Exit.Exit<A, E>, stop: Cause.Cause<E2> | undefined): Exit.Exit<A, E | E2> => {
  if (stop === undefined) return work
  const hasFailed = Exit.isFailure(work) && !Cause.isInterruptedOnly(work.cause)
  return Exit.failCause(hasFailed ? Cause.sequential(stop, work.cause) : stop)
}
