import * as Either from "effect/Either"
import { at, isRecord, type JsonRecord, own, sameJson } from "../../internal/json.js"

// Would a write change this object? Each answer here errs towards sending the write.

/** Metadata that names an object or belongs to the server. No manager owns it. */
const UNOWNED = ["name", "namespace", "uid", "resourceVersion", "creationTimestamp", "generation", "managedFields"]

/** Nothing deeper is looked at, so no object can overflow the stack. */
const DEEPEST = 200

const without = (record: unknown, keys: ReadonlyArray<string>): JsonRecord =>
  Object.fromEntries(Object.entries(isRecord(record) ? record : {}).filter(([key]) => !keys.includes(key)))

const membersOf = (owned: unknown): Array<string> => Object.keys(without(owned, ["."]))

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
const names = (member: string, item: unknown, allowDefaults: boolean): boolean => {
  const id: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(member.slice(2))))
  if (member.startsWith("v:")) return sameJson(id, item)
  if (!member.startsWith("k:") || !isRecord(id) || !isRecord(item)) return false
  return Object.entries(id).every(
    ([key, value]) => sameJson(own(item, key), value) || (allowDefaults && own(item, key) === undefined),
  )
}

const sameList = (
  desired: ReadonlyArray<unknown>,
  live: ReadonlyArray<unknown>,
  owned: unknown,
  depth: number,
): boolean => {
  const members = membersOf(owned)
  let previous = -1
  return (
    members.length === desired.length &&
    desired.every((item) => {
      const member = members.find((m) => names(m, item, false)) ?? members.find((m) => names(m, item, true))
      if (member === undefined) return false
      const position = live.findIndex((other) => names(member, other, false))
      // An apply also puts its items in its own order.
      if (position <= previous) return false
      previous = position
      return sameOwned(item, live[position], at(owned, member), depth + 1)
    })
  )
}

/** Whether the manager owns exactly the fields in `desired`, and each has that value. */
const sameOwned = (desired: unknown, live: unknown, owned: unknown, depth = 0): boolean => {
  if (!isRecord(owned) || depth > DEEPEST) return false
  const members = membersOf(owned)
  if (members.length === 0) return sameJson(desired, live)
  if (Array.isArray(desired)) return Array.isArray(live) && sameList(desired, live, owned, depth)
  if (!isRecord(desired)) return false
  const keys = definedKeys(desired)
  return (
    keys.length === members.length &&
    keys.every((key) => sameOwned(desired[key], at(live, key), own(owned, `f:${key}`), depth + 1))
  )
}

export interface Applier {
  readonly manager: string | undefined
  readonly subresource: string | undefined
  /** An annotation that must not count as a difference. */
  readonly ignore: string
}

/** Whether a server-side apply of `desired` is sure to change nothing. A manager that owns nothing never matches. */
export const matchesApplied = (desired: unknown, live: unknown, { manager, subresource, ignore }: Applier): boolean => {
  const entries = at(live, "metadata", "managedFields")
  const entry: unknown = (Array.isArray(entries) ? entries : []).find(
    (entry) =>
      at(entry, "manager") === manager &&
      at(entry, "operation") === "Apply" &&
      at(entry, "subresource") === subresource &&
      at(entry, "apiVersion") === at(desired, "apiVersion"),
  )
  if (entry === undefined) return false
  for (const precondition of ["uid", "resourceVersion"]) {
    const expected = at(desired, "metadata", precondition)
    if (expected !== undefined && expected !== at(live, "metadata", precondition)) return false
  }
  const metadata = without(at(desired, "metadata"), UNOWNED)
  const fields = withoutAnnotation({ ...without(desired, ["apiVersion", "kind"]), metadata }, ignore)
  const owned = withoutAnnotation(at(entry, "fieldsV1"), ignore, "f:")
  return membersOf(owned).length === 0 ? definedKeys(fields).length === 0 : sameOwned(fields, live, owned)
}

/** Whether two states of an object differ in anything but one annotation and the server's own metadata. */
export const differs = (one: unknown, other: unknown, ignore: string): boolean => {
  const content = (object: unknown): JsonRecord =>
    withoutAnnotation({ ...without(object, []), metadata: without(at(object, "metadata"), UNOWNED) }, ignore)
  return !sameJson(content(one), content(other))
}
