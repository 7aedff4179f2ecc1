import { IndexedObjects } from "../../informer/lazyIndexes.js"
import type { Change } from "../../model/change.js"
import { type KubeObject, type Live, splitKey } from "../../model/object.js"
import type { OwnWriteSource } from "../../model/source.js"
import { compare, isOrderable } from "../../model/Version.js"
import { isAtOrPast, VersionQueue, type Watch } from "./versionQueue.js"

/** An informer, as far as the ledger needs it. */
export type Cache<A extends KubeObject> = Pick<OwnWriteSource<A>, "namespaces" | "versionIn" | "versionOf" | "get">

export const watchOf = (cache: Pick<OwnWriteSource, "namespaces">, key: string): Watch =>
  cache.namespaces && splitKey(key).namespace

/** What happened to the cache while one write was under way. */
export interface DuringWrite {
  /** The version that the write was based on, if it had one. */
  readonly baseVersion: string | undefined
  /** The version that the store had reached when the write was sent. */
  readonly storeVersionAtSend: string | undefined
  /** The objects whose deletion the store has seen since. A late response must not bring one back. */
  readonly deletedUids: ReadonlySet<string>
  /** The store has taken a snapshot since. */
  readonly snapshotApplied: boolean
}

/** What a controller has written that the store does not show yet. */
export interface Overlay<A> {
  readonly entries: ReadonlyMap<string, Live<A>>
  /** Takes a write's response, and says whether it was laid over the store. */
  offer(key: string, object: Live<A>, during: DuringWrite): boolean
  /** The store has made this change. */
  onStoreChange(change: Change<A>): void
  /** Removes the entries that some watches, or else all, have caught up with. */
  onBatchEnd(watches: Iterable<Watch> | undefined): void
  /** The same after the snapshot of one watch, or else of all. */
  onSnapshot(watch: Watch): void
  remove(key: string): void
}

/** Called for a written object that the store has gone past without showing it or its deletion. */
export type OnMissed<A> = (key: string, written: Live<A>) => void

/** For versions that can be ordered. */
export class OrderedOverlay<A extends KubeObject> implements Overlay<A> {
  readonly entries = new IndexedObjects<A>()
  /** The keys of entries whose deletion has been announced. */
  readonly #deleted = new Set<string>()
  readonly #awaited: VersionQueue
  readonly #cache: Cache<A>
  readonly #onMissed: OnMissed<A>

  constructor(cache: Cache<A>, onMissed: OnMissed<A>) {
    this.#cache = cache
    this.#onMissed = onMissed
    this.#awaited = new VersionQueue(
      (key) => watchOf(cache, key),
      (watch) => cache.versionIn(watch),
    )
  }

  offer(key: string, object: Live<A>, during: DuringWrite): boolean {
    const { resourceVersion, uid } = object.metadata
    const reached = this.#cache.versionIn(object.metadata.namespace)
    if (!isOrderable(resourceVersion) || isAtOrPast(this.entries.get(key)?.metadata.resourceVersion, resourceVersion)) {
      return false
    }
    // The store's version, and not the object's, or a late response would revive a deleted object.
    if (reached !== undefined && compare(resourceVersion, reached) !== "newer") {
      // A version that the store had passed beforehand is no news. Waking the writer would only repeat the write.
      if (!during.deletedUids.has(uid) && !isAtOrPast(during.storeVersionAtSend, resourceVersion))
        this.#reportIfMissed(key, object)
      return false
    }
    this.entries.set(key, object)
    this.#awaited.set(key, resourceVersion)
    this.#deleted.delete(key)
    return true
  }

  onStoreChange(change: Change<A>): void {
    if (change._tag !== "Deleted") return
    if (this.entries.get(change.key)?.metadata.uid === change.object.metadata.uid) this.#deleted.add(change.key)
  }

  onBatchEnd(watches: Iterable<Watch> | undefined): void {
    this.#awaited.takeDue(watches, this.#onReached)
  }

  onSnapshot(watch: Watch): void {
    this.onBatchEnd(watch === undefined ? undefined : [watch])
  }

  readonly #onReached = (key: string): void => {
    const object = this.entries.get(key)
    this.entries.delete(key)
    if (!this.#deleted.delete(key) && object !== undefined) this.#reportIfMissed(key, object)
  }

  remove(key: string): void {
    this.entries.delete(key)
    this.#awaited.delete(key)
    this.#deleted.delete(key)
  }

  #reportIfMissed(key: string, object: Live<A>): void {
    if (!isAtOrPast(this.#cache.versionOf(key), object.metadata.resourceVersion)) this.#onMissed(key, object)
  }
}

/** How many of a key's own earlier versions are remembered while the watch lags. */
const LINEAGE = 64

/** For opaque versions, where all that can be known is whether two are the same. */
export class OpaqueOverlay<A extends KubeObject> implements Overlay<A> {
  readonly entries = new IndexedObjects<A>()
  /** The entries that each entry has replaced. Their events are known to be older, so they do not evict it. */
  readonly #lineage = new Map<string, ReadonlyArray<string>>()
  readonly #cache: Cache<A>
  readonly #onMissed: OnMissed<A>

  constructor(cache: Cache<A>, onMissed: OnMissed<A>) {
    this.#cache = cache
    this.#onMissed = onMissed
  }

  offer(key: string, object: Live<A>, during: DuringWrite): boolean {
    const { resourceVersion, uid } = object.metadata
    if (during.deletedUids.has(uid)) return false
    if (during.snapshotApplied) {
      this.#reportIfMissed(key, object)
      return false
    }
    const previous = this.entries.get(key)?.metadata.resourceVersion
    const cached = previous ?? this.#cache.versionOf(key)
    if (cached !== during.baseVersion || cached === resourceVersion) return false
    this.entries.set(key, object)
    if (previous !== undefined) this.#lineage.set(key, [...(this.#lineage.get(key) ?? []), previous].slice(-LINEAGE))
    return true
  }

  onStoreChange(change: Change<A>): void {
    const { key } = change
    if (!this.entries.has(key) || change._tag === "Resync") return
    if (
      change._tag !== "Deleted" &&
      !change.fromSnapshot &&
      this.#lineage.get(key)?.includes(change.object.metadata.resourceVersion)
    )
      return
    this.remove(key)
  }

  /** The version that a watch has reached says nothing about any other. */
  onBatchEnd(): void {}

  onSnapshot(watch: Watch): void {
    const entries = [...this.entries].filter(([key]) => watch === undefined || splitKey(key).namespace === watch)
    for (const [key] of entries) this.remove(key)
    for (const [key, object] of entries) this.#reportIfMissed(key, object)
  }

  remove(key: string): void {
    this.entries.delete(key)
    this.#lineage.delete(key)
  }

  /** A snapshot that lacks the object may be from before the write, or after a deletion. In doubt, wake the writer. */
  #reportIfMissed(key: string, object: Live<A>): void {
    if (this.#cache.versionOf(key) === undefined) this.#onMissed(key, object)
  }
}
