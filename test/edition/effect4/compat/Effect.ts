import { Cause, Deferred, Effect, Fiber, Metric, Option, Queue, References, Result, Scheduler } from "effect"
import { dual } from "effect/Function"

/** What Effect 3 makes of a value that stands where an Effect is expected. */
export const asEffect = (value) => {
  if (Result.isResult(value)) return Effect.fromResult(value)
  if (Option.isOption(value)) return Effect.fromOption(value)
  if (Deferred.isDeferred(value)) return Deferred.await(value)
  if (Fiber.isFiber(value)) return Fiber.join(value)
  return Queue.isQueue(value) ? Queue.take(value) : value
}

export const tagMetrics = dual(
  (args) => Effect.isEffect(args[0]),
  (self, key, value) =>
    Effect.updateService(self, Metric.CurrentMetricAttributes, (all) => ({
      ...all,
      ...(typeof key === "string" ? { [key]: value } : key),
    })),
)

/** In Effect 3 the function need not give an Effect. */
export const tap = dual(2, (self, next) =>
  Effect.tap(self, (value) => {
    const result = Effect.isEffect(next) ? next : next(value)
    return Effect.isEffect(result) ? result : Effect.void
  }),
)

export const flatten = (self) => Effect.flatMap(self, asEffect)
export const flatMap = dual(2, (self, next) => Effect.flatMap(self, (value) => asEffect(next(value))))
export const repeatN = dual(2, (self, times) => Effect.repeat(self, { times }))
export const orElse = dual(2, (self, other) => Effect.catch(self, () => other()))
export const negate = (self) => Effect.map(self, (value) => !value)
export const unsandbox = (self) =>
  Effect.catch(self, (cause) => (Cause.isCause(cause) ? Effect.failCause(cause) : Effect.fail(cause)))
export const logAnnotations = Effect.map(References.CurrentLogAnnotations, (all) => new Map(Object.entries(all)))
export const withScheduler = dual(2, (self, scheduler) =>
  Effect.provideService(self, Scheduler.Scheduler, {
    executionMode: "async",
    shouldYield: () => scheduler.shouldYield(),
    makeDispatcher: () => ({ scheduleTask: (task) => scheduler.scheduleTask(task) }),
  }),
)
export const timeoutTo = dual(2, (self, { duration, onSuccess, onTimeout }) =>
  Effect.timeoutOrElse(Effect.map(self, onSuccess), { duration, orElse: () => Effect.sync(onTimeout) }),
)
export const timeoutFail = dual(2, (self, { duration, onTimeout }) =>
  Effect.timeoutOrElse(self, { duration, orElse: () => Effect.failSync(onTimeout) }),
)
