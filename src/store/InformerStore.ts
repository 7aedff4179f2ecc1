import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import type { DecodeError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import type { Composed } from "../plugin/hooks.js"
import { Hooks, HooksKey, withProvidedPlugins } from "../plugin/installed.js"
import { isDecoded, makeDecoder } from "./decoder.js"
import { withDecoding } from "./decoding.js"
import { MemoryStore } from "./memory.js"
import type { Store, StoreOptions } from "./store.js"

/** Makes stores. */
export interface InformerStoreService {
  /**
   * An empty store. An informer decodes and freezes objects before they reach its store, so it passes a resource without a Schema
   * and no `transform`, and a store of your own can keep each `item.object` as it is. The default store also does
   * both by itself, for use without an informer.
   *
   * `onUndecodable` is called for each object that fails its Schema, a transform or an index.
   */
  readonly make: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options?: StoreOptions<A> & { readonly onUndecodable?: ((error: DecodeError) => void) | undefined },
  ) => Effect.Effect<Store<A>, InvalidInput>
}

const makeService = (hooks: Composed): InformerStoreService => ({
  make: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options: StoreOptions<A> & { readonly onUndecodable?: ((error: DecodeError) => void) | undefined } = {},
  ) =>
    Effect.gen(function* () {
      const report = (error: DecodeError): void => options.onUndecodable?.(error)
      const plugins = isDecoded(resource) ? undefined : (yield* withProvidedPlugins(hooks)).transform
      const decoder = makeDecoder(resource, plugins, options.transform)
      const memory = new MemoryStore<A>(resource, report)
      for (const [name, indexer] of Object.entries(options.indexes ?? {})) yield* memory.addIndex(name, indexer)
      return withDecoding(memory, decoder, report)
    }),
})

/** Turns a watch's events into changes, and keeps the objects. */
export class InformerStore extends Context.Tag("effect-kube/InformerStore")<InformerStore, InformerStoreService>() {
  /** Stores in memory. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<InformerStore> = layerPerCluster(
    InformerStore,
    Effect.map(Hooks, (hooks) => ({ ...makeService(hooks), [HooksKey]: hooks })),
  )
}
