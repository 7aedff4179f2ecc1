import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { firstToEnd } from "../internal/race.js"
import { Hooks } from "./installed.js"
import type { LifecycleEvent } from "./types.js"

export type Report = (event: LifecycleEvent) => void

/** How many events may wait for a slow `onLifecycle` hook. Later ones are counted, and the count is logged. */
const BACKLOG = 4096

/**
 * Gives plain code a way to report lifecycle events. A fiber of the scope hands them to the hooks in order,
 * and the scope's end gives those still waiting one second.
 */
export const makeReporter: Effect.Effect<Report, never, Scope.Scope> = Effect.gen(function* () {
  const hooks = yield* Hooks
  const waiting: Array<LifecycleEvent> = []
  const wake = Effect.unsafeMakeLatch()
  let lost = 0

  const drain: Effect.Effect<void> = Effect.suspend(() => {
    const event = waiting.shift()
    if (event !== undefined) return Effect.flatMap(hooks.onLifecycle(event), () => drain)
    wake.unsafeClose()
    const count = lost
    lost = 0
    return count === 0
      ? Effect.void
      : Effect.logWarning(`${count} lifecycle events were lost to a slow onLifecycle hook`)
  })
  // The finalizer itself stays uninterruptible, or a scope that ends by interruption would skip it.
  const lastDrain = firstToEnd(Effect.interruptible(drain), Effect.interruptible(Effect.sleep("1 second")))
  yield* Effect.addFinalizer(() => (waiting.length === 0 ? Effect.void : lastDrain))
  yield* Effect.forkScoped(Effect.interruptible(Effect.forever(wake.whenOpen(drain))))

  return (event) => {
    if (event._tag === "Dropped") {
      // Counts add up, so a flood of them takes one place per reason and cannot crowd out other events.
      for (let i = waiting.length - 1; i >= 0; i--) {
        const other = waiting[i]
        if (other?._tag !== "Dropped") break
        if (other.reason === event.reason && other.resource === event.resource) {
          waiting[i] = { ...other, count: other.count + event.count }
          return
        }
      }
    }
    if (waiting.length < BACKLOG) waiting.push(event)
    else lost++
    wake.unsafeOpen()
  }
})
