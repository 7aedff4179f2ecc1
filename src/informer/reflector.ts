import type { Change } from "../model/change.js"
import type { KubeObject } from "../model/object.js"
import type { Listener } from "../model/source.js"
import { compare } from "../model/Version.js"
import type { ListCause } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"
import type { Store } from "../store/store.js"
import type { WatchEvent } from "../watch/events.js"
import type { DropCounter } from "./drops.js"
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
}

/** What a reflector needs of its informer, which may have several. */
export interface ReflectorOwner<A> {
  readonly resourceName: string
  readonly drops: DropCounter
  readonly synced: boolean
  /** Replaced and never changed, so that a listener can add or remove listeners. */
  readonly listeners: ReadonlyArray<Listener<A>>
  /** How many objects its reflectors hold together. */
  size: number
  /** A reflector is in the middle of a batch. */
  applying: boolean
  /** The highest version at which a namespace has left. One that returns must not show an earlier state. */
  highestLeft: string | undefined
  passesPluginFilters(change: Change<A>): boolean
  /** Call this when a reflector has settled, or the namespaces have changed. */
  checkSynced(): void
  /** Has those who wait for a sync look again. */
  wake(): void
  endBatch(): void
}

/** Applies the events of one watch to its store, then notifies the informer's listeners. Nothing else writes to the store. */
export class Reflector<A extends KubeObject> {
  readonly parts: ReflectorParts<A>
  /** The version that the store has reached, once it has a snapshot. */
  version: string | undefined = undefined
  /** The store has a snapshot, or the watch is of one namespace among several and has been refused. */
  settled = false

  readonly #owner: ReflectorOwner<A>
  /** The listeners as of the event being applied. One that is added meanwhile has its changes in the initial replay. */
  #recipients: ReadonlyArray<Listener<A>> = []
  #listCause: ListCause = "start"
  #emitted = 0
  /** `{ ...store }` fixes a store's own `size` at 0, so the objects are counted here. */
  size = 0
  #sawRollback = false

  constructor(owner: ReflectorOwner<A>, parts: ReflectorParts<A>) {
    this.parts = parts
    this.#owner = owner
  }

  /** The hot path: takes the events that arrived together. */
  apply(events: ReadonlyArray<WatchEvent>): void {
    let received = false
    this.#owner.applying = true
    for (const event of events) {
      this.#applyOne(event)
      received ||= event._tag !== "Failed"
    }
    if (received) this.parts.health.received()
    this.#owner.endBatch()
  }

  /** Stores an empty snapshot. Every object is announced as deleted, with its final state unknown. */
  clear(): void {
    this.#recipients = this.#owner.listeners
    this.parts.store.apply({ _tag: "SnapshotStart", cause: "start", suspect: false }, this.#emit)
    this.parts.store.apply({ _tag: "SnapshotEnd", version: "", rollback: false }, this.#emit)
  }

  #resize(by: number): void {
    this.size += by
    this.#owner.size += by
  }

  #applyOne(event: WatchEvent): void {
    const owner = this.#owner
    const { drops } = owner
    const { health, undecodable, namespace } = this.parts
    const emitted = this.#emitted
    const previous = this.version
    if (event._tag === "SnapshotEnd") {
      // Set first, so that a listener can read the informer from its initial additions on.
      this.version = event.version
      this.settled = true
      owner.checkSynced()
    } else if (event._tag === "SnapshotStart" && previous === undefined && owner.synced) {
      // A store flags the objects of its first snapshot as initial, and those of a namespace that comes later are not.
      this.clear()
    }
    this.#recipients = owner.listeners
    this.parts.store.apply(event, this.#emit)
    for (const key of undecodable.after(event, this.#isStored))
      for (const listener of owner.listeners) listener.onUndecodable?.(key)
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
        for (const listener of owner.listeners) listener.onWatchError?.(namespace)
        if (event.error._tag !== "Forbidden") break
        if (namespace !== undefined) this.settled = true
        owner.checkSynced()
        owner.wake()
    }
  }

  readonly #isStored = (key: string): boolean => this.parts.store.versionOf(key) !== undefined

  readonly #emit = (change: Change<A>): void => {
    this.#emitted++
    if (change._tag === "Added") this.#resize(1)
    else if (change._tag === "Deleted") this.#resize(-1)
    if (change._tag === "Updated" && change.rollback && change.fromSnapshot) this.#sawRollback = true
    const passedPluginFilters = this.#owner.passesPluginFilters(change)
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
    const resource = this.#owner.resourceName
    this.#sawRollback = false
    if (rollback) this.#owner.highestLeft = undefined
    this.#resize((store.size || store.replay().length) - this.size)
    if (from === undefined) report({ _tag: "Synced", resource, version, objects: this.size })
    else {
      if (rollback) report({ _tag: "RolledBack", resource, from, to: version })
      report({ _tag: "Relisted", resource, version, cause: this.#listCause })
    }
    for (const listener of this.#owner.listeners) listener.onSnapshot?.(rollback, namespace)
    this.#owner.wake()
  }
}
