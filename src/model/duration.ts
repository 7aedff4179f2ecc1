import * as Duration from "effect/Duration"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { InvalidInput } from "./KubeError.js"

/** What a duration option allows. By default that is anything from zero to infinity. */
export interface DurationRange {
  readonly positive?: boolean
  readonly finite?: boolean
  /** In milliseconds. */
  readonly min?: number
  readonly max?: number
}

/** Checks a duration option, and gives it in milliseconds. */
export const checkDuration = (
  field: string,
  input: Duration.DurationInput,
  { positive = false, finite = false, min = 0, max = Number.POSITIVE_INFINITY }: DurationRange = {},
): Either.Either<number, InvalidInput> => {
  const millis = Option.match(Duration.decodeUnknown(input), { onNone: () => Number.NaN, onSome: Duration.toMillis })
  if (millis >= min && millis <= max && (!positive || millis > 0) && (!finite || Number.isFinite(millis))) {
    return Either.right(millis)
  }
  const kind = `${positive ? "positive " : ""}${finite ? "finite " : ""}duration`
  const bounds = `${min > 0 ? `, of at least ${min} ms` : ""}${Number.isFinite(max) ? `, of at most ${max} ms` : ""}`
  return Either.left(new InvalidInput({ field, detail: `expected a ${kind} such as "5 seconds"${bounds}` }))
}
