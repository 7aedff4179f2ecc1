import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type { Change } from "../model/change.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { PluginError } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import type { Listener } from "../model/source.js"
import { compare } from "../model/Version.js"
import type { Composed } from "../plugin/hooks.js"
import type { ListCause } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"
import { copyableChange, replacesUnparsable } from "../store/changes.js"
import type { Store } from "../store/InformerStore.js"
import { type Apply, applyOf } from "../store/spreadable.js"
import type { WatchEvent } from "../watch/events.js"
import type { DropCounter } from "./drops.js"
import { UndecodableObjects } from "./undecodable.js"
import type { WatchHealth } from "./watchHealth.js"

export interface ReflectorOptions<A> {
  readonly resource: Id
  /** With the decoding stage before it. */
  readonly store: Store<A>
  readonly pluginFilter: Composed["filter"]
  readonly report: Report
  readonly health: WatchHealth
  readonly drops: DropCounter
}

/** Applies watch events to the store, then notifies listeners. Nothing else writes to the store. */
export class Reflector<A extends KubeObject> {
  readonly undecodable = new UndecodableObjects()
  /** The version that the store has reached, once it is synced. */
  version: string | undefined = undefined
  exit: Exit.Exit<never, InformerStopped> | undefined = undefined

  readonly #options: ReflectorOptions<A>
  readonly #resourceName: string
  readonly #applyToStore: Apply<A>
  readonly #syncedOrStopped = Effect.unsafeMakeLatch()
  /** Replaced and never changed, so that a listener can add or remove listeners. */
  #listeners: ReadonlyArray<Listener<A>> = []
  /** The listeners as of the event being applied. One that is added meanwhile has its changes in the initial replay. */
  #recipients: ReadonlyArray<Listener<A>> = []
  #listCause: ListCause = "start"
  #emitted = 0
  #objectCount = 0
  #sawRollback = false
  #applying = false

  constructor(options: ReflectorOptions<A>) {
    this.#options = options
    this.#applyToStore = applyOf(options.store)
    this.#resourceName = resourceName(options.resource)
  }

  /** Succeeds once the first snapshot is stored, and for as long as the informer runs. */
  readonly ready: Effect.Effect<void, InformerStopped> = Effect.suspend(
    () => this.exit ?? (this.version === undefined ? this.#syncedOrStopped.whenOpen(this.ready) : Effect.void),
  )

  /** How many objects are stored. `{ ...store }` fixes a store's own `size` at 0, so they are also counted here. */
  get size(): number {
    return this.#options.store.size || this.#objectCount
  }

  /** Gives the function that removes the listener. */
  addListener(listener: Listener<A>): () => void {
    this.#listeners = [...this.#listeners, listener]
    return () => {
      this.#listeners = this.#listeners.filter((other) => other !== listener)
    }
  }

  /** Gives one listener what is stored already: as initial additions, or as a resync. */
  replay(listener: Listener<A>, as: "initial" | "resync"): void {
    const { store, drops } = this.#options
    for (const added of store.replay()) {
      const change = as === "initial" ? added : this.#resyncOf(added.key)
      if (change !== undefined) listener.onChange(change, this.#passesPluginFilters(change))
    }
    listener.onBatchEnd?.()
    drops.publish()
  }

  /** Counts a change that a listener did not pass on. */
  countDrop(reason: "filtered" | "own-write"): void {
    const { drops } = this.#options
    drops.add(reason)
    if (!this.#applying) drops.publish()
  }

  /** The hot path: takes the events that arrived together. */
  apply(events: ReadonlyArray<WatchEvent>): void {
    const { health, drops } = this.#options
    let received = false
    this.#applying = true
    for (const event of events) {
      this.#applyOne(event)
      received ||= event._tag !== "Failed"
    }
    if (received) health.received()
    for (const listener of this.#listeners) listener.onBatchEnd?.()
    this.#applying = false
    drops.publish()
  }

  stop(exit: Exit.Exit<never, InformerStopped>): void {
    if (this.exit !== undefined) return
    this.exit = exit
    for (const listener of this.#listeners) listener.onStop?.(exit)
    this.#syncedOrStopped.unsafeOpen()
  }

  #applyOne(event: WatchEvent): void {
    const { health, drops } = this.#options
    const emitted = this.#emitted
    const previous = this.version
    // Set first, so that a listener can read the informer from its initial additions on.
    if (event._tag === "SnapshotEnd") this.version = event.version
    this.#recipients = this.#listeners
    this.#applyToStore(event, this.#emit)
    for (const key of this.undecodable.after(event))
      for (const listener of this.#listeners) listener.onUndecodable?.(key)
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
        for (const listener of this.#listeners) listener.onWatchError?.()
    }
  }

  readonly #emit = (change: Change<A>): void => {
    this.#emitted++
    if (change._tag === "Added") this.#objectCount++
    else if (change._tag === "Deleted") this.#objectCount--
    if (change._tag === "Updated" && change.rollback && change.fromSnapshot) this.#sawRollback = true
    const passedPluginFilters = this.#passesPluginFilters(change)
    for (const listener of this.#recipients) listener.onChange(change, passedPluginFilters)
  }

  #passesPluginFilters(change: Change<A>): boolean {
    const { pluginFilter, resource, report, drops } = this.#options
    if (pluginFilter === undefined) return true
    const { key } = change
    const onFailure = (error: PluginError): void =>
      report({ _tag: "FilterFailed", resource: this.#resourceName, key, error })
    if (pluginFilter(copyableChange(change), resource, onFailure) || replacesUnparsable(change)) return true
    drops.add("filtered")
    return false
  }

  #resyncOf(key: string): Change<A> | undefined {
    const object = this.#options.store.get(key)
    return object && { _tag: "Resync", key, object, old: object, fromSnapshot: false }
  }

  /** Whether the store holds this state of a key, or a later one. */
  #isAtOrPast(key: string, version: string, deleted: boolean): boolean {
    const stored = this.#options.store.versionOf(key)
    if (stored === undefined) return deleted
    return stored === version ? !deleted : compare(stored, version) === "newer"
  }

  #snapshotApplied(from: string | undefined, version: string, rollback: boolean): void {
    const { report, store } = this.#options
    const resource = this.#resourceName
    this.#sawRollback = false
    this.#objectCount = store.size || store.replay().length
    if (from === undefined) report({ _tag: "Synced", resource, version, objects: this.size })
    else {
      if (rollback) report({ _tag: "RolledBack", resource, from, to: version })
      report({ _tag: "Relisted", resource, version, cause: this.#listCause })
    }
    for (const listener of this.#listeners) listener.onSnapshot?.(rollback)
    this.#syncedOrStopped.unsafeOpen()
  }
}
