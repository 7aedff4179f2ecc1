import * as Either from "effect/Either"
import { describeThrown } from "../internal/thrown.js"
import { DecodeError } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { type Composed, IDENTITY_CHANGED, keepsIdentity } from "../plugin/hooks.js"

/** Takes the server's JSON to what is stored: plugins' transforms, then the Schema, then the store's own transform. */
export const makePrepare =
  <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    plugins: Composed["transform"],
    transform: ((object: Live<A>) => Live<A>) | undefined,
  ) =>
  (json: Live): Either.Either<Live<A>, DecodeError> => {
    const { name, namespace, uid, resourceVersion } = json.metadata
    let detail: string = IDENTITY_CHANGED
    let cause: unknown
    try {
      const rewritten = plugins ? plugins(json, resource) : json
      const decoded = isObject<I>(rewritten) ? resource.codec.decode(rewritten) : Either.left("it is not an object")
      if (Either.isLeft(decoded)) detail = decoded.left
      else {
        const object = transform ? transform(decoded.right) : decoded.right
        if (keepsIdentity(object, name, namespace, uid, resourceVersion)) return Either.right(object)
      }
    } catch (thrown) {
      detail = describeThrown(thrown)
      cause = thrown
    }
    return Either.left(
      new DecodeError({ resource: resourceName(resource), key: keyOf({ name, namespace }), detail, cause }),
    )
  }
