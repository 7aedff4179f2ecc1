// The API server does not hold every value to a schema as the schema reads. It compares a number with a bound or an
// enum after converting one to the other's Go type, and it skips a string's type check for a list if there is a format.
// What is added here makes its verdict the one that was meant.
import { isRecord, type JsonRecord } from "../internal/json.js"
import { listOf } from "./keywords.js"

const exactly = (value: number): JsonRecord => ({ minimum: value, maximum: value })

const isFraction = (value: unknown): value is number => typeof value === "number" && !Number.isInteger(value)

/** For an integer, the server cuts a bound to its whole part: 0 is at least 0.5, and is not less than 0.5. */
const withExactBound = (schema: JsonRecord, bound: string, flag: string, sign: number): JsonRecord => {
  const { [flag]: isExclusive, ...inclusive } = schema
  const limit = schema[bound]
  if (!isFraction(limit)) return schema
  const whole = Math.trunc(limit) || 0
  const isWithin = sign * whole > sign * limit
  if (isWithin && isExclusive) {
    const anyOf = [{ [bound]: limit, [flag]: true }, { [bound]: whole }]
    return { ...inclusive, allOf: [...listOf(schema.allOf), { anyOf }] }
  }
  return isWithin || isExclusive ? schema : { ...schema, allOf: [...listOf(schema.allOf), { not: exactly(whole) }] }
}

/** The server takes 1.7 for the 1 of an enum, and 97 for its "a". */
const enumGuards = (values: ReadonlyArray<unknown>, type: unknown): Array<JsonRecord> => {
  const numbers = values.filter((value) => typeof value === "number")
  const isMistaken =
    type === "number"
      ? numbers.some(Number.isInteger)
      : numbers.length > 0 && values.some((value) => typeof value === "string" && [...value].length === 1)
  return isMistaken ? [{ anyOf: numbers.map(exactly) }] : []
}

/** No list meets this, and it leaves every other value alone. */
const NO_LIST = { minItems: 1, maxItems: 0 }

/** A field's structural schema, with what it takes for the server to hold values to it. */
export const withServerQuirks = (given: JsonRecord, type: unknown = given.type): JsonRecord => {
  const inside = (parts: unknown): Array<JsonRecord> =>
    listOf(parts)
      .filter(isRecord)
      .map((part) => withServerQuirks(part, type))
  const allOf = [
    ...inside(given.allOf),
    ...enumGuards(listOf(given.enum), type),
    ...(given.type === "string" && given.format !== undefined ? [NO_LIST] : []),
  ]
  const schema = {
    ...given,
    ...(given.anyOf !== undefined && { anyOf: inside(given.anyOf) }),
    ...(allOf.length > 0 && { allOf }),
  }
  return withExactBound(withExactBound(schema, "minimum", "exclusiveMinimum", 1), "maximum", "exclusiveMaximum", -1)
}
