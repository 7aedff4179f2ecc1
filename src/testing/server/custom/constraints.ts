// Checks a value against the OpenAPI keywords of its schema.
import { codePointsIn, passesForMultiple } from "../../../crd/serverChecks.js"
import { isRecord, type JsonRecord, own, sameJson } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { stringifyExactly } from "../integers.js"
import { causeAt } from "./causes.js"
import { earlierItems, isUnchanged } from "./correlation.js"
import { formatNamed } from "./formats.js"
import { re2 } from "./patterns.js"
import { childPath, fieldOf, isNumber, type Schema } from "./schema.js"

/** Allows a rounding error, as the API server does. */
export const isInteger = (value: unknown): boolean => {
  if (typeof value === "bigint") return BigInt.asIntN(64, value) === value
  return typeof value === "number" && (Number.isSafeInteger(value) || (value > 0 && isNearInteger(value)))
}

const isNearInteger = (value: number): boolean => value < 2 ** 53 && value % 1 < 2e-9 * value

export const typeOf = (value: unknown): string => {
  if (isNumber(value)) return isInteger(value) ? "integer" : "number"
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value
}

const hasType = (schema: Schema, value: unknown): boolean => {
  const actual = typeOf(value)
  if (actual === "null") return schema.nullable || (schema.type === "" && !schema.intOrString)
  if (schema.intOrString) return actual === "integer" || actual === "string"
  // A format asks for a string even where no type does, and the API server then lets a list pass for one.
  if (formatNamed(schema.format) && /^(string)?$/.test(schema.type)) return actual === "string" || actual === "array"
  return schema.type === "" || schema.type === actual || (schema.type === "number" && actual === "integer")
}

/** The API server finds null in no enum, and takes a fraction for the integer that it begins with. */
const isAllowedBy = (allowed: unknown, value: unknown): boolean =>
  value !== null && (sameJson(allowed, value) || (typeof value === "number" && Math.trunc(value) === allowed))

/** One walk over a value. */
class Check {
  readonly causes: Array<FieldCause> = []
  /** Grows with each check that applied. Of branches that all fail, the one with most gives the causes. */
  score = 0

  /** A failed `allOf`, `anyOf`, `oneOf` or `not` is reported at `root`, wherever it is. */
  constructor(private readonly root: string) {}

  /** `old` is the value's earlier version, if it has one. */
  value(schema: Schema, value: unknown, old: unknown, path: string): void {
    if (old !== undefined && isUnchanged(schema, value, old)) return
    if (!hasType(schema, value)) {
      const expected = schema.intOrString ? "integer or string" : schema.type || "string"
      this.add(path, "TypeInvalid", `must be of type ${expected}, not ${typeOf(value)}`)
    }
    if (schema.enum.length > 0 && !schema.enum.some((allowed) => isAllowedBy(allowed, value))) {
      this.add(path, "NotSupported", `must be one of ${schema.enum.map(stringifyExactly).join(", ")}`)
    }
    if (value === null) return
    this.branches(schema, value, path)
    this.score += 4
    if (typeof value === "string") this.string(schema, value, path)
    else if (isNumber(value)) this.number(schema, value, path)
    else if (Array.isArray(value)) this.list(schema, value, old, path)
    else if (isRecord(value)) this.object(schema, value, old, path)
  }

  private add(...cause: Parameters<typeof causeAt>): void {
    this.causes.push(causeAt(...cause))
  }

  private string({ limits, pattern, format }: Schema, text: string, path: string): void {
    const { minLength = 0, maxLength = Number.POSITIVE_INFINITY } = limits
    const length = minLength > 0 || text.length > maxLength ? codePointsIn(text) : text.length
    if (length > maxLength) this.add(path, "TooLong", `may have at most ${maxLength} characters`)
    else if (length < minLength) this.add(path, "Invalid", `must have at least ${minLength} characters`)
    else if (pattern && !re2(pattern).test(text)) this.add(path, "Invalid", `must match '${pattern}'`)
    const hasFormat = formatNamed(format)
    if (hasFormat?.(text) === false) this.add(path, "TypeInvalid", `must have the format ${format}`)
    this.score += hasFormat ? 2 : 1
  }

