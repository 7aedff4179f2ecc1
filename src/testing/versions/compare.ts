import { child } from "../../crd/paths.js"
import { isRecord, type JsonRecord, own, sameJson } from "../../internal/json.js"
import type { JSONSchemaProps } from "../../kinds/types/ApiextensionsV1.js"

const prune = (value: unknown, schema: JSONSchemaProps): unknown => {
  const { items } = schema
  if (Array.isArray(value)) return isRecord(items) ? value.map((item) => prune(item, items)) : value
  return isRecord(value) ? pruneObject(value, schema, schema["x-kubernetes-embedded-resource"] === true) : value
}

/** What the server keeps of a converted object: only the fields that its version's schema has. */
export const pruneObject = (object: JsonRecord, schema: JSONSchemaProps, isResource = true): JsonRecord => {
  const values = typeof schema.additionalProperties === "object" ? schema.additionalProperties : undefined
  const kept = Object.entries(object).flatMap(([key, value]): Array<[string, unknown]> => {
    if (isResource && ["apiVersion", "kind", "metadata"].includes(key)) return [[key, value]]
    const field = own(schema.properties, key) ?? values
    if (field === undefined) return schema["x-kubernetes-preserve-unknown-fields"] ? [[key, value]] : []
    return value === null && !field.nullable ? [] : [[key, prune(value, field)]]
  })
  return Object.fromEntries(kept)
}

const show = (value: unknown): string => (value === undefined ? "nothing" : JSON.stringify(value))

/** Where a round trip has changed a value. An empty object counts as a missing one, and annotations may be added. */
export const firstDifference = (before: unknown, after: unknown, path = ""): string | undefined => {
  if (sameJson(before, after)) return undefined
  const inMembers = (keys: Iterable<string | number>, member: (parent: unknown, key: string | number) => unknown) =>
    Array.from(keys, (key) => firstDifference(member(before, key), member(after, key), child(path, key))).find(Boolean)
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return inMembers(before.keys(), (list, index) => (Array.isArray(list) ? list[Number(index)] : undefined))
  }
  if ([before, after].every((value) => value === undefined || isRecord(value))) {
    const sides = path === ".metadata.annotations" ? [before] : [before, after]
    const keys = new Set(sides.filter(isRecord).flatMap((side) => Object.keys(side)))
    return inMembers(keys, (record, key) => (isRecord(record) ? own(record, String(key)) : undefined))
  }
  return `${path.slice(1)} was ${show(before)}, and came back as ${show(after)}`
}
