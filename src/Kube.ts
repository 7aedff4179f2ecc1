import type { HttpClient } from "@effect/platform/HttpClient"
import * as Layer from "effect/Layer"
import { Client } from "./client/Client.js"
import type { Connection } from "./client/Connection.js"
import { ConditionMerge } from "./conditions/ConditionMerge.js"
import { EndpointReconciler } from "./endpoints/EndpointReconciler.js"
import { ResyncScheduler } from "./informer/ResyncScheduler.js"
import * as Plugin from "./plugin/Plugin.js"
import { InformerStore } from "./store/InformerStore.js"
import { WatchStream } from "./watch/WatchStream.js"

/** Everything that {@link layer} provides. */
export type Services = Client | WatchStream | InformerStore | ResyncScheduler | ConditionMerge | EndpointReconciler

/** Options for {@link layer}. */
export interface Options {
  /** Their hooks run in this order. */
  readonly plugins?: ReadonlyArray<Plugin.Plugin> | undefined
}

/** The client and the five services, for one cluster. Each call builds its own, so two clusters never share them. */
export const layer = (options?: Options): Layer.Layer<Services, never, Connection | HttpClient> =>
  Layer.mergeAll(
    WatchStream.layer,
    InformerStore.layer,
    ResyncScheduler.layer,
    ConditionMerge.layer,
    EndpointReconciler.layer,
  ).pipe(Layer.provideMerge(Client.layer), Layer.provideMerge(Plugin.layer(options?.plugins ?? [])), Layer.fresh)
