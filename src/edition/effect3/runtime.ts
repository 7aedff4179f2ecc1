import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as DefaultServices from "effect/DefaultServices"
import type * as Fiber from "effect/Fiber"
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
