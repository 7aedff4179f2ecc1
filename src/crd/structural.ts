import * as Either from "effect/Either"
import { escape as escapePattern } from "effect/RegExp"
import { at, isRecord, type JsonRecord, sameJson } from "../internal/json.js"
import type { JSONSchemaProps } from "../kinds/types/ApiextensionsV1.js"
import type { InvalidInput } from "../model/KubeError.js"
import { VALIDATIONS } from "./cel.js"
import { IMMUTABLE } from "./extensions.js"
import { defined, isValueCheck, listOf, only } from "./keywords.js"
import { child, each, refuse } from "./paths.js"
import { unsupportedInRe2 } from "./re2.js"
import { withinBudget } from "./ruleBudget.js"
import { withServerQuirks } from "./serverQuirks.js"
import { taggedUnion } from "./taggedUnion.js"

type Converted = Either.Either<JsonRecord, InvalidInput>

const PRESERVE = "x-kubernetes-preserve-unknown-fields"
const INT_OR_STRING = "x-kubernetes-int-or-string"

const LOWER_BOUNDS = ["minLength", "minItems", "minProperties"]
const UPPER_BOUNDS = ["maxLength", "maxItems", "maxProperties"]
/** Where two of these meet, both must hold. */
const CHECKS = ["pattern", "format", "multipleOf", "enum"]
const KEPT = ["type", "description", "default", "required", "nullable", ...LOWER_BOUNDS, ...UPPER_BOUNDS, ...CHECKS]
/** These check nothing. */
const IGNORED = ["$schema", "$id", "$comment", "title", "examples", "contentMediaType"]

const typeOf = (value: unknown): string =>
  value === null ? "null" : Number.isInteger(value) ? "integer" : typeof value

/** Whether `next` has the tighter bound. Kubernetes writes an exclusive bound as a bound and a flag. */
const tighter = (current: JsonRecord, next: JsonRecord, bound: string, flag: string, sign: number): boolean =>
  current[bound] === undefined ||
  sign * Number(next[bound]) > sign * Number(current[bound]) ||
  (next[bound] === current[bound] && next[flag] === true)

const BOUNDS = [
  ["minimum", "exclusiveMinimum", 1],
  ["maximum", "exclusiveMaximum", -1],
] as const

/** The schema of the values that satisfy both. Where neither is a check, as with descriptions, `next` wins. */
const both = (current: JsonRecord, next: JsonRecord): JsonRecord => {
  const result = { ...current, ...next }
  const allOf = [...listOf(current.allOf), ...listOf(next.allOf)]
  for (const key of Object.keys(next)) {
    const [a, b] = [current[key], next[key]]
    if (a === undefined || sameJson(a, b)) continue
    if (LOWER_BOUNDS.includes(key)) result[key] = Math.max(Number(a), Number(b))
    else if (UPPER_BOUNDS.includes(key)) result[key] = Math.min(Number(a), Number(b))
    else if (key === "required" || key === VALIDATIONS) result[key] = [...new Set([...listOf(a), ...listOf(b)])]
    else if (key === "type" && a === "integer" && b === "number") result[key] = a
    else if (key === "anyOf" || CHECKS.includes(key)) allOf.push({ [key]: a })
  }
  for (const [bound, flag, sign] of BOUNDS) {
    const winner = next[bound] !== undefined && tighter(current, next, bound, flag, sign) ? next : current
    Object.assign(result, { [bound]: winner[bound], [flag]: winner[flag] })
  }
  return defined({ ...result, allOf: allOf.length > 0 ? allOf : undefined })
}

/** The checks that accept what any of these scalars of one JSON type accepts. */
const eitherOf = (members: ReadonlyArray<JsonRecord>): JsonRecord => {
  const checks = members.map((member) => only(member, isValueCheck))
  if (checks.some((check) => Object.keys(check).length === 0)) return {}
  const listed = checks.filter((check) => check.enum !== undefined && Object.keys(check).length === 1)
  const values = [...new Set(listed.flatMap((check) => listOf(check.enum)))]
  const anyOf = [...checks.filter((check) => !listed.includes(check)), ...(values.length > 0 ? [{ enum: values }] : [])]
  return anyOf.length === 1 ? { ...anyOf[0] } : { anyOf }
}

