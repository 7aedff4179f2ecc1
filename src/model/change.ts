import type { KubeObject, Live } from "./object.js"

/** The key is new to the subscriber. */
export interface Added<A = KubeObject> {
  readonly _tag: "Added"
  readonly key: string
  readonly object: Live<A>
  /** The object is part of the state that the subscriber starts from. */
  readonly initial: boolean
  /** A list caused this change, and not a live event. */
  readonly fromSnapshot: boolean
}

/**
 * The same object, by uid, has changed. Its `resourceVersion` may be that of `old`: a relist can bring other content
 * under one version, after a rollback or once the server fills in a new default. The parts that it left equal are the
 * same objects in `old` and in `object`.
 */
export interface Updated<A = KubeObject> {
  readonly _tag: "Updated"
  readonly key: string
  readonly object: Live<A>
  readonly old: Live<A>
  /** A list caused this change, so it may stand for several writes. */
  readonly fromSnapshot: boolean
  /** The server went back in time, as after a restore of etcd. Only then can `object` be older than `old`. */
  readonly rollback: boolean
}

/** The object was deleted, or no longer matches the informer's selectors. */
export interface Deleted<A = KubeObject> {
  readonly _tag: "Deleted"
  readonly key: string
  readonly object: Live<A>
  /** The deletion itself was not seen, so `object` is the last one known and may be out of date. */
  readonly finalStateUnknown: boolean
  /** A list caused this change, and not a live event. */
  readonly fromSnapshot: boolean
}

/** Nothing changed: the subscriber's resync period came round. `old` and `object` are one object. */
export interface Resync<A = KubeObject> {
  readonly _tag: "Resync"
  readonly key: string
  readonly object: Live<A>
  readonly old: Live<A>
  readonly fromSnapshot: false
}

/** What a subscriber is told. The objects are shared with the cache, and frozen. */
export type Change<A = KubeObject> = Added<A> | Updated<A> | Deleted<A> | Resync<A>

export const statesOf = <A>(change: Change<A>): ReadonlyArray<Live<A>> =>
  change._tag === "Updated" ? [change.old, change.object] : [change.object]
