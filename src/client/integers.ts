import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { ExactInteger, findAll, isRounded, LARGE_NUMBER, type Path, parseExact } from "../internal/exactJson.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { encodeBody } from "./encode.js"
import { type Reader, readIfAllowed } from "./read.js"

const format = (path: Path): string =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : i === 0 ? key : `.${key}`)).join("")

const isExact = (value: unknown): value is ExactInteger => value instanceof ExactInteger

const memberOf = (node: unknown, key: string | number): unknown => Reflect.get(Object(node), key)

const setAt = (root: unknown, path: Path, value: unknown): void => {
  const parent = path.slice(0, -1).reduce(memberOf, root)
  Reflect.set(Object(parent), path.at(-1) ?? "", value)
}

/**
 * A number past 2^53 in a write may be a stored integer that was rounded when it was read. So the object is read again
 * with all its digits, and each such number that stands for a stored integer goes back as that integer.
 * A write without such a number, which is nearly every one, goes as it is.
 */
export const withExactIntegers = (client: Reader, request: ApiRequest): Effect.Effect<ApiRequest, ClientError> => {
  const rewrites = request.verb === "update" || request.verb === "patch"
  // A body that is not JSON is left for the transport to refuse.
  const text = rewrites ? Either.getOrElse(encodeBody(request.body, ""), () => "") : ""
  const rounded = LARGE_NUMBER.test(text) ? findAll(request.body, isRounded) : []
  const [first] = rounded
  if (first === undefined) return Effect.succeed(request)
  const refuse = (path: Path, why: string): InvalidInput =>
    new InvalidInput({ field: format(path), detail: `it is an integer past 2^53, which JavaScript rounds, and ${why}` })

  const target = { ...request, resource: { ...request.resource, metadataOnly: false } }
  return Effect.flatMap(readIfAllowed(client, target, parseExact), (live) => {
    if (live === "forbidden") return refuse(first.path, "keeping its digits needs the right to get or list the object")
    const stored = findAll(live, isExact)
    const byPath = new Map(stored.map(({ path, value }) => [JSON.stringify(path), value]))
    const byNumber = new Map<number, Set<string>>()
    for (const { value } of stored)
      byNumber.set(value.toJSON(), (byNumber.get(value.toJSON()) ?? new Set<string>()).add(value.digits))

    const body = parseExact(text)
    for (const { path, value } of rounded) {
      const [digits, rival] = byNumber.get(value) ?? []
      if (digits === undefined) continue
      const here = byPath.get(JSON.stringify(path))
      // Among integers that round alike, only an unchanged place tells which one is meant.
      const inPlace = here?.toJSON() === value && keepsPlace(path, request.body, live)
      if (rival !== undefined && !inPlace) return refuse(path, "the object holds several that round to it")
      setAt(body, path, inPlace ? here : new ExactInteger(digits))
    }
    return Effect.succeed({ ...request, body })
  })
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
