import type { Change } from "../../model/change.js"
import type { KubeObject, Live } from "../../model/object.js"
import type { Listener, Source } from "../../model/source.js"
import { versionOf } from "../../store/changes.js"
import { Ledger } from "./ledger.js"

/** What a controller does about one informer's changes. */
export interface Watcher {
  /** `author` is present on the echo of an own write, and is the key whose reconcile made it. */
  onChange(change: Change, author: string | undefined): void
  onRollback(): void
  onUndecodable?(key: string): void
  /** Whether any change to this object is sure to enqueue this key. */
  alwaysWakes(object: Live, key: string): boolean
}

export interface LinkOptions {
  readonly versions: "ordered" | "opaque"
  /** Changes reach the watchers through `deliver`, from a Stream that somebody has wrapped, and not from the source. */
  readonly throughStream: boolean
  readonly onClose: () => void
}

/** Ties one controller's ledger to one informer. */
export class Link implements Listener<KubeObject> {
  readonly source: Source
  readonly ledger: Ledger<KubeObject>
  readonly throughStream: boolean
  /** Empty if the controller only reads this informer. */
  readonly watchers: Array<Watcher> = []
  readonly close: () => void
  /** The version of the last live change that came through the Stream. */
  #delivered: string | undefined

  constructor(source: Source, { versions, throughStream, onClose }: LinkOptions) {
    this.source = source
    this.throughStream = throughStream
    const release = (change: Change, author: string | undefined): void => {
      for (const watcher of this.watchers) watcher.onChange(change, author)
    }
    this.ledger = new Ledger(source, versions, release, () => (throughStream ? this.#delivered : source.version))
    const remove = source.addListener(this)
    this.close = () => {
      remove()
      onClose()
    }
  }

  onChange(change: Change, admitted: boolean): void {
    this.ledger.observe(change)
    if (!this.throughStream) this.ledger.route(change, admitted)
  }

  /** Takes a change from the wrapped Stream. */
  deliver(change: Change): void {
    this.ledger.route(change, true)
    if (change._tag === "Updated" && !change.fromSnapshot) this.#delivered = versionOf(change)
  }

  onSnapshot(rollback: boolean): void {
    this.ledger.snapshot(rollback)
    if (rollback) for (const watcher of this.watchers) watcher.onRollback()
  }

  onUndecodable(key: string): void {
    for (const watcher of this.watchers) watcher.onUndecodable?.(key)
  }

  onWatchError(): void {
    this.ledger.invalidateClaims()
  }

  onBatchEnd(): void {
    this.ledger.advanced()
  }

  onStop(): void {
    this.close()
  }
}

/** What a controller's informers hold under one key. */
export interface Found {
  readonly cached?: Live | undefined
  /** The same as the server's JSON, if that can be had. */
  readonly json?: Live | undefined
  /**
   * The watchers of that informer, if `json` accounts for every write of ours and is stale only until an event comes.
   * Otherwise there are none.
   */
  readonly watchers: ReadonlyArray<Watcher>
}

export const lookUp = (links: ReadonlyArray<Link>, key: string | undefined): Found => {
  if (key === undefined) return { watchers: [] }
  for (const { source, ledger, watchers } of links) {
    // An informer of an unknown cluster may hold another object under this name.
    const cached = source.cluster && ledger.cached(key)
    if (cached === undefined) continue
    const current = ledger.isCurrent(key) && !source.undecodable.has(key)
    return { cached, json: source.toServerJson(cached), watchers: current ? watchers : [] }
  }
  return { watchers: [] }
}
