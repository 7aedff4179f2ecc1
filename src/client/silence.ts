import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import { liveClock } from "../edition/effect3/runtime.js"
import { LONGEST_TIMER, monotonicMillis, sleep } from "../internal/time.js"

/** In milliseconds. A function is asked again whenever the deadline is checked. */
export type SilenceLimit = number | (() => number)

/** Runs `task` after a delay, and gives the function that cancels it. */
type StartTimer = (millis: number, task: () => void) => () => void

/** Effect's live clock sleeps on this same timer, and using it directly saves each request two fibers. */
const startRealTimer: StartTimer = (millis, task) => {
  const timer = setTimeout(task, Math.min(millis, LONGEST_TIMER))
  return () => clearTimeout(timer)
}

/**
 * Runs `use`, and calls `onSilence` once it has gone `limit` without calling `onActivity`.
 * One timer serves the whole run: when it fires, it compares with the time of the last activity.
 */
export const detectSilence = <A, E, R>(
  limit: SilenceLimit,
  onSilence: () => void,
  use: (onActivity: () => void) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> =>
  Clock.clockWith((clock) => {
    const live = clock === liveClock()
    const now = live ? () => performance.now() : () => monotonicMillis(clock)
    let last = now()
    const onActivity = (): void => {
      last = now()
    }
    const timeLeft = (): number => Math.ceil(last + (typeof limit === "number" ? limit : limit()) - now())

    if (!live) {
      const watchdog: Effect.Effect<void> = Effect.suspend(() =>
        timeLeft() > 0 ? Effect.zipRight(sleep(timeLeft()), watchdog) : Effect.sync(onSilence),
      )
      return Effect.acquireUseRelease(
        Effect.fork(Effect.interruptible(watchdog)),
        () => use(onActivity),
        Fiber.interrupt,
      )
    }
    let cancel = (): void => {}
    const check = (): void => {
      const left = timeLeft()
      if (left > 0) cancel = startRealTimer(left, check)
      else onSilence()
    }
    return Effect.ensuring(
      Effect.suspend(() => {
        check()
        return use(onActivity)
      }),
      Effect.sync(() => cancel()),
    )
  })

/**
 * Runs `use`, and interrupts it and fails once it has gone `limit` without calling `onActivity`.
 * It runs on a fiber of its own, so what it does to FiberRefs stays there.
 */
export const failOnSilence = <A, E, R, E2>(
  limit: SilenceLimit,
  onSilence: () => E2,
  use: (onActivity: () => void) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E | E2, R> =>
  Effect.uninterruptibleMask((restore) => {
    let silent = false
    let worker: Fiber.RuntimeFiber<A, E> | undefined
    const giveUp = (): void => {
      silent = true
      worker?.unsafeInterruptAsFork(FiberId.none)
    }
    return detectSilence(limit, giveUp, (onActivity) =>
      Effect.flatMap(Effect.fork(Effect.interruptible(Effect.suspend(() => use(onActivity)))), (fiber) => {
        worker = fiber
        if (silent) giveUp()
        return Effect.matchCauseEffect(restore(Fiber.await(fiber)), {
          onFailure: (interrupted) => Effect.zipRight(Fiber.interrupt(fiber), Effect.failCause(interrupted)),
          onSuccess: (exit): Effect.Effect<A, E | E2> =>
            silent && exit._tag === "Failure" ? Effect.fail(onSilence()) : exit,
        })
      }),
    )
  })
