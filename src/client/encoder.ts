import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { identity } from "effect/Function"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { spellingOf } from "../model/resources.js"
import { cachedCopy, type Reader, readIfAllowed } from "./read.js"

/** Gives the function that encodes changed copies of an object. What a copy leaves unchanged keeps the server's spelling. */
export const encoderFor = <A extends KubeObject, I extends KubeObject>(
  client: Reader,
  resource: Resource<A, I>,
  object: A,
): Effect.Effect<(copy: A) => Either.Either<unknown, InvalidInput>, ClientError> => {
  const { name = "", namespace = client.connection.namespace } = object.metadata ?? {}
  const target = { resource, name, namespace: resource.namespaced ? namespace : undefined }
  const restorer = spellingOf(resource.codec)?.restorerFor(resource, object, {
    cached: Effect.map(cachedCopy(client, resource, keyOf(target)), (copy) => copy?.json),
    read: Effect.suspend(() => readIfAllowed(client, target)),
  })
  return Effect.map(
    restorer ?? Effect.succeed(identity),
    (restore) => (copy) =>
      Either.mapLeft(
        Either.map(resource.codec.encode(copy), restore),
        (detail) => new InvalidInput({ field: resource.kind, detail }),
      ),
  )
}
