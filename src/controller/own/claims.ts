import type { Added, Change, Updated } from "../../model/change.js"
import type { KubeObject, Live } from "../../model/object.js"

/** Says that one version of an object is our own write, so that the event with that version is an echo. */
export interface Claim {
  /** The version that ours directly follows. If the event follows another, it also stands for a foreign write. */
  readonly follows: { readonly version: string } | "nothing" | "anything"
  /** The key whose reconcile wrote. */
  readonly writtenByKey: string
  /** Whether an update holds nothing but what the write asked for. If not, a webhook has changed the object too. */
  isAllOurs?(old: Live, object: Live): boolean
}

/** A change that the controller has yet to be told of, with the key whose reconcile made it if it is sure to be an echo. */
export interface Undelivered<A = KubeObject> {
  readonly change: Change<A>
  readonly writtenByKey: string | undefined
}

/** A claim, with the state of the object at the claimed version. */
export interface ClaimedState<A> extends Claim {
  readonly object: Live<A>
}

/** Whether the change that led to a claimed version is our write and nothing else. */
export const isEcho = <A>(change: Added<A> | Updated<A>, claim: Claim): boolean => {
  const { follows } = claim
  if (change._tag === "Added") return follows === "anything" || follows === "nothing"
  if (follows === "nothing" || (follows !== "anything" && change.old.metadata.resourceVersion !== follows.version))
    return false
  return claim.isAllOurs?.(change.old, change.object) ?? true
}

/**
 * The changes that take an object from its stored state to the one that our last write left, before their events have
 * come. They are echoes only as far as the claims form an unbroken chain, since a gap may hold a foreign write.
 */
export const expectedChanges = <A extends KubeObject>(
  key: string,
  stored: Live<A> | undefined,
  claims: ReadonlyArray<ClaimedState<A>>,
  written: Live<A>,
): Array<Undelivered<A>> => {
  const changes: Array<Undelivered<A>> = []
  let old = stored
  if (old !== undefined && old.metadata.uid !== written.metadata.uid) {
    const change = { _tag: "Deleted", key, object: old, finalStateUnknown: true, fromSnapshot: true } as const
    changes.push({ change, writtenByKey: undefined })
    old = undefined
  }
  const changeTo = (object: Live<A>): Added<A> | Updated<A> =>
    old === undefined
      ? { _tag: "Added", key, object, initial: false, fromSnapshot: true }
      : { _tag: "Updated", key, object, old, fromSnapshot: true, rollback: false }
  for (const claim of claims) {
    const change = changeTo(claim.object)
    // Only a create proves that nobody else made an object that the store lacks.
    if ((old === undefined && claim.follows !== "nothing") || !isEcho(change, claim)) continue
    changes.push({ change, writtenByKey: claim.writtenByKey })
    old = claim.object
  }
  if (old?.metadata.resourceVersion !== written.metadata.resourceVersion)
    changes.push({ change: changeTo(written), writtenByKey: undefined })
  return changes
}
