import * as Either from "effect/Either"
import { fingerprint } from "../internal/fingerprint.js"
import { at, cloneJson, sameJson } from "../internal/json.js"
import { isDeeplyFrozen, shareJson, shareValue } from "../internal/share.js"
import { type DecodedParts, decodeWithout, describeThrownOn, guardedCodec } from "../model/guardedCodec.js"
import { DecodeError, PluginError } from "../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { asJson, resourceName } from "../model/resources.js"
import { type Composed, IDENTITY_CHANGED, keepsIdentity } from "../plugin/hooks.js"
import type { WatchItem } from "../watch/events.js"
import type { Intake } from "../watch/items.js"
import { FrozenItem, PrivateItem, privateIntake, SharingIntake } from "./intake.js"
import type { Store } from "./store.js"

/** Takes the server's JSON to what is stored: plugins' transforms, then the Schema, then the informer's transform. */
export interface Decoder<A> {
  /** There is no Schema and no transform, so the server's JSON is stored as it is. */
  readonly isIdentity: boolean
  /** It may change `json`, and the result is the caller's own. */
  decode(json: Live): Either.Either<Live<A>, DecodeError>
  /** The result is frozen, and shares its equal parts with `old`: the object's last state, or else a neighbour. */
  decodeFrozen(item: WatchItem, old: Live<A> | undefined): Either.Either<Live<A>, DecodeError>
  /** How a watch is to read objects for a store behind this decoder. */
  intakeFor(store: Store<A>): Intake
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

  /** Runs the transforms and the codec. The transforms may change `json`. */
  const convert = (json: Live, known?: DecodedParts): Either.Either<Live<A>, DecodeError> => {
    const { name, namespace, uid, resourceVersion, deletionTimestamp } = json.metadata
    const deletion = deletionTimestamp && { deletionTimestamp, finalizers: json.metadata.finalizers?.slice() }
    let detail: string = IDENTITY_CHANGED
    let cause: PluginError | undefined
    try {
      const rewritten = plugins ? plugins(json, resource) : json
      const decoded = isObject<I>(rewritten)
        ? decodeWithout(codec, rewritten, known)
        : Either.left("it is not an object")
      if (Either.isLeft(decoded)) detail = decoded.left
      else {
        const object = transform ? transform(decoded.right) : decoded.right
        // A transform that hid these would keep a controller from its cleanup, and so the object from ever going.
        if (keepsIdentity(object, name, namespace, uid, resourceVersion))
          return Either.right(
            transforms && deletion ? { ...object, metadata: { ...object.metadata, ...deletion } } : object,
          )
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

  /** The decoded `spec` or `status` of `old`, if its JSON is unchanged and nobody can have changed what it became. */
  const knownPart = (member: keyof DecodedParts, json: Live, old: Live<A> | undefined): unknown => {
    const unchanged = old !== undefined && at(json, member) === at(originalOf(old), member)
    return unchanged && isDeeplyFrozen(at(old, member)) ? at(old, member) : undefined
  }

  const decodeFrozen: Decoder<A>["decodeFrozen"] = (item, old) => {
    if (fingerprints !== undefined) {
      const json = item instanceof PrivateItem ? item.object : cloneJson(item.object)
      // Taken first, since a transform may change its argument.
      const before = fingerprintOf(json)
      return Either.map(convert(json), (converted) => {
        const object = shareValue(converted, old)
        fingerprints.set(object, before)
        return object
      })
    }
    const share = item instanceof PrivateItem ? shareJson : shareValue
    const json = item instanceof FrozenItem ? item.object : share<Live>(item.object, old && originalOf(old))
    if (isIdentity && isObject<A>(json)) return Either.right(json)
    const known = { spec: knownPart("spec", json, old), status: knownPart("status", json, old) }
    return Either.map(convert(json, known), (converted) => {
      const object = shareValue(converted, old)
      originals?.set(object, json)
      return object
    })
  }

  const intakeFor = (store: Store<A>): Intake =>
    transforms
      ? privateIntake
      : new SharingIntake((key) => {
          const stored = store.get(key)
          return stored && originalOf(stored)
        })

  const cameFrom = (object: Live<A>, json: Live): boolean =>
    fingerprints ? fingerprints.get(object) === fingerprintOf(json) : sameJson(originalOf(object), json)
  return { isIdentity, transforms, decode: (json) => convert(json), decodeFrozen, intakeFor, originalOf, cameFrom }
}

/** On the resource, which a wrapper of `InformerStore.make` passes on even if it writes options of its own. */
const DecodedKey: unique symbol = Symbol.for("effect-kube/Decoded")

/** The resource as an informer names it to its store: with nothing left to decode, and no plugin left to run. */
export const asDecoded = <A extends KubeObject>(resource: Id): Resource<A> =>
  Object.assign(asJson<A>(resource), { [DecodedKey]: true })

export const isDecoded = (resource: Id): boolean => DecodedKey in resource
