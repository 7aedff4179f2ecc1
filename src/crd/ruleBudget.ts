// In a list or a record, the server multiplies a rule's cost by the number of items that there could be, and refuses a
// definition that is over its budget. Where a union's rules would be, OpenAPI's checks take their place.
import { at, isRecord, type JsonRecord } from "../internal/json.js"
import { rulesOf, VALIDATIONS, withRules } from "./cel.js"
import { listOf } from "./keywords.js"

/** A rule that OpenAPI can also state. The server then spends no CEL budget on it, but words its refusal poorly. */
export interface ReplaceableRule {
  readonly rule: string
  readonly message: string
  readonly check: JsonRecord
}

const MAX_REQUEST_BYTES = 3 * 1024 * 1024
/** The server allows a rule an estimated cost of 10 million, and a definition ten times that. */
const BUDGET = { rule: 10_000_000, struct: 25_000_000 }

/** At least what the server estimates for one run of a rule that only tests fields and compares them with literals. */
const costOf = ({ rule }: JsonRecord): number =>
  4 * (String(rule).split("self.").length - 1) + Math.floor((String(rule).match(/".*?"/g) ?? []).join("").length / 10)

const settled = (struct: JsonRecord, count: number): JsonRecord => {
  const { [VALIDATIONS]: _, ...bare } = struct
  const rules = rulesOf(struct)
  const replaceable = rules.filter(({ check }) => check !== undefined)
  if (replaceable.length === 0) return struct
  // The least that an item takes is `{"name":0},` with each required field that has no default.
  const leastBytes = listOf(struct.required)
    .map(String)
    .filter((name) => at(struct, "properties", name, "default") === undefined)
    .reduce((bytes, name) => bytes + name.length + 5, 3)
  const runs = Number.isFinite(count) ? count : MAX_REQUEST_BYTES / leastBytes
  const costs = replaceable.map((rule) => costOf(rule) * runs)
  if (Math.max(...costs) <= BUDGET.rule && costs.reduce((a, b) => a + b) <= BUDGET.struct)
    return withRules(
      bare,
      rules.map(({ check: _, ...rule }) => rule),
    )
  const allOf = [...listOf(struct.allOf), ...replaceable.map(({ check }) => check)]
  return withRules(
    { ...bare, allOf },
    rules.filter((rule) => !replaceable.includes(rule)),
  )
}

/** Makes each replaceable rule a plain rule or a check. One object can hold `count` values of this schema. */
export const withinBudget = (schema: JsonRecord, count = 1): JsonRecord => {
  const { properties, items, additionalProperties: values, maxItems, maxProperties } = schema
  const most = count * Number(maxItems ?? maxProperties ?? Number.POSITIVE_INFINITY)
  const inField = (field: unknown): unknown => (isRecord(field) ? withinBudget(field, count) : field)
  return {
    ...settled(schema, count),
    ...(isRecord(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, inField(field)])),
    }),
    ...(isRecord(items) && { items: withinBudget(items, most) }),
    ...(isRecord(values) && { additionalProperties: withinBudget(values, most) }),
  }
}
