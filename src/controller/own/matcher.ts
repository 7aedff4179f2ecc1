import * as Either from "effect/Either"
import { hasExactIntegers } from "../../internal/exactJson.js"
import { at, cloneJson, isRecord, type JsonRecord, own, sameJson } from "../../internal/json.js"

// Would a write change this object? Each answer here errs towards sending the write.

/** Metadata that names an object or belongs to the server. No manager owns it. */
export const SERVER_KEPT = [
  "selfLink",
  "name",
  "namespace",
  "uid",
  "resourceVersion",
  "creationTimestamp",
  "generation",
  "managedFields",
]

/** Nothing deeper is looked at, so no object can overflow the stack. */
const DEEPEST = 200

export const without = (record: unknown, keys: ReadonlyArray<string>): JsonRecord =>
  Object.fromEntries(Object.entries(isRecord(record) ? record : {}).filter(([key]) => !keys.includes(key)))

const membersOf = (owned: unknown): Array<string> =>
  isRecord(owned) ? Object.keys(owned).filter((key) => key !== ".") : []

const definedKeys = (record: JsonRecord): Array<string> =>
  Object.keys(record).filter((key) => record[key] !== undefined)

/** The record with this field, or without it if the field is empty. */
const withUnlessEmpty = (record: unknown, key: string, value: JsonRecord): JsonRecord => ({
  ...without(record, [key]),
  ...(definedKeys(value).some((name) => name !== ".") && { [key]: value }),
})

/** Leaves out one annotation, of an object or, with the prefix `f:`, of a set of fields. */
const withoutAnnotation = (value: unknown, annotation: string, prefix = ""): JsonRecord => {
  const [metadata, annotations] = [`${prefix}metadata`, `${prefix}annotations`]
  const kept = without(at(value, metadata, annotations), [prefix + annotation])
  return withUnlessEmpty(value, metadata, withUnlessEmpty(at(value, metadata), annotations, kept))
}

/** Whether a list item is the one that a member of a field set (`k:{…}` or `v:…`) stands for. */
export const namesItem = (member: string, item: unknown, allowDefaults: boolean): boolean => {
  const id: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(member.slice(2))))
  if (member.startsWith("v:")) return sameJson(id, item)
  if (!member.startsWith("k:") || !isRecord(id) || !isRecord(item)) return false
  return Object.entries(id).every(
    ([key, value]) => sameJson(own(item, key), value) || (allowDefaults && own(item, key) === undefined),
  )
}

/** A field that the server stores otherwise than it was applied: with defaults inside it, respelled, or not at all. */
interface Rewrite {
  readonly applied: unknown
  readonly stored: unknown
  /** The manager's set of fields there. */
  readonly ours: unknown
}

/** The rewrites of one apply, by the path of members that leads to each in the manager's set of fields. */
export type Rewrites = ReadonlyMap<string, Rewrite>

/** Who owns what at one place in an object. */
interface Ownership {
  /** The set of fields that our manager has applied there. */
  readonly ours: unknown
  /** The same for each other manager that has anything there. */
  readonly others: ReadonlyArray<unknown>
  /** A built-in kind stores no empty list. */
  readonly builtIn: boolean
  /** No kind stores an empty map or list in its own `metadata`. */
  readonly inMetadata: boolean
  readonly depth: number
  readonly path: string
  /** Asked about a field that does not match. It says whether the server is known to make just this of it. */
  readonly isRewrite: (path: string, rewrite: Rewrite) => boolean
}

const descend = (place: Ownership, member: string): Ownership => ({
  ours: at(place.ours, member),
  others: place.others.map((other) => at(other, member)).filter((other) => other !== undefined),
  builtIn: place.builtIn,
  inMetadata: place.inMetadata || (member === "f:metadata" && (place.depth === 0 || place.builtIn)),
  depth: place.depth + 1,
  path: `${place.path}\n${member}`,
  isRewrite: place.isRewrite,
})

/**
 * Whether a value is nothing but empty maps and lists that would not be stored. Managers that apply such a value take
 * its ownership from each other on every apply, so that must not count as a difference.
 */
const storesNothing = (desired: unknown, live: unknown, place: Ownership): boolean => {
  if (typeof desired !== "object" || place.depth > DEEPEST) return false
  const keys = isRecord(desired) ? definedKeys(desired) : []
  if (Array.isArray(desired) && desired.length > 0) return false
  if (!membersOf(place.ours).every((member) => keys.includes(member.slice(2)))) return false
  if (keys.length > 0) {
    return (
      live !== undefined &&
      keys.every((key) => storesNothing(at(desired, key), at(live, key), descend(place, `f:${key}`)))
    )
  }
  // Where others own single members, an empty value adds nothing and removes nothing.
  if (live !== undefined) return desired !== null && place.others.some((other) => membersOf(other).length > 0)
  // A field that has an owner and no value is one that the server does not store.
  return (
    place.ours !== undefined || place.others.length > 0 || place.inMetadata || (place.builtIn && Array.isArray(desired))
  )
}

const sameList = (desired: ReadonlyArray<unknown>, live: ReadonlyArray<unknown>, place: Ownership): boolean => {
  const members = membersOf(place.ours)
  let previous = -1
  return (
    members.length === desired.length &&
    desired.every((item) => {
      const member = members.find((m) => namesItem(m, item, false)) ?? members.find((m) => namesItem(m, item, true))
      if (member === undefined) return false
      const position = live.findIndex((other) => namesItem(member, other, false))
      // An apply also puts its items in its own order.
      if (position <= previous) return false
      previous = position
      return sameOwned(item, live[position], descend(place, member))
    })
  )
}

