import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import { liveClock } from "../../edition/effect3/runtime.js"
import type { Census } from "../../edition/effect3/simulation.js"
import { describeCause, type World } from "./world.js"

/** Fibers that keep each other busy for this many rounds, with no time passing, are taken to do so for ever. */
const LONGEST_INSTANT = 100_000
/** A run with a longer trace is taken to be caught in a loop. */
const LONGEST_TRACE = 200_000
const STEPS_AT_ONCE = 5000

/** Turns the loop from outside the simulation, until its fiber has ended or the journal holds a violation. */
export const drive = (
  { loop, journal }: World,
  fiber: Fiber.RuntimeFiber<void>,
  census: Census,
  atRest: () => void,
): Effect.Effect<void> => {
  let instant = { time: 0, steps: 0 }
  const isOver = (): boolean => journal.violation !== undefined || Boolean(fiber.unsafePoll())

  const advance = (): void => {
    for (let steps = 0; steps < STEPS_AT_ONCE && !isOver(); steps++) {
      if (loop.atRest) atRest()
      if (!loop.step()) journal.abort("setup", "it waits for something outside the simulation")
      if (instant.time !== loop.elapsed) instant = { time: loop.elapsed, steps: 0 }
      if (++instant.steps > LONGEST_INSTANT || journal.trace.length > LONGEST_TRACE) {
        journal.abort("writes-cease", "something runs in a loop, and never comes to rest")
      }
    }
    const exit = fiber.unsafePoll()
    if (exit && Exit.isFailure(exit)) journal.abort("no-defects", describeCause(exit.cause))
  }

  /** A run that was cut short has fibers left, and `Effect.never` holds a real timer that would keep a process alive. */
  const windDown = (): void => {
    for (const left of [fiber, ...census.alive]) left.unsafeInterruptAsFork(FiberId.none)
    for (let steps = 0; steps < STEPS_AT_ONCE; steps++) if (!loop.step()) return
  }

  // A real pause, whatever clock the caller has, so that a test runner's timers and messages get their turn.
  const turn = Effect.map(liveClock().sleep(Duration.zero), advance)
  return Effect.ensuring(Effect.asVoid(Effect.repeat(turn, { until: isOver })), Effect.sync(windDown))
}
