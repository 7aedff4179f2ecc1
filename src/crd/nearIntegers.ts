// The API server stores 3.0000000000000004, which is 0.1 * 3 * 10, in an integer field, and no definition can stop it.
import * as Either from "effect/Either"
import { isRecord, own } from "../internal/json.js"
import type { Parser } from "./library.js"

/** Each one costs another run of the decoder. */
const MOST_ROUNDINGS = 100

/** A copy in which the number at the path is whole, or the value itself if the server would not take that number for one. */
const roundedAt = (value: unknown, [key, ...rest]: ReadonlyArray<PropertyKey>): unknown => {
  if (key === undefined) {
    return typeof value === "number" && value > 0 && value % 1 < 2e-9 * value ? Math.trunc(value) : value
  }
  const member: unknown = Array.isArray(value) ? value[Number(key)] : isRecord(value) ? own(value, String(key)) : null
  const rounded = roundedAt(member, rest)
  if (Object.is(rounded, member)) return value
  return Array.isArray(value) ? value.with(Number(key), rounded) : { ...(isRecord(value) && value), [key]: rounded }
}

/** A decoder that reads such a number as the integer, where the Schema refuses it as it is. */
export const roundingNearIntegers =
  (decoder: Parser): Parser =>
  (json) => {
    let current = json
    for (let roundings = 0; ; roundings++) {
      const result = decoder(current)
      if (Either.isRight(result) || roundings === MOST_ROUNDINGS) return result
      const next = result.left.reduce((value, { path }) => roundedAt(value, path), current)
      if (Object.is(next, current)) return result
      current = next
    }
  }