const intOrString = (integers: JsonRecord, strings: JsonRecord, path: string): Converted => {
  if (integers.enum !== undefined && strings.enum !== undefined) {
    return Either.right({ [INT_OR_STRING]: true, enum: [...listOf(integers.enum), ...listOf(strings.enum)] })
  }
  // Bounds leave strings alone and patterns leave numbers alone, but an enum or a choice would bind both.
  if (integers.enum !== undefined || integers.anyOf !== undefined || strings.anyOf !== undefined) {
    return refuse(path, "an int-or-string takes one range of integers and one kind of string")
  }
  const { enum: words, ...rest } = strings
  const pattern = words && `^(?:${listOf(words).map(String).map(escapePattern).join("|")})$`
  return Either.right({ [INT_OR_STRING]: true, ...both(both(integers, rest), defined({ pattern })) })
}

const union = (all: ReadonlyArray<JsonRecord>, path: string): Converted => {
  if (all.some((member) => member.type === undefined && member[PRESERVE] === true)) {
    return Either.right(
      defined({ [PRESERVE]: true, nullable: true, [IMMUTABLE]: all.find((member) => member[IMMUTABLE])?.[IMMUTABLE] }),
    )
  }
  const members = all.filter((member) => member.type !== "null")
  if (members.length === 0) return Either.right({ type: "null" })
  const nullable = all.some((member) => member.type === "null" || member.nullable === true) ? { nullable: true } : {}
  if (members.length === 1) return Either.right({ ...members[0], ...nullable })
  if (members.every((member) => member.type === "object"))
    return Either.map(taggedUnion(members, path), (struct) => ({ ...struct, ...nullable }))
  if (members.some((member) => (member[VALIDATIONS] ?? member[IMMUTABLE]) !== undefined)) {
    return refuse(path, "a validation rule belongs on the whole union, not on one of its members")
  }
  const of = (type: string): Array<JsonRecord> => members.filter((member) => member.type === type)
  for (const type of ["string", "integer", "boolean"]) {
    if (of(type).length === members.length) return Either.right({ type, ...eitherOf(members), ...nullable })
  }
  if (of("number").length + of("integer").length === members.length) {
    const whole = of("integer").map((member) => (member.enum ? member : both(member, { multipleOf: 1 })))
    return Either.right({ type: "number", ...eitherOf([...of("number"), ...whole]), ...nullable })
  }
  if (of("string").length + of("integer").length === members.length) {
    const converted = intOrString(eitherOf(of("integer")), eitherOf(of("string")), path)
    return Either.map(converted, (schema) => ({ ...schema, ...nullable }))
  }
  const types = members.map((member) => member.type ?? "int-or-string").join(", ")
  return refuse(path, `a field has one type, so a union (${types}) is not structural; use a struct of optional fields`)
}

/** One keyword of a JSON Schema, as a structural schema. */
const keyword = (key: string, value: unknown, path: string): Converted => {
  switch (key) {
    case "allOf":
      return Either.map(Either.all(listOf(value).map((part) => convert(part, path))), (parts) => parts.reduce(both, {}))
    case "anyOf":
      return Either.flatMap(Either.all(listOf(value).map((part) => convert(part, path))), (parts) => union(parts, path))
    case "const":
      return keyword("enum", [value], path)
    case "enum":
      return union(
        listOf(value).map((item) => ({ type: typeOf(item), enum: [item] })),
        path,
      )
    case "minimum":
    case "maximum":
      return Either.right(Number.isFinite(value) ? { [key]: value } : {})
    case "exclusiveMinimum":
      return Either.right(Number.isFinite(value) ? { minimum: value, [key]: true } : {})
    case "exclusiveMaximum":
      return Either.right(Number.isFinite(value) ? { maximum: value, [key]: true } : {})
    case "pattern": {
      const lacking = unsupportedInRe2(String(value))
      if (lacking === undefined) return Either.right({ pattern: value })
      return refuse(path, `the server's regular expressions (RE2) do not have ${lacking}, which /${value}/ uses`)
    }
    case "required":
      return Either.right(listOf(value).length > 0 ? { required: value } : {})
    case "items":
      if (Array.isArray(value)) return refuse(path, "Kubernetes has no tuples; use an array or a struct")
      return Either.map(field(value, each(path)), (items) => ({ items }))
    case "additionalProperties":
      if (value === false) return Either.right({})
      return Either.map(field(value === true ? { $id: "/schemas/unknown" } : value, each(path)), (values) =>
        values.type === undefined && values[PRESERVE] === true && !values[IMMUTABLE]
          ? { [PRESERVE]: true }
          : { [key]: values },
      )
    case "properties": {
      const fields = Object.entries(isRecord(value) ? value : {}).map(([name, schema]) =>
        Either.map(field(schema, child(path, name)), (converted) => [name, converted] as const),
      )
      return Either.map(Either.all(fields), (all) => (all.length > 0 ? { properties: Object.fromEntries(all) } : {}))
    }
    case "uniqueItems":
      if (value === false) return Either.right({})
      return refuse(
        path,
        'the server forbids uniqueItems; in place of that check, use CustomResource.extensions({ listType: "set" })',
      )
  }
  if (key === "$id" && /\/(?:any|unknown)$/.test(String(value)))
    return Either.right({ [PRESERVE]: true, nullable: true })
  if (KEPT.includes(key) || key.startsWith("x-kubernetes-")) return Either.right({ [key]: value })
  return IGNORED.includes(key) ? Either.right({}) : refuse(path, `a structural schema cannot use ${key} here`)
}

