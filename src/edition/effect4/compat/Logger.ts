import * as Effect from "effect/Effect"
import { dual } from "effect/Function"
import type { LogLevel } from "effect/LogLevel"
import * as References from "effect/References"

export const withMinimumLogLevel: {
  (level: LogLevel): <A, E, R>(self: Effect.Effect<A, E, R>) => Effect.Effect<A, E, R>
  <A, E, R>(self: Effect.Effect<A, E, R>, level: LogLevel): Effect.Effect<A, E, R>
} = /* @__PURE__ */ dual(2, <A, E, R>(self: Effect.Effect<A, E, R>, level: LogLevel) =>
  Effect.provideService(self, References.MinimumLogLevel, level),
)
