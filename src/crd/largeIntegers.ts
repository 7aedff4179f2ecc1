// A converter works on ordinary JSON, in which JavaScript rounds an integer past 2^53. So each such integer is given
// to it as a nearby number that stands for nothing else in the object, and gets its digits back wherever it comes out.
import * as Either from "effect/Either"
import { ExactInteger, isExact, isRounded } from "../internal/exactJson.js"
import { isRecord, type JsonRecord } from "../internal/json.js"
import { findAll, formatPath } from "../internal/jsonPaths.js"
import type { Converted } from "./convert.js"

/** The digits of an integer that may be past 2^53, and that JavaScript writes without an exponent. */
const LONG_DIGITS = /(?<!\d)[1-9]\d{15,20}(?!\d)/g

const isString = (value: unknown): value is string => typeof value === "string"
const unsigned = ({ digits }: ExactInteger): string => digits.replace("-", "")
const byMagnitude = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : 1)

/** A copy of plain JSON with every value replaced, parents before their members. */
const mapJson = (json: JsonRecord, replace: (value: unknown) => unknown): JsonRecord => {
  const copy = (value: unknown): unknown => {
    const next = replace(value)
    if (Array.isArray(next)) return next.map(copy)
    return isRecord(next) && !isExact(next) ? mapJson(next, replace) : next
  }
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, copy(value)]))
}

/**
 * Runs a conversion on an object from `parseExact`, and gives one for `stringifyExact`. An integer keeps its digits if
 * it is moved or copied, written into a string or read out of one, as when a field is kept in an annotation.
 */
export const keepingLargeIntegers = (object: JsonRecord, convert: (object: JsonRecord) => Converted): Converted => {
  /** The integers, without their signs, that each number may stand for. */
  const meanings = new Map<number, Set<string>>()
  const inStrings = new Set(findAll(object, isString).flatMap(({ value }) => value.match(LONG_DIGITS) ?? []))
  for (const digits of inStrings) {
    meanings.set(Number(digits), (meanings.get(Number(digits)) ?? new Set<string>()).add(digits))
  }
  const standIns = new Map<string, number>()
  const integers = new Set(findAll(object, isExact).map(({ value }) => unsigned(value)))
  let standIn = 0
  for (const digits of [...integers].sort(byMagnitude)) {
    standIn = Math.max(standIn, Number(digits))
    const isTaken = (by: ReadonlySet<string> | undefined): boolean =>
      by !== undefined && (by.size > 1 || !by.has(digits))
    while (isTaken(meanings.get(standIn))) standIn *= 1 + Number.EPSILON
    meanings.set(standIn, new Set([digits]))
    standIns.set(digits, standIn)
  }
  const byText = new Map(Array.from(standIns, ([digits, number]) => [String(number), digits]))

  const round = (value: unknown): unknown =>
    isExact(value) ? Math.sign(value.toJSON()) * (standIns.get(unsigned(value)) ?? 0) : value
  const restore = (value: unknown): unknown => {
    if (isString(value)) return value.replace(LONG_DIGITS, (text) => byText.get(text) ?? text)
    if (!isRounded(value)) return value
    const [digits] = meanings.get(Math.abs(value)) ?? []
    return digits === undefined ? value : new ExactInteger(value < 0 ? `-${digits}` : digits)
  }
  return Either.flatMap(convert(mapJson(object, round)), (result) => {
    const json: JsonRecord = JSON.parse(JSON.stringify(result))
    const unsure = findAll(json, isRounded).find(({ value }) => (meanings.get(Math.abs(value))?.size ?? 0) > 1)
    if (unsure === undefined) return Either.right(mapJson(json, restore))
    const path = formatPath(unsure.path)
    return Either.left(`${path} is an integer past 2^53, and the object's strings hold several that round to it`)
  })
}
