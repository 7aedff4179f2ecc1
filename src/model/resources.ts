import type * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isRecord } from "../internal/json.js"
import { isObject, type KubeObject, type Live } from "./object.js"
import type { Id, Resource } from "./Resource.js"

/** The resource's name as kubectl and RBAC errors spell it, such as `deployments.apps`. */
export const resourceName = (resource: Id): string =>
  resource.group === "" ? resource.plural : `${resource.plural}.${resource.group}`

/** The same resource without its Schema, for code that must read and write the server's JSON as it is. */
export const asJson = <J extends KubeObject>(resource: Id): Resource<J> => ({
  ...resource,
  codec: { identity: true, decode: Either.right, encode: Either.right },
})

/**
 * Takes parsed JSON as an object of the resource, filling in the kind that lists of built-in kinds leave out.
 * A server may ignore the request for metadata alone, so the rest is cut off here.
 */
export const adopt = <I>(resource: Id, json: unknown): Live<I> | undefined => {
  if (!isRecord(json)) return undefined
  const object = resource.metadataOnly
    ? { kind: "PartialObjectMetadata", apiVersion: "meta.k8s.io/v1", metadata: json.metadata }
    : json
  object.kind ??= resource.kind
  object.apiVersion ??= resource.apiVersion
  return isObject<I>(object) ? object : undefined
}

/** What a Schema's codec carries if decoding and encoding again may change an object's JSON. Other bundles do without it. */
export interface Spelling {
  /** Saves a later write the read that would otherwise be needed to keep the object's spelling. */
  remember(decoded: Live, json: Live): void
  /** Gives the function that takes the JSON of a changed copy of `object`, and spells its unchanged parts as the server does. */
  restorerFor<A extends KubeObject, I extends KubeObject, E>(
    resource: Resource<A, I>,
    object: A,
    server: { readonly cached: Effect.Effect<Live | undefined>; readonly read: Effect.Effect<unknown, E> },
  ): Effect.Effect<(encoded: unknown) => unknown, E>
}

export const SpellingKey: unique symbol = Symbol.for("effect-kube/Codec/spelling")

export const spellingOf = (codec: {
  readonly identity: boolean
  readonly [SpellingKey]?: Spelling
}): Spelling | undefined => codec[SpellingKey]
