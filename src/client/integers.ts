import * as Effect from "effect/Effect"
import { ExactInteger, findAll, isRounded, type Path, parseExact } from "../internal/exactJson.js"
import { cloneJson } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type Reader, readIfAllowed } from "./read.js"

const format = (path: Path): string =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : i === 0 ? key : `.${key}`)).join("")

const isExact = (value: unknown): value is ExactInteger => value instanceof ExactInteger

const setAt = (root: unknown, path: Path, value: unknown): void => {
  const parent = path.slice(0, -1).reduce((node, key) => Reflect.get(Object(node), key), root)
  Reflect.set(Object(parent), path.at(-1) ?? "", value)
}

/**
 * A number past 2^53 in a write may be a stored integer that was rounded when it was read. So the object is read again
 * with all its digits, and each such number that stands for a stored integer goes back as that integer.
 * A write without such a number, which is nearly every one, goes as it is.
 */
export const withExactIntegers = (client: Reader, request: ApiRequest): Effect.Effect<ApiRequest, ClientError> => {
  const rounded = request.verb === "update" || request.verb === "patch" ? findAll(request.body, isRounded) : []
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

    const body = cloneJson(request.body)
    // The copy has made plain objects of the exact integers that a manifest may hold.
    for (const { path, value } of findAll(request.body, isExact)) setAt(body, path, value)
    for (const { path, value } of rounded) {
      const [digits, rival] = byNumber.get(value) ?? []
      if (digits === undefined) continue
      const here = byPath.get(JSON.stringify(path))
      // Among integers that round alike, only an unchanged place tells which one is meant.
      const inPlace = here?.toJSON() === value && keepsLists(path, request.body, live)
      if (rival !== undefined && !inPlace) return refuse(path, "the object holds several that round to it")
      setAt(body, path, inPlace ? here : new ExactInteger(digits))
    }
    return Effect.succeed({ ...request, body })
  })
}

/** Whether each list on the way to a value is as it was, so that the value cannot have moved within it. */
const keepsLists = (path: Path, sent: unknown, live: unknown): boolean => {
  const list = path.slice(
    0,
    Math.max(
      path.findIndex((key) => typeof key === "number"),
      0,
    ),
  )
  if (list.length === 0) return true
  const follow = (root: unknown): unknown => list.reduce((node, key) => Reflect.get(Object(node), key), root)
  const length = (root: unknown): unknown => Reflect.get(Object(follow(root)), "length")
  return length(sent) === length(live)
}
