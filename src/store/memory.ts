import * as Either from "effect/Either"
import { sameJson } from "../internal/json.js"
import type { Added, Change } from "../model/change.js"
import { describeThrownOn } from "../model/guardedCodec.js"
import { DecodeError, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { compare } from "../model/Version.js"
import type { WatchEvent, WatchItem } from "../watch/events.js"
import { textOrEmpty } from "../watch/items.js"
import { Index } from "./indexes.js"
import type { Indexer, Store } from "./store.js"

type Emit<A> = (change: Change<A>) => void

const NAMESPACE = "namespace"

const namespaceOf = (key: string): ReadonlyArray<string> => [splitKey(key).namespace ?? ""]
const uidOf = (object: Live): string => textOrEmpty(object.metadata.uid)
const versionOf = (object: Live): string => textOrEmpty(object.metadata.resourceVersion)

/** One version can have two contents: after a rollback, and once the server fills in a new default as it reads. */
const isSameState = ({ uid, version, object }: WatchItem, stored: Live, checkContent: boolean): boolean =>
  uidOf(stored) === uid &&
  versionOf(stored) === version &&
  ((!checkContent && version !== "") || sameJson(object, stored))

/**
 * The default store. It stands behind `withDecoding`, so every item holds an object that is parsed and decoded already.
 * What it announces depends on what it holds, and not on what the wire called an event.
 */
export class MemoryStore<A extends KubeObject> implements Store<A> {
  readonly #objects = new Map<string, Live<A>>()
  /** Built on first use, since most stores are never asked. */
  #namespaces: Index | undefined = undefined
  readonly #indexes = new Map<string, { readonly indexer: Indexer<A>; readonly index: Index }>()
  /** The snapshot being received, in list order. Readers see none of it. */
  #staged = new Map<string, Live<A>>()
  #rollbackSuspected = false
  #synced = false
  /** Versions may have been reused, so an equal one no longer proves equal content. */
  #rolledBack = false
  readonly #resource: Id
  readonly #report: (error: DecodeError) => void

  constructor(resource: Id, report: (error: DecodeError) => void) {
    this.#resource = resource
    this.#report = report
  }

  get size(): number {
    return this.#objects.size
  }

  apply(event: WatchEvent, emit: Emit<A>): void {
    switch (event._tag) {
      case "Added":
      case "Modified": {
        const { key, object: incoming } = event.item
        if (!isObject<A>(incoming)) return
        const stored = this.#objects.get(key)
        const isRepeat = stored !== undefined && isSameState(event.item, stored, event.inSnapshot || this.#rolledBack)
        const object = isRepeat ? stored : incoming
        if (event.inSnapshot) this.#staged.set(key, object)
        else if (object !== stored) {
          this.#put(key, object, stored)
          this.#announce(key, object, stored, undefined, emit)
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

  #put(key: string, object: Live<A>, stored: Live<A> | undefined): void {
    this.#objects.set(key, object)
    if (stored === undefined) this.#namespaces?.set(key, namespaceOf(key))
    if (this.#indexes.size > 0)
      for (const [name, { index }] of this.#indexes) index.set(key, this.indexValues(name, object))
  }

  #remove(key: string): void {
    this.#objects.delete(key)
    this.#namespaces?.delete(key)
    for (const { index } of this.#indexes.values()) index.delete(key)
  }

  #announce(
    key: string,
    object: Live<A>,
    stored: Live<A> | undefined,
    snapshot: { readonly initial: boolean; readonly rollback: boolean } | undefined,
    emit: Emit<A>,
  ): void {
    const fromSnapshot = snapshot !== undefined
    if (stored !== undefined && uidOf(stored) === uidOf(object))
      emit({ _tag: "Updated", key, object, old: stored, fromSnapshot, rollback: snapshot?.rollback ?? false })
    else {
      if (stored !== undefined && !fromSnapshot) emit(vanished(key, stored, false))
      emit({ _tag: "Added", key, object, initial: snapshot?.initial ?? false, fromSnapshot })
    }
  }

  #delete(item: WatchItem, emit: Emit<A>): void {
    const { key } = item
    const stored = this.#objects.get(key)
    if (stored === undefined) return
    const object = uidOf(stored) === item.uid ? item.object : undefined
    this.#remove(key)
    emit(
      isObject<A>(object)
        ? { _tag: "Deleted", key, object, finalStateUnknown: false, fromSnapshot: false }
        : vanished(key, stored, false),
    )
  }

  #commit(reported: boolean, emit: Emit<A>): void {
    const staged = this.#staged
    this.#staged = new Map()
    const gone: Array<Change<A>> = []
    const changed: Array<readonly [key: string, object: Live<A>, stored: Live<A> | undefined]> = []
    let rollback = reported
    for (const [key, stored] of this.#objects) {
      const object = staged.get(key)
      if (object === undefined || uidOf(object) !== uidOf(stored)) {
        gone.push(vanished(key, stored, true))
        this.#remove(key)
      } else if (object !== stored && versionOf(object) !== "") {
        // A restored server may have overtaken our cursor while one of its objects is still behind ours.
        const order = compare(versionOf(object), versionOf(stored))
        rollback ||= order === "older" || (order === "same" && this.#rollbackSuspected)
      }
    }
    for (const [key, object] of staged) {
      const stored = this.#objects.get(key)
      if (object === stored) continue
      this.#put(key, object, stored)
      changed.push([key, object, stored])
    }
    const snapshot = { initial: !this.#synced, rollback }
    this.#synced = true
    this.#rolledBack ||= rollback
    for (const change of gone) emit(change)
    for (const [key, object, stored] of changed) this.#announce(key, object, stored, snapshot, emit)
  }

  get(key: string): Live<A> | undefined {
    return this.#objects.get(key)
  }

  list(): Array<Live<A>> {
    return [...this.#objects.values()]
  }

  replay(): Array<Added<A>> {
    return Array.from(this.#objects, ([key, object]) => ({
      _tag: "Added",
      key,
      object,
      initial: true,
      fromSnapshot: false,
    }))
  }

  versionOf(key: string): string | undefined {
    const object = this.#objects.get(key)
    return object && versionOf(object)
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
    for (const key of this.#objects.keys()) this.#namespaces.set(key, namespaceOf(key))
    return this.#namespaces
  }

  addIndex(name: string, indexer: Indexer<A>): Either.Either<void, InvalidInput> {
    if (name === NAMESPACE || this.#indexes.has(name)) {
      return Either.left(new InvalidInput({ field: "index", detail: `${JSON.stringify(name)} exists already` }))
    }
    const index = new Index()
    this.#indexes.set(name, { indexer, index })
    for (const [key, object] of this.#objects) index.set(key, this.indexValues(name, object))
    return Either.void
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

const vanished = <A>(key: string, stored: Live<A>, fromSnapshot: boolean): Change<A> => ({
  _tag: "Deleted",
  key,
  object: stored,
  finalStateUnknown: true,
  fromSnapshot,
})
