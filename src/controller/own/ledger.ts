import type { Change } from "../../model/change.js"
import { type KubeObject, keyOf, type Live, splitKey } from "../../model/object.js"
import { isOrderable } from "../../model/Version.js"
import { type Claim, type ClaimedState, expectedChanges, isEcho, type Undelivered } from "./claims.js"
import type { Applier, Rewrites } from "./matcher.js"
import { type Cache, type DuringWrite, OpaqueOverlay, OrderedOverlay, type Overlay, watchOf } from "./overlay.js"
import { isAtOrPast, VersionQueue, type Watch } from "./versionQueue.js"

// A controller's own write comes back twice: as the response, and as a watch event. Either can come first.
//
// - The **echo** is that watch event. It must not enqueue the key whose reconcile wrote, or a reconcile that writes
//   would trigger itself. It still enqueues every other key that it concerns.
// - A **claim** is the record, made from the response, that one `resourceVersion` of an object is our own write. An
//   event that matches a claim is an echo. While a write awaits its response, events for its object are held back,
//   since the claim cannot be made yet.
// - The **overlay** holds each response until the store has caught up with it. Reads inside a reconcile look there
//   first, and so see the controller's own writes.
//
// The ledger keeps all three, for one controller and one informer. It never drops an event: it only labels echoes.

/** Past these, the oldest held event is released and the oldest claim is forgotten: in doubt, deliver. */
const MOST_HELD = 256
const MOST_CLAIMS = 64

/** A write that has been sent and not yet answered, with what has happened to the cache meanwhile. */
export interface PendingWrite extends DuringWrite {
  /** Rises with each write, so it orders writes against held events. */
  readonly id: number
  /** Unknown for a create with `generateName`. */
  readonly key: string | undefined
  readonly namespace: string | undefined
  readonly deletedUids: Set<string>
  snapshotApplied: boolean
  /** The watch has failed since. The server may have been restored and may use this write's version again: no claim. */
  watchFailed: boolean
  /** The server has gone back in time since, or the namespace has left, so the response counts for nothing. */
  voided: boolean
}

/** A successful write of an object that the informer selects. */
export interface Outcome<A> {
  /** The response, as the store would hold it. */
  readonly object: Live<A>
  readonly claim: Claim | undefined
}

/** Called for every change, in order. The echo of an own write comes with the key whose reconcile made it. */
export type OnRelease<A> = (change: Change<A>, writtenByKey: string | undefined) => void

interface Held<A> {
  readonly change: Change<A>
  readonly passedPluginFilters: boolean
  /** Only writes with a lower id had been sent when it came, so only they can have caused it. */
  readonly nextWriteId: number
}

/** Tests for the keys of one of an informer's `namespaces`, or without one for all of its keys. */
const isIn =
  (namespace: string | undefined) =>
  (key: string): boolean =>
    namespace === undefined || key.startsWith(`${namespace}/`)

/** One controller's writes to the objects of one informer: which events are their echo, and what reads should see. */
export class Ledger<A extends KubeObject> {
  readonly #cache: Cache<A>
  readonly #ordered: boolean
  readonly #onRelease: OnRelease<A>
  readonly #overlay: Overlay<A>
  /** The writes under way by key, oldest first. */
  readonly #open = new Map<string | undefined, Array<PendingWrite>>()
  readonly #held = new Map<string, Array<Held<A>>>()
  readonly #claims = new Map<string, Map<string, ClaimedState<A>>>()
  /** Each key with ordered claims waits here for the oldest of them, unless a write to it is under way. */
  readonly #expiring: VersionQueue
  /** The watches that have changed the store in this batch. */
  readonly #advanced = new Set<Watch>()
  /** Cached objects that a write of ours may have changed or deleted unseen, until a later one is answered. */
  readonly #outdated = new Set<string>()
  /** By key and then by applier, what the server made of the last apply. Only applies that it rewrote have an entry. */
  readonly #rewrites = new Map<string, Map<string, Rewrites>>()
  #nextId = 0

  /** The version up to which changes have been passed to `deliverOrHold`. A claim at or before it can have no echo left. */
  readonly #deliveredVersion: (namespace: string | undefined) => string | undefined

  constructor(
    cache: Cache<A>,
    versions: "ordered" | "opaque",
    onRelease: OnRelease<A>,
    deliveredVersion = (namespace: string | undefined) => cache.versionIn(namespace),
  ) {
    this.#cache = cache
    this.#deliveredVersion = deliveredVersion
    this.#ordered = versions === "ordered"
    this.#onRelease = onRelease
    this.#expiring = new VersionQueue((key) => watchOf(cache, key), deliveredVersion)
    const onMissed = (key: string, written: Live<A>): void => this.#deliverMissedWrite(key, written)
    this.#overlay = this.#ordered ? new OrderedOverlay(cache, onMissed) : new OpaqueOverlay(cache, onMissed)
  }

  get overlay(): ReadonlyMap<string, Live<A>> {
    return this.#overlay.entries
  }

