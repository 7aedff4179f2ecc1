import type * as Fiber from "effect/Fiber"
import { MixedScheduler } from "effect/Scheduler"

/** After this many rounds in a row on the microtask queue, sockets and timers get a turn. */
const LONGEST_RUN = 2048

let waiting: Array<() => void> = []
let isScheduled = false

const runRound = (round: number): void => {
  const tasks = waiting
  waiting = []
  for (const task of tasks) task()
  if (waiting.length === 0) isScheduled = false
  else if (round < LONGEST_RUN) void Promise.resolve(round + 1).then(runRound)
  else setTimeout(runRound, 0, 0)
}

/**
 * Runs a task once the current call stack has ended. Effect 4's own scheduler would wait for the event loop's next
 * turn, which is too dear for each event. Any other scheduler, such as a test clock's, gets the task as usual.
 */
export const soon = (fiber: Fiber.Fiber<unknown, unknown>, task: () => void): void => {
  const { scheduler } = fiber.cache
  if (scheduler instanceof MixedScheduler && scheduler.executionMode === "async") {
    waiting.push(task)
    if (!isScheduled) void Promise.resolve(0).then(runRound)
    isScheduled = true
  } else fiber.currentDispatcher.scheduleTask(task, 0)
}
