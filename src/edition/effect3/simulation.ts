import * as Clock from "effect/Clock"
import type * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as FiberRefs from "effect/FiberRefs"
import * as HashMap from "effect/HashMap"
import * as HashSet from "effect/HashSet"
import type * as Logger from "effect/Logger"
import type * as Option from "effect/Option"
import * as Runtime from "effect/Runtime"
import type * as Scheduler from "effect/Scheduler"
import * as Supervisor from "effect/Supervisor"
import * as Tracer from "effect/Tracer"
import { PCGRandom } from "effect/Utils"

/** Presents a simulation's time and order as Effect's clock and scheduler. */
export abstract class SimulatedRuntime implements Clock.Clock, Scheduler.Scheduler {
  declare readonly [Clock.ClockTypeId]: Clock.ClockTypeId
  readonly currentTimeMillis = Effect.sync(() => this.unsafeCurrentTimeMillis())
  readonly currentTimeNanos = Effect.sync(() => this.unsafeCurrentTimeNanos())

  constructor() {
    this[Clock.ClockTypeId] = Clock.ClockTypeId
  }

  abstract unsafeCurrentTimeMillis(): number
  abstract unsafeCurrentTimeNanos(): bigint
  abstract sleep(duration: Duration.Duration): Effect.Effect<void>
  abstract scheduleTask(task: () => void): void
  abstract preempts(): boolean

  shouldYield(): number | false {
    return this.preempts() ? 0 : false
  }

  /** The fiber inherits nothing, and starts with the first task. */
  fork(program: Effect.Effect<void>): Fiber.RuntimeFiber<void> {
    return Runtime.runFork(Runtime.defaultRuntime)(Effect.withClock(program, this), {
      scheduler: this,
      immediate: false,
    })
  }
}

/** Knows the fibers that have started and not ended, daemons among them. */
export class Census extends Supervisor.AbstractSupervisor<void> {
  readonly value = Effect.void
  readonly alive = new Set<Fiber.RuntimeFiber<unknown, unknown>>()

  override onStart<A, E, R>(
    _context: Context.Context<R>,
    _effect: Effect.Effect<A, E, R>,
    _parent: Option.Option<Fiber.RuntimeFiber<unknown, unknown>>,
    fiber: Fiber.RuntimeFiber<A, E>,
  ): void {
    this.alive.add(fiber)
  }

  override onEnd<A, E>(_exit: Exit.Exit<A, E>, fiber: Fiber.RuntimeFiber<A, E>): void {
    this.alive.delete(fiber)
  }
}

/** Gives the function that draws from 0 up to 1. Each `stream` of one seed is independent of the others. */
export const seededNumbers = (seed: number, stream: number): (() => number) => {
  const random = new PCGRandom(stream, seed, 0, stream)
  return () => random.number()
}

export const withOnlyLogger =
  (logger: Logger.Logger<unknown, void>) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.locally(self, FiberRef.currentLoggers, HashSet.make(logger))

/** Such as `WARN`. */
export const levelOf = (entry: Logger.Logger.Options<unknown>): string => entry.logLevel.label

export const annotationsOf = (entry: Logger.Logger.Options<unknown>): ReadonlyArray<unknown> =>
  HashMap.toValues(entry.annotations)

/** Calls `hear` as each span ends, with all that an exporter would get: its name, attributes, events and failure. */
export const onSpanEnd =
  (hear: (name: string, content: ReadonlyArray<unknown>) => void) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.tracerWith((native) => {
      const span: Tracer.Tracer["span"] = (...options) => {
        const span = native.span(...options)
        const end = span.end.bind(span)
        span.end = (time, exit) => {
          end(time, exit)
          hear(span.name, [span.name, span.attributes, Reflect.get(span, "events"), Exit.isFailure(exit) && exit.cause])
        }
        return span
      }
      return Effect.withTracer(self, Tracer.make({ span, context: (step) => step() }))
    })

export const refOf = <A>(entry: Logger.Logger.Options<unknown>, ref: FiberRef.FiberRef<A>): A =>
  FiberRefs.getOrDefault(entry.context, ref)
