import type * as Either from "effect/Either"
import type { Change } from "../model/change.js"
import type { DecodeError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Listener } from "../model/source.js"
import { compare } from "../model/Version.js"
import type { ListCause } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"
import type { Store } from "../store/InformerStore.js"
import type { WatchEvent } from "../watch/events.js"
import type { InformerSource } from "./source.js"
import type { UndecodableObjects } from "./undecodable.js"
import type { WatchHealth } from "./watchHealth.js"

/** The parts that each watch of an informer has for itself. */
export interface ReflectorParts<A> {
  /** Set if the informer has `namespaces`, and so a reflector for each. */
  readonly namespace: string | undefined
  /** With the decoding stage before it. */
  readonly store: Store<A>
  readonly undecodable: UndecodableObjects
  readonly health: WatchHealth
  readonly report: Report
  /** Runs the decoding stage on one object, without storing it. */
  readonly prepare: (json: Live) => Either.Either<Live<A>, DecodeError>
  toServerJson(object: Live<A>): Live | undefined
}

/** Applies the events of one watch to its store, then notifies the informer's listeners. Nothing else writes to the store. */
export class Reflector<A extends KubeObject> {
  readonly parts: ReflectorParts<A>
  /** The version that the store has reached, once it has a snapshot. */
  version: string | undefined = undefined
  /** The store has a snapshot, or the watch is of one namespace among several and has been refused. */
  settled = false

  readonly #source: InformerSource<A>
  /** The listeners as of the event being applied. One that is added meanwhile has its changes in the initial replay. */
  #recipients: ReadonlyArray<Listener<A>> = []
  #listCause: ListCause = "start"
  #emitted = 0
  /** `{ ...store }` fixes a store's own `size` at 0, so the objects are counted here. */
  size = 0
  #sawRollback = false

  constructor(source: InformerSource<A>, parts: ReflectorParts<A>) {
    this.parts = parts
    this.#source = source
  }

  /** The hot path: takes the events that arrived together. */
  apply(events: ReadonlyArray<WatchEvent>): void {
    let received = false
    this.#source.applying = true
    for (const event of events) {
      this.#applyOne(event)
      received ||= event._tag !== "Failed"
    }
    if (received) this.parts.health.received()
    this.#source.endBatch()
  }

  /** Stores an empty snapshot. Every object is announced as deleted, with its final state unknown. */
  clear(): void {
    this.#recipients = this.#source.listeners
    this.parts.store.apply({ _tag: "SnapshotStart", cause: "start", suspect: false }, this.#emit)
    this.parts.store.apply({ _tag: "SnapshotEnd", version: "", rollback: false }, this.#emit)
  }

  #resize(by: number): void {
    this.size += by
    this.#source.size += by
  }

  #applyOne(event: WatchEvent): void {
    const source = this.#source
    const { drops } = source
    const { health, undecodable, namespace } = this.parts
    const emitted = this.#emitted
    const previous = this.version
    if (event._tag === "SnapshotEnd") {
      // Set first, so that a listener can read the informer from its initial additions on.
      this.version = event.version
      this.settled = true
      source.checkSynced()
    } else if (event._tag === "SnapshotStart" && previous === undefined && source.synced) {
      // A store flags the objects of its first snapshot as initial, and those of a namespace that comes later are not.
      this.clear()
    }
    this.#recipients = source.listeners
    this.parts.store.apply(event, this.#emit)
    for (const key of undecodable.after(event, this.#isStored))
      for (const listener of source.listeners) listener.onUndecodable?.(key)
    switch (event._tag) {
      case "Added":
      case "Modified":
      case "Deleted":
        if (event.inSnapshot) break
        this.version = event.item.version
        // An object that could not be decoded emits nothing either, but is no repeat.
        if (emitted === this.#emitted && this.#isAtOrPast(event.item.key, event.item.version, event._tag === "Deleted"))
          drops.add("repeated")
        break
      case "Dropped":
        drops.add("old")
        // If the store lacks this event, the drop is left undismissed, and the watch lists again.
        if (this.#isAtOrPast(event.item.key, event.item.version, event.deleted)) event.dismiss()
        break
      case "Bookmark":
        this.version = event.version
        break
      case "SnapshotStart":
        this.#listCause = event.cause
        break
      case "SnapshotEnd":
        this.#snapshotApplied(previous, event.version, event.rollback || this.#sawRollback)
        break
      case "Connected":
        health.connected()
        break
      case "Failed":
        health.failed(event.error)
        for (const listener of source.listeners) listener.onWatchError?.(namespace)
        if (event.error._tag !== "Forbidden") break
        if (namespace !== undefined) this.settled = true
        source.checkSynced()
        source.wake()
    }
  }

  readonly #isStored = (key: string): boolean => this.parts.store.versionOf(key) !== undefined

  readonly #emit = (change: Change<A>): void => {
    this.#emitted++
    if (change._tag === "Added") this.#resize(1)
    else if (change._tag === "Deleted") this.#resize(-1)
    if (change._tag === "Updated" && change.rollback && change.fromSnapshot) this.#sawRollback = true
    const passedPluginFilters = this.#source.passesPluginFilters(change)
    for (const listener of this.#recipients) listener.onChange(change, passedPluginFilters)
  }

  /** Whether the store holds this state of a key, or a later one. */
  #isAtOrPast(key: string, version: string, deleted: boolean): boolean {
    const stored = this.parts.store.versionOf(key)
    if (stored === undefined) return deleted
    return stored === version ? !deleted : compare(stored, version) === "newer"
  }

  #snapshotApplied(from: string | undefined, version: string, rollback: boolean): void {
    const { report, store, namespace } = this.parts
    const resource = this.#source.resourceName
    this.#sawRollback = false
    if (rollback) this.#source.highestLeft = undefined
    this.#resize((store.size || store.replay().length) - this.size)
    if (from === undefined) report({ _tag: "Synced", resource, version, objects: this.size })
    else {
      if (rollback) report({ _tag: "RolledBack", resource, from, to: version })
      report({ _tag: "Relisted", resource, version, cause: this.#listCause })
    }
    for (const listener of this.#source.listeners) listener.onSnapshot?.(rollback, namespace)
    this.#source.wake()
  }
}
