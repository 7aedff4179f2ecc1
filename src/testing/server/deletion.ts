import { at, type JsonRecord, own, sameJson, stringAt } from "../../internal/json.js"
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

/** How a deletion reaches the dependents: by one of the collector's two finalizers, or else in the background. */
type Policy = typeof ORPHAN | typeof FOREGROUND | "background"

const POLICIES: Readonly<Record<string, Policy>> = { Orphan: ORPHAN, Foreground: FOREGROUND, Background: "background" }

/** The first versions of these orphaned their Pods, and a delete that names no policy still does. */
const ORPHAN_BY_DEFAULT = ["jobs.batch", "replicationcontrollers"]

const policyInFinalizers = ({ object }: Stored): Policy | undefined =>
  ([ORPHAN, FOREGROUND] as const).find((finalizer) => object.metadata.finalizers?.includes(finalizer))

const policyOf = (stored: Stored, options: unknown): Policy =>
  own(POLICIES, stringAt(options, "propagationPolicy") ?? "") ??
  policyInFinalizers(stored) ??
  (ORPHAN_BY_DEFAULT.includes(stored.served.name) ? ORPHAN : "background")

/** A later delete may change the policy of one that is under way. */
const marked = ({ object }: Stored, time: string, policy: Policy): Document => {
  const { finalizers: before = [], generation, deletionTimestamp } = object.metadata
  const kept = before.filter((finalizer) => finalizer === policy || (finalizer !== ORPHAN && finalizer !== FOREGROUND))
  const finalizers = policy === "background" || kept.includes(policy) ? kept : [...kept, policy]
  if (deletionTimestamp !== undefined)
    return sameJson(finalizers, before) ? object : withMetadata(object, { finalizers })
  return withMetadata(object, {
    finalizers,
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
  const object = marked(stored, time, policyOf(stored, options))
  if (isEmpty(at(options, "dryRun"))) return save(storage, stored, object)
  return isFinished(object) ? undefined : object
}

const disown = (storage: Storage, stored: Stored, leaves: (uid: unknown) => boolean): void => {
  const ownerReferences = stored.object.metadata.ownerReferences?.filter(({ uid }) => !leaves(uid))
  storage.put(stored.served, withMetadata(stored.object, { ownerReferences }))
}

/** Whether a kind is namespaced, or `undefined` if the server does not serve it. */
export type ScopeOf = (apiVersion: unknown, kind: unknown) => boolean | undefined

/**
 * The collector looks an owner up by its kind and name, in the dependent's namespace, and compares the uid.
 * It cannot look up a kind that is not served, or a namespaced owner of a cluster-scoped object.
 */
const ownerState = (
  storage: Storage,
  scopeOf: ScopeOf,
  dependent: Stored,
  { apiVersion, kind, name, uid }: JsonRecord,
): "present" | "waiting" | "absent" | "unknown" => {
  const { namespace } = dependent.object.metadata
  const owner = storage.withUid(uid)
  const isNamespaced = owner && owner.served.kind === kind ? owner.served.namespaced : scopeOf(apiVersion, kind)
  // An owner that went with its definition was seen to go.
  if (isNamespaced === undefined) return storage.isGone(uid) ? "absent" : "unknown"
  if (isNamespaced && namespace === undefined) return "unknown"
  if (owner === undefined || owner.served.kind !== kind || owner.name !== name) return "absent"
  if (isNamespaced && owner.object.metadata.namespace !== namespace) return "absent"
  return waitsFor(owner, FOREGROUND) ? "waiting" : "present"
}

/** Takes the next step, if any is due, for an object as an owner and as a dependent. */
const attend = (storage: Storage, scopeOf: ScopeOf, stored: Stored, time: string): void => {
  const { uid, object } = stored
  const { ownerReferences = [], finalizers = [], deletionTimestamp } = object.metadata
  const release = (finalizer: string): void => {
    save(storage, stored, withMetadata(object, { finalizers: finalizers.filter((other) => other !== finalizer) }))
  }

  if (waitsFor(stored, ORPHAN)) {
    for (const dependent of storage.dependentsOf(uid)) disown(storage, dependent, (owner) => owner === uid)
    release(ORPHAN)
  } else if (waitsFor(stored, FOREGROUND)) {
    if (!storage.isBlocked(uid)) release(FOREGROUND)
  } else if (deletionTimestamp === undefined) {
    const states = ownerReferences.map((reference) => ownerState(storage, scopeOf, stored, reference))
    const leaving = ownerReferences.filter((_, index) => states[index] !== "present").map((owner) => owner.uid)
    if (leaving.length === 0 || states.includes("unknown")) return
    const waits = states.includes("waiting") && storage.hasDependents(uid)
    if (states.includes("present")) disown(storage, stored, (owner) => leaving.includes(owner))
    else save(storage, stored, marked(stored, time, waits ? FOREGROUND : (policyInFinalizers(stored) ?? "background")))
  }
}

/** Does what the garbage collector would about one commit. Its own writes are commits to be collected in turn. */
export const collect = (
  storage: Storage,
  scopeOf: ScopeOf,
  { resource, key, before, after }: Commit,
  time: string,
): void => {
  const subject = after ?? before
  if (subject === undefined) return
  if (after === undefined && resource === DEFINITIONS) for (const stored of storage.list(key)) storage.remove(stored)
  if (after === undefined && resource === "namespaces")
    for (const stored of storage.inNamespace(key)) save(storage, stored, marked(stored, time, "background"))
  const going = after === undefined || after.object.metadata.deletionTimestamp !== undefined
  const dependents = going ? storage.dependentsOf(subject.uid).map(({ uid }) => uid) : []
  const owners = before?.object.metadata.ownerReferences?.map(({ uid }) => uid) ?? []
  for (const uid of [...dependents, subject.uid, ...owners]) {
    const current = storage.withUid(uid)
    if (current) attend(storage, scopeOf, current, time)
  }
}
