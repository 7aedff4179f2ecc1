import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { ClientError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { afterFreezeCheck } from "../model/source.js"
import { declaring } from "./declaration.js"
import { readsOf } from "./reads.js"
import { type Informer, type Options, type Requirements, SourceKey } from "./service.js"
import { start } from "./start.js"
import { subscriptionsOf } from "./subscription.js"

export type { Health } from "../model/health.js"
export type { Namespaces } from "../model/source.js"
export { type ExternalStore, externalStore } from "./externalStore.js"
export { listen } from "./listen.js"
export type { Informer, ListenOptions, Options, Requirements, SubscribeOptions, Subscription } from "./service.js"
export { type Snapshot, snapshots } from "./snapshots.js"

const run = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  options: Options<A>,
): Effect.Effect<Informer<A>, InvalidInput, Requirements | Scope.Scope> =>
  Effect.map(start(resource, options), (source) => ({
    ...readsOf(source),
    ...subscriptionsOf(source, options.resync ?? 0),
    addIndex: (name, indexer) => Effect.suspend(() => source.addIndex(name, indexer)),
    health: afterFreezeCheck(
      source,
      Effect.sync(() => source.health()),
    ),
    [SourceKey]: source,
  }))

/**
 * Starts an informer that lives as long as the scope, and returns once it is synced, or at once with `wait: false`.
 * It waits through faults that can heal, a missing RBAC rule among them, and fails on one that cannot.
 */
export const make = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  options: Options<NoInfer<A>> & { readonly wait?: boolean | undefined } = {},
): Effect.Effect<Informer<A>, ClientError | InformerStopped, Requirements | Scope.Scope> =>
  Object.assign(
    Effect.gen(function* () {
      const informer = yield* run(resource, options)
      if (options.wait !== false) yield* Effect.mapError(informer.synced, (stopped) => stopped.cause ?? stopped)
      return informer
    }),
    declaring(resource, options),
  )

/** A tag for an informer, with the layer that starts it. */
export interface TagClass<Self, Id extends string, A extends KubeObject>
  extends Context.TagClass<Self, Id, Informer<A>> {
  /** One watch, shared by all who use this layer. It does not wait for the first sync; reads do. */
  readonly layer: Layer.Layer<Self, InvalidInput, Requirements>
}

/**
 * Declares an informer as a service.
 *
 * ```ts
 * class Pods extends Informer.Tag<Pods>()("app/Pods", Kinds.Pod, { namespace: "default" }) {}
 * ```
 */
export const Tag =
  <Self>() =>
  <const Id extends string, A extends KubeObject, I extends KubeObject>(
    id: Id,
    resource: Resource<A, I>,
    options: Options<NoInfer<A>> = {},
  ): TagClass<Self, Id, A> => {
    const tag = Context.Tag(id)<Self, Informer<A>>()
    return Object.assign(tag, declaring(resource, options), {
      layer: layerPerCluster(tag, run(resource, { name: id, ...options })),
    })
  }