  /** How many events, claims and objects it holds. This is zero whenever no write is under way and the store has caught up. */
  get size(): number {
    return this.#open.size + this.#held.size + this.#claims.size + this.overlay.size
  }

  /** The object that reads give. */
  cached(key: string): Live<A> | undefined {
    return this.overlay.get(key) ?? this.#cache.get(key)
  }

  /** Whether the cached object accounts for every write of ours. */
  isCurrent(key: string): boolean {
    return !this.#outdated.has(key) && !this.#open.has(key)
  }

  rewritesOf(key: string, { manager, subresource }: Applier): Rewrites | undefined {
    return this.#rewrites.get(key)?.get(`${subresource} ${manager}`)
  }

  /** Call this only for a cached object. They are forgotten when it leaves the cache. */
  setRewrites(key: string, { manager, subresource }: Applier, rewrites: Rewrites): void {
    const all = this.#rewrites.get(key) ?? new Map<string, Rewrites>()
    if (rewrites.size > 0) all.set(`${subresource} ${manager}`, rewrites)
    else all.delete(`${subresource} ${manager}`)
    if (all.size > 0) this.#rewrites.set(key, all)
    else this.#rewrites.delete(key)
  }

  /** The changes that are held back, and those that lead from the store to the overlay. Nothing is used up. */
  undelivered(): Array<Undelivered<A>> {
    const held = [...this.#held.values()].flat().filter(({ passedPluginFilters }) => passedPluginFilters)
    return [
      ...held.map(({ change }) => ({ change, writtenByKey: undefined })),
      ...[...this.overlay].flatMap(([key, written]) =>
        expectedChanges(key, this.#cache.get(key), [...(this.#claims.get(key)?.values() ?? [])], written),
      ),
    ]
  }

  /** Call this before a write is sent, since its echo can beat its response. */
  begin(key: string | undefined, baseVersion: string | undefined, namespace?: string): PendingWrite {
    const id = this.#nextId++
    const write = {
      id,
      key,
      namespace,
      baseVersion,
      storeVersionAtSend: this.#cache.versionIn(namespace),
      deletedUids: new Set<string>(),
      snapshotApplied: false,
      watchFailed: false,
      voided: false,
    }
    this.#open.set(key, [...(this.#open.get(key) ?? []), write])
    return write
  }

  /** Call this however the write ended: `"refused"` if it surely changed nothing, `"unknown"` if we cannot see what. */
  end(write: PendingWrite, outcome: Outcome<A> | "refused" | "unknown"): void {
    const { key } = write
    if (typeof outcome === "object" && !write.voided) this.#record(write, outcome)
    else if (outcome !== "refused" && key !== undefined && this.cached(key) !== undefined) this.#outdated.add(key)
    const others = this.#open.get(key)?.filter((other) => other !== write) ?? []
    if (others.length > 0) this.#open.set(key, others)
    else this.#open.delete(key)
    if (key !== undefined) this.#release(key)
  }

  #record(write: PendingWrite, { object, claim }: Outcome<A>): void {
    const key = keyOf(object)
    const version = object.metadata.resourceVersion
    this.#outdated.delete(key)
    const overlaid = this.#overlay.offer(key, object, write)
    if (claim === undefined || write.watchFailed) return
    // A claim that nothing would ever end is not made.
    if (this.#ordered ? !isOrderable(version) : write.snapshotApplied) return
    if (write.key === undefined && !overlaid) return
    const claims = this.#claims.get(key) ?? new Map<string, ClaimedState<A>>()
    this.#claims.set(key, claims.set(version, { ...claim, object }))
    const [oldest] = claims.keys()
    if (claims.size > MOST_CLAIMS && oldest !== undefined) claims.delete(oldest)
    this.#awaitExpiry(key)
  }

  /** Tells the overlay and the pending writes of a change in the store. Call `deliverOrHold` with it too, now or later. */
  onStoreChange(change: Change<A>): void {
    const { key } = change
    this.#overlay.onStoreChange(change)
    if (this.#cache.namespaces && this.size > 0) this.#advanced.add(watchOf(this.#cache, key))
    if (change._tag === "Deleted") {
      this.#outdated.delete(key)
      this.#rewrites.delete(key)
      for (const write of [...(this.#open.get(key) ?? []), ...(this.#open.get(undefined) ?? [])]) {
        write.deletedUids.add(change.object.metadata.uid)
      }
    }
  }

  /** Passes a change to `onRelease`, or holds it back while a write to its key awaits its response. */
  deliverOrHold(change: Change<A>, passedPluginFilters: boolean): void {
    const { key } = change
    if (!this.#open.has(key)) {
      this.#deliver(change, passedPluginFilters)
      return
    }
    const held = this.#held.get(key) ?? []
    this.#held.set(key, held)
    held.push({ change, passedPluginFilters, nextWriteId: this.#nextId })
    const oldest = held.length > MOST_HELD ? held.shift() : undefined
    if (oldest !== undefined) this.#deliver(oldest.change, oldest.passedPluginFilters)
  }

  /** Delivers the held events that no write still under way can have caused. */
  #release(key: string): void {
    const held = this.#held.get(key) ?? []
    const oldestOpen = this.#open.get(key)?.[0]?.id ?? Number.POSITIVE_INFINITY
    const kept = held.filter(({ nextWriteId }) => nextWriteId > oldestOpen)
    if (kept.length > 0) this.#held.set(key, kept)
    else this.#held.delete(key)
    for (const { change, passedPluginFilters, nextWriteId } of held)
      if (nextWriteId <= oldestOpen) this.#deliver(change, passedPluginFilters)
    this.#expireClaims(key)
  }

  #deliver(change: Change<A>, passedPluginFilters: boolean): void {
    const writtenByKey = this.#claims.size > 0 ? this.#writtenByKeyOf(change) : undefined
    if (passedPluginFilters) this.#onRelease(change, writtenByKey)
  }

  /** If a change is an echo, gives the key whose reconcile wrote. It uses up the claim. */
  #writtenByKeyOf(change: Change<A>): string | undefined {
    const claims = this.#claims.get(change.key)
    if (claims === undefined || change._tag === "Deleted" || change._tag === "Resync") return undefined
    const version = change.object.metadata.resourceVersion
    const claim = claims.get(version)
    claims.delete(version)
    this.#awaitExpiry(change.key)
    return claim !== undefined && !change.fromSnapshot && isEcho(change, claim) ? claim.writtenByKey : undefined
  }

  /** Forgets the claims at versions that the watch has gone past, since their echo can no longer come. */
  #expireClaims(key: string): void {
    const claims = this.#claims.get(key)
    if (claims === undefined || !this.#ordered || this.#open.has(key)) return
    const delivered = this.#deliveredVersion(splitKey(key).namespace)
    for (const version of claims.keys()) if (isAtOrPast(delivered, version)) claims.delete(version)
    this.#awaitExpiry(key)
  }

  /** Call this whenever a key's claims have changed. */
  #awaitExpiry(key: string): void {
    const versions = [...(this.#claims.get(key)?.keys() ?? [])]
    if (versions.length === 0) {
      this.#claims.delete(key)
      this.#expiring.delete(key)
    } else if (this.#ordered)
      this.#expiring.set(
        key,
        versions.reduce((a, b) => (isAtOrPast(a, b) ? b : a)),
      )
  }

  /**
   * The store has gone past the version of our write without showing it: the object was created and deleted unseen, or
   * the server has lost the write. No event will say so, so this makes one up, and the writer reconciles again.
   */
  #deliverMissedWrite(key: string, written: Live<A>): void {
    const object = this.#cache.get(key)
    this.#outdated.delete(key)
    this.#rewrites.delete(key)
    this.deliverOrHold(
      object === undefined
        ? { _tag: "Deleted", key, object: written, finalStateUnknown: true, fromSnapshot: true }
        : { _tag: "Updated", key, object, old: written, fromSnapshot: true, rollback: true },
      true,
    )
  }

  /** The store has taken a batch of events. */
  onBatchEnd(): void {
    // A batch comes from one watch. One that changed nothing, such as a bookmark, does not say from which.
    const watches = this.#advanced.size > 0 ? [...this.#advanced] : undefined
    if (watches) this.#advanced.clear()
    this.#overlay.onBatchEnd(watches)
    this.#expiring.takeDue(watches, (key) => this.#expireClaims(key))
  }

  /** The store has taken a snapshot, of one of its `namespaces` or of everything. A rollback is of the whole server. */
  onSnapshot(rollback: boolean, snapshotNamespace?: string): void {
    const namespace = rollback ? undefined : snapshotNamespace
    for (const write of this.#writesIn(namespace)) {
      write.snapshotApplied = true
      write.voided ||= rollback
    }
    if (rollback) for (const key of this.overlay.keys()) this.#overlay.remove(key)
    if (rollback || !this.#ordered) this.#forgetClaims(namespace)
    this.#overlay.onSnapshot(namespace)
  }

  /** The watch has failed. A restored server would give our versions to other writes, and that need not show. */
  invalidateClaims(namespace?: string): void {
    for (const write of this.#writesIn(namespace)) write.watchFailed = true
    this.#forgetClaims(namespace)
  }

  /** No event will come for the writes there. What they wrote, such as a finalizer, is an object's last known state. */
  onNamespaceLeft(namespace: string): void {
    for (const write of this.#writesIn(namespace)) write.voided = true
    this.#forgetClaims(namespace)
    for (const [key, written] of [...this.overlay]) {
      if (!isIn(namespace)(key)) continue
      this.#overlay.remove(key)
      this.#deliverMissedWrite(key, written)
    }
  }

  #writesIn(namespace: string | undefined): Array<PendingWrite> {
    return [...this.#open.values()].flat().filter((write) => namespace === undefined || write.namespace === namespace)
  }

  #forgetClaims(namespace: string | undefined): void {
    for (const key of [...this.#claims.keys()].filter(isIn(namespace))) {
      this.#claims.delete(key)
      this.#expiring.delete(key)
    }
  }
}
