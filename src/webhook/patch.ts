import * as Either from "effect/Either"
import { digitsIn, restoreDigits } from "../internal/digits.js"
import { isExact, parseExact } from "../internal/exactJson.js"
import { at, isRecord, own, sameJson } from "../internal/json.js"
import { findAll, type Path, valueAt } from "../internal/jsonPaths.js"
import { respell } from "../internal/respell.js"
import { InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Codec } from "../model/Resource.js"
import { carryOver, roundTrip, withUnknownFields } from "../writes/hidden.js"
import { refuseRounded } from "../writes/integers.js"
import { checkValues } from "../writes/values.js"
import { diff } from "./diff.js"

/** `original` with an empty object in place of each default that the change reaches into. */
const withParents = (original: unknown, before: unknown, after: unknown): unknown => {
  if (sameJson(before, after)) return original
  if (Array.isArray(original) && Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return original.map((item, i) => withParents(item, before[i], after[i]))
  }
  const parent = original === undefined ? {} : original
  if (!isRecord(parent) || !isRecord(before) || !isRecord(after)) return original
  const members = Object.keys(before).map((key) => [key, withParents(own(parent, key), before[key], own(after, key))])
  return { ...parent, ...Object.fromEntries(members) }
}

/** Whether a list on this path has lost some of several items that look the same once their integers are rounded. */
const lostTwin = (path: Path, before: unknown, after: unknown): boolean =>
  path.some((key, depth) => {
    if (typeof key !== "number") return false
    const item = valueAt(before, path.slice(0, depth + 1))
    const count = (root: unknown): number =>
      [valueAt(root, path.slice(0, depth))].flat().filter((other) => sameJson(item, other)).length
    return count(after) > 0 && count(after) < count(before)
  })

/** Gives its digits back to each integer past 2^53 that the hook has moved or copied. */
const withDigits = (
  request: unknown,
  changed: unknown,
  before: unknown,
  after: unknown,
): Either.Either<unknown, InvalidInput> => {
  const digits = digitsIn(request)
  const ambiguous = (path: Path) => refuseRounded(path, "the review holds several that round to it")
  for (const { path, value } of findAll(at(request, "object"), isExact)) {
    if (digits.get(value.toJSON())?.size !== 1 && lostTwin(path, before, after)) return ambiguous(path)
  }
  return restoreDigits(changed, digits, {
    whenUnsure: ({ path, value }, among) => (among === "several" ? ambiguous(path) : Either.right(value)),
  })
}

/** A number of 16 digits or more. Text in a string can match too, which only costs time. */
const LARGE_INTEGER = /[:,[]\s*-?\d{16}/

/**
 * The JSON Patch for what a hook has changed in `json`, the object of the review whose body is `text`. Whatever the
 * codec fills in, drops or respells is no change.
 */
export const patchOf = <A extends KubeObject, I extends KubeObject>(
  codec: Codec<A, I>,
  text: string,
  json: Live<I>,
  result: A,
): Either.Either<ReadonlyArray<unknown>, InvalidInput> =>
  Either.gen(function* () {
    const encoded = yield* Either.mapLeft(
      isObject(result) ? codec.encode(result) : Either.left("it is not an object with metadata"),
      (detail) => new InvalidInput({ field: "mutated object", detail }),
    )
    yield* checkValues(encoded)
    const hasLargeIntegers = LARGE_INTEGER.test(text)
    if (codec.identity && !hasLargeIntegers) return diff(json, encoded)
    const before = codec.identity ? json : (roundTrip(codec, json) ?? json)
    const after = yield* withUnknownFields(codec, before, encoded)

    // A default that belongs to a whole object is lost once that object exists, and must then be written out.
    const defaultsSurvive =
      !sameJson(json, before) &&
      sameJson(roundTrip(codec, respell(withParents(json, before, after), before, after)), after)
    const change = (original: unknown, to: unknown): Either.Either<unknown, InvalidInput> =>
      carryOver(defaultsSurvive ? withParents(original, before, to) : original, before, to)

    const changed = yield* change(json, after)
    if (changed === json) return []
    if (!hasLargeIntegers) return diff(json, changed)
    const request = at(parseExact(text), "request")
    const exact = at(request, "object")
    return diff(exact, yield* withDigits(request, yield* change(exact, after), before, after))
  })
