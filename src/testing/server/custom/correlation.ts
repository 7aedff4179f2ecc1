// Which part of the old object a part of the new one takes the place of. Ratcheting and `oldSelf` both depend on it.
import { at, isRecord, own, sameJson } from "../../../internal/json.js"
import { sortKeys } from "../document.js"
import { stringifyExactly } from "../integers.js"
import { fieldOf, type Schema } from "./schema.js"

/** What tells an item of a set, or of a list of type map, from the others. */
export const identityOf = ({ listType, listKeys }: Schema, item: unknown): string =>
  listType === "map" ? listKeys.map((key) => identityOfValue(at(item, key))).join(",") : identityOfValue(item)

const identityOfValue = (value: unknown): string => {
  if (typeof value === "string") return JSON.stringify(value)
  return typeof value === "object" ? stringifyExactly(sortKeys(value)) : String(value)
}

/** Finds an item's earlier version. Only the items of a list of type map have one, if they have their keys. */
export const earlierItems = (schema: Schema, old: unknown): ((item: unknown) => unknown) => {
  if (schema.listType !== "map" || !Array.isArray(old)) return () => undefined
  // Of two items with one key, the first counts.
  const byKey = new Map(old.toReversed().map((item: unknown) => [identityOf(schema, item), item]))
  const isScalar = (key: unknown): boolean => key !== undefined && typeof key !== "object"
  return (item) =>
    schema.listKeys.every((key) => isScalar(at(item, key))) ? byKey.get(identityOf(schema, item)) : undefined
}

/**
 * Whether an update leaves a value alone, so that it may stay invalid. The order in a list of type map does not
 * matter. To the API server, an object with a field that its schema does not name has always changed.
 */
export const isUnchanged = (schema: Schema, value: unknown, old: unknown): boolean => {
  if (Array.isArray(value)) {
    const { items } = schema
    if (!Array.isArray(old) || old.length !== value.length) return false
    if (schema.listType !== "map" || !items) return sameJson(value, old)
    const earlier = earlierItems(schema, old)
    return value.every((item) => isUnchanged(items, item, earlier(item)))
  }
  if (!isRecord(value)) return value === old
  if (!isRecord(old) || Object.keys(value).length !== Object.keys(old).length) return false
  return Object.keys(value).every((name) => {
    const field = fieldOf(schema, name)
    return field !== undefined && isUnchanged(field, value[name], own(old, name))
  })
}
