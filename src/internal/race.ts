import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { dual } from "effect/Function"
import * as Option from "effect/Option"
import { sleep } from "./time.js"

// Use these in place of Effect's own races and timeouts. On Effect 3.22 those have a gap between their first steps, in
// which a fiber may be preempted and then interrupted. `race` and `raceFirst` then wait for ever for contenders that
// were made and never started, and a timeout misses the interruption until its time is up. `raceAll` has no such gap.

type Fx<A, E, R> = Effect.Effect<A, E, R>

/** Ends as the first of the two does, once the other has been interrupted. Both are interruptible, wherever it runs. */
export const firstToEnd: {
  <B, E2, R2>(that: Fx<B, E2, R2>): <A, E, R>(self: Fx<A, E, R>) => Fx<A | B, E | E2, R | R2>
  <A, E, R, B, E2, R2>(self: Fx<A, E, R>, that: Fx<B, E2, R2>): Fx<A | B, E | E2, R | R2>
} = /* @__PURE__ */ dual(2, <A, E, R>(self: Fx<A, E, R>, that: Fx<A, E, R>) =>
  Effect.flatten(Effect.raceAll([Effect.exit(self), Effect.exit(that)])),
)

/** Interrupts `self` and gives `None` if it takes longer than `limit`. */
export const within = <A, E, R>(self: Fx<A, E, R>, limit: Duration.DurationInput): Fx<Option.Option<A>, E, R> =>
  firstToEnd(Effect.map(self, Option.some), Effect.as(sleep(limit), Option.none<A>()))

/** Interrupts an Effect that takes longer than `duration`, and fails with the error of `onTimeout`. */
export const failAfter =
  <E2>({ duration, onTimeout }: { readonly duration: Duration.DurationInput; readonly onTimeout: () => E2 }) =>
  <A, E, R>(self: Fx<A, E, R>): Fx<A, E | E2, R> =>
    firstToEnd(self, Effect.zipRight(sleep(duration), Effect.failSync(onTimeout)))
