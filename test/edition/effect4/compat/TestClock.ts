import { Effect, Scheduler } from "effect"
import { TestClock } from "effect/testing"

// Effect 3's `adjust` first waits until every fiber has suspended. For the same here, the scheduler's tasks are counted.
let waiting = 0
const { makeDispatcher } = Scheduler.MixedScheduler.prototype
Scheduler.MixedScheduler.prototype.makeDispatcher = function () {
  const dispatcher = makeDispatcher.call(this)
  return {
    flush: () => dispatcher.flush(),
    scheduleTask: (task, priority) => {
      waiting++
      dispatcher.scheduleTask(() => {
        waiting--
        task()
      }, priority)
    },
  }
}

const settle = Effect.promise(async () => {
  do await new Promise(setImmediate)
  while (waiting > 0)
})

export const adjust = (duration) => Effect.all([settle, TestClock.adjust(duration), settle], { discard: true })
