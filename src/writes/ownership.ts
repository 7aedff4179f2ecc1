// What a write with `{ owner }` may do to the object that has the child's name.
import { at, isRecord } from "../internal/json.js"
import { remoteOwnerOf } from "../model/childLabels.js"
import { InvalidInput } from "../model/KubeError.js"
import type { OwnerReference } from "../model/MetaV1.js"
import { controllerOf } from "../model/Owner.js"
import { keyOf, type Live } from "../model/object.js"
import { type OwnerName, refersTo } from "../model/references.js"

/** What a look at an owner has shown. It is `"unknown"` if its resource is not known, or it may not be read. */
export type OwnerState = "live" | "deleting" | "gone" | "unknown"

export interface OwnedWrite {
  /** The child's kind. */
  readonly kind: string
  readonly owner: Live
  /** The finalizers that the owner waits for, if it is being deleted. */
  readonly deletion: ReadonlyArray<string> | undefined
  readonly manager: string | undefined
  readonly adopt: boolean
  /** The child names its owner by labels, and gets no owner reference. */
  readonly remote: boolean
}

export type OwnershipDecision =
  /** Send the manifest with the owner's reference. */
  | { readonly _tag: "Send" }
  /** Send it without. A deletion with `Orphan` removes the references, and one put back has the child collected after all. */
  | { readonly _tag: "Orphan" }
  /** First take off the reference to a controller that is gone. An apply removes only what its own manager applied. */
  | { readonly _tag: "Replace"; readonly reference: OwnerReference }
  | { readonly _tag: "Refuse"; readonly error: InvalidInput }
  /** Find out the state of this owner, and decide again. */
  | { readonly _tag: "LookUp"; readonly owner: OwnerName }

const OwnerDeletingKey: unique symbol = Symbol.for("effect-kube/OwnerDeleting")

/** Whether an error is, or was caused by, the refusal to give a child to an owner that is being deleted. */
export const isOwnerDeleting = (error: unknown, depth = 0): boolean =>
  isRecord(error) && (OwnerDeletingKey in error || (depth < 4 && isOwnerDeleting(error.cause, depth + 1)))

const refusal = (owner: Live, detail: string): InvalidInput =>
  new InvalidInput({ field: "owner", detail: `${owner.kind} ${keyOf(owner)} ${detail}` })

/** Trying again cannot help, and nothing is wrong, so a controller neither logs nor retries this refusal. */
const refuseQuietly = (owner: Live, detail: string): OwnershipDecision => ({
  _tag: "Refuse",
  error: Object.defineProperty(refusal(owner, detail), OwnerDeletingKey, { value: true }),
})

/** A controller puts its finalizer on objects that people have made, so that alone does not count. */
const hasWritten = (manager: string | undefined, child: Live): boolean => {
  const isOnly = (fields: unknown, name: string): boolean =>
    isRecord(fields) && name in fields && Object.keys(fields).length === 1
  const hasOnlyFinalizers = (fields: unknown): boolean =>
    isOnly(fields, "f:metadata") && isOnly(at(fields, "f:metadata"), "f:finalizers")
  return (child.metadata.managedFields ?? []).some(
    (entry) => entry.manager === manager && !entry.subresource && !hasOnlyFinalizers(entry.fieldsV1),
  )
}

/** Whether this manager alone has a reference, and by an apply, so that its next apply removes it. */
const isAppliedBy = (manager: string | undefined, { uid }: OwnerReference, child: Live): boolean => {
  const [only, ...others] = (child.metadata.managedFields ?? []).filter(({ fieldsV1 }) =>
    at(fieldsV1, "f:metadata", "f:ownerReferences", `k:${JSON.stringify({ uid })}`),
  )
  return others.length === 0 && only?.operation === "Apply" && only.manager === manager
}

/** `child` is `undefined` if no object has the name. `states` holds the owners that have been looked up, by uid. */
export const decideOwnership = (
  { kind, owner, deletion, manager, adopt, remote }: OwnedWrite,
  child: Live | undefined,
  states: ReadonlyMap<string, OwnerState>,
): OwnershipDecision => {
  const send: OwnershipDecision = { _tag: deletion?.includes("orphan") ? "Orphan" : "Send" }
  const ownState = deletion === undefined ? states.get(owner.metadata.uid) : "deleting"
  const askForOwner = (): OwnershipDecision => ({
    _tag: "LookUp",
    owner: { ...owner.metadata, apiVersion: owner.apiVersion, kind: owner.kind },
  })
  /** No garbage collector would remove a remote child that came after its owner's cleanup, as by a stale cache. */
  const sendRemote = (): OwnershipDecision => {
    if (ownState === undefined) return askForOwner()
    const isStale = !owner.metadata.deletionTimestamp && (ownState === "gone" || ownState === "deleting")
    return isStale ? refuseQuietly(owner, "is being deleted, and gets no new child") : send
  }
  if (child === undefined) {
    if (remote) return sendRemote()
    if (!deletion?.includes("foregroundDeletion")) return send
    // Each collected child would come back, and the deletion would never end.
    return refuseQuietly(owner, "is being deleted in the foreground, which a new child would hold up")
  }
  const refuse = (why: string): OwnershipDecision => ({
    _tag: "Refuse",
    error: refusal(owner, `cannot control ${kind} ${keyOf(child)}, ${why}`),
  })

  if (child.metadata.uid === owner.metadata.uid) return refuse("which is that same object")
  const reference = controllerOf(child)
  const controller: OwnerName | undefined = reference ?? remoteOwnerOf(child)
  if (controller?.uid === owner.metadata.uid) return send
  if (controller !== undefined) {
    // Without a new reference in its place, the child would be collected with its old controller.
    const state = remote && reference ? "live" : states.get(controller.uid)
    if (state === undefined) return { _tag: "LookUp", owner: controller }
    // Another uid of the same name is usually the earlier one, but the copy in hand may be the one that is gone.
    if (state !== "gone" && !(state === "unknown" && refersTo(controller, owner)))
      return refuse(`which ${controller.kind} ${keyOf(controller)} controls`)
  }
  if (reference !== undefined)
    return send._tag === "Orphan" || isAppliedBy(manager, reference, child) ? send : { _tag: "Replace", reference }

  // The child's watch may be ahead of the owner's, so the server is asked before an adoption, as a ReplicaSet's controller does.
  if (ownState === undefined) return askForOwner()
  const mayTake = adopt || hasWritten(manager, child)
  if (mayTake && remote) return sendRemote()
  if (ownState === "gone" || ownState === "deleting") {
    // An orphaned child that had no field but the reference shows no sign of its maker.
    return mayTake
      ? { _tag: "Orphan" }
      : refuseQuietly(owner, `is being deleted, and leaves ${kind} ${keyOf(child)} alone`)
  }
  if (mayTake) return send
  return refuse(
    `which somebody else has made: it shows no field of ${JSON.stringify(manager)}. It would be overwritten now, and deleted with its owner later. ` +
      "Choose another name, or pass adopt: true",
  )
}
