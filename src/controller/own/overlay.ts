import type { Change } from "../../model/change.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { Source } from "../../model/source.js"
import { compare, isOrderable } from "../../model/Version.js"

/** An informer, as far as the ledger needs it. */
export type Cache<A extends KubeObject> = Pick<Source<A>, "versionIn" | "versionOf" | "get">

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
  /** Removes the entries that the store has caught up with. Called after each batch of events, and each snapshot, with the keys that it covers. */
  prune(inSnapshot?: (key: string) => boolean): void
  remove(key: string): void
}

/** Called for a written object that the store has gone past without showing it or its deletion. */
export type OnMissed<A> = (key: string, written: Live<A>) => void

export const isAtOrPast = (version: string | undefined, other: string): boolean =>
  version !== undefined && (version === other || compare(version, other) === "newer")

/** For versions that can be ordered. */
export class OrderedOverlay<A extends KubeObject> implements Overlay<A> {
  readonly entries = new Map<string, Live<A>>()
  /** The keys of entries whose deletion has been announced. */
  readonly #deleted = new Set<string>()
  readonly #cache: Cache<A>
  readonly #onMissed: OnMissed<A>

  constructor(cache: Cache<A>, onMissed: OnMissed<A>) {
    this.#cache = cache
    this.#onMissed = onMissed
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
    this.#deleted.delete(key)
    return true
  }

  onStoreChange(change: Change<A>): void {
    if (change._tag !== "Deleted") return
    if (this.entries.get(change.key)?.metadata.uid === change.object.metadata.uid) this.#deleted.add(change.key)
  }

  prune(): void {
    for (const [key, object] of this.entries) {
      if (!isAtOrPast(this.#cache.versionIn(object.metadata.namespace), object.metadata.resourceVersion)) continue
      this.entries.delete(key)
      if (!this.#deleted.delete(key)) this.#reportIfMissed(key, object)
    }
  }

  remove(key: string): void {
    this.entries.delete(key)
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
  readonly entries = new Map<string, Live<A>>()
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

  prune(inSnapshot?: (key: string) => boolean): void {
    if (inSnapshot === undefined) return
    const entries = [...this.entries].filter(([key]) => inSnapshot(key))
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
