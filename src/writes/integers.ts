// A number past 2^53 in a write is most likely a stored integer that was rounded when it was read.
import * as Either from "effect/Either"
import { ExactInteger, isExact, isRounded } from "../internal/exactJson.js"
import { isRecord } from "../internal/json.js"
import { findAll, findFirst, formatPath, memberOf, type Path } from "../internal/jsonPaths.js"
import type { ApiRequest } from "../model/api.js"
import { InvalidInput } from "../model/KubeError.js"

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

/** A copy that shares all but the way to the path. */
const replacedAt = (node: unknown, [key, ...rest]: Path, value: unknown): unknown => {
  if (key === undefined) return value
  const member = replacedAt(memberOf(node, key), rest, value)
  return Array.isArray(node) ? node.with(Number(key), member) : { ...(isRecord(node) && node), [key]: member }
}

/**
 * Gives a request's body with the stored digits in place of each rounded number, or refuses one whose digits are not
 * known. `live` is the stored object with all its digits, if there is one.
 */
export const restoreDigits = (request: ApiRequest, live: unknown): Either.Either<unknown, InvalidInput> => {
  const refuse = (path: Path, why: string): Either.Either<never, InvalidInput> =>
    Either.left(
      new InvalidInput({
        field: formatPath(path),
        detail: `it is an integer past 2^53, which JavaScript rounds, and ${why}`,
      }),
    )
  const stored = findAll(live, isExact)
  const byPath = new Map(stored.map(({ path, value }) => [JSON.stringify(path), value]))
  const byNumber = new Map<number, Set<string>>()
  for (const { value } of stored)
    byNumber.set(value.toJSON(), (byNumber.get(value.toJSON()) ?? new Set<string>()).add(value.digits))

  let { body } = request
  for (const { path, value } of findAll(request.body, isRounded)) {
    if (!mayHaveLostDigits(request, value, path.at(-1))) continue
    if (live === "forbidden") return refuse(path, "keeping its digits needs the right to get or list the object")
    const [digits, rival] = byNumber.get(value) ?? []
    if (digits === undefined) return refuse(path, "this object does not hold its digits. Give it as a bigint")
    const here = byPath.get(JSON.stringify(path))
    // Among integers that round alike, only an unchanged place tells which one is meant.
    const inPlace = here?.toJSON() === value && keepsPlace(path, request.body, live)
    if (rival !== undefined && !inPlace) return refuse(path, "the object holds several that round to it")
    body = replacedAt(body, path, inPlace ? here : new ExactInteger(digits))
  }
  return Either.right(body)
}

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
