import type { Change } from "../../model/change.js"
import { type KubeObject, keyOf, type Live } from "../../model/object.js"
import { isOrderable } from "../../model/Version.js"
import { oldVersionOf, versionOf } from "../../store/changes.js"
import { type Cache, hasReached, OpaqueOverlay, OrderedOverlay, type Overlay } from "./overlay.js"

/** Past these, the oldest held event is released and the oldest claim is forgotten: in doubt, deliver. */
const MOST_HELD = 256
const MOST_CLAIMS = 64

/** A write that is under way. */
export interface PendingWrite {
  readonly id: number
  /** Unknown for a create with `generateName`. */
  readonly key: string | undefined
  readonly base: string | undefined
  readonly reached: string | undefined
  readonly deletedUids: Set<string>
  snapshot: boolean
  /** The server may have been restored since the write was sent, and may use its version again. */
  claimVoid: boolean
  rolledBack: boolean
}

/** The proof that a version is our own work. */
export interface Claim {
  /** The version that ours directly follows. If the event follows another, it also stands for a foreign write. */
  readonly follows: { readonly version: string } | "nothing" | "anything"
  /** The key whose reconcile wrote. */
  readonly author: string
  /** Whether an update holds nothing but what the write asked for. If not, a webhook has changed the object too. */
  isAllOurs?(old: Live, object: Live): boolean
}

/** A successful write of an object that the informer selects. */
export interface Outcome<A> {
  /** The response, as the store would hold it. */
  readonly object: Live<A>
  readonly claim: Claim | undefined
}

/** Called for every change, in order. The echo of an own write comes with the key whose reconcile made it. */
export type OnRelease<A> = (change: Change<A>, author: string | undefined) => void

interface Held<A> {
  readonly change: Change<A>
  readonly admitted: boolean
  /** Only writes with a lower id had been sent when it came, so only they can have caused it. */
  readonly before: number
}

/** One controller's writes to the objects of one informer: which events are their echo, and what reads should see. */
export class Ledger<A extends KubeObject> {
  readonly #cache: Cache<A>
  readonly #ordered: boolean
  readonly #onRelease: OnRelease<A>
  readonly #overlay: Overlay<A>
  /** The writes under way by key, oldest first. */
  readonly #open = new Map<string | undefined, Array<PendingWrite>>()
  readonly #held = new Map<string, Array<Held<A>>>()
  readonly #claims = new Map<string, Map<string, Claim>>()
  /** Cached objects that a write of ours may have changed or deleted unseen, until a later one is answered. */
  readonly #outdated = new Set<string>()
  #nextId = 0

  /** The version up to which changes have been passed to `route`. A claim at or before it can have no echo left. */
  readonly #routed: () => string | undefined