const convert = (json: unknown, path: string): Converted => {
  if (!isRecord(json)) return refuse(path, "its JSON Schema is not an object")
  // Parts come first, so that a node's own description wins over theirs.
  const rank = (key: string): number => (key === "allOf" || key === "anyOf" ? 0 : 1)
  const entries = Object.entries(defined(json)).toSorted(([a], [b]) => rank(a) - rank(b))
  return Either.map(Either.all(entries.map(([key, value]) => keyword(key, value, path))), (all) => all.reduce(both, {}))
}

/** Why the server would refuse a list's declared type. */
const listProblem = (schema: JsonRecord): string | undefined => {
  const type = schema["x-kubernetes-list-type"]
  const keys = listOf(schema["x-kubernetes-list-map-keys"]).map(String)
  if (type !== undefined && schema.type !== "array") return "only an array can have a listType"
  if (type !== "map") return keys.length > 0 ? 'listMapKeys needs listType "map"' : undefined
  if (keys.length === 0) return 'listType "map" needs listMapKeys'
  const unfit = keys.find((key) => {
    const item = at(schema, "items", "properties", key)
    if (!isRecord(item) || item.type === "object" || item.type === "array" || item.nullable === true) return true
    return item.default === undefined && !listOf(at(schema, "items", "required")).includes(key)
  })
  return unfit && `the list key ${JSON.stringify(unfit)} must be a scalar field that is required or has a default`
}

/** Marks an integer that the Schema decodes whatever its size. It never reaches a definition. */
export const ANY_SIZE = "x-kubernetes-any-size"

/** `Schema.Int` ends at 2^53, and the server would store any int64. It must refuse what could not be decoded. */
const withSafeBounds = ({ [ANY_SIZE]: anySize, ...schema }: JsonRecord): JsonRecord => {
  const integer = schema.type === "integer" || schema[INT_OR_STRING] === true
  if (!integer || anySize || schema.enum !== undefined || schema.format === "int32") return schema
  return both({ minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER }, schema)
}

/** Converts the complete schema of one value. */
const field = (json: unknown, path: string): Converted =>
  Either.flatMap(Either.map(convert(json, path), withSafeBounds), (schema) => {
    const typed = typeof schema.type === "string" && schema.type !== "null"
    if (!typed && schema[INT_OR_STRING] !== true && schema[PRESERVE] !== true) {
      return refuse(path, "a field needs one type, and null alone is not one")
    }
    if (schema.properties !== undefined && schema.additionalProperties !== undefined) {
      return refuse(path, "an object is either a struct or a record, not both")
    }
    const problem = listProblem(schema)
    if (problem !== undefined) return refuse(path, problem)
    // The server refuses null beside an enum, even one that lists it. It never holds null to an `allOf`.
    const { enum: values, ...rest } = schema
    if (schema.nullable !== true || values === undefined) return Either.right(withServerQuirks(schema))
    return Either.right(withServerQuirks({ ...rest, allOf: [...listOf(rest.allOf), { enum: values }] }))
  })

/** Turns a JSON Schema into the dialect of OpenAPI that a CustomResourceDefinition holds, or says where it cannot. */
export const structural = (json: unknown, path: string): Either.Either<JSONSchemaProps & JsonRecord, InvalidInput> =>
  Either.map(field(json, path), (schema) => withinBudget(schema))