/** Whether the manager owns exactly the fields of a record that would be stored, and each has its value. */
const sameFields = (desired: JsonRecord, live: unknown, place: Ownership): boolean =>
  membersOf(place.ours).every((member) => member.startsWith("f:") && own(desired, member.slice(2)) !== undefined) &&
  definedKeys(desired).every((key) => {
    const inner = descend(place, `f:${key}`)
    const [applied, stored] = [desired[key], at(live, key)]
    return (
      sameOwned(applied, stored, inner) ||
      storesNothing(applied, stored, inner) ||
      place.isRewrite(inner.path, { applied, stored, ours: inner.ours })
    )
  })

/** Frozen parts of cached objects, each with the set of fields that is known to cover all of it and no more. */
const whollyOwned = new WeakMap<object, unknown>()

const noRewrites = (): boolean => false

const sameOwned = (desired: unknown, live: unknown, place: Ownership): boolean => {
  if (!isRecord(place.ours) || place.depth > DEEPEST) return false
  if (desired !== live || typeof live !== "object" || live === null || !Object.isFrozen(live))
    return sameContent(desired, live, place)
  // The manifest has the cached part itself. Its values match, but the manager may still not own them.
  if (whollyOwned.get(live) === place.ours) return true
  const strictly = { ...place, others: [], builtIn: false, inMetadata: false, isRewrite: noRewrites }
  if (!sameContent(live, live, strictly)) return place.isRewrite !== noRewrites && sameContent(live, live, place)
  whollyOwned.set(live, place.ours)
  return true
}

const sameContent = (desired: unknown, live: unknown, place: Ownership): boolean => {
  if (membersOf(place.ours).length === 0) return sameJson(desired, live)
  if (Array.isArray(desired)) return Array.isArray(live) && sameList(desired, live, place)
  return isRecord(desired) && sameFields(desired, live, place)
}

export interface Applier {
  readonly manager: string | undefined
  readonly subresource: string | undefined
  /** An annotation that must not count as a difference. */
  readonly ignore: string
}

/** The entry of an object's `managedFields` that holds what a manager has applied. */
export const managedFieldsOf = (
  live: unknown,
  apiVersion: unknown,
  { manager, subresource }: Omit<Applier, "ignore">,
): unknown => {
  const entries = at(live, "metadata", "managedFields")
  return (Array.isArray(entries) ? entries : []).find(
    (entry) =>
      at(entry, "manager") === manager &&
      at(entry, "operation") === "Apply" &&
      at(entry, "subresource") === subresource &&
      at(entry, "apiVersion") === apiVersion,
  )
}

const matches = (
  desired: unknown,
  live: unknown,
  { manager, subresource, ignore }: Applier,
  isRewrite: Ownership["isRewrite"],
): boolean => {
  const entry = managedFieldsOf(live, at(desired, "apiVersion"), { manager, subresource })
  if (entry === undefined) return false
  const metadata = without(at(desired, "metadata"), SERVER_KEPT)
  const fields = withoutAnnotation({ ...without(desired, ["apiVersion", "kind"]), metadata }, ignore)
  const others = [at(live, "metadata", "managedFields")].flat().filter((other) => other !== entry)
  return sameFields(fields, live, {
    ours: withoutAnnotation(at(entry, "fieldsV1"), ignore, "f:"),
    others: others.map((other) => at(other, "fieldsV1")),
    builtIn: !String(at(desired, "apiVersion")).includes("."),
    inMetadata: false,
    depth: 0,
    path: "",
    isRewrite,
  })
}

/**
 * Whether a server-side apply of `desired` is sure to change nothing. A manager that owns nothing never matches.
 * `rewrites` are those of this manager's last apply to the object.
 */
export const matchesApplied = (desired: unknown, live: unknown, applier: Applier, rewrites?: Rewrites): boolean =>
  ["uid", "resourceVersion"].every((precondition) => {
    const expected = at(desired, "metadata", precondition)
    return expected === undefined || expected === at(live, "metadata", precondition)
  }) && matches(desired, live, applier, (path, rewrite) => sameJson(rewrites?.get(path), rewrite))

/** What the server's answer to an apply shows that it makes of that manifest. So no table of defaults is needed. */
export const rewritesIn = (applied: unknown, answer: unknown, applier: Applier): Rewrites => {
  const rewrites = new Map<string, Rewrite>()
  const note = (path: string, rewrite: Rewrite): boolean => {
    // A cache holds such an integer rounded, and would not show that another writer had changed its last digits.
    if (hasExactIntegers(rewrite.applied)) return false
    rewrites.set(path, cloneJson(rewrite))
    return true
  }
  return matches(applied, answer, applier, note) ? rewrites : new Map()
}

/** Whether two states of an object differ in anything but one annotation and the server's own metadata. */
export const differs = (one: unknown, other: unknown, ignore: string): boolean => {
  const content = (object: unknown): JsonRecord =>
    withoutAnnotation({ ...without(object, []), metadata: without(at(object, "metadata"), SERVER_KEPT) }, ignore)
  return !sameJson(content(one), content(other))
}