  private number(schema: Schema, value: number | bigint, path: string): void {
    const { minimum, maximum, multipleOf } = schema.limits
    // An integer is compared with the whole part of a bound.
    const bound = typeof value === "bigint" || Number.isInteger(value) ? Math.trunc : Number
    if (multipleOf !== undefined && !isMultiple(value, multipleOf)) {
      this.add(path, "Invalid", `must be a multiple of ${multipleOf}`)
    }
    if (minimum !== undefined && (schema.exclusiveMinimum ? value <= bound(minimum) : value < bound(minimum))) {
      this.add(path, "Invalid", `must be ${schema.exclusiveMinimum ? "greater than" : "at least"} ${minimum}`)
    }
    if (maximum !== undefined && (schema.exclusiveMaximum ? value >= bound(maximum) : value > bound(maximum))) {
      this.add(path, "Invalid", `must be ${schema.exclusiveMaximum ? "less than" : "at most"} ${maximum}`)
    }
    this.score += 2
  }

  private size(size: number, least = 0, most = Number.POSITIVE_INFINITY, noun: string, path: string): void {
    if (size < least) this.add(path, "Invalid", `must have at least ${least} ${noun}`)
    if (size > most) this.add(path, "TooMany", `may have at most ${most} ${noun}`)
  }

  private list(schema: Schema, list: ReadonlyArray<unknown>, old: unknown, path: string): void {
    const { items, limits } = schema
    const earlier = earlierItems(schema, old)
    if (items) for (const [index, item] of list.entries()) this.value(items, item, earlier(item), `${path}[${index}]`)
    this.size(list.length, limits.minItems, limits.maxItems, "items", path)
    this.score += 2
  }

  private object(schema: Schema, object: Readonly<JsonRecord>, old: unknown, path: string): void {
    const names = Object.keys(object).filter((name) => object[name] !== undefined)
    this.size(names.length, schema.limits.minProperties, schema.limits.maxProperties, "fields", path)
    for (const name of names) {
      const field = fieldOf(schema, name)
      if (field) this.value(field, object[name], isRecord(old) ? own(old, name) : undefined, childPath(path, name))
      else if (schema.additionalProperties === false) this.add(path, "Invalid", `may not have the field ${name}`)
    }
    for (const name of schema.required) {
      if (own(object, name) === undefined) this.add(childPath(path, name), "Required", "a value is required")
    }
    this.score += 1
  }

  /** Nothing inside a branch is ratcheted. */
  private branches({ allOf, anyOf, oneOf, not }: Schema, value: unknown, path: string): void {
    if (allOf.length + anyOf.length + oneOf.length === 0 && !not) return
    const attempt = (branch: Schema): Check => {
      const check = new Check(this.root)
      check.value(branch, value, undefined, path)
      return check
    }
    const passed = ({ causes }: Check): boolean => causes.length === 0
    const fail = (message: string): void => this.add(this.root, "Invalid", `${path || "the object"} ${message}`)
    const adopt = (check: Check | undefined): void => {
      this.causes.push(...(check?.causes ?? []))
      this.score += check?.score ?? 0
    }
    const best = (checks: ReadonlyArray<Check>): Check | undefined =>
      checks.find(passed) ?? checks.toSorted((a, b) => b.score - a.score)[0]

    const [any, one, all] = [anyOf.map(attempt), oneOf.map(attempt), allOf.map(attempt)]
    if (any.length > 0 && !any.some(passed)) fail("must match at least one schema of anyOf")
    adopt(best(any))
    if (one.length > 0 && one.filter(passed).length !== 1) fail("must match exactly one schema of oneOf")
    adopt(best(one))
    for (const check of all) adopt(check)
    if (!all.every(passed)) fail("must match every schema of allOf")
    if (not && passed(attempt(not))) fail("must not match the schema of not")
  }
}

const isMultiple = (value: number | bigint, factor: number): boolean => {
  if (typeof value === "number") return factor > 0 && passesForMultiple(value, factor)
  return factor >= 1 && value % BigInt(Math.trunc(factor)) === 0n
}

/** What is wrong with a value. On an update, a part that is as it was in `old` may stay invalid. */
export const checkConstraints = (schema: Schema, value: unknown, old: unknown, path: string): Array<FieldCause> => {
  const check = new Check(path)
  check.value(schema, value, old, path)
  return check.causes
}
