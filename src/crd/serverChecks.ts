// The API server's reading of a definition's constraints, where JavaScript's would differ. The decoder checks with these.
import type { JsonRecord } from "../internal/json.js"
import { asRe2Reads } from "./re2.js"

export const codePointsIn = (text: string): number =>
  text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0)

/** The server's check of a string's length and pattern, if the constraints have either and it could run them. */
export const stringCheck = ({ minLength, maxLength, pattern }: JsonRecord): ((text: string) => boolean) | undefined => {
  if (typeof pattern === "string") {
    const regex = asRe2Reads(pattern)
    return regex && ((text) => regex.test(text))
  }
  if (minLength === undefined && maxLength === undefined) return undefined
  const [least, most] = [Number(minLength ?? 0), Number(maxLength ?? Number.POSITIVE_INFINITY)]
  return (text) => {
    // A code point is one unit or two, so most strings need no counting.
    if (text.length <= most && text.length >= 2 * least) return true
    const count = codePointsIn(text)
    return count >= least && count <= most
  }
}

/** The server allows a fraction a rounding error, as in 0.1 + 0.2, and divides an integer by the factor's whole part. */
export const passesForMultiple = (value: number, factor: number): boolean => {
  if (Number.isInteger(value)) return value % Math.trunc(factor) === 0
  const quotient = value / factor
  return Math.abs(quotient - Math.round(quotient)) <= 2e-9 * Math.abs(quotient)
}

/** The format `date-time`: in either case, with any character before the fraction, and anything after a second `T`. */
const DATE_TIME =
  /^(\d{4}-\d\d-\d\d)[Tt]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:[^\nTt](\d+))?(?:[Zz]|([+-])(\d\d):(\d\d))(?:[Tt]|$)/u

const RFC_3339 = /^.{10}T.{8}(?:\.\d{1,9})?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/

export const A_TIME = "a time such as 2006-01-02T15:04:05Z"

/** A time that the server admits, spelled so that JavaScript parses it. */
export const parsableTime = (text: string): string | undefined => {
  const [, date, time, fraction = "", sign, hours = 0, minutes = 0] = DATE_TIME.exec(text) ?? []
  if (date === undefined) return undefined
  const local = new Date(`${date}T${time}.${fraction.padEnd(3, "0").slice(0, 3)}Z`)
  // JavaScript takes February 30 for a day in March.
  if (local.getUTCDate() !== Number(date.slice(-2))) return undefined
  if (RFC_3339.test(text)) return text
  const offset = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000
  return new Date(local.getTime() - offset).toISOString()
}
