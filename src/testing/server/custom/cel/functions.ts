// Kubernetes' CEL functions on strings, lists, sets, optionals and times.
import { type Environment, Optional } from "@marcbachmann/cel-js"
import { Duration, type UnsignedInt } from "@marcbachmann/cel-js/evaluator"
import { codePointsIn } from "../../../../crd/serverChecks.js"
import { parseGoDuration } from "../durations.js"
import { re2 } from "../patterns.js"
import { isNumber } from "../schema.js"
import { asMap, differs, equals, isIn, keyOf } from "./equality.js"
import { OWN } from "./translate.js"
import { durationOf, unordered } from "./values.js"

/** By their signatures. A method's receiver is its first argument. */
export type Functions = Readonly<Record<string, (...args: Array<never>) => unknown>>

type List = ReadonlyArray<unknown>

export const TIMESTAMP = "google.protobuf.Timestamp"
export const DURATION = "google.protobuf.Duration"

/** Fails the rule if there is no value. */
export const orFail = <A>(value: A | undefined, problem: string): A => {
  if (value === undefined) throw new Error(problem)
  return value
}

/** Indexes count code points. */
const slice = (all: ReadonlyArray<string>, start: bigint, end = BigInt(all.length)): Array<string> => {
  if (start < 0n || start > end || end > all.length) throw new Error("index out of range")
  return all.slice(Number(start), Number(end))
}

const substring = (text: string, start: bigint, end?: bigint): string => slice([...text], start, end).join("")

const search =
  (method: "indexOf" | "lastIndexOf") =>
  (text: string, part: string, from?: bigint): bigint => {
    const found = text[method](part, from === undefined ? from : substring(text, 0n, from).length)
    return BigInt(found < 0 ? found : codePointsIn(text.slice(0, found)))
  }

const replace = (text: string, part: string, by: string, most = -1n): string => {
  let count = 0n
  return text.replaceAll(part, (found) => (most < 0n || count++ < most ? by : found))
}

const findAll = (text: string, pattern: string, most = -1n): Array<string> =>
  Array.from(re2(pattern).matchAll(text), ([found]) => found).slice(0, most < 0n ? undefined : Number(most))

const timeText = (time: Date): string => time.toISOString().replace(/\.?0*Z$/, "Z")

const show = (value: unknown, quote = false): string => {
  if (Array.isArray(value)) return `[${value.map((item) => show(item, true)).join(", ")}]`
  if (value instanceof Map) {
    const entries = [...value].map(([key, item]) => `${show(key, true)}:${show(item, true)}`)
    return `{${entries.sort().join(", ")}}`
  }
  return value instanceof Date
    ? timeText(value)
    : quote && typeof value === "string"
      ? JSON.stringify(value)
      : `${value}`
}

const RADIX: Readonly<Record<string, number>> = { d: 10, x: 16, X: 16, o: 8, b: 2 }

const format = (template: string, values: List): string => {
  let next = 0
  return template.replace(/%(?:\.(\d+))?(.)/g, (_, digits = "6", verb: string) => {
    if (verb === "%") return verb
    const value = orFail(values[next++], "format has too few values")
    if (verb === "s") return show(value)
    if (verb === "f" && isNumber(value)) return Number(value).toFixed(Number(digits))
    const radix = RADIX[verb]
    if (radix === undefined || typeof value !== "bigint") throw new Error(`cannot format the value with %${verb}`)
    return verb === "X" ? value.toString(radix).toUpperCase() : value.toString(radix)
  })
}

const STRINGS: Functions = {
  [`string.${OWN}matches(string): bool`]: (text: string, pattern: string) => re2(pattern).test(text),
  [`${OWN}matches(string, string): bool`]: (text: string, pattern: string) => re2(pattern).test(text),
  "string.find(string): string": (text: string, pattern: string) => findAll(text, pattern)[0] ?? "",
  "string.findAll(string): list<string>": findAll,
  "string.findAll(string, int): list<string>": findAll,
  [`string.${OWN}lowerAscii(): string`]: (text: string) => text.replace(/[A-Z]+/g, (part) => part.toLowerCase()),
  [`string.${OWN}upperAscii(): string`]: (text: string) => text.replace(/[a-z]+/g, (part) => part.toUpperCase()),
  [`string.${OWN}substring(int): string`]: substring,
  [`string.${OWN}substring(int, int): string`]: substring,
  [`string.${OWN}indexOf(string): int`]: search("indexOf"),
  [`string.${OWN}indexOf(string, int): int`]: search("indexOf"),
  [`string.${OWN}lastIndexOf(string): int`]: search("lastIndexOf"),
  [`string.${OWN}lastIndexOf(string, int): int`]: search("lastIndexOf"),
  "string.charAt(int): string": (text: string, index: bigint) => slice([...text], index)[0] ?? "",
  "string.replace(string, string): string": replace,
  "string.replace(string, string, int): string": replace,
  "string.format(list<dyn>): string": format,
  [`${OWN}strings_quote(string): string`]: (text: string) => JSON.stringify(text),
}

const rankOf = (value: unknown): string | number | bigint => {
  if (typeof value === "string" || isNumber(value)) return value
  if (typeof value === "boolean" || value instanceof Date || value instanceof Duration) return Number(value)
  throw new Error("no such overload: the items have no order")
}

const compare = (a: unknown, b: unknown): number => (rankOf(a) < rankOf(b) ? -1 : rankOf(a) > rankOf(b) ? 1 : 0)

