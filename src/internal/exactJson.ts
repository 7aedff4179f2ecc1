// JavaScript rounds an integer past 2^53, which Kubernetes' int64 holds exactly. These keep such integers as they came.
import { isRecord } from "./json.js"
import { findAll, findFirst, setAt, valueAt } from "./jsonPaths.js"
import { skipString } from "./jsonText.js"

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

export const isRounded = (value: unknown): value is number => Number.isInteger(value) && !Number.isSafeInteger(value)

/** Valid JSON, with each integer of 16 digits or more made a string. */
const quoteLongIntegers = (text: string): string => {
  const tokens = /"|-?\d[\d.eE+-]*/g
  let quoted = ""
  let copied = 0
  for (let token = tokens.exec(text); token !== null; token = tokens.exec(text)) {
    if (token[0] === '"') tokens.lastIndex = skipString(text, token.index)
    else if (/^-?\d{16,}$/.test(token[0])) {
      quoted += `${text.slice(copied, token.index)}"${token[0]}"`
      copied = tokens.lastIndex
    }
  }
  return quoted + text.slice(copied)
}

/** `JSON.parse`, with an `ExactInteger` for each integer past 2^53. */
export const parseExact = (text: string): unknown => {
  const parsed: Array<unknown> = [JSON.parse(text)]
  if (!/\d{16}/.test(text)) return parsed[0]
  const quoted: Array<unknown> = [JSON.parse(quoteLongIntegers(text))]
  for (const { path } of findAll(parsed, isRounded)) {
    const digits = valueAt(quoted, path)
    if (typeof digits === "string") setAt(parsed, path, new ExactInteger(digits))
  }
  return parsed[0]
}

/** Whether a value holds an integer whose digits `JSON.stringify` cannot write. */
export const hasExactIntegers = (value: unknown): boolean =>
  findFirst(value, (item) => typeof item === "bigint" || isExact(item) || undefined) !== undefined

/** As `JSON.stringify`, it gives `undefined` for a value that JSON leaves out. */
const textOf = (value: unknown): string | undefined => {
  if (isExact(value)) return value.digits
  if (typeof value === "bigint") return String(value)
  if (Array.isArray(value)) return `[${Array.from(value, (item) => textOf(item) ?? "null")}]`
  if (!isRecord(value) || typeof value.toJSON === "function") return JSON.stringify(value)
  const members = Object.entries(value).flatMap(([key, member]) => {
    const text = textOf(member)
    return text === undefined ? [] : `${JSON.stringify(key)}:${text}`
  })
  return `{${members}}`
}

/** `JSON.stringify`, with all the digits of each `ExactInteger` and bigint. */
export const stringifyExact = (value: unknown): string =>
  hasExactIntegers(value) ? (textOf(value) ?? "") : JSON.stringify(value)
