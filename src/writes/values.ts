// `JSON.stringify` writes something else for whatever JSON cannot say: `null` for NaN, which deletes the field, `{}` for
// a Map, and "<redacted>" for a `Redacted`. Each of those would be stored as if it had been meant.
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { isRecord } from "../internal/json.js"
import { findFirst, formatPath } from "../internal/jsonPaths.js"
import { describeThrown } from "../internal/thrown.js"
import { InvalidInput } from "../model/KubeError.js"

const classOf = (value: object): string => Object.prototype.toString.call(value).slice("[object ".length, -1)

const objectProblem = (value: object): string | undefined => {
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return undefined
  if (Redacted.isRedacted(value))
    return "it is Redacted, which only a Secret's stringData takes; pass Redacted.value of it"
  if (ArrayBuffer.isView(value)) return "JSON has no bytes; encode them as base64"
  if (!("toJSON" in value) || typeof value.toJSON !== "function")
    return classOf(value) === "Object" ? undefined : `JSON has no ${classOf(value)}`
  const json: unknown = value.toJSON()
  if (json === null) return "the date is not valid"
  // Effect's own types, such as Option, Duration and Effect, describe themselves for a log in this way.
  return isRecord(json) && typeof json._id === "string" ? `JSON has no ${json._id}` : undefined
}

const problemOf = (value: unknown, key: string | number | undefined): string | undefined => {
  switch (typeof value) {
    case "number":
      return Number.isFinite(value) ? undefined : `JSON has no ${value}`
    case "bigint":
      return BigInt.asIntN(64, value) === value
        ? undefined
        : "the server would round an integer that does not fit in 64 bits"
    case "undefined":
      return typeof key === "number" ? "a list cannot hold undefined" : undefined
    case "function":
    case "symbol":
      return `JSON has no ${typeof value}`
    case "object":
      return value === null ? undefined : objectProblem(value)
    default:
      return undefined
  }
}

/** Refuses a body that holds anything that JSON cannot say, and names the path. */
export const checkValues = (body: unknown): Either.Either<void, InvalidInput> => {
  try {
    const found = findFirst(body, problemOf)
    if (found === undefined) return Either.void
    return Either.left(new InvalidInput({ field: formatPath(found.path) || "body", detail: found.value }))
  } catch (thrown) {
    const detail = thrown instanceof RangeError ? "it is circular, or nested too deeply" : describeThrown(thrown)
    return Either.left(new InvalidInput({ field: "body", detail }))
  }
}
