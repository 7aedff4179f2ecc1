import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"

/** Timers hold 32 bits, and Effect's clock takes any longer sleep to mean "for ever". */
const LONGEST_TIMER = 2 ** 31 - 1

/** Sleeps for any length of time. */
export const sleep = (duration: Duration.DurationInput): Effect.Effect<void> => {
  const millis = Duration.toMillis(duration)
  if (millis === Number.POSITIVE_INFINITY) return Effect.never
  return millis <= LONGEST_TIMER
    ? Effect.sleep(millis)
    : Effect.flatMap(Effect.sleep(LONGEST_TIMER), () => sleep(millis - LONGEST_TIMER))
}

/** Gives a reader of the monotonic clock, in milliseconds, that plain code can call. */
export const stopwatch: Effect.Effect<() => number> = Clock.clockWith((clock) =>
  Effect.succeed(() => Number(clock.unsafeCurrentTimeNanos() / 1000n) / 1000),
)

/** Formats a time as `metav1.MicroTime`, for which the server demands exactly six fractional digits. */
export const microTime = (epochMillis: number): string => new Date(epochMillis).toISOString().replace("Z", "000Z")

/**
 * Runs `use`, and fails once it has gone `limit` milliseconds without calling `onActivity`.
 * One timer serves the whole run, where a timeout on each read would cost more than the read.
 */
export const failOnSilence = <A, E, R, E2>(
  limit: number | (() => number),
  onSilence: () => E2,
  use: (onActivity: () => void) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E | E2, R> =>
  Effect.flatMap(stopwatch, (now) => {
    let last = now()
    const watchdog: Effect.Effect<never, E2> = Effect.suspend(() => {
      const left = last + (typeof limit === "number" ? limit : limit()) - now()
      return left <= 0 ? Effect.fail(onSilence()) : Effect.zipRight(sleep(Math.ceil(left)), watchdog)
    })
    const onActivity = (): void => {
      last = now()
    }
    return Effect.raceFirst(Effect.interruptible(use(onActivity)), Effect.interruptible(watchdog))
  })
