import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as LogLevel from "effect/LogLevel"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"

/** The keys of the services that say which cluster another service is built on. */
const clusterKeysFor = (key: string): ReadonlyArray<string> =>
  key === "effect-kube/Client"
    ? ["effect-kube/Connection"]
    : ["effect-kube/Client", "effect-kube/WatchStream"].filter((other) => other !== key)

/** What is known for one sequence of services, and for each longer one. */
interface Branch<A> {
  value?: A
  readonly next: WeakMap<object, Branch<A>>
}

/**
 * For a layer that is a constant, and so may be used with several clusters. A nested `Effect.provide` reuses the layers
 * of those around it, so this is one layer for each cluster: shared on that one, and never taken for another.
 */
export const layerPerCluster = <I, S, E, R>(
  key: Context.Key<I, S>,
  make: Effect.Effect<S, E, R>,
): Layer.Layer<I, E, Exclude<R, Scope.Scope>> => {
  const root: Branch<Layer.Layer<I, E, Exclude<R, Scope.Scope>>> = { next: new WeakMap() }
  return Layer.fromBuild((memoMap, scope) =>
    Effect.contextWith((context: Context.Context<never>) => {
      let branch = root
      for (const name of clusterKeysFor(key.key)) {
        const service = context.mapUnsafe.get(name)
        if (service === undefined) continue
        const next = branch.next.get(service) ?? { next: new WeakMap() }
        branch.next.set(service, next)
        branch = next
      }
      branch.value ??= Layer.effect(key, make)
      return Layer.buildWithMemoMap(branch.value, memoMap, scope)
    }),
  )
}

export const liveClock = (): Clock.Clock => Context.get(Context.empty(), Clock.Clock)

export const clockOf = (fiber: Fiber.Fiber<unknown, unknown>): Clock.Clock => fiber.getRef(Clock.Clock)

export type ErrorOf<T> =
  T extends Effect.Effect<infer _A, infer E, infer _R>
    ? E
    : T extends Stream.Stream<infer _A, infer E, infer _R>
      ? E
      : never
export type ContextOf<T> =
  T extends Effect.Effect<infer _A, infer _E, infer R>
    ? R
    : T extends Stream.Stream<infer _A, infer _E, infer R>
      ? R
      : never

export const servicesIn = (context: Context.Context<never>): ReadonlyMap<string, unknown> => context.mapUnsafe

export const logsDebug: Effect.Effect<boolean> = /* @__PURE__ */ LogLevel.isEnabled("Debug")
