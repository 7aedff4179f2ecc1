import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import { cloneJson } from "../internal/json.js"
import type { Change } from "./change.js"
import type { Cluster } from "./cluster.js"
import type { Health } from "./health.js"
import type { InformerStopped } from "./informerErrors.js"
import type { DecodeError } from "./KubeError.js"
import type { KubeObject, Live, ObjectRef } from "./object.js"
import type { Id } from "./Resource.js"
import { fillInKind } from "./resources.js"
import type { Fields, Labels } from "./selectors.js"

/** The namespaces of one informer: a fixed list, a Stream of whole lists, or the Namespaces that have some labels. */
export type Namespaces =
  ReadonlyArray<string> | Stream.Stream<ReadonlyArray<string>, unknown> | { readonly labels: Labels }

/** The latest state of an object that its Schema or a transform has refused. */
export interface Undecodable {
  readonly json: Live
  readonly error: DecodeError
}

/**
 * Called synchronously and in order, just after the store has changed. No method may throw.
 * An informer with `namespaces` has a watch for each, and `namespace` says which one a call is about.
 */
export interface Listener<A> {
  /** Called for every change, even one that a plugin's filter has rejected. Its objects may still be unparsed text. */
  onChange(change: Change<A>, passedPluginFilters: boolean): void
  /** A snapshot has been stored, and `onChange` has been called for all that it changed. */
  onSnapshot?(rollback: boolean, namespace: string | undefined): void
  /** A namespace has left, and `onChange` has been called for the deletion of its objects. */
  onNamespaceLeft?(namespace: string): void
  /** An object has a new state that cannot be decoded, or one in such a state has gone. Neither need make a change. */
  onUndecodable?(key: string): void
  /** A list or watch has failed. The informer recovers by itself. */
  onWatchError?(namespace: string | undefined): void
  /** The events that arrived together have all been applied. */
  onBatchEnd?(): void
  onStop?(exit: Exit.Exit<never, InformerStopped>): void
}

// A source is a running informer, seen from inside the library. Each user names the part of it that it needs.

/** Whether an informer works, for health reports. */
export interface SourceStatus {
  /** Such as `deployments.apps`. */
  readonly resourceName: string
  /** The first snapshot is stored. With `namespaces`, each of the first ones has either that or a refusal. */
  readonly synced: boolean
  /** Why it has stopped, if it has. */
  readonly exit: Exit.Exit<never, InformerStopped> | undefined
  /** In a worker: stops the informer if the request that started it has ended. Run it before trusting the cache. */
  readonly stopIfFrozen?: Effect.Effect<void> | undefined
  health(): Health
}

/** Runs an Effect that trusts an informer's cache or health. Outside a worker, this is that Effect itself. */
export const afterFreezeCheck = <A, E, R>(source: SourceStatus, use: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  source.stopIfFrozen ? Effect.zipRight(source.stopIfFrozen, use) : use

/** What an informer watches, and how far each watch has come. */
export interface SourceWatches {
  readonly resource: Id
  /** Where its objects come from. Unknown if its `WatchStream` goes through no `Client`. */
  readonly cluster: Cluster | undefined
  /** Its `namespaces` option. */
  readonly namespaces: Namespaces | undefined
  /** Its `namespace`, `labels` and `fields` options. */
  readonly watch: {
    readonly namespace?: string | undefined
    readonly labels?: Labels | undefined
    readonly fields?: Fields | undefined
  }
  /** Whether it watches a namespace at the moment, synced or not. */
  watches(namespace: string | undefined): boolean
  /** Whether its namespaces and selectors take in an object. */
  selects(json: Live): boolean
  /** The `resourceVersion` that the watch of a namespace has reached, once it has stored a snapshot. */
  versionIn(namespace: string | undefined): string | undefined
}

/** An informer's changes, for subscribers and `Informer.listen`. */
export interface SubscriberSource<A extends KubeObject = KubeObject> extends SourceStatus {
  /** How many objects are stored. */
  readonly size: number
  /** Gives the function that removes the listener. */
  addListener(listener: Listener<A>): () => void
  /** Gives one listener an initial `Added` for everything that is stored, or else a `Resync`. */
  replay(listener: Listener<A>, asResync?: boolean): void
  /** Gives one listener a `Resync` for everything that is stored, once a period for as long as the scope lasts. */
  resync(listener: Listener<A>, periodMillis: number): Effect.Effect<void, never, Scope.Scope>
  /** Counts a change that a listener did not pass on. */
  countDrop(reason: "filtered" | "own-write"): void
}

/** An informer's store, without any controller's overlay, for a write that would otherwise have to ask the server. */
export interface CacheSource<A extends KubeObject = KubeObject> extends SourceStatus, SourceWatches {
  get(key: string): Live<A> | undefined
  /** The objects whose latest state could not be decoded, by key. `get` gives their last good state, if there was one. */
  readonly undecodable: Pick<ReadonlyMap<string, Undecodable>, "get" | "has"> & {
    keys(): Array<string>
    entries(): Array<[string, Undecodable]>
  }
  /** The server's JSON for a cached object, unless a transform may have altered it. */
  toServerJson(object: Live<A>): Live | undefined
}

/** For a controller's own writes, which it lays over the store until the watch has shown them. */
export interface OwnWriteSource<A extends KubeObject = KubeObject>
  extends CacheSource<A>,
    Pick<SubscriberSource<A>, "addListener"> {
  versionOf(key: string): string | undefined
  /** Decodes and transforms JSON as the watch's would be, without storing it. It may keep and change `json`. */
  prepare(json: Live): Either.Either<Live<A>, DecodeError>
}

/** For comparing a checkpoint with what an informer has listed. */
export interface CheckpointSource
  extends SourceStatus,
    SourceWatches,
    Pick<SubscriberSource, "addListener" | "replay"> {}

/** For a controller, which subscribes, writes and keeps checkpoints, and turns changes into keys. */
export interface Source<A extends KubeObject = KubeObject> extends SubscriberSource<A>, OwnWriteSource<A> {
  /** Whether a plugin's filter may keep changes from listeners. */
  readonly hasPluginFilter: boolean
  keys(): Array<string>
  /** The key that a name stands for. Its namespace defaults to the informer's, or else the connection's. */
  keyFor(ref: string | ObjectRef): string
}

/** What an informer would store for a response, unless that is of another API version, or partial, or undecodable. */
export const fromServerJson = <A extends KubeObject>(source: OwnWriteSource<A>, json: Live): Live<A> | undefined => {
  const { resource } = source
  if (!resource.metadataOnly && (json.apiVersion !== resource.apiVersion || json.kind !== resource.kind))
    return undefined
  // The caller of the write gets the response too, and may change it.
  const copy = fillInKind<KubeObject>(resource, cloneJson(json))
  return copy && Either.getOrUndefined(source.prepare(copy))
}
