import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { globalValue } from "effect/GlobalValue"
import { servicesIn } from "../edition/effect3/runtime.js"
import { type Composed, compose } from "./hooks.js"
import type { Plugin } from "./types.js"

// Plugins come from two places. Those of a `Plugin.layer` run for everything that it is provided to. Those of
// `Kube.layer({ plugins })` belong to that one cluster, so they do not reach another that is built or used inside it.

const PROVIDED = "effect-kube/ProvidedPlugins/"

/** Each `Plugin.layer` has a key of its own, so that two which are merged do not replace each other. */
export const newPluginsTag = (): Context.Tag<never, ReadonlyArray<Plugin>> => {
  const tags = globalValue(PROVIDED, () => ({ count: 0 }))
  return Context.GenericTag<never, ReadonlyArray<Plugin>>(`${PROVIDED}${++tags.count}`)
}

const isPlugins = (value: unknown): value is ReadonlyArray<Plugin> => Array.isArray(value)

/** The plugins of every `Plugin.layer` in context. Each list begins with those outside it, so outer ones come first. */
export const ProvidedPlugins: Effect.Effect<ReadonlyArray<Plugin>> = /* @__PURE__ */ Effect.map(
  /* @__PURE__ */ Effect.context<never>(),
  (context) => {
    let all: ReadonlyArray<Plugin> = []
    for (const [key, value] of servicesIn(context))
      if (isPlugins(value) && key.startsWith(PROVIDED)) all = joinPlugins(all, value)
    return all
  },
)

/** The hooks that the nearest `Kube.layer` was built with. */
export class ClusterHooks extends Context.Reference<ClusterHooks>()("effect-kube/ClusterHooks", {
  defaultValue: (): Composed => compose([]),
}) {}

/** A plugin that is in both lists runs once, at its first place. */
export const joinPlugins = (first: ReadonlyArray<Plugin>, second: ReadonlyArray<Plugin>): ReadonlyArray<Plugin> => [
  ...first,
  ...second.filter((plugin) => !first.includes(plugin)),
]

/** The hooks with more plugins after their own. Nothing is composed again unless one of those is new. */
export const withPlugins = (hooks: Composed, more: ReadonlyArray<Plugin>): Composed =>
  more.every((plugin) => hooks.plugins.includes(plugin)) ? hooks : compose(joinPlugins(hooks.plugins, more))

/** The hooks that a service was built with, and those of any `Plugin.layer` that has been provided to its caller since. */
export const withProvidedPlugins = (hooks: Composed): Effect.Effect<Composed> =>
  Effect.map(ProvidedPlugins, (provided) => withPlugins(hooks, provided))

/** The hooks in force. */
export const Hooks: Effect.Effect<Composed> = /* @__PURE__ */ Effect.flatMap(ClusterHooks, withProvidedPlugins)

/**
 * Where the default `Client` and `InformerStore` keep the hooks that their layers were built with. A wrapper that is
 * made with `{ ...service }` copies it, and so keeps its cluster's plugins.
 */
export const HooksKey: unique symbol = Symbol.for("effect-kube/Hooks")

export interface HasHooks {
  readonly [HooksKey]?: Composed
}

/** The hooks in force for a service, which need not be the nearest cluster's. */
export const hooksOf = (service: object & HasHooks): Effect.Effect<Composed> => {
  const built = service[HooksKey]
  return built === undefined ? Hooks : withProvidedPlugins(built)
}
