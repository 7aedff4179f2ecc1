import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"

/** Timers hold 32 bits, and Effect's clock takes any longer sleep to mean "for ever". */
export const LONGEST_TIMER = 2 ** 31 - 1

/** Sleeps for any length of time. */
export const sleep = (duration: Duration.DurationInput): Effect.Effect<void> => {
  const millis = Duration.toMillis(duration)
  if (millis === Number.POSITIVE_INFINITY) return Effect.never
  return millis <= LONGEST_TIMER
    ? Effect.sleep(millis)
    : Effect.flatMap(Effect.sleep(LONGEST_TIMER), () => sleep(millis - LONGEST_TIMER))
}

export const monotonicMillis = (clock: Clock.Clock): number => Number(clock.unsafeCurrentTimeNanos() / 1000n) / 1000

/** Gives a reader of the monotonic clock, in milliseconds, that plain code can call. */
export const stopwatch: Effect.Effect<() => number> = Clock.clockWith((clock) =>
  Effect.succeed(() => monotonicMillis(clock)),
)

/** Formats a time as `metav1.MicroTime`, for which the server demands exactly six fractional digits. */
export const microTime = (epochMillis: number): string => new Date(epochMillis).toISOString().replace("Z", "000Z")
