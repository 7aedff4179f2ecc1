import { isRecord, type JsonRecord, own } from "../../../internal/json.js"
import { tidyMetadata } from "../document.js"
import { Refusal } from "../refusals.js"
import { fieldOf, RESOURCE_FIELDS, type Schema } from "./schema.js"

/** A field of an embedded resource that is decoded as in any resource. */
const resourceField = (name: string, value: unknown): unknown => {
  if (name === "metadata" && (value === null || isRecord(value))) return tidyMetadata(value ?? {})
  if (name !== "metadata" && typeof value === "string") return value
  throw new Refusal(400, `the ${name} of an embedded resource has the wrong type`)
}

/** The object itself if the field has that value already. `undefined` leaves the field out. */
const withField = (object: Readonly<JsonRecord>, name: string, field: unknown): Readonly<JsonRecord> => {
  if (field !== undefined) return own(object, name) === field ? object : { ...object, [name]: field }
  if (!Object.hasOwn(object, name)) return object
  const { [name]: _, ...rest } = object
  return rest
}

const mapItems = (list: ReadonlyArray<unknown>, change: (item: unknown) => unknown): ReadonlyArray<unknown> => {
  const changed = list.map(change)
  return changed.every((item, index) => item === list[index]) ? list : changed
}

/** Leaves out the fields that a schema does not name. `open` keeps those of this value, as an item of an open list. */
export const prune = (value: unknown, schema: Schema | undefined, open = false): unknown => {
  if (typeof value !== "object" || (open && !schema)) return value
  const keeps = open || schema?.preservesUnknown
  if (Array.isArray(value)) return mapItems(value, (item) => prune(item, schema?.items, keeps))
  if (!isRecord(value)) return value
  let pruned: Readonly<JsonRecord> = value
  for (const name of Object.keys(value)) {
    const below = schema && fieldOf(schema, name)
    const field = value[name]
    if (field === undefined) pruned = withField(pruned, name, undefined)
    else if (schema?.embedded && RESOURCE_FIELDS.includes(name))
      pruned = withField(pruned, name, resourceField(name, field))
    else if (below || schema?.additionalProperties !== undefined) pruned = withField(pruned, name, prune(field, below))
    else if (!keeps) pruned = withField(pruned, name, undefined)
  }
  return pruned
}

/**
 * Fills in a schema's defaults, and copies only what changes. A null that the schema does not allow counts
 * as absent, except in a list or with `keepsNulls`, where only a default replaces it.
 */
export const fill = (value: unknown, schema: Schema | undefined, keepsNulls = false): unknown => {
  if (!schema) return value
  if (value === undefined || (value === null && !schema.nullable)) {
    if (schema.default !== undefined) return fill(schema.default, schema)
    return keepsNulls ? value : undefined
  }
  if (Array.isArray(value)) return mapItems(value, (item) => fill(item, schema.items, keepsNulls) ?? null)
  if (!isRecord(value)) return value
  let filled: Readonly<JsonRecord> = value
  for (const name of schema.properties.size > 0 ? schema.properties.keys() : Object.keys(value)) {
    filled = withField(filled, name, fill(own(value, name), fieldOf(schema, name), keepsNulls))
  }
  return filled
}
