import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Connection } from "./client/Connection.js"
import { ConditionMerge } from "./conditions/ConditionMerge.js"
import { EndpointReconciler } from "./endpoints/EndpointReconciler.js"
import { ResyncScheduler } from "./informer/ResyncScheduler.js"
import { compose } from "./plugin/hooks.js"
import { ClusterHooks, joinPlugins, ProvidedPlugins } from "./plugin/installed.js"
import type { Plugin } from "./plugin/Plugin.js"
import { InformerStore } from "./store/InformerStore.js"
import { WatchStream } from "./watch/WatchStream.js"
import { Client } from "./writes/Client.js"

/** Everything that {@link layer} provides. */
export type Services = Client | WatchStream | InformerStore | ResyncScheduler | ConditionMerge | EndpointReconciler

/** Options for {@link layer}. */
export interface Options {
  /** Their hooks run in this order, for this cluster alone, after those of a `Plugin.layer` that is provided to this one. */
  readonly plugins?: ReadonlyArray<Plugin> | undefined
}

const hooksLayer = (plugins: ReadonlyArray<Plugin>): Layer.Layer<never> =>
  Layer.effect(
    ClusterHooks,
    Effect.map(ProvidedPlugins, (outer) => compose(joinPlugins(outer, plugins))),
  )

/** The client and the five services, for one cluster. Each call builds its own, so two clusters never share them. */
export const layer = (options?: Options): Layer.Layer<Services, never, Connection | HttpClient> =>
  Layer.mergeAll(
    WatchStream.layer,
    InformerStore.layer,
    ResyncScheduler.layer,
    ConditionMerge.layer,
    EndpointReconciler.layer,
  ).pipe(Layer.provideMerge(Client.layer), Layer.provideMerge(hooksLayer(options?.plugins ?? [])), Layer.fresh)
