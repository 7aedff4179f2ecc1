import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { joinPlugins, newPluginsTag, ProvidedPlugins } from "./installed.js"
import type { Plugin } from "./types.js"

export type { DropReason, LifecycleEvent, ListCause, Plugin, ReconcileInfo } from "./types.js"

/**
 * Installs plugins for the layers and effects that this is provided to, on every cluster that they use. They run after
 * the plugins that are installed already. `Kube.layer({ plugins })` installs plugins for one cluster.
 */
export const layer = (plugins: ReadonlyArray<Plugin>): Layer.Layer<never> =>
  Layer.fresh(
    Layer.effect(
      newPluginsTag(),
      Effect.map(ProvidedPlugins, (outer) => joinPlugins(outer, plugins)),
    ),
  )
