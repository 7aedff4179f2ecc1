// CEL's `==`, `!=` and `in`, as the API server applies them to the values of a custom resource.
import { Optional } from "@marcbachmann/cel-js"
import { Duration } from "@marcbachmann/cel-js/evaluator"
import { isRecord, sameJson } from "../../../../internal/json.js"
import { isNumber, type Schema } from "../schema.js"
import { fieldsOf, InvalidData, Members, unordered, valid } from "./values.js"

type Entries = ReadonlyMap<unknown, unknown>

const originOf = (map: Entries): Members["origin"] => (map instanceof Members ? map.origin : undefined)

/** The library makes a plain object of a map literal. */
export const asMap = (value: unknown): Entries | undefined => {
  if (value instanceof Map) return value
  const isLiteral = isRecord(value) && Object.getPrototypeOf(value) === Object.prototype
  return isLiteral ? new Map(Object.entries(value)) : undefined
}

/** The API server finds no time, duration or whole `number` in a set, so such sets are never equal. */
const isFoundInSets = (item: unknown): boolean => {
  if (item instanceof Date || item instanceof Duration) return false
  if (typeof valid(item) === "object") throw new Error("sets of bytes, lists or objects cannot be compared")
  return !Number.isInteger(item)
}

/** What tells an item of a set, or of a list of type map, from the others. */
export const keyOf = ({ listType, listKeys }: Schema, item: unknown): unknown => {
  const map = listType === "map" ? asMap(item) : undefined
  if (!map) return item
  const [members] = membersOf(map)
  return listKeys.map((key) => members.get(key))
}

const sameLists = (left: ReadonlyArray<unknown>, right: ReadonlyArray<unknown>): boolean => {
  const schema = unordered.get(left)
  if (left.length !== right.length) return false
  if (!schema) return left.every((item, index) => equals(item, right[index]))
  if (schema.listType === "set" && !right.every(isFoundInSets)) return false
  const keys = left.map((item) => keyOf(schema, item))
  return right.every((other) => {
    const key = keyOf(schema, other)
    const index = keys.findLastIndex((candidate) => equals(candidate, key))
    return index >= 0 && equals(left[index], other)
  })
}

/** An object's or map's members by their own names, and apart from them those that rules cannot select. */
const membersOf = (map: Entries): readonly [Entries, Readonly<Record<string, unknown>>] => {
  const origin = originOf(map)
  if (!origin) return [map, {}]
  const names = new Map<unknown, string>(fieldsOf(origin.schema).map(([spelling, name]) => [spelling, name]))
  const named = new Map([...map].map(([spelling, value]) => [names.get(spelling), value]))
  return [named, Object.fromEntries(Object.entries(origin.json).filter(([name]) => !named.has(name)))]
}

const sizeOf = (map: Entries): number => Object.keys(originOf(map)?.json ?? {}).length || map.size

const sameMaps = (left: Entries, right: Entries): boolean => {
  if (sizeOf(left) !== sizeOf(right)) return false
  const [[a, hiddenA], [b, hiddenB]] = [membersOf(left), membersOf(right)]
  if (!sameJson(hiddenA, hiddenB)) return false
  return [...a.keys()].every((key) => b.has(key)) && [...a].every(([key, value]) => equals(value, b.get(key)))
}

/** The order of a set, or of a list of type map, does not matter if that is on the left. */
export const equals = (left: unknown, right: unknown): boolean => {
  const [a, b] = [valid(left), valid(right)]
  if (isNumber(a)) return isNumber(b) && a <= b && a >= b
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b
  if (Array.isArray(a)) return Array.isArray(b) && sameLists(a, b)
  if (a instanceof Optional && b instanceof Optional) return equals(a.orValue(undefined), b.orValue(undefined))
  if (a instanceof Duration && b instanceof Duration) return a.seconds === b.seconds && a.nanos === b.nanos
  const [mapA, mapB] = [asMap(a), asMap(b)]
  return mapA && mapB ? sameMaps(mapA, mapB) : a.constructor === b.constructor && sameJson(a, b)
}

/** Invalid data inside an operand counts as a difference. */
export const differs = (left: unknown, right: unknown): boolean => {
  const [a, b] = [valid(left), valid(right)]
  try {
    return !equals(a, b)
  } catch (thrown) {
    if (thrown instanceof InvalidData) return true
    throw thrown
  }
}

export const isIn = (value: unknown, all: unknown): boolean => {
  valid(value)
  if (Array.isArray(all)) return all.some((item) => !differs(item, value))
  const map = asMap(all)
  if (!map) throw new Error("no such overload: in takes a list or a map")
  return map.has(all instanceof Map ? value : String(value))
}
