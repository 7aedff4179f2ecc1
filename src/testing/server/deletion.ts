import { at, stringAt } from "../../internal/json.js"
import type { Call } from "./call.js"
import { DEFINITIONS } from "./catalog.js"
import { type Document, isEmpty, withMetadata } from "./document.js"
import { conflict } from "./refusals.js"
import type { Commit, Storage, Stored } from "./storage.js"

const ORPHAN = "orphan"
const FOREGROUND = "foregroundDeletion"

/** Whether nothing keeps a deleted object any longer. */
export const isFinished = ({ metadata }: Document): boolean =>
  metadata.deletionTimestamp !== undefined && isEmpty(metadata.finalizers)

const waitsFor = (stored: Stored | undefined, finalizer: string): boolean =>
  stored?.object.metadata.deletionTimestamp !== undefined &&
  stored.object.metadata.finalizers?.includes(finalizer) === true

const marked = ({ object }: Stored, time: string, finalizer: string | undefined): Document => {
  const { finalizers = [], generation, deletionTimestamp } = object.metadata
  if (deletionTimestamp !== undefined) return object
  return withMetadata(object, {
    finalizers: finalizer === undefined || finalizers.includes(finalizer) ? finalizers : [...finalizers, finalizer],
    generation: generation && generation + 1,
    deletionTimestamp: time,
    deletionGracePeriodSeconds: 0,
  })
}

/** Gives the object if it remains. */
const save = (storage: Storage, stored: Stored, object: Document): Document | undefined => {
  if (object === stored.object) return object
  if (!isFinished(object)) return storage.put(stored.served, object).object
  storage.remove(stored)
  return undefined
}

/** Answers a delete request. Gives the object if finalizers keep it. */
export const remove = (storage: Storage, stored: Stored, call: Call, time: string): Document | undefined => {
  const options = call.body ?? call.query
  for (const field of ["uid", "resourceVersion"]) {
    const expected = stringAt(options, "preconditions", field)
    if (expected === undefined || expected === stored.object.metadata[field]) continue
    throw conflict(
      stored.served,
      stored.name,
      `the ${field === "uid" ? "UID" : field} in the precondition is not the object's`,
    )
  }
  const policy = at(options, "propagationPolicy")
  const object = marked(stored, time, policy === "Orphan" ? ORPHAN : policy === "Foreground" ? FOREGROUND : undefined)
  if (isEmpty(at(options, "dryRun"))) return save(storage, stored, object)
  return isFinished(object) ? undefined : object
}

const disown = (storage: Storage, stored: Stored, leaves: (uid: unknown) => boolean): void => {
  const ownerReferences = stored.object.metadata.ownerReferences?.filter(({ uid }) => !leaves(uid))
  storage.put(stored.served, withMetadata(stored.object, { ownerReferences }))
}

/** Takes the next step, if any is due, for an object as an owner and as a dependent. */
const attend = (storage: Storage, stored: Stored, time: string): void => {
  const { uid, object } = stored
  const { ownerReferences = [], finalizers = [], deletionTimestamp } = object.metadata
  const release = (finalizer: string): void => {
    save(storage, stored, withMetadata(object, { finalizers: finalizers.filter((other) => other !== finalizer) }))
  }
  const leaving = (owner: unknown): boolean => storage.isGone(owner) || waitsFor(storage.withUid(owner), FOREGROUND)

  if (waitsFor(stored, ORPHAN)) {
    for (const dependent of storage.dependentsOf(uid)) disown(storage, dependent, (owner) => owner === uid)
    release(ORPHAN)
  } else if (waitsFor(stored, FOREGROUND)) {
    if (!storage.isBlocked(uid)) release(FOREGROUND)
  } else if (deletionTimestamp === undefined && ownerReferences.some((owner) => leaving(owner.uid))) {
    const waits = ownerReferences.some((owner) => storage.withUid(owner.uid)) && storage.hasDependents(uid)
    if (!ownerReferences.every((owner) => leaving(owner.uid))) disown(storage, stored, leaving)
    else save(storage, stored, marked(stored, time, waits ? FOREGROUND : undefined))
  }
}

/** Does what the garbage collector would about one commit. Its own writes are commits to be collected in turn. */
export const collect = (storage: Storage, { resource, key, before, after }: Commit, time: string): void => {
  const subject = after ?? before
  if (subject === undefined) return
  if (after === undefined && resource === DEFINITIONS) for (const stored of storage.list(key)) storage.remove(stored)
  if (after === undefined && resource === "namespaces")
    for (const stored of storage.inNamespace(key)) save(storage, stored, marked(stored, time, undefined))
  const going = after === undefined || after.object.metadata.deletionTimestamp !== undefined
  const dependents = going ? storage.dependentsOf(subject.uid).map(({ uid }) => uid) : []
  const owners = before?.object.metadata.ownerReferences?.map(({ uid }) => uid) ?? []
  for (const uid of [...dependents, subject.uid, ...owners]) {
    const current = storage.withUid(uid)
    if (current) attend(storage, current, time)
  }
}
