import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isRecord } from "../internal/json.js"
import { respell } from "../internal/respell.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { respellsValues } from "../model/resources.js"
import { cachedCopy, type Reader, readIfAllowed } from "./read.js"

/** The server's JSON behind what a client has decoded, by each part that a changed copy is likely to share. */
const decodedFrom = new WeakMap<object, Live>()

const partsOf = (object: unknown): Array<object> =>
  isRecord(object) ? [object, object.metadata, object.spec, object.status].filter(isRecord) : []

/** Saves a later write the read that would otherwise be needed to keep the object's spelling. */
export const rememberOriginal = (decoded: Live, json: Live): void => {
  for (const part of partsOf(decoded)) decodedFrom.set(part, json)
}

/** The server's JSON that an object was decoded from: remembered, cached, or else read. */
const originalOf = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<Live | undefined, ClientError> =>
  Effect.gen(function* () {
    const { name, namespace = client.connection.namespace, uid, resourceVersion } = object.metadata ?? {}
    if (!name) return undefined
    const isIt = (json: Live | undefined): boolean =>
      json?.apiVersion === resource.apiVersion &&
      json.metadata.uid === uid &&
      json.metadata.resourceVersion === resourceVersion
    const remembered = partsOf(object)
      .map((part) => decodedFrom.get(part))
      .find(isIt)
    if (remembered !== undefined) return remembered
    const target = { resource, name, namespace: resource.namespaced ? namespace : undefined }
    const cached = (yield* cachedCopy(client, resource, keyOf(target)))?.json
    if (isIt(cached)) return cached
    // If that is a later version, whatever the two have in common is still spelled as the server has it.
    const live = yield* readIfAllowed(client, target)
    return live === "forbidden" ? undefined : live
  })

/**
 * Gives the function that encodes changed copies of an object. A Schema may respell a value, as it cuts a time to
 * milliseconds, or fill in a default. What the copy leaves unchanged goes back as the server sent it.
 */
export const encoderFor = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<(copy: A) => Either.Either<unknown, InvalidInput>, ClientError> => {
  const { codec } = resource
  const encode = (copy: A): Either.Either<unknown, InvalidInput> =>
    Either.mapLeft(codec.encode(copy), (detail) => new InvalidInput({ field: resource.kind, detail }))
  if (!respellsValues(codec) || Either.isLeft(encode(object))) return Effect.succeed(encode)
  return Effect.map(originalOf(client, resource, object), (original) => {
    const before = isObject<I>(original) ? Either.flatMap(codec.decode(original), codec.encode) : undefined
    if (before === undefined || Either.isLeft(before)) return encode
    return (copy) => Either.map(encode(copy), (after) => respell(original, before.right, after))
  })
}
