// An update replaces the whole object with the caller's copy. That copy lacks whatever a Schema, a codec or a transform
// hid from the caller, and holds whatever they rewrote. So only the caller's own change is carried over to the stored JSON.
import * as Either from "effect/Either"
import { cloneJson, isRecord, own, sameJson } from "../internal/json.js"
import { formatPath, type Path, valueAt } from "../internal/jsonPaths.js"
import { respell } from "../internal/respell.js"
import { guardedCodec } from "../model/guardedCodec.js"
import { InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Codec } from "../model/Resource.js"
import { type HasKnownFields, KnownFieldsKey } from "../model/resources.js"
import type { View } from "../model/views.js"

/** Takes the JSON of a changed copy, and gives the JSON to store. */
export type Restore = (after: unknown) => Either.Either<unknown, InvalidInput>

const refuse = (path: Path, why: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: formatPath(path), detail: `${why}. Use a patch, which leaves the rest alone` }))

/** The JSON that decoding and encoding again gives, or `undefined` if either fails. */
export const roundTrip = <A, I>(codec: Codec<A, I>, json: unknown): unknown => {
  const guarded = guardedCodec(codec)
  return isObject<I>(json)
    ? Either.getOrUndefined(Either.flatMap(guarded.decode(json), (object) => guarded.encode(object)))
    : undefined
}

/** `json` without the fields that `other` lacks. */
const sharedWith = (json: unknown, other: unknown): unknown => {
  if (json === other) return json
  if (Array.isArray(json) && Array.isArray(other)) return json.map((item, i) => sharedWith(item, other[i]))
  if (!isRecord(json) || !isRecord(other)) return json
  const shared = Object.entries(json).filter(([key]) => own(other, key) !== undefined)
  return Object.fromEntries(shared.map(([key, item]) => [key, sharedWith(item, own(other, key))]))
}

/** Gives `after`, a changed copy of `before`, with the fields back in it that are outside the Schema. */
export const withUnknownFields = (codec: object & HasKnownFields, before: unknown, after: unknown): unknown => {
  const known = sameJson(before, after) ? undefined : codec[KnownFieldsKey]?.(before)
  return known === undefined ? after : respell(before, sharedWith(before, known), after)
}

/** Carries the change from `shown` to `after` over to `stored`, unless that would delete what `shown` lacks. */
export const carryOver = (stored: unknown, shown: unknown, after: unknown): Either.Either<unknown, InvalidInput> => {
  const lost: Array<Path> = []
  const json = respell(stored, shown, after, (path) => lost.push(path))
  return lost[0] === undefined
    ? Either.right(json)
    : refuse(lost[0], "it holds something that a codec or a transform has hidden, which this change would delete")
}

/** The places where two values differ. Lists of different lengths differ as wholes. */
const differences = (a: unknown, b: unknown, path: Path = []): Array<Path> => {
  if (sameJson(a, b)) return []
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, i) => differences(item, b[i], [...path, i]))
  if (!isRecord(a) || !isRecord(b)) return [path]
  const keys = new Set([...Object.keys(a), ...Object.keys(b)])
  return [...keys].flatMap((key) => differences(own(a, key), own(b, key), [...path, key]))
}

/** The server keeps these where an update leaves them out, so hiding them loses nothing. */
const isManagedFields = (path: Path): boolean => path[0] === "metadata" && path[1] === "managedFields"

/**
 * Gives the way to restore changed copies of `object`, which is the JSON of `stored` as the caller holds it.
 * It came through the codec, and possibly through one of `views`. An object does not say which, so it is taken to be
 * from the view whose every alteration it shows. If it shows only some, and that matters, there is no telling.
 */
export const restorerFor = <A, I>(
  codec: Codec<A, I>,
  stored: Live,
  views: ReadonlyArray<View>,
  object: unknown,
): Either.Either<Restore, InvalidInput> => {
  const from =
    (shown: unknown): Restore =>
    (after) =>
      carryOver(stored, shown, withUnknownFields(codec, shown, after))
  const whole = roundTrip(codec, stored) ?? stored
  const candidates = views
    .map((view) => roundTrip(codec, view.show(cloneJson(stored))))
    .filter(isObject<KubeObject>)
    .map((shown) => ({ shown, altered: differences(whole, shown).filter((path) => !isManagedFields(path)) }))
    .filter(({ altered }) => altered.length > 0)
    .sort((a, b) => b.altered.length - a.altered.length)

  const match = candidates.find(({ shown, altered }) =>
    altered.every((path) => sameJson(valueAt(shown, path), valueAt(object, path))),
  )
  if (match !== undefined) return Either.right(from(match.shown))
  const asWhole = Either.getOrUndefined(from(whole)(object))
  for (const { shown, altered } of candidates) {
    // A copy that has every altered value as it is stored cannot have come through this view.
    if (altered.every((path) => sameJson(valueAt(whole, path), valueAt(object, path)))) continue
    const asViewed = Either.getOrUndefined(from(shown)(object))
    const [path] =
      asViewed === undefined ? altered : differences(asWhole, asViewed).filter((at) => !isManagedFields(at))
    if (path !== undefined)
      return refuse(path, "a transform hides or rewrites it, so an update cannot tell what this copy means there")
  }
  return Either.right(from(whole))
}
