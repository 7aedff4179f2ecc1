import * as Duration from "effect/Duration"
import * as Option from "effect/Option"

/** Effect 4 has negative durations, and reads any object as one of zero. */
export const decodeUnknown = (input: Duration.Input): Option.Option<Duration.Duration> =>
  Duration.fromInput(input).pipe(
    Option.filter((duration) => !isPlainObject(input) || !Duration.isZero(duration) || hasUnit(input)),
    Option.map(Duration.max(Duration.zero)),
  )

const isPlainObject = (input: unknown): input is object =>
  typeof input === "object" && input !== null && !Array.isArray(input) && !Duration.isDuration(input)

const hasUnit = (input: object): boolean =>
  Object.keys(input).some((key) => /(weeks|days|hours|minutes|seconds)$/.test(key))
