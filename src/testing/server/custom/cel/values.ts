// How CEL sees the values that a schema describes.
import { Optional } from "@marcbachmann/cel-js"
import { Duration } from "@marcbachmann/cel-js/evaluator"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import { parsableTime } from "../../../../crd/serverChecks.js"
import { isRecord, own, sameJson } from "../../../../internal/json.js"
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
export class InvalidData {}

/** The schema of each list that is a set or a map, and so has no order. */
export const unordered = new WeakMap<object, Schema>()
/** What each object holds that rules cannot select, but which counts when they compare it. */
const hidden = new WeakMap<object, unknown>()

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

const fromObject = (schema: Schema, object: Readonly<Record<string, unknown>>): unknown => {
  const values = valuesOf(schema)
  if (values) return new Map(Object.entries(object).map(([key, value]) => [key, celValue(values, value)]))
  const fields = new Map<string, unknown>()
  for (const [spelling, name, field] of fieldsOf(schema)) {
    // A field that is null is absent.
    const value = own(object, name)
    if (value != null) fields.set(spelling, celValue(field, value))
  }
  if (Object.keys(object).length !== fields.size) {
    const seen = new Set(fieldsOf(schema).map(([, name]) => name))
    const rest = Object.entries(object).filter(([name, value]) => value === null || !seen.has(name))
    if (rest.length > 0) hidden.set(fields, Object.fromEntries(rest))
  }
  return fields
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

const asMap = (value: unknown): ReadonlyMap<unknown, unknown> | undefined => {
  if (value instanceof Map) return value
  return isRecord(value) && Object.getPrototypeOf(value) === Object.prototype
    ? new Map(Object.entries(value))
    : undefined
}

/** The API server finds no time, duration, object or whole `number` in a set, so such sets are never equal. */
const isFoundInSets = (item: unknown): boolean => typeof item !== "object" && !Number.isInteger(item)

/** CEL's `==`, to which the order of a set, or of a list of type map, does not matter if that is on the left. */
export const equals = (left: unknown, right: unknown): boolean => {
  if (left instanceof InvalidData || right instanceof InvalidData) throw new Error("invalid data")
  if (isNumber(left)) return isNumber(right) && left <= right && left >= right
  if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) return left === right
  if (Array.isArray(left)) {
    if (!Array.isArray(right) || left.length !== right.length) return false
    if (unordered.get(left)?.listType === "set" && !right.every(isFoundInSets)) return false
    if (left.every((item, index) => equals(item, right[index]))) return true
    return unordered.has(left) && right.every((other) => left.some((item) => equals(item, other)))
  }
  if (left instanceof Optional && right instanceof Optional)
    return equals(left.orValue(undefined), right.orValue(undefined))
  if (left instanceof Duration && right instanceof Duration)
    return left.seconds === right.seconds && left.nanos === right.nanos
  const [a, b] = [asMap(left), asMap(right)]
  if (!a || !b) return left.constructor === right.constructor && sameJson(left, right)
  if (a.size !== b.size || !sameJson(hidden.get(a), hidden.get(b))) return false
  return [...a].every(([key, value]) => b.has(key) && equals(value, b.get(key)))
}

/** CEL's `!=`, which takes invalid data inside its operands for a difference. */
export const differs = (left: unknown, right: unknown): boolean =>
  left instanceof InvalidData || right instanceof InvalidData
    ? !equals(left, right)
    : !Either.getOrElse(
        Either.try(() => equals(left, right)),
        () => false,
      )
