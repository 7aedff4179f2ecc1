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

const HIDDEN = "it holds something that a Schema, a codec or a transform has hidden, and this change could lose that"

/**
 * Gives `after`, a changed copy of `before`, with the fields back in it that are outside the Schema. They go with a map
 * or an item that is removed. It is refused if an item that had some has been either changed or replaced.
 */
export const withUnknownFields = (
  codec: object & HasKnownFields,
  before: unknown,
  after: unknown,
): Either.Either<unknown, InvalidInput> => {
  const known = sameJson(before, after) ? undefined : codec[KnownFieldsKey]?.(before)
  if (known === undefined) return Either.right(after)
  const places: Array<Path> = []
  const json = respell(before, sharedWith(before, known), after, (path) => places.push(path))
  const item = places.find((path) => typeof path.at(-1) === "number")
  return item === undefined ? Either.right(json) : refuse(item, HIDDEN)
}

/** Carries the change from `shown` to `after` over to `stored`, unless that could lose what `shown` lacks. */
export const carryOver = (stored: unknown, shown: unknown, after: unknown): Either.Either<unknown, InvalidInput> => {
  const places: Array<Path> = []
  const json = respell(stored, shown, after, (path) => places.push(path))
  return places[0] === undefined ? Either.right(json) : refuse(places[0], HIDDEN)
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

/** What one view makes of a stored object. */
interface Candidate {
  readonly shown: Live
  /** The very object that the view has given out for this version, if it is still at hand. */
  readonly given: KubeObject | undefined
  readonly altered: ReadonlyArray<Path>
}

/** A copy of an object as the caller holds it. */
export interface Copy {
  readonly object: KubeObject
  readonly json: unknown
  /** It shares a part with an object that a `Client` has given out whole. */
  readonly hasWholePart: boolean
}

const sharesPart = (one: KubeObject, other: KubeObject): boolean => {
  // One empty map or list can serve objects that have nothing else in common.
  const isTelling = (part: unknown): boolean => part instanceof Object && Object.keys(part).length > 0
  const partsOf = (object: KubeObject): Array<unknown> =>
    [object, ...Object.values(object), ...Object.values(object.metadata ?? {})].filter(isTelling)
  const parts = new Set(partsOf(one))
  return partsOf(other).some((part) => parts.has(part))
}

/** Restores the changed copies of one stored object. */
export class Restorer<A, I> {
  readonly #codec: Codec<A, I>
  readonly #stored: Live
  readonly #whole: unknown
  /** Those that alter the most come first. */
  readonly #candidates: ReadonlyArray<Candidate>

  constructor(codec: Codec<A, I>, stored: Live, views: ReadonlyArray<View>) {
    this.#codec = codec
    this.#stored = stored
    this.#whole = roundTrip(codec, stored) ?? stored
    this.#candidates = views
      .flatMap((view): Array<Candidate> => {
        // A transform need not give the same twice.
        const given = view.given(stored)
        const shown = roundTrip(codec, given ? view.encode(given) : view.show(cloneJson(stored)))
        if (!isObject<KubeObject>(shown)) return []
        const altered = differences(this.#whole, shown).filter((path) => !isManagedFields(path))
        return altered.length > 0 ? [{ shown, given, altered }] : []
      })
      .sort((a, b) => b.altered.length - a.altered.length)
  }

  #from(shown: unknown, json: unknown): Either.Either<unknown, InvalidInput> {
    return Either.flatMap(withUnknownFields(this.#codec, shown, json), (after) => carryOver(this.#stored, shown, after))
  }

  /** The places where a copy has what a view shows, and so not what is stored. */
  #asShown({ shown, altered }: Candidate, json: unknown): Array<Path> {
    return altered.filter((path) => sameJson(valueAt(shown, path), valueAt(json, path)))
  }

  /** A lack alone proves nothing, since the caller may have removed just that from a whole object. */
  #cameThrough(candidate: Candidate, { object, json, hasWholePart }: Copy): boolean {
    if (hasWholePart) return false
    const { shown, given } = candidate
    const lacksManagers = ({ metadata }: KubeObject): boolean =>
      Boolean(metadata?.uid) && metadata?.managedFields === undefined
    return (
      (given !== undefined && sharesPart(given, object)) ||
      this.#asShown(candidate, json).some((path) => valueAt(shown, path) !== undefined) ||
      (lacksManagers(object) && lacksManagers(shown) && !lacksManagers(this.#stored))
    )
  }

  /**
   * The JSON to store for a copy. It came through the codec, and possibly through one of the views. An object does not
   * say which, so where that matters and nothing shows it, the copy is refused.
   * `unchanged` is the JSON of the object before the caller changed it, if that is known.
   */
  restore(copy: Copy, unchanged?: unknown): Either.Either<unknown, InvalidInput> {
    const { json } = copy
    const view = this.#candidates.find(
      (one) => (unchanged !== undefined && this.#asShown(one, unchanged).length > 0) || this.#cameThrough(one, copy),
    )
    if (view !== undefined) return this.#from(view.shown, json)
    const asWhole = this.#from(this.#whole, json)
    if (Either.isLeft(asWhole)) return asWhole
    for (const candidate of this.#candidates) {
      const { shown, altered } = candidate
      const isWholeAt = (path: Path): boolean => sameJson(valueAt(this.#whole, path), valueAt(json, path))
      if (altered.every(isWholeAt) || (copy.hasWholePart && this.#asShown(candidate, json).length === 0)) continue
      const asViewed = Either.getOrUndefined(this.#from(shown, json))
      const paths =
        asViewed === undefined ? altered.filter((path) => !isWholeAt(path)) : differences(asWhole.right, asViewed)
      const path = paths.find((path) => !isManagedFields(path))
      if (path !== undefined)
        return refuse(
          path,
          "a transform in this program hides or rewrites it, and this copy may have come through that",
        )
    }
    return asWhole
  }
}
