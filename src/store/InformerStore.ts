import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Either from "effect/Either"
import type * as Layer from "effect/Layer"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import type { Added, Change } from "../model/change.js"
import type { DecodeError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import type { Composed } from "../plugin/hooks.js"
import { Hooks, HooksKey, withProvidedPlugins } from "../plugin/installed.js"
import type { WatchEvent } from "../watch/events.js"
import { isDecoded, makeDecoder } from "./decoder.js"
import { withDecoding } from "./decoding.js"
import { MemoryStore } from "./memory.js"

/** Maps an object to the strings that it is found under. */
export type Indexer<A> = (object: Live<A>) => ReadonlyArray<string>

/** How objects are stored. */
export interface StoreOptions<A> {
  /** Indexes by name, beside the built-in `namespace`. An object for which one throws is reported and left out of it. */
  readonly indexes?: Readonly<Record<string, Indexer<A>>> | undefined
  /** Rewrites each incoming object once, before it is stored. It must keep name, namespace, uid and version. */
  readonly transform?: ((object: Live<A>) => Live<A>) | undefined
}

/**
 * The objects of one watch. It is plain and synchronous, since it sits on the hot path.
 * Its objects are shared, and so they are frozen.
 */
export interface Store<A> {
  /** Takes one event, and then calls `emit` with each change that it made. A snapshot lands in one step, at its end. */
  apply(event: WatchEvent, emit: (change: Change<A>) => void): void
  get(key: string): Live<A> | undefined
  list(): Array<Live<A>>
  /** An `Added`, flagged initial, for each stored object. */
  replay(): Array<Added<A>>
  /** The stored version of one object. */
  versionOf(key: string): string | undefined
  /** Fails on an unknown index. */
  byIndex(name: string, value: string): Either.Either<Array<Live<A>>, InvalidInput>
  /** Covers the objects that are stored already. Fails on a name that is taken. */
  addIndex(name: string, indexer: Indexer<A>): Either.Either<void, InvalidInput>
  /** The strings that an object would be found under. */
  indexValues(name: string, object: Live<A>): ReadonlyArray<string>
  readonly size: number
}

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
