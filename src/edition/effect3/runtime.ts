import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as DefaultServices from "effect/DefaultServices"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as LogLevel from "effect/LogLevel"
import type * as Stream from "effect/Stream"

/** For a layer that is a constant, and so may be used with several clusters. Each `Effect.provide` builds its own. */
export { scoped as layerPerCluster } from "effect/Layer"

export const liveClock = (): Clock.Clock => Context.get(DefaultServices.liveServices, Clock.Clock)

export const clockOf = (fiber: Fiber.RuntimeFiber<unknown, unknown>): Clock.Clock =>
  Context.get(fiber.currentDefaultServices, Clock.Clock)

// Every Effect is also a Stream.
export type ErrorOf<T> = T extends Stream.Stream<infer _A, infer E, infer _R> ? E : never
export type ContextOf<T> = T extends Stream.Stream<infer _A, infer _E, infer R> ? R : never

export const servicesIn = (context: Context.Context<never>): ReadonlyMap<string, unknown> => context.unsafeMap

/** Whether the running fiber's debug lines reach a logger. */
export const logsDebug: Effect.Effect<boolean> = /* @__PURE__ */ Effect.suspend(() =>
  Effect.map(FiberRef.get(FiberRef.currentMinimumLogLevel), LogLevel.lessThanEqual(LogLevel.Debug)),
)
