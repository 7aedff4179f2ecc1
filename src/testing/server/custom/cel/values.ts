// How CEL sees the values that a schema describes.
import { Duration } from "@marcbachmann/cel-js/evaluator"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { parsableTime } from "../../../../crd/serverChecks.js"
import { isRecord, type JsonRecord, own } from "../../../../internal/json.js"
import { parseDuration } from "../durations.js"
import { isNumber, readSchema, type Schema, TYPES, valuesOf } from "../schema.js"

const RESERVED =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/
const ESCAPES: Readonly<Record<string, string>> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" }

/** The names by which a rule can select a field. Some fields have none. */
const spellingsOf = (name: string): ReadonlyArray<string> => {
  if (RESERVED.test(name)) return [`__${name}__`, name]
  return /^[a-z_./-][\w./-]*$/i.test(name) ? [name.replace(/__|[./-]/g, (found) => `__${ESCAPES[found]}__`)] : []
}

const STRING = { type: "string" }
const RESOURCE = {
  properties: {
    apiVersion: STRING,
    kind: STRING,
    metadata: { type: "object", properties: { name: STRING, generateName: STRING } },
  },
}

/** A rule can read a resource's `apiVersion`, `kind`, name and `generateName`, whatever the schema says. */
export const asResource = (schema: Schema): Schema => ({
  ...schema,
  embedded: false,
  properties: new Map([...schema.properties, ...(readSchema(RESOURCE)?.properties ?? [])]),
})

/** Rules cannot see a value with no type, nor a list or map of such. */
export const isVisible = (schema: Schema): boolean => {
  const members = schema.items ?? valuesOf(schema)
  return schema.intOrString || (members ? isVisible(members) : TYPES.includes(schema.type))
}

type Field = readonly [spelling: string, name: string, schema: Schema]

const knownFields = new WeakMap<Schema, ReadonlyArray<Field>>()

/** The fields of an object that rules can select. */
export const fieldsOf = (schema: Schema): ReadonlyArray<Field> => {
  const fields =
    knownFields.get(schema) ??
    [...(schema.embedded ? asResource(schema) : schema).properties]
      .filter(([, property]) => isVisible(property))
      .flatMap(([name, property]) => spellingsOf(name).map((spelling): Field => [spelling, name, property]))
  knownFields.set(schema, fields)
  return fields
}

/** Stands for a value that its schema does not allow, as an older definition may have. A rule that reads it fails. */
export class InvalidData extends Error {
  constructor() {
    super("invalid data")
  }
}

export const valid = <A>(value: A): A => {
  if (value instanceof InvalidData) throw value
  return value
}

/** The schema of each list that is a set or a map, and so has no order. */
export const unordered = new WeakMap<object, Schema>()

/** A map in which reading invalid data fails. */
export class Members extends Map<string, unknown> {
  /** What an object was made of. Fields that rules cannot select still count when they compare it. */
  origin: { readonly schema: Schema; readonly json: Readonly<JsonRecord> } | undefined

  /** The library knows a map by this. */
  // biome-ignore lint/complexity/useLiteralKeys: only a computed name lets a getter be called this
  override get ["constructor"](): MapConstructor {
    return Map
  }

  override get(key: string): unknown {
    return valid(super.get(key))
  }
}

export const durationOf = (nanos: bigint): Duration =>
  new Duration(nanos / 1_000_000_000n, Number(nanos % 1_000_000_000n))

const fromString = (format: string, text: string): unknown => {
  if (format === "byte") return Either.getOrUndefined(Encoding.decodeBase64(text))
  if (format === "duration") {
    const nanos = parseDuration(text)
    return nanos === undefined ? nanos : durationOf(nanos)
  }
  if (format !== "date" && format !== "date-time") return text
  const time = parsableTime(format === "date" ? `${text}T00:00:00Z` : text)
  return time && new Date(time)
}

const fromObject = (schema: Schema, json: Readonly<JsonRecord>): Members => {
  const members = new Members()
  const values = valuesOf(schema)
  if (values) {
    for (const key of Object.keys(json)) members.set(key, celValue(values, json[key]))
    return members
  }
  for (const [spelling, name, field] of fieldsOf(schema)) {
    // A field that is null is absent.
    if (own(json, name) != null) members.set(spelling, celValue(field, json[name]))
  }
  members.origin = { schema, json }
  return members
}

const convert = (schema: Schema, value: unknown): unknown => {
  const { type, items } = schema
  if (typeof value === "string")
    return schema.intOrString ? value : type === "string" ? fromString(schema.format, value) : undefined
  if (isNumber(value)) {
    if (type === "number") return Number(value)
    const isWhole = typeof value === "bigint" || Number.isInteger(value)
    return isWhole && (type === "integer" || schema.intOrString) ? BigInt(value) : undefined
  }
  if (typeof value === "boolean") return type === "boolean" ? value : undefined
  if (isRecord(value)) return type === "object" ? fromObject(schema, value) : undefined
  if (!Array.isArray(value) || !items) return undefined
  const list = value.map((item) => celValue(items, item))
  if (schema.listType === "set" || schema.listType === "map") unordered.set(list, schema)
  return list
}

/** A JSON value as CEL's. An object becomes a `Map`. */
export const celValue = (schema: Schema, value: unknown): unknown =>
  value === null && schema.nullable ? null : (convert(schema, value) ?? new InvalidData())

/**
 * The value in an optional `oldSelf`. The API server forgets the schema of what is inside it: names are not escaped, a
 * time is a string, and a whole number is an integer.
 */
export const optionalValue = (schema: Schema, value: unknown): unknown =>
  typeof value === "object" ? untyped(value) : celValue(schema, value)

const untyped = (value: unknown): unknown => {
  if (Array.isArray(value)) return value.map(untyped)
  if (isRecord(value)) return new Map(Object.entries(value).map(([key, member]) => [key, untyped(member)]))
  return typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : value
}
