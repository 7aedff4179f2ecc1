import * as Either from "effect/Either"
import { withDroppedFields } from "../crd/classes.js"
import { child } from "../crd/paths.js"
import { ExactInteger, findAll, isRounded, type Path, parseExact } from "../internal/exactJson.js"
import { at, cloneJson, isRecord, own, sameJson } from "../internal/json.js"
import { respell } from "../internal/respell.js"
import { InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Codec } from "../model/Resource.js"
import { spellingOf } from "../model/resources.js"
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

const isExact = (value: unknown): value is ExactInteger => value instanceof ExactInteger

const valueAt = (root: unknown, path: Path): unknown => path.reduce((node, key) => Reflect.get(Object(node), key), root)

/** Whether a list on this path has lost some of several items that look the same once their integers are rounded. */
const lostTwin = (path: Path, before: unknown, after: unknown): boolean =>
  path.some((key, depth) => {
    if (typeof key !== "number") return false
    const item = valueAt(before, path.slice(0, depth + 1))
    const count = (root: unknown): number =>
      [valueAt(root, path.slice(0, depth))].flat().filter((other) => sameJson(item, other)).length
    return count(after) > 0 && count(after) < count(before)
  })

/** Gives its digits back to each integer past 2^53 that the hook has moved or copied. `changed` is changed in place. */
const restoreDigits = (
  request: unknown,
  changed: unknown,
  before: unknown,
  after: unknown,
): Either.Either<void, InvalidInput> => {
  const spellings = new Map<number, Set<string>>()
  for (const { value } of findAll(request, isExact)) {
    spellings.set(value.toJSON(), (spellings.get(value.toJSON()) ?? new Set<string>()).add(value.digits))
  }
  const ambiguous = (path: Path): Either.Either<never, InvalidInput> => {
    const detail = "it is an integer past 2^53, which JavaScript rounds, and the review holds several that round to it"
    return Either.left(new InvalidInput({ field: path.reduce(child, "").slice(1), detail }))
  }
  for (const { path, value } of findAll(at(request, "object"), isExact)) {
    if (spellings.get(value.toJSON())?.size !== 1 && lostTwin(path, before, after)) return ambiguous(path)
  }
  for (const { path, value } of findAll(changed, isRounded)) {
    const [digits, rival] = spellings.get(value) ?? []
    if (rival !== undefined) return ambiguous(path)
    if (digits) Reflect.set(Object(valueAt(changed, path.slice(0, -1))), path.at(-1) ?? "", new ExactInteger(digits))
  }
  return Either.void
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
): Either.Either<ReadonlyArray<unknown>, InvalidInput> => {
  const encoded = isObject(result) ? codec.encode(result) : Either.left("it is not an object with metadata")
  if (Either.isLeft(encoded)) return Either.left(new InvalidInput({ field: "mutated object", detail: encoded.left }))
  const after = spellingOf(codec) === undefined ? encoded.right : withDroppedFields(codec, json, encoded.right)
  const hasLargeIntegers = LARGE_INTEGER.test(text)
  if (codec.identity && !hasLargeIntegers) return Either.right(diff(json, after))
  const roundTrip = (object: unknown): unknown =>
    isObject<I>(object) ? Either.getOrElse(Either.flatMap(codec.decode(object), codec.encode), () => object) : object
  const before = codec.identity ? json : roundTrip(json)

  // A default that belongs to a whole object is lost once that object exists, and must then be written out.
  const defaultsSurvive =
    spellingOf(codec) !== undefined &&
    sameJson(roundTrip(respell(withParents(json, before, after), before, after)), after)
  const change = (original: unknown, to: unknown): unknown =>
    respell(defaultsSurvive ? withParents(original, before, to) : original, before, to)

  const changed = change(json, after)
  if (changed === json) return Either.right([])
  if (!hasLargeIntegers) return Either.right(diff(json, changed))
  const request = at(parseExact(text), "request")
  const exact = at(request, "object")
  // A copy, since the result may hold parts that the hook shares with other reviews.
  const changedExact = change(exact, cloneJson(after))
  return Either.map(restoreDigits(request, changedExact, before, after), () => diff(exact, changedExact))
}
