// Which keywords of a schema a definition may use, and which go together.
import { own } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { cause } from "../refusals.js"
import { REASONS, resolveFieldPath } from "./rules.js"
import { type Rule, type Schema, TYPES } from "./schema.js"
import { isSet } from "./structural.js"

const UNSUPPORTED = ["id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref", "uniqueItems"]
const LIST_TYPE = "x-kubernetes-list-type"
const LIST_KEYS = "x-kubernetes-list-map-keys"
const MAP_TYPE = "x-kubernetes-map-type"

/** Whether the server can read the schema as a structural one at all. */
export const usesUnsupported = (schema: Schema): boolean =>
  Array.isArray(schema.json.items) ||
  schema.json["x-kubernetes-preserve-unknown-fields"] === false ||
  UNSUPPORTED.some((keyword) => keyword !== "uniqueItems" && isSet(schema, keyword))

function* checkChoice(path: string, given: string | undefined, allowed: ReadonlyArray<string>): Iterable<FieldCause> {
  if (given === undefined || allowed.includes(given)) return
  yield cause(path, "NotSupported", `must be one of ${allowed.join(", ")}`)
}

function* checkNeeded(path: string, given: string | undefined, needed: string, by: string): Iterable<FieldCause> {
  if (given !== needed) yield cause(path, given ? "Invalid" : "Required", `must be ${needed}, because of ${by}`)
}

function* checkListKeys({ items, listKeys }: Schema, path: string): Iterable<FieldCause> {
  if (listKeys.length === 0) yield cause(`${path}.${LIST_KEYS}`, "Required", "a list of type map needs keys")
  if (!items) return yield cause(`${path}.items`, "Required", "a list of type map needs it")
  if (items.type !== "object") yield cause(`${path}.items.type`, "Invalid", "must be object in a list of type map")
  else if (new Set(listKeys.filter((key) => items.properties.has(key))).size < listKeys.length) {
    yield cause(`${path}.${LIST_KEYS}`, "Invalid", "each must name another property of the items")
  }
  for (const name of listKeys) {
    const [key, at] = [items.properties.get(name), `${path}.items.properties[${name}]`]
    if (!key) continue
    if (key.type === "array" || key.type === "object") yield cause(`${at}.type`, "Invalid", "a key must be a scalar")
    if (key.nullable) yield cause(`${at}.nullable`, "Forbidden", "a key cannot be null")
    if (key.default === undefined && !items.required.includes(name)) {
      yield cause(`${at}.default`, "Required", "a key must be required, or have a default")
    }
  }
}

function* checkListType(schema: Schema, path: string): Iterable<FieldCause> {
  const { listType, items } = schema
  if (schema.listKeys.length > 0) yield* checkNeeded(`${path}.${LIST_TYPE}`, listType, "map", LIST_KEYS)
  if (listType === undefined) return
  yield* checkNeeded(`${path}.type`, schema.type, "array", LIST_TYPE)
  yield* checkChoice(`${path}.${LIST_TYPE}`, listType, ["atomic", "set", "map"])
  if (listType === "map") yield* checkListKeys(schema, path)
  if ((listType === "map" || listType === "set") && items?.nullable) {
    yield cause(`${path}.items.nullable`, "Forbidden", `an item of a ${listType} cannot be null`)
  }
  if (listType !== "set") return
  if (items?.type === "object" && items.mapType !== "atomic") {
    yield cause(`${path}.items.${MAP_TYPE}`, "Invalid", "an item of a set must be atomic")
  }
  if (items?.type === "array" && (items.listType ?? "atomic") !== "atomic") {
    yield cause(`${path}.items.${LIST_TYPE}`, "Invalid", "an item of a set must be atomic")
  }
}

function* checkRule(schema: Schema, rule: Rule, path: string): Iterable<FieldCause> {
  const breaksLine = (text: string): boolean => /[\n\r]/.test(text.trim())
  if (!rule.rule.trim()) yield cause(`${path}.rule`, "Required", "a rule is required")
  else if (rule.message && (!rule.message.trim() || breaksLine(rule.message))) {
    yield cause(`${path}.message`, "Invalid", "must be one line that is not blank")
  } else if (!rule.message && breaksLine(rule.rule)) {
    yield cause(`${path}.message`, "Required", "a rule of several lines needs one")
  }
  if (rule.messageExpression && !rule.messageExpression.trim()) {
    yield cause(`${path}.messageExpression`, "Required", "may not be blank")
  }
  if (rule.reason !== undefined && !own(REASONS, rule.reason)) {
    yield* checkChoice(`${path}.reason`, rule.reason, Object.keys(REASONS))
  }
  if (resolveFieldPath(schema, rule.fieldPath) === undefined) {
    yield cause(`${path}.fieldPath`, "Invalid", "must lead to a field of the schema")
  }
}

/** What is wrong with one node, without those below it. */
export function* checkKeywords(schema: Schema, path: string): Iterable<FieldCause> {
  const { json, mapType } = schema
  yield* checkChoice(`${path}.type`, schema.type || undefined, TYPES)
  if (schema.type === "null") yield cause(`${path}.type`, "Forbidden", "use nullable instead")
  for (const keyword of UNSUPPORTED) {
    if (isSet(schema, keyword)) yield cause(`${path}.${keyword}`, "Forbidden", "a definition cannot use it")
  }
  if (Array.isArray(json.items)) yield cause(`${path}.items`, "Forbidden", "must be one schema")
  if (schema.properties.size > 0 && (schema.additionalProperties ?? true) !== true) {
    yield cause(`${path}.additionalProperties`, "Forbidden", "cannot go with properties")
  }
  if (json["x-kubernetes-preserve-unknown-fields"] === false) {
    yield cause(`${path}.x-kubernetes-preserve-unknown-fields`, "Invalid", "must be true, or left out")
  }
  if (mapType !== undefined) yield* checkNeeded(`${path}.type`, schema.type, "object", MAP_TYPE)
  yield* checkChoice(`${path}.${MAP_TYPE}`, mapType, ["atomic", "granular"])
  yield* checkListType(schema, path)
  for (const [index, rule] of schema.rules.entries()) {
    yield* checkRule(schema, rule, `${path}.x-kubernetes-validations[${index}]`)
  }
}