  constructor(cache: Cache<A>, versions: "ordered" | "opaque", onRelease: OnRelease<A>, routed = () => cache.version) {
    this.#cache = cache
    this.#routed = routed
    this.#ordered = versions === "ordered"
    this.#onRelease = onRelease
    const onMissed = (key: string, written: Live<A>): void => this.#missed(key, written)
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

  /** Call this before a write is sent, since its echo can beat its response. */
  begin(key: string | undefined, base: string | undefined): PendingWrite {
    const id = this.#nextId++
    const write = {
      id,
      key,
      base,
      reached: this.#cache.version,
      deletedUids: new Set<string>(),
      snapshot: false,
      claimVoid: false,
      rolledBack: false,
    }
    this.#open.set(key, [...(this.#open.get(key) ?? []), write])
    return write
  }

  /** Call this however the write ended: `"refused"` if it surely changed nothing, `"unknown"` if we cannot see what. */
  end(write: PendingWrite, outcome: Outcome<A> | "refused" | "unknown"): void {
    const { key } = write
    if (typeof outcome === "object" && !write.rolledBack) this.#record(write, outcome)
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
    if (claim === undefined || write.claimVoid) return
    // A claim that nothing would ever end is not made.
    if (this.#ordered ? !isOrderable(version) : write.snapshot) return
    if (write.key === undefined && !overlaid) return
    const claims = this.#claims.get(key) ?? new Map<string, Claim>()
    this.#claims.set(key, claims.set(version, claim))
    const [oldest] = claims.keys()
    if (claims.size > MOST_CLAIMS && oldest !== undefined) claims.delete(oldest)
  }

  /** The store has made a change. Call `route` with it too, now or later. */
  observe(change: Change<A>): void {
    const { key } = change
    this.#overlay.changed(change)
    if (change._tag === "Deleted") {
      this.#outdated.delete(key)
      for (const write of [...(this.#open.get(key) ?? []), ...(this.#open.get(undefined) ?? [])]) {
        write.deletedUids.add(change.object.metadata.uid)
      }
    }
  }

  /** Releases a change, or holds it while a write to its key is under way. `admitted` is the plugins' verdict. */
  route(change: Change<A>, admitted: boolean): void {
    const { key } = change
    if (!this.#open.has(key)) {
      this.#deliver(change, admitted)
      return
    }
    const held = this.#held.get(key) ?? []
    this.#held.set(key, held)
    held.push({ change, admitted, before: this.#nextId })
    const oldest = held.length > MOST_HELD ? held.shift() : undefined
    if (oldest !== undefined) this.#deliver(oldest.change, oldest.admitted)
  }

  #release(key: string): void {
    const held = this.#held.get(key) ?? []
    const oldestOpen = this.#open.get(key)?.[0]?.id ?? Number.POSITIVE_INFINITY
    const kept = held.filter(({ before }) => before > oldestOpen)
    if (kept.length > 0) this.#held.set(key, kept)
    else this.#held.delete(key)
    for (const { change, admitted, before } of held) if (before <= oldestOpen) this.#deliver(change, admitted)
    this.#lapse(key)
  }

  #deliver(change: Change<A>, admitted: boolean): void {
    const author = this.#claims.size > 0 ? this.#authorOf(change) : undefined
    if (admitted) this.#onRelease(change, author)
  }

  #authorOf(change: Change<A>): string | undefined {
    const claims = this.#claims.get(change.key)
    if (claims === undefined || change._tag === "Deleted" || change._tag === "Resync") return undefined
    const version = versionOf(change)
    const claim = claims.get(version)
    claims.delete(version)
    if (claims.size === 0) this.#claims.delete(change.key)
    if (claim === undefined || change.fromSnapshot) return undefined
    const { follows, author } = claim
    if (change._tag === "Added") return follows === "anything" || follows === "nothing" ? author : undefined
    if (follows === "nothing" || (follows !== "anything" && oldVersionOf(change) !== follows.version)) return undefined
    return (claim.isAllOurs?.(change.old, change.object) ?? true) ? author : undefined
  }

  #lapse(key: string): void {
    const claims = this.#claims.get(key)
    if (claims === undefined || !this.#ordered || this.#open.has(key)) return
    for (const version of claims.keys()) if (hasReached(this.#routed(), version)) claims.delete(version)
    if (claims.size === 0) this.#claims.delete(key)
  }

  /** We wrote an object and the store went past it: it lived and died unseen, or the server has lost the write. */
  #missed(key: string, written: Live<A>): void {
    const object = this.#cache.get(key)
    this.#outdated.delete(key)
    this.route(
      object === undefined
        ? { _tag: "Deleted", key, object: written, finalStateUnknown: true, fromSnapshot: true }
        : { _tag: "Updated", key, object, old: written, fromSnapshot: true, rollback: true },
      true,
    )
  }

  /** The store has taken a batch of events. */
  advanced(): void {
    this.#overlay.advanced(false)
    for (const key of this.#claims.keys()) this.#lapse(key)
  }

  /** The store has taken a snapshot. */
  snapshot(rollback: boolean): void {
    for (const write of [...this.#open.values()].flat()) {
      write.snapshot = true
      write.rolledBack ||= rollback
    }
    if (rollback) this.#overlay.clear()
    if (rollback || !this.#ordered) this.#claims.clear()
    this.#overlay.advanced(true)
  }

  /** The watch has broken. A restored server would give our versions to other writes, and that need not show. */
  invalidateClaims(): void {
    for (const write of [...this.#open.values()].flat()) write.claimVoid = true
    this.#claims.clear()
  }
}
