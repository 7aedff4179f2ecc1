import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type { Change } from "../model/change.js"
import type { Health } from "../model/health.js"
import type { InformerStopped, SubscriberOverflow } from "../model/informerErrors.js"
import type { Forbidden, InvalidInput } from "../model/KubeError.js"
import type { KubeObject, Live, ObjectRef } from "../model/object.js"
import type { Namespaces, Source } from "../model/source.js"
import type { InformerStore } from "../store/InformerStore.js"
import type { Indexer, StoreOptions } from "../store/store.js"
import type { WatchOptions } from "../watch/events.js"
import type { WatchStream } from "../watch/WatchStream.js"
import type { Filter } from "./Filter.js"
import type { ResyncScheduler } from "./ResyncScheduler.js"

/** Where an informer keeps its source for controllers. A wrapper that is made with `{ ...informer }` copies it. */
export const SourceKey: unique symbol = Symbol.for("effect-kube/Informer/source")

/** The services that an informer is built from. `Kube.layer` provides them. */
export type Requirements = WatchStream | InformerStore | ResyncScheduler

/** What to watch, and how to keep it. */
export interface Options<A> extends WatchOptions, StoreOptions<A> {
  /** Names the informer in health reports and metrics. Defaults to its tag's id, or else the resource's name. */
  readonly name?: string | undefined
  /**
   * Runs one watch in each of these namespaces, behind one cache, so Roles there are enough. An empty list selects
   * nothing. A Stream gives the whole list each time; its last list stays when it ends, and the informer stops if it
   * fails. `{ labels }` needs the right to list and watch Namespaces. It cannot be combined with `namespace`.
   */
  readonly namespaces?: Namespaces | undefined
  /** The resync period of subscribers that set none. Zero, the default, means never. */
  readonly resync?: Duration.DurationInput | undefined
}

/** What one listener wants. */
export interface ListenOptions<A> {
  /** Runs synchronously on every change. If it throws, that is logged and the change is delivered. */
  readonly filter?: Filter<A> | undefined
  /** How often the store is replayed as `Resync` changes. Defaults to the informer's period; zero means never. */
  readonly resync?: Duration.DurationInput | undefined
}

/** What one subscriber wants. */
export interface SubscribeOptions<A> {
  /** Runs synchronously on every change, so keep it cheap. If it throws, this subscriber's stream dies. */
  readonly filter?: Filter<A> | undefined
  /** How often the store is replayed as `Resync` changes. Defaults to the informer's period; zero means never. */
  readonly resync?: Duration.DurationInput | undefined
  /** How many changes may wait before they are merged by key: at least 1, and 4,096 by default. */
  readonly buffer?: number | undefined
}

/** A subscriber that has been collecting changes since it was made. */
export interface Subscription<A> {
  /** For one consumer. It ends when the informer's scope closes, and fails if its watch does. */
  readonly changes: Stream.Stream<Change<A>, InformerStopped | SubscriberOverflow>
  /** Waits until the consumer has handled the initial items and asked for more. */
  readonly synced: Effect.Effect<void, InformerStopped | SubscriberOverflow>
}

/**
 * A cache of one resource that a watch keeps current. Reads wait for the first sync, and fail once the informer has
 * stopped. The objects are shared, and so they are frozen.
 *
 * A read about one of its `namespaces` that the server has refused to list fails with that `Forbidden`. In a running
 * controller's handler or mapper, so does any read while the informer's first list is refused.
 */
export interface Informer<A extends KubeObject = KubeObject> {
  /**
   * Every object, in no particular order. It lacks those of `namespaces` that have not been listed, so in a handler it
   * is a read about the namespace of the handler's key.
   */
  readonly list: Effect.Effect<ReadonlyArray<Live<A>>, InformerStopped | Forbidden>
  /**
   * The object that has this key or name now. A `uid` in `ref` is not compared, so it may be that object's successor.
   * The namespace defaults to the informer's `namespace`, or else the connection's.
   */
  get(ref: string | ObjectRef): Effect.Effect<Option.Option<Live<A>>, InformerStopped | Forbidden>
  /**
   * The objects of `list` that an index maps to `value`. The index `namespace` is built in, and is a read about that
   * namespace.
   */
  byIndex(
    name: string,
    value: string,
  ): Effect.Effect<ReadonlyArray<Live<A>>, InformerStopped | Forbidden | InvalidInput>
  /** Adds an index, which covers the objects that are stored already. */
  addIndex(name: string, indexer: Indexer<A>): Effect.Effect<void, InvalidInput>
  /** An initial `Added` for everything stored when the stream starts, then every change, with no gap or repeat. */
  subscribe(options?: SubscribeOptions<A>): Stream.Stream<Change<A>, InformerStopped | SubscriberOverflow>
  /** Subscribes now, for a stream that is consumed later or whose sync is awaited. */
  subscription(options?: SubscribeOptions<A>): Effect.Effect<Subscription<A>, never, Scope.Scope>
  /** Waits until the first snapshot is stored. With `namespaces`, until each has stored one or been refused (403). */
  readonly synced: Effect.Effect<void, InformerStopped>
  readonly health: Effect.Effect<Health>
  /** @internal */
  readonly [SourceKey]?: Source<A>
}
