import { isRecord, type JsonRecord, own } from "../../../internal/json.js"
import { mapFields, tidyMetadata } from "../document.js"
import { Refusal } from "../refusals.js"
import { fieldOf, RESOURCE_FIELDS, type Schema } from "./schema.js"

/** A field of an embedded resource that is decoded as in any resource. */
const resourceField = (name: string, value: unknown): unknown => {
  if (name === "metadata" && (value === null || isRecord(value))) return tidyMetadata(value ?? {})
  if (name !== "metadata" && typeof value === "string") return value
  throw new Refusal(400, `the ${name} of an embedded resource has the wrong type`)
}

/** Leaves out the fields that a schema does not name. `open` keeps those of this value, as an item of an open list. */
export const prune = (value: unknown, schema: Schema | undefined, open = false): unknown => {
  if (typeof value !== "object" || (open && !schema)) return value
  const keeps = open || schema?.preservesUnknown
  if (Array.isArray(value)) return value.map((item) => prune(item, schema?.items, keeps))
  if (!isRecord(value)) return value
  return mapFields(value, (field, name) => {
    if (schema?.embedded && RESOURCE_FIELDS.includes(name)) return resourceField(name, field)
    const below = schema && fieldOf(schema, name)
    if (below || schema?.additionalProperties !== undefined) return prune(field, below)
    return keeps ? field : undefined
  })
}

/**
 * Fills in a schema's defaults, and copies only the objects that change. A null that the schema does not allow counts
 * as absent, except in a list or with `keepsNulls`, where only a default replaces it.
 */
export const fill = (value: unknown, schema: Schema | undefined, keepsNulls = false): unknown => {
  if (!schema) return value
  if (value === undefined || (value === null && !schema.nullable)) {
    if (schema.default !== undefined) return fill(schema.default, schema)
    return keepsNulls ? value : undefined
  }
  if (Array.isArray(value)) return value.map((item) => fill(item, schema.items, keepsNulls) ?? null)
  if (!isRecord(value)) return value
  let filled: Readonly<JsonRecord> = value
  for (const name of schema.properties.size > 0 ? schema.properties.keys() : Object.keys(value)) {
    const given = own(value, name)
    const field = fill(given, fieldOf(schema, name), keepsNulls)
    if (field === given) continue
    const { [name]: _, ...rest } = filled
    filled = field === undefined ? rest : { ...filled, [name]: field }
  }
  return filled
}
