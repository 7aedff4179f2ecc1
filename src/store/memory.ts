import * as Either from "effect/Either"
import { sameJson } from "../internal/json.js"
import type { Added, Change } from "../model/change.js"
import { describeThrownOn } from "../model/guardedCodec.js"
import { DecodeError, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { adopt, resourceName } from "../model/resources.js"
import { compare } from "../model/Version.js"
import type { WatchEvent, WatchItem } from "../watch/events.js"
import { objectOf } from "../watch/items.js"
import { detach } from "../watch/scan.js"
import { added, updated } from "./changes.js"
import { Entry, type Reader, Unparsed } from "./entry.js"
import type { Indexer, Store } from "./InformerStore.js"
import { Index } from "./indexes.js"

type Emit<A> = (change: Change<A>) => void

const NAMESPACE = "namespace"

const namespaceOf = (key: string): ReadonlyArray<string> => [splitKey(key).namespace ?? ""]

/**
 * The default store. It takes objects that are decoded already.
 * What it announces depends on what it holds, and not on what the wire called an event.
 */
export class MemoryStore<A extends KubeObject> implements Store<A> {
  readonly #entries = new Map<string, Entry<A>>()
  /** Built on first use, since most stores are never asked. */
  #namespaces: Index | undefined = undefined
  readonly #indexes = new Map<string, { readonly indexer: Indexer<A>; readonly index: Index }>()
  /** The snapshot being received, in list order. Readers see none of it. */
  #staged = new Map<string, Entry<A>>()
  #rollbackSuspected = false
  #synced = false
  /** Versions may have been reused, so an equal one no longer proves equal content. */
  #rolledBack = false
  readonly #lazy: boolean
  readonly #resource: Id
  readonly #report: (error: DecodeError) => void

  readonly #reader: Reader<A> = {
    read: (item) => {
      const object = objectOf(item)
      return isObject<A>(object) ? object : undefined
    },
    placeholder: ({ key, uid, version }) => {
      const object = adopt<A>(this.#resource, { metadata: { ...splitKey(key), uid, resourceVersion: version } })
      if (object === undefined) throw new Error(key)
      return object
    },
  }

  constructor(resource: Id, lazy: boolean, report: (error: DecodeError) => void) {
    this.#resource = resource
    this.#lazy = lazy
    this.#report = report
  }

  get size(): number {
    return this.#entries.size
  }

  apply(event: WatchEvent, emit: Emit<A>): void {
    switch (event._tag) {
      case "Added":
      case "Modified": {
        const { key } = event.item
        const stored = this.#entries.get(key)
        const entry = this.#admit(event.item, stored, event.inSnapshot || this.#rolledBack)
        if (entry === undefined) {
          // The new object is unusable, but its uid proves the stored one dead.
          if (!event.inSnapshot) this.#delete(event.item, emit)
        } else if (event.inSnapshot) this.#staged.set(key, entry)
        else if (entry !== stored) {
          this.#put(key, entry, stored)
          this.#announce(key, entry, stored, undefined, emit)
        }
        return
      }
      case "Deleted":
        if (event.inSnapshot) this.#staged.delete(event.item.key)
        else this.#delete(event.item, emit)
        return
      case "SnapshotStart":
        this.#staged = new Map()
        this.#rollbackSuspected = event.suspect
        return
      case "SnapshotEnd":
        this.#commit(event.rollback, emit)
    }
  }

  /**
   * The entry to hold for an incoming object: the stored one if nothing changed, or if its new state is unusable.
   * One version can have two contents: after a rollback, and once the server fills in a new default as it reads.
   */
  #admit(item: WatchItem, stored: Entry<A> | undefined, checkContent: boolean): Entry<A> | undefined {
    const { uid, version } = item
    const sameObject = stored !== undefined && stored.uid === uid
    const sameVersion = sameObject && stored.version === version && !stored.unparsable
    if (sameVersion && ((!checkContent && version !== "") || stored.hasTextOf(item))) return stored
    if (this.#lazy && !sameVersion && this.#indexes.size === 0)
      return new Entry(sameObject ? stored.uid : detach(uid), version, new Unparsed(item, this.#reader))
    const object = this.#reader.read(item)
    if (object === undefined) return sameObject ? stored : undefined
    if (sameVersion && sameJson(object, stored.object)) return stored
    // The object's own strings take no more memory. One without a uid or a version has the empty string.
    return new Entry<A>(uid && object.metadata.uid, version && object.metadata.resourceVersion, object)
  }

  #put(key: string, entry: Entry<A>, stored: Entry<A> | undefined): void {
    entry.first = stored === undefined || stored.uid !== entry.uid || (stored.first && stored.unparsable)
    this.#entries.set(key, entry)
    if (stored === undefined) this.#namespaces?.set(key, namespaceOf(key))
    if (this.#indexes.size > 0) for (const [name, { index }] of this.#indexes) this.#index(name, index, key, entry)
  }

  #remove(key: string): void {
    this.#entries.delete(key)
    this.#namespaces?.delete(key)
    for (const { index } of this.#indexes.values()) index.delete(key)
  }

  #announce(
    key: string,
    entry: Entry<A>,
    stored: Entry<A> | undefined,
    snapshot: { readonly initial: boolean; readonly rollback: boolean } | undefined,
    emit: Emit<A>,
  ): void {
    const fromSnapshot = snapshot !== undefined
    if (stored !== undefined && !entry.first)
      emit(updated(key, entry, stored, fromSnapshot, snapshot?.rollback ?? false))
    else {
      if (stored !== undefined && stored.uid !== entry.uid && !fromSnapshot) emit(vanished(key, stored, false))
      emit(added(key, entry, snapshot?.initial ?? false, fromSnapshot))
    }
  }

  #delete(item: WatchItem, emit: Emit<A>): void {
    const { key } = item
    const stored = this.#entries.get(key)
    if (stored === undefined) return
    const object = stored.uid === item.uid ? this.#reader.read(item) : undefined
    this.#remove(key)
    emit(
      object
        ? { _tag: "Deleted", key, object, finalStateUnknown: false, fromSnapshot: false }
        : vanished(key, stored, false),
    )
  }

  #commit(reported: boolean, emit: Emit<A>): void {
    const staged = this.#staged
    this.#staged = new Map()
    const gone: Array<Change<A>> = []
    const changed: Array<readonly [key: string, entry: Entry<A>, stored: Entry<A> | undefined]> = []
    let rollback = reported
    for (const [key, stored] of this.#entries) {
      const entry = staged.get(key)
      if (entry?.uid !== stored.uid) {
        gone.push(vanished(key, stored, true))
        this.#remove(key)
      } else if (entry !== stored && !stored.unparsable && entry.version !== "") {
        // A restored server may have overtaken our cursor while one of its objects is still behind ours.
        const order = compare(entry.version, stored.version)
        rollback ||= order === "older" || (order === "same" && this.#rollbackSuspected)
      }
    }
    for (const [key, entry] of staged) {
      const stored = this.#entries.get(key)
      if (entry === stored) continue
      this.#put(key, entry, stored)
      changed.push([key, entry, stored])
    }
    const snapshot = { initial: !this.#synced, rollback }
    this.#synced = true
    this.#rolledBack ||= rollback
    for (const change of gone) emit(change)
    for (const [key, entry, stored] of changed) this.#announce(key, entry, stored, snapshot, emit)
  }

  get(key: string): Live<A> | undefined {
    return this.#entries.get(key)?.read()
  }

  list(): Array<Live<A>> {
    return this.#read(this.#entries.keys())
  }

  replay(): Array<Added<A>> {
    return Array.from(this.#entries, ([key, entry]) => added(key, entry, true, false))
  }

  versionOf(key: string): string | undefined {
    return this.#entries.get(key)?.version
  }

  #read(keys: Iterable<string>): Array<Live<A>> {
    const objects: Array<Live<A>> = []
    for (const key of keys) {
      const object = this.get(key)
      if (object !== undefined) objects.push(object)
    }
    return objects
  }

  byIndex(name: string, value: string): Either.Either<Array<Live<A>>, InvalidInput> {
    const index = name === NAMESPACE ? this.#byNamespace() : this.#indexes.get(name)?.index
    if (index !== undefined) return Either.right(this.#read(index.keys(value)))
    const known = [NAMESPACE, ...this.#indexes.keys()].join(", ")
    return Either.left(new InvalidInput({ field: "index", detail: `${JSON.stringify(name)} is not one of: ${known}` }))
  }

  #byNamespace(): Index {
    if (this.#namespaces !== undefined) return this.#namespaces
    this.#namespaces = new Index()
    for (const key of this.#entries.keys()) this.#namespaces.set(key, namespaceOf(key))
    return this.#namespaces
  }

  addIndex(name: string, indexer: Indexer<A>): Either.Either<void, InvalidInput> {
    if (name === NAMESPACE || this.#indexes.has(name)) {
      return Either.left(new InvalidInput({ field: "index", detail: `${JSON.stringify(name)} exists already` }))
    }
    const index = new Index()
    this.#indexes.set(name, { indexer, index })
    for (const [key, entry] of this.#entries) this.#index(name, index, key, entry)
    return Either.void
  }

  #index(name: string, index: Index, key: string, entry: Entry<A>): void {
    const object = entry.read()
    index.set(key, object === undefined ? [] : this.indexValues(name, object))
  }

  indexValues(name: string, object: Live<A>): ReadonlyArray<string> {
    if (name === NAMESPACE) return [object.metadata.namespace ?? ""]
    try {
      const values = this.#indexes.get(name)?.indexer(object) ?? []
      if (!Array.isArray(values)) throw new Error("it must return an array of strings")
      return values
    } catch (thrown) {
      const detail = `index ${JSON.stringify(name)} failed: ${describeThrownOn(thrown, object)}`
      this.#report(new DecodeError({ resource: resourceName(this.#resource), key: keyOf(object), detail }))
      return []
    }
  }
}

const vanished = <A>(key: string, stored: Entry<A>, fromSnapshot: boolean): Change<A> => ({
  _tag: "Deleted",
  key,
  object: stored.object,
  finalStateUnknown: true,
  fromSnapshot,
})
