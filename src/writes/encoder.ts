import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { originOf } from "../client/origin.js"
import { type Reader, targetOf } from "../client/read.js"
import { guardedCodec } from "../model/guardedCodec.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { cachedCopy, cachesOf } from "./caches.js"
import { Restorer } from "./hidden.js"
import { readIfAllowed } from "./read.js"
import { withRevealedStringData } from "./secrets.js"
import { checkValues } from "./values.js"

/** Finds the stored JSON behind an object: it is remembered, cached, or else read. Gives nothing if none is needed. */
const restorerOf = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<Restorer<A, I> | undefined, ClientError> =>
  Effect.gen(function* () {
    const { codec } = resource
    const { name, namespace, uid, resourceVersion } = object.metadata ?? {}
    const views = (yield* cachesOf(client)).viewsOf(resource)
    if (!name || resource.metadataOnly || (codec.identity && views.length === 0)) return undefined

    const target = targetOf(client, resource, { name, namespace })
    const isIt = (json: Live | undefined): json is Live =>
      json?.apiVersion === resource.apiVersion &&
      json.metadata.uid === uid &&
      json.metadata.resourceVersion === resourceVersion
    const known = originOf(object) ?? (yield* cachedCopy(client, resource, keyOf({ ...target, name })))?.json
    // If a read gives a later version, whatever the two have in common is still restored.
    const stored = isIt(known) ? known : yield* readIfAllowed(client, target)
    if (stored !== "forbidden") return stored && new Restorer(codec, stored, views)
    const detail = "keeping what its Schema or a transform has hidden needs the right to get or list it. Or use a patch"
    return yield* new InvalidInput({ field: resource.kind, detail })
  })

const encodeAsIs = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  object: A,
): Either.Either<unknown, InvalidInput> =>
  Either.flatMap(
    Either.mapBoth(guardedCodec(resource.codec).encode(object), {
      onLeft: (detail) => new InvalidInput({ field: resource.kind, detail }),
      onRight: (json) => withRevealedStringData(resource, json),
    }),
    (json) => Either.map(checkValues(json), () => json),
  )

const restore = <A extends KubeObject, I>(
  restorer: Restorer<A, I> | undefined,
  object: A,
  json: unknown,
  unchanged?: unknown,
): Either.Either<unknown, InvalidInput> =>
  restorer?.restore({ object, json, hasWholePart: originOf(object) !== undefined }, unchanged) ?? Either.right(json)

/** The JSON to store for a changed copy of an object. What the copy leaves unchanged stays as it is stored. */
export const encodeCopy = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<unknown, ClientError> =>
  Effect.gen(function* () {
    const json = yield* encodeAsIs(resource, object)
    return yield* restore(yield* restorerOf(client, resource, object), object, json)
  })

/** The same for an object as it was read and for a changed copy, so that the two differ only by the change. */
export const encodeChange = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  before: A,
  after: A,
): Effect.Effect<readonly [before: unknown, after: unknown], ClientError> =>
  Effect.gen(function* () {
    const [old, wanted] = [yield* encodeAsIs(resource, before), yield* encodeAsIs(resource, after)]
    const restorer = yield* restorerOf(client, resource, before)
    return [yield* restore(restorer, before, old, old), yield* restore(restorer, after, wanted, old)]
  })
