import * as Either from "effect/Either"
import { fingerprint } from "../internal/fingerprint.js"
import { sameJson } from "../internal/json.js"
import { describeThrownOn, guardedCodec } from "../model/guardedCodec.js"
import { DecodeError, PluginError } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { asJson, resourceName } from "../model/resources.js"
import { type Composed, IDENTITY_CHANGED, keepsIdentity } from "../plugin/hooks.js"

/** Takes the server's JSON to what is stored: plugins' transforms, then the Schema, then the informer's transform. */
export interface Decoder<A> {
  /** There is no Schema and no transform, so objects need not even be parsed on their way to the store. */
  readonly isIdentity: boolean
  decode(json: Live): Either.Either<Live<A>, DecodeError>
  /** The JSON that an object was decoded from. It is not kept under a transform, whose purpose is often to save memory. */
  originalOf(object: Live<A>): Live | undefined
  /** Whether an object was decoded from JSON like this, so that decoding that would give nothing new. */
  cameFrom(object: Live<A>, json: Live): boolean
  /** Whether there is a transform. */
  readonly transforms: boolean
}

export const makeDecoder = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  plugins: Composed["transform"],
  transform: ((object: Live<A>) => Live<A>) | undefined,
): Decoder<A> => {
  const codec = guardedCodec(resource.codec)
  const transforms = plugins !== undefined || transform !== undefined
  const isIdentity = resource.codec.identity && !transforms
  const originals = isIdentity || transforms ? undefined : new WeakMap<Live<A>, Live>()
  const fingerprints = transforms ? new WeakMap<Live<A>, number>() : undefined
  // Half of an object's size, and no default ever shows there.
  const fingerprintOf = (json: Live): number => fingerprint(json, "managedFields")

  const decode = (json: Live): Either.Either<Live<A>, DecodeError> => {
    const { name, namespace, uid, resourceVersion } = json.metadata
    // Taken first, since a transform may change its argument.
    const before = transforms ? fingerprintOf(json) : 0
    let detail: string = IDENTITY_CHANGED
    let cause: PluginError | undefined
    try {
      const rewritten = plugins ? plugins(json, resource) : json
      const decoded = isObject<I>(rewritten) ? codec.decode(rewritten) : Either.left("it is not an object")
      if (Either.isLeft(decoded)) detail = decoded.left
      else {
        const object = transform ? transform(decoded.right) : decoded.right
        if (keepsIdentity(object, name, namespace, uid, resourceVersion)) {
          originals?.set(object, json)
          fingerprints?.set(object, before)
          return Either.right(object)
        }
      }
    } catch (thrown) {
      // What was thrown may hold the object's values, so only a plugin's error, which is clean, is kept as the cause.
      cause = thrown instanceof PluginError ? thrown : undefined
      detail = cause?.message ?? describeThrownOn(thrown, json)
    }
    return Either.left(
      new DecodeError({ resource: resourceName(resource), key: keyOf({ name, namespace }), detail, cause }),
    )
  }

  const originalOf = (object: Live<A>): Live | undefined => (isIdentity ? object : originals?.get(object))
  const cameFrom = (object: Live<A>, json: Live): boolean =>
    fingerprints ? fingerprints.get(object) === fingerprintOf(json) : sameJson(originalOf(object), json)
  return { isIdentity, transforms, decode, originalOf, cameFrom }
}

const DecodedKey: unique symbol = Symbol.for("effect-kube/Decoded")

/** The resource as an informer names it to its store: with nothing left to decode, and no plugin left to run. */
export const asDecoded = <A extends KubeObject>(resource: Id): Resource<A> =>
  Object.assign(asJson<A>(resource), { [DecodedKey]: true })

export const isDecoded = (resource: Id): boolean => DecodedKey in resource
