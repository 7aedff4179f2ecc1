import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { originOf } from "../client/origin.js"
import { type Reader, targetOf } from "../client/read.js"
import { guardedCodec } from "../model/guardedCodec.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import type { View } from "../model/views.js"
import type { Composed } from "../plugin/hooks.js"
import { hooksOf } from "../plugin/installed.js"
import { cachedCopy, cachesOf } from "./caches.js"
import { type Restore, restorerFor } from "./hidden.js"
import { readIfAllowed } from "./read.js"
import { checkValues } from "./values.js"

/** What a wait gives, since it runs the plugins' transforms and has none of its own. */
const pluginViews = (resource: Id, { transform }: Composed): Array<View> =>
  transform === undefined
    ? []
    : [{ resource, show: (json) => Either.getOrUndefined(Either.try(() => transform(json, resource))) }]

/** Finds the stored JSON behind an object: it is remembered, cached, or else read. */
const restorerOf = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
  encoded: unknown,
): Effect.Effect<Restore, ClientError> =>
  Effect.gen(function* () {
    const { codec } = resource
    const { name, namespace, uid, resourceVersion } = object.metadata ?? {}
    const origin = originOf(object)
    const views = origin
      ? []
      : [...(yield* cachesOf(client)).viewsOf(resource), ...pluginViews(resource, yield* hooksOf(client))]
    if (!name || resource.metadataOnly || (codec.identity && views.length === 0)) return Either.right

    const target = targetOf(client, resource, { name, namespace })
    const isIt = (json: Live | undefined): json is Live =>
      json?.apiVersion === resource.apiVersion &&
      json.metadata.uid === uid &&
      json.metadata.resourceVersion === resourceVersion
    const known = origin?.json ?? (yield* cachedCopy(client, resource, keyOf({ ...target, name })))?.json
    // If a read gives a later version, whatever the two have in common is still restored.
    const stored = isIt(known) ? known : yield* readIfAllowed(client, target)
    if (stored === undefined) return Either.right
    if (stored !== "forbidden") return yield* restorerFor(codec, stored, views, encoded)
    const detail = "keeping what its Schema or a transform has hidden needs the right to get or list it. Or use a patch"
    return yield* new InvalidInput({ field: resource.kind, detail })
  })

/** Gives the function that encodes changed copies of an object. What a copy leaves unchanged stays as it is stored. */
export const encoderFor = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<
  { readonly json: unknown; readonly encode: (copy: A) => Either.Either<unknown, InvalidInput> },
  ClientError
> =>
  Effect.gen(function* () {
    const encodeAsIs = (copy: A): Either.Either<unknown, InvalidInput> =>
      Either.flatMap(
        Either.mapLeft(
          guardedCodec(resource.codec).encode(copy),
          (detail) => new InvalidInput({ field: resource.kind, detail }),
        ),
        (json) => Either.map(checkValues(json), () => json),
      )
    const encoded = yield* encodeAsIs(object)
    const restore = yield* restorerOf(client, resource, object, encoded)
    return { json: yield* restore(encoded), encode: (copy: A) => Either.flatMap(encodeAsIs(copy), restore) }
  })
