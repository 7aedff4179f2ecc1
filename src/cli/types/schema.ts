// From a definition's structural schema to the type of what the API server stores. Only the keywords that are read
// here count, so those that mean something to a code generator, such as `tsType`, `title` and `$ref`, do nothing.

import { isMapping } from "../../internal/exactJson.js"
import type { JsonRecord } from "../../internal/json.js"
import type { Property, TypeSchema } from "./print.js"
import { propertyName } from "./text.js"

/** A field of a definition that the API server would refuse. */
export class InvalidField extends Error {
  constructor(path: string, problem: string) {
    super(`${path} ${problem}`)
  }
}

const UNKNOWN: TypeSchema = { tsType: "unknown" }
const STRING: TypeSchema = { type: "string" }
const METADATA: Property = { name: "metadata", required: false, schema: { tsType: "Kinds.MetaV1.ObjectMeta" } }

/** Every object has these, so the compiler would refuse one that leaves out an optional field of the same name. */
const INHERITED = new Set([
  "constructor",
  "hasOwnProperty",
  "isPrototypeOf",
  "propertyIsEnumerable",
  "toLocaleString",
  "toString",
  "valueOf",
])

interface Place {
  readonly path: string
  /** Whether the whole definition keeps unknown fields. */
  readonly preservesAll: boolean
  /** Whether this is an item of an array that keeps unknown fields. */
  readonly preserves?: boolean
}

const step = ({ path, preservesAll }: Place, to: string): Place => ({ path: `${path}.${to}`, preservesAll })

const preservesUnknown = (schema: JsonRecord, { preserves, preservesAll }: Place): boolean =>
  preservesAll || preserves === true || schema["x-kubernetes-preserve-unknown-fields"] === true

const listAt = (schema: JsonRecord, key: string, { path }: Place): ReadonlyArray<unknown> => {
  const list = schema[key] ?? []
  if (!Array.isArray(list)) throw new InvalidField(`${path}.${key}`, "must be a list")
  return list
}

const descriptionOf = ({ description }: JsonRecord): string | undefined =>
  typeof description === "string" ? description : undefined

const isLiteral = (value: unknown): value is string | number | boolean =>
  typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)

const either = ({ description, ...type }: TypeSchema, other: TypeSchema): TypeSchema =>
  type.tsType === UNKNOWN.tsType ? { ...type, description } : { anyOf: [...(type.anyOf ?? [type]), other], description }

const propertiesOf = (schema: JsonRecord, place: Place): Array<Property> => {
  const properties = schema.properties ?? {}
  if (!isMapping(properties)) throw new InvalidField(`${place.path}.properties`, "must be a mapping")
  const listed = new Set(listAt(schema, "required", place))
  // In the order in which a server gives them, so that a file and a cluster give the same module.
  return Object.keys(properties)
    .sort()
    .map((name) => {
      const child = properties[name]
      const type = typeOf(child, step(place, `properties.${propertyName(name)}`))
      // The server fills in defaults before it validates.
      const required = listed.has(name) && !(isMapping(child) && child.default != null)
      const inherited = !required && INHERITED.has(name)
      return { name, required, schema: inherited ? either(type, { tsType: `Object["${name}"]` }) : type }
    })
}

const objectType = (schema: JsonRecord, place: Place, properties: ReadonlyArray<Property>): TypeSchema => {
  const extra = schema.additionalProperties ?? false
  const values = typeof extra === "boolean" ? undefined : typeOf(extra, step(place, "additionalProperties"))
  if (values !== undefined && properties.length === 0) return { type: "object", additionalProperties: values }
  if (extra !== false || preservesUnknown(schema, place))
    return { type: "object", properties, additionalProperties: UNKNOWN }
  // The server drops every field of an object that declares none, and the type `{}` would accept them all.
  return properties.length === 0
    ? { type: "object", additionalProperties: { tsType: "never" } }
    : { type: "object", properties }
}

/** The fields of a whole object. The server keeps its type and metadata whether or not the schema declares them. */
const withObjectFields = (declared: ReadonlyArray<Property>, typeFields: ReadonlyArray<Property>): Array<Property> => [
  ...typeFields,
  METADATA,
  ...declared.filter(({ name }) => name !== "apiVersion" && name !== "kind" && name !== "metadata"),
]

const embeddedType = (schema: JsonRecord, place: Place): TypeSchema => {
  const declared = propertiesOf(schema, place)
  const typeFields = ["apiVersion", "kind"].map((name) => ({
    name,
    required: true,
    schema: declared.find((property) => property.name === name)?.schema ?? STRING,
  }))
  return objectType(schema, place, withObjectFields(declared, typeFields))
}

const declaredType = (schema: JsonRecord, place: Place): TypeSchema => {
  if (schema["x-kubernetes-int-or-string"] === true) return { anyOf: [{ type: "number" }, STRING] }
  if (schema["x-kubernetes-embedded-resource"] === true) return embeddedType(schema, place)
  switch (schema.type || (schema.properties == null ? undefined : "object")) {
    case undefined:
      return UNKNOWN
    case "string":
      return STRING
    case "boolean":
      return { type: "boolean" }
    case "integer":
    case "number":
      return { type: "number" }
    case "array": {
      const itemPlace = { ...step(place, "items"), preserves: preservesUnknown(schema, place) }
      return { type: "array", items: { ...typeOf(schema.items ?? {}, itemPlace), description: undefined } }
    }
    case "object":
      return objectType(schema, place, propertiesOf(schema, place))
    default:
      throw new InvalidField(`${place.path}.type`, "must be array, boolean, integer, number, object or string")
  }
}

const typeOf = (schema: unknown, place: Place): TypeSchema => {
  if (!isMapping(schema)) throw new InvalidField(place.path, "must be a mapping")
  const declared = declaredType(schema, place)
  const values = [...new Set(listAt(schema, "enum", place))].filter((value) => value !== null)
  const description = descriptionOf(schema)
  const nullable = schema.nullable === true
  if (values.length > 0 && values.every(isLiteral)) return { enum: nullable ? [...values, null] : values, description }
  return nullable ? either({ ...declared, description }, { type: "null" }) : { ...declared, description }
}

/** The type of one version's objects. It throws an `InvalidField` for a schema that has no meaning. */
export const rootType = (
  schema: JsonRecord,
  { apiVersion, kind, ...place }: Place & { readonly apiVersion: string; readonly kind: string },
): TypeSchema => {
  if ((schema.type ?? "object") !== "object") throw new InvalidField(`${place.path}.type`, "must be object")
  // The client fills these in.
  const typeFields = [
    { name: "apiVersion", required: false, schema: { enum: [apiVersion] } },
    { name: "kind", required: false, schema: { enum: [kind] } },
  ]
  const properties = withObjectFields(propertiesOf(schema, place), typeFields)
  return { ...objectType(schema, place, properties), description: descriptionOf(schema) }
}
