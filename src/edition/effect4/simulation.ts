import * as Clock from "effect/Clock"
import type * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as References from "effect/References"
import type * as Scheduler from "effect/Scheduler"
import type * as Supervisor from "effect/Supervisor"
import * as Tracer from "effect/Tracer"
import * as Random from "./compat/Random.js"

/** Presents a simulation's time and order as Effect's clock and scheduler. */
export abstract class SimulatedRuntime implements Clock.Clock, Scheduler.Scheduler {
  readonly executionMode = "async"
  readonly currentTimeMillis = Effect.sync(() => this.currentTimeMillisUnsafe())
  readonly currentTimeNanos = Effect.sync(() => this.currentTimeNanosUnsafe())
  readonly monotonicTimeNanos = Effect.sync(() => this.monotonicTimeNanosUnsafe())

  abstract currentTimeMillisUnsafe(): number
  abstract monotonicTimeNanosUnsafe(): bigint
  abstract sleep(duration: Duration.Duration): Effect.Effect<void>
  abstract scheduleTask(task: () => void): void
  abstract preempts(): boolean

  currentTimeNanosUnsafe(): bigint {
    return BigInt(this.currentTimeMillisUnsafe()) * 1_000_000n
  }

  shouldYield(): boolean {
    return this.preempts()
  }

  /** Only `Effect.runSync` flushes, and that has a scheduler of its own. */
  makeDispatcher(): Scheduler.SchedulerDispatcher {
    return { scheduleTask: (task) => this.scheduleTask(task), flush: () => {} }
  }

  /** The fiber inherits nothing, and starts with the first task. */
  fork(program: Effect.Effect<void>): Fiber.Fiber<void> {
    const onClock = Effect.provideService(program, Clock.Clock, this)
    return Effect.runFork(Effect.andThen(Effect.yieldNow, onClock), { scheduler: this })
  }
}

/** Knows the fibers that have started and not ended, detached ones among them. */
export class Census implements Supervisor.Supervisor {
  readonly alive = new Set<Fiber.Fiber<unknown, unknown>>()

  onStart(fiber: Fiber.Fiber<unknown, unknown>): void {
    this.alive.add(fiber)
  }

  onEnd(fiber: Fiber.Fiber<unknown, unknown>): void {
    this.alive.delete(fiber)
  }

  onBlock(): void {}
  onUnblock(): void {}
}

/** Gives the function that draws from 0 up to 1. Each `stream` of one seed is independent of the others. */
export const seededNumbers = (seed: number, stream: number): (() => number) => {
  const random = Random.make(`${seed} ${stream}`)
  return () => random.nextDoubleUnsafe()
}

export const withOnlyLogger =
  (logger: Logger.Logger<unknown, void>) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.provideService(self, Logger.CurrentLoggers, new Set([logger]))

/** Such as `WARN`. */
export const levelOf = (entry: Logger.Options<unknown>): string => entry.logLevel.toUpperCase()

export const annotationsOf = (entry: Logger.Options<unknown>): ReadonlyArray<unknown> =>
  Object.values(entry.fiber.getRef(References.CurrentLogAnnotations))

/** Calls `hear` as each span ends, with all that an exporter would get: its name, attributes, events and failure. */
export const onSpanEnd =
  (hear: (name: string, content: ReadonlyArray<unknown>) => void) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> => {
    class HeardSpan extends Tracer.NativeSpan {
      override end(time: bigint, exit: Exit.Exit<unknown, unknown>): void {
        super.end(time, exit)
        hear(this.name, [this.name, this.attributes, this.events, Exit.isFailure(exit) && exit.cause])
      }
    }
    return Effect.withTracer(self, Tracer.make({ span: (options) => new HeardSpan(options) }))
  }

export const refOf = <A>(entry: Logger.Options<unknown>, ref: Context.Reference<A>): A => entry.fiber.getRef(ref)
