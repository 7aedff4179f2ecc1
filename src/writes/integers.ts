// A number past 2^53 in a write is most likely a stored integer that was rounded when it was read.
import * as Either from "effect/Either"
import { digitsIn, restoreDigits } from "../internal/digits.js"
import { isExact, isRounded } from "../internal/exactJson.js"
import { findFirst, formatPath, memberOf, type Path, valueAt } from "../internal/jsonPaths.js"
import type { ApiRequest } from "../model/api.js"
import { refuse } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"

/** The server holds a larger number as a float, as JavaScript does. The largest int64 rounds to this one. */
const INT64_LIMIT = 2 ** 63
/** These are floats in a CustomResourceDefinition, whatever their size. */
const SCHEMA_BOUNDS: ReadonlyArray<unknown> = ["minimum", "maximum", "multipleOf"]

const mayHaveLostDigits = ({ resource }: ApiRequest, value: unknown, key: unknown): value is number =>
  isRounded(value) &&
  Math.abs(value) <= INT64_LIMIT &&
  !(resource.kind === "CustomResourceDefinition" && SCHEMA_BOUNDS.includes(key))

/** The path of the first number in a request that may have lost digits. */
export const findRounded = (request: ApiRequest): Path | undefined =>
  findFirst(request.body, (value, key) => mayHaveLostDigits(request, value, key) || undefined)?.path

/** Refuses the number at a path. `why` completes "…, and". */
export const refuseRounded = (path: Path, why: string): Either.Either<never, InvalidInput> =>
  refuse(formatPath(path), `it is an integer past 2^53, which JavaScript rounds, and ${why}`)

/**
 * Gives a request's body with the stored digits in place of each rounded number, or refuses one whose digits are not
 * known. `live` is the stored object with all its digits, if there is one.
 */
export const exactBody = (request: ApiRequest, live: unknown): Either.Either<unknown, InvalidInput> =>
  restoreDigits(request.body, digitsIn(live), {
    applies: ({ path, value }) => mayHaveLostDigits(request, value, path.at(-1)),
    whenUnsure: ({ path, value }, among) => {
      if (live === "forbidden")
        return refuseRounded(path, "keeping its digits needs the right to get or list the object")
      if (among === "none") return refuseRounded(path, "this object does not hold its digits. Give it as a bigint")
      // Among integers that round alike, only an unchanged place tells which one is meant.
      const here = valueAt(live, path)
      return isExact(here) && here.toJSON() === value && keepsPlace(path, request.body, live)
        ? Either.right(here)
        : refuseRounded(path, "the object holds several that round to it")
    },
  })

/** Whether a sent value and a stored one are equal in every member that both have, once rounded. */
const agrees = (sent: unknown, stored: unknown): boolean =>
  isExact(stored)
    ? sent === stored.toJSON()
    : sent instanceof Object && stored instanceof Object
      ? Object.entries(sent).every(([key, value]) => !(key in stored) || agrees(value, memberOf(stored, key)))
      : sent === stored

/** Whether an item cannot have moved: it resembles no other stored item, or at most one item of its list has changed. */
const keepsPosition = (sent: ReadonlyArray<unknown>, stored: ReadonlyArray<unknown>, position: number): boolean =>
  stored.every((item, i) => agrees(sent[position], item) === (i === position)) ||
  (sent.length === stored.length && sent.filter((item, i) => !agrees(item, stored[i])).length <= 1)

/** Whether a value has kept its position in each list on the way to it. */
const keepsPlace = ([key, ...rest]: Path, sent: unknown, stored: unknown): boolean =>
  key === undefined ||
  ((!Array.isArray(sent) || (Array.isArray(stored) && keepsPosition(sent, stored, Number(key)))) &&
    keepsPlace(rest, memberOf(sent, key), memberOf(stored, key)))
