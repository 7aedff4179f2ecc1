import type * as Either from "effect/Either"
import type { Added, Change } from "../model/change.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { WatchEvent } from "../watch/events.js"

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

/** Gives a store whose members are functions that need no `this`, so that a user can wrap it with `{ ...store }`. */
export const spreadableStore = <A>(store: Store<A>, apply: Store<A>["apply"]): Store<A> => ({
  apply,
  get: (key) => store.get(key),
  list: () => store.list(),
  replay: () => store.replay(),
  versionOf: (key) => store.versionOf(key),
  byIndex: (name, value) => store.byIndex(name, value),
  addIndex: (name, indexer) => store.addIndex(name, indexer),
  indexValues: (name, object) => store.indexValues(name, object),
  get size() {
    return store.size
  },
})
