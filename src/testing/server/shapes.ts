import { at, isRecord, own, stringAt } from "../../internal/json.js"
import { listOf } from "./document.js"
import { stringifyExactly } from "./integers.js"

/** How one part of an object merges. */
export interface Shape {
  /** For a list: the fields that identify an item, or `"set"` if it is its own identity. Otherwise it is one value. */
  readonly keys?: ReadonlyArray<string> | "set" | undefined
  /** For a list that a strategic patch merges: the field that identifies an item, or "" if it is its own identity. */
  readonly mergeKey?: string | undefined
  /** A map that is replaced whole. */
  readonly atomic?: boolean | undefined
  /** A map that no schema names, so that whoever applies it owns the map itself as well as its fields. */
  readonly unnamed?: boolean | undefined
  /** A map that every object has, so that nobody comes to own it by adding it. */
  readonly given?: boolean | undefined
  /** What a key field counts as when an item leaves it out. */
  readonly fallback?: unknown
  /** The shape of a field, or of a field of this list's items. */
  readonly field: (name: string) => Shape
}

export const PLAIN: Shape = { field: () => PLAIN }
const ATOMIC: Shape = { ...PLAIN, atomic: true }
const UNNAMED: Shape = { unnamed: true, field: () => UNNAMED }

const struct = (fields: Readonly<Record<string, Shape>>, rest: Shape = PLAIN): Shape => ({
  field: (name) => own(fields, name) ?? rest,
})
const given = (shape: Shape): Shape => ({ ...shape, given: true })

const METADATA = given(struct({ finalizers: { ...PLAIN, keys: "set" }, ownerReferences: { ...ATOMIC, keys: ["uid"] } }))

/** A resource with no schema is taken to have a structured spec, and the usual conditions. */
export const SCHEMALESS: Shape = struct({
  metadata: METADATA,
  status: struct({ conditions: { ...PLAIN, keys: ["type"] } }),
})

const fromSchema = (schema: unknown, unnamed: boolean): Shape => {
  if (!isRecord(schema)) return UNNAMED
  const inner = schema.items ?? schema
  const type = stringAt(schema, "x-kubernetes-list-type")
  return {
    keys: type === "map" ? listOf(schema["x-kubernetes-list-map-keys"]).map(String) : type === "set" ? type : undefined,
    atomic: at(inner, "x-kubernetes-map-type") === "atomic",
    unnamed,
    fallback: schema.default,
    field: (name) => {
      const named = at(inner, "properties", name)
      return fromSchema(named ?? at(inner, "additionalProperties"), named === undefined)
    },
  }
}

export const customShape = (schema: unknown): Shape => {
  const root = fromSchema(schema, false)
  return { field: (name) => (name === "metadata" ? METADATA : root.field(name)) }
}

/** Names a list's item as `managedFields` does. */
export const itemKey = (shape: Shape, item: unknown): string => {
  if (typeof shape.keys !== "object") return `v:${stringifyExactly(item)}`
  const fields = shape.keys.toSorted().map((key) => [key, at(item, key) ?? shape.field(key).fallback])
  return `k:${stringifyExactly(Object.fromEntries(fields))}`
}
