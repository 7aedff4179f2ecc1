import { at, isRecord, type JsonRecord } from "../../../internal/json.js"
import type { Served } from "../catalog.js"
import { isEmpty, recordOf, tidyMetadata } from "../document.js"
import { Refusal } from "../refusals.js"
import { typeOf } from "./constraints.js"
import { repeatedItems } from "./extensions.js"
import { fieldOf, isNumber, RESOURCE_FIELDS, readSchema, type Schema } from "./schema.js"

const UNDECLARED = "field not declared in schema"

/** An apply tells only numbers, strings, booleans, lists and objects apart. */
const fitsType = ({ type, format }: Schema, value: unknown): boolean => {
  if (type === "integer" || type === "number") return isNumber(value)
  if (type === "string" && format !== "" && format !== "byte") return typeof value !== "object"
  return type === "" || type === typeOf(value)
}

const undeclaredMetadata = (metadata: Readonly<JsonRecord>, path: string): Array<string> => {
  const declared = tidyMetadata(metadata)
  return Object.keys(metadata)
    .filter((name) => name !== "selfLink" && !isEmpty(metadata[name]) && !Object.hasOwn(declared, name))
    .map((name) => `${path}.${name}: ${UNDECLARED}`)
}

/** `open` says that a node above preserves unknown fields, which for an apply holds at any depth. */
function* misfits(schema: Schema, value: unknown, path: string, open: boolean): Iterable<string> {
  if (value === null) return
  const keeps = open || schema.preservesUnknown
  if (!fitsType(schema, value)) {
    yield `${path}: expected ${schema.type}, got ${typeOf(value)}`
  } else if (Array.isArray(value) && schema.items) {
    const { items, listKeys } = schema
    const keyOf = (item: unknown, key: string) => at(item, key) ?? items.properties.get(key)?.default
    const keyed = value.map((item) => Object.fromEntries(listKeys.map((key) => [key, keyOf(item, key)])))
    for (const index of repeatedItems(schema, listKeys.length > 0 ? keyed : value)) {
      yield `${path}[${index}]: duplicate entries for one key`
    }
    for (const [index, item] of value.entries()) {
      if (listKeys.length > 0 && (item === null || listKeys.every((key) => keyOf(item, key) === undefined))) {
        yield `${path}[${index}]: the item has no ${listKeys.join(" or ")}, by which the list is keyed`
      } else if (typeof item === "object" && schema.listType === "set")
        yield `${path}[${index}]: an applied set can hold only scalars`
      else yield* misfits(items, item, `${path}[${index}]`, keeps)
    }
  } else if (isRecord(value)) {
    const isResource = path === "" || schema.embedded
    const takesAny = schema.additionalProperties ?? (keeps || (schema.properties.size === 0 && !isResource))
    for (const [name, field] of Object.entries(value)) {
      const below = fieldOf(schema, name)
      if (isResource && name === "metadata") yield* undeclaredMetadata(recordOf(field), `${path}.metadata`)
      else if (below) yield* misfits(below, field, `${path}.${name}`, keeps)
      else if (!takesAny && !(isResource && RESOURCE_FIELDS.includes(name))) yield `${path}.${name}: ${UNDECLARED}`
    }
  }
}

/** Refuses an applied object that does not have its definition's structure. A real server answers this with a 500. */
export const checkApplied = (served: Served, configuration: unknown): void => {
  const schema = readSchema(served.schema)
  const problems = schema ? [...misfits(schema, configuration, "", false)] : []
  if (problems.length === 0) return
  throw new Refusal(500, `failed to create typed patch object (${served.name}): ${problems.join(", ")}`, { reason: "" })
}