const add = (a: unknown, b: unknown): unknown => {
  if (typeof a === "bigint" && typeof b === "bigint") return a + b
  if (typeof a === "number" && typeof b === "number") return a + b
  if (a instanceof Duration && b instanceof Duration) return a.addDuration(b)
  throw new Error("no such overload: the items cannot be added")
}

const containsAll = (list: List, others: List): boolean => others.every((other) => isIn(other, list))

/** Adding to a set gives the union, and adding to a list of type map replaces the items that have the same keys. */
const merged = (left: unknown, sum: unknown): unknown => {
  const schema = Array.isArray(left) ? unordered.get(left) : undefined
  if (!schema || !Array.isArray(sum)) return sum
  const union: Array<unknown> = []
  for (const item of sum) {
    const index = union.findIndex((other) => equals(keyOf(schema, other), keyOf(schema, item)))
    union[index < 0 ? union.length : index] = item
  }
  unordered.set(union, schema)
  return union
}

const ofOrdered = (type: string): Functions => ({
  [`list<${type}>.isSorted(): bool`]: (list: List) =>
    list.every((item, i) => i === 0 || compare(list[i - 1], item) <= 0),
  [`list<${type}>.min(): ${type}`]: (list: List) => orFail(list.toSorted(compare)[0], "min called on an empty list"),
  [`list<${type}>.max(): ${type}`]: (list: List) =>
    orFail(list.toSorted(compare).at(-1), "max called on an empty list"),
})

const ofSummable = (type: string, zero: unknown): Functions => ({
  [`list<${type}>.sum(): ${type}`]: (list: List) => (list.length > 0 ? list.reduce(add) : zero),
})

const LISTS: Functions = {
  [`list<A>.${OWN}indexOf(A): int`]: (list: List, value: unknown) => BigInt(list.findIndex((it) => equals(it, value))),
  [`list<A>.${OWN}lastIndexOf(A): int`]: (list: List, value: unknown) =>
    BigInt(list.findLastIndex((item) => equals(item, value))),
  [`${OWN}sets_contains(list<A>, list<A>): bool`]: containsAll,
  [`${OWN}sets_equivalent(list<A>, list<A>): bool`]: (a: List, b: List) => containsAll(a, b) && containsAll(b, a),
  [`${OWN}sets_intersects(list<A>, list<A>): bool`]: (a: List, b: List) => a.some((item) => isIn(item, b)),
}

const isZero = (value: unknown): boolean =>
  !value || (value instanceof Map ? value.size === 0 : Array.isArray(value) && value.length === 0)

const OPTIONALS: Functions = {
  "list<A>.first(): optional<A>": (list: List) => Optional.of(list[0]),
  "list<A>.last(): optional<A>": (list: List) => Optional.of(list.at(-1)),
  "OptionalNamespace.ofNonZeroValue(A): optional<A>": (_: unknown, value: unknown) =>
    isZero(value) ? Optional.none() : Optional.of(value),
}

const CONVERSIONS: Functions = {
  [`${OWN}duration(string): ${DURATION}`]: (text: string) =>
    durationOf(orFail(parseGoDuration(text), "not a duration")),
  [`${OWN}duration(${DURATION}): ${DURATION}`]: (duration: Duration) => duration,
  [`timestamp(${TIMESTAMP}): ${TIMESTAMP}`]: (time: Date) => time,
  [`string(${DURATION}): string`]: String,
  [`string(${TIMESTAMP}): string`]: timeText,
  [`int(${TIMESTAMP}): int`]: (time: Date) => BigInt(Math.floor(time.getTime() / 1000)),
  "int(uint): int": ({ value }: UnsignedInt) => value,
}

const has = (value: unknown, field: string): boolean => {
  const object = value instanceof Optional ? value.orValue(undefined) : value
  return asMap(object)?.get(field) !== undefined
}

/** What operators and macros are translated to. */
const TRANSLATED: Functions = {
  [`${OWN}equals(dyn, dyn): bool`]: equals,
  [`${OWN}differs(dyn, dyn): bool`]: differs,
  [`${OWN}in(dyn, dyn): bool`]: isIn,
  [`${OWN}fieldOf(map<K, V>): bool`]: () => true,
  [`${OWN}merged(dyn, dyn): dyn`]: merged,
  [`${OWN}decimal(dyn): dyn`]: (value: unknown) =>
    typeof value === "string" ? orFail(/^[-+]?\d+$/.exec(value)?.[0], "the string is not an integer") : value,
  [`${OWN}has(dyn, string): bool`]: has,
  [`${OWN}keys(list<A>): list<int>`]: (list: List) => list.map((_, index) => BigInt(index)),
  [`${OWN}keys(map<K, V>): list<K>`]: (map: object) => [...(asMap(map)?.keys() ?? [])],
}

export const register = (environment: Environment, ...groups: ReadonlyArray<Functions>): void => {
  for (const [signature, run] of groups.flatMap(Object.entries)) {
    environment.registerFunction(signature, run, { async: false })
  }
}

export const addFunctions = (environment: Environment): void => {
  register(environment, STRINGS, LISTS, OPTIONALS, CONVERSIONS, TRANSLATED)
  register(environment, ...["int", "double", "bool", "string", DURATION, TIMESTAMP].map(ofOrdered))
  register(environment, ofSummable("int", 0n), ofSummable("double", 0), ofSummable(DURATION, durationOf(0n)))
}
