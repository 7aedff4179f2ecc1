// JavaScript rounds an integer past 2^53, which Kubernetes' int64 holds exactly. These keep such integers as they came.
import { isInteger, parse, stringify } from "lossless-json"
import { isRecord, type JsonRecord } from "./json.js"
import { findFirst } from "./jsonPaths.js"

/** An integer with all its digits. Code that does not know this class sees the rounded number in its JSON. */
export class ExactInteger {
  readonly digits: string

  constructor(digits: string) {
    this.digits = digits
  }

  toJSON(): number {
    return Number(this.digits)
  }
}

export const isExact = (value: unknown): value is ExactInteger => value instanceof ExactInteger

/** `isRecord`, for JSON that may hold an `ExactInteger`. */
export const isMapping = (value: unknown): value is JsonRecord => isRecord(value) && !isExact(value)

export const isRounded = (value: unknown): value is number => Number.isInteger(value) && !Number.isSafeInteger(value)

const parseNumber = (text: string): unknown =>
  isInteger(text) && isRounded(Number(text)) ? new ExactInteger(text) : Number(text)

/** `JSON.parse`, with an `ExactInteger` for each integer past 2^53. It is many times slower. */
export const parseExact = (text: string): unknown =>
  parse(text, undefined, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })

/** Whether a value holds an integer whose digits `JSON.stringify` cannot write. */
export const hasExactIntegers = (value: unknown): boolean =>
  findFirst(value, (item) => typeof item === "bigint" || isExact(item) || undefined) !== undefined

const DIGITS = [{ test: isExact, stringify: (value: unknown): string => (isExact(value) ? value.digits : "") }]

/** `JSON.stringify`, with all the digits of each `ExactInteger` and bigint. */
export const stringifyExact = (value: unknown): string =>
  hasExactIntegers(value) ? (stringify(value, undefined, undefined, DIGITS) ?? "") : JSON.stringify(value)
