import type { Change } from "../../model/change.js"
import { type KubeObject, type Live, splitKey } from "../../model/object.js"
import type { Listener, OwnWriteSource } from "../../model/source.js"
import { Ledger } from "./ledger.js"

/** What a controller does about one informer's changes. */
export interface ChangeHandler {
  /** `writtenByKey` is present on the echo of an own write, and is the key whose reconcile made it. */
  onChange(change: Change, writtenByKey: string | undefined): void
  /** A plugin's filter has rejected a change. */
  onRejected?(change: Change): void
  onRollback(): void
  onUndecodable?(key: string): void
  /** Whether any change to this object is sure to enqueue this key. */
  alwaysEnqueues(object: Live, key: string): boolean
}

export interface OwnWriteListenerOptions {
  readonly versions: "ordered" | "opaque"
  /** Changes reach the handlers through `deliver`, from a Stream that somebody has wrapped, and not from the source. */
  readonly throughStream: boolean
  readonly onClose: () => void
}

/** A controller's listener on one informer. It passes each change through the ledger, and on to the handlers. */
export class OwnWriteListener implements Listener<KubeObject> {
  readonly source: OwnWriteSource
  readonly ledger: Ledger<KubeObject>
  readonly throughStream: boolean
  /** Empty if the controller only reads this informer. */
  readonly handlers: Array<ChangeHandler> = []
  readonly close: () => void
  /** The version of the last live change that came through the Stream, for each of the informer's watches. */
  readonly #delivered = new Map<string | undefined, string>()

  constructor(source: OwnWriteSource, { versions, throughStream, onClose }: OwnWriteListenerOptions) {
    this.source = source
    this.throughStream = throughStream
    const release = (change: Change, writtenByKey: string | undefined): void => {
      for (const handler of this.handlers) handler.onChange(change, writtenByKey)
    }
    this.ledger = new Ledger(source, versions, release, (namespace) =>
      throughStream ? this.#delivered.get(source.namespaces && namespace) : source.versionIn(namespace),
    )
    const remove = source.addListener(this)
    this.close = () => {
      remove()
      onClose()
    }
  }

  onChange(change: Change, passedPluginFilters: boolean): void {
    this.ledger.onStoreChange(change)
    if (!passedPluginFilters) for (const handler of this.handlers) handler.onRejected?.(change)
    if (!this.throughStream) this.ledger.deliverOrHold(change, passedPluginFilters)
  }

  /** Takes a change from the wrapped Stream. */
  deliver(change: Change): void {
    this.ledger.deliverOrHold(change, true)
    if (change._tag === "Updated" && !change.fromSnapshot)
      this.#delivered.set(
        this.source.namespaces && splitKey(change.key).namespace,
        change.object.metadata.resourceVersion,
      )
  }

  onNamespaceLeft(namespace: string): void {
    this.#delivered.delete(namespace)
    this.ledger.onNamespaceLeft(namespace)
  }

  onSnapshot(rollback: boolean, namespace: string | undefined): void {
    this.ledger.onSnapshot(rollback, namespace)
    if (rollback) for (const handler of this.handlers) handler.onRollback()
  }

  onUndecodable(key: string): void {
    for (const handler of this.handlers) handler.onUndecodable?.(key)
  }

  onWatchError(namespace: string | undefined): void {
    this.ledger.invalidateClaims(namespace)
  }

  onBatchEnd(): void {
    this.ledger.onBatchEnd()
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
  /** `cached` accounts for every write of ours. If it is stale, an event is on its way. */
  readonly isCurrent: boolean
  /** Who gets that informer's changes. Empty if the controller only reads it. */
  readonly handlers: ReadonlyArray<ChangeHandler>
  /** The ledger of that informer. */
  readonly ledger?: Ledger<KubeObject> | undefined
}

const NOT_FOUND: Found = { isCurrent: false, handlers: [] }

export const findCached = (listeners: ReadonlyArray<OwnWriteListener>, key: string | undefined): Found => {
  if (key === undefined) return NOT_FOUND
  for (const { source, ledger, handlers } of listeners) {
    // An informer of an unknown cluster may hold another object under this name.
    const cached = source.cluster && ledger.cached(key)
    if (cached === undefined) continue
    const isCurrent = ledger.isCurrent(key) && !source.undecodable.has(key)
    return { cached, json: source.toServerJson(cached), isCurrent, handlers, ledger }
  }
  return NOT_FOUND
}
