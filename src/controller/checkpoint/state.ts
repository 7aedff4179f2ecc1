import type { QueuedKey } from "../queue.js"

// What a checkpoint holds. One rule makes it safe: every change up to the remembered version of an object has either
// been reconciled, or has its keys among the pending ones. The mark covers objects that came later.
// All times are milliseconds since the epoch.

/** In place of the digest of a uid, for an object that keys have read and found absent. It has no version. */
export const ABSENT = "absent"

/** What is remembered of one object. */
export interface SeenObject {
  /** The digest of its uid. */
  readonly uid: string
  readonly version: string
  /**
   * The keys that it mapped to, or `undefined` if its mapper gave no answer. An object of the controller's own resource
   * has its key if it was managed, and else none.
   */
  readonly keys: ReadonlyArray<string> | undefined
}

/** What is remembered of one informer. */
export interface SourceState {
  /** The version that each of its watches had reached: by namespace if it has `namespaces`, and else under `""`. */
  readonly reached: ReadonlyMap<string, string>
  readonly nextResync: number | undefined
  readonly objects: ReadonlyMap<string, SeenObject>
}

export interface PendingKey extends QueuedKey {
  /** A managed object of this key has left the cache. */
  readonly departed: boolean
}

/** Digests of what a checkpoint is valid for. */
export interface Identity {
  readonly revision: string
  readonly cluster: string
  readonly sources: string
}

export interface State {
  readonly identity: Identity
  readonly takenAt: number
  /** The store's mark when it was taken. With `null` it cannot show that no handler has started since. 0.1.0 wrote none. */
  readonly mark: string | null | undefined
  /** In the order of the controller's informers: `for`, `owns`, `watches`, `children`, `reads`. */
  readonly sources: ReadonlyArray<SourceState>
  /** The longest due first. */
  readonly pending: ReadonlyArray<PendingKey>
}
