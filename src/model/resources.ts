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
export const fillInKind = <I>(resource: Id, json: unknown): Live<I> | undefined => {
  if (!isRecord(json)) return undefined
  const object = resource.metadataOnly
    ? { kind: "PartialObjectMetadata", apiVersion: "meta.k8s.io/v1", metadata: json.metadata }
    : json
  object.kind ??= resource.kind
  object.apiVersion ??= resource.apiVersion
  return isObject<I>(object) ? object : undefined
}

/**
 * Where a Schema's codec keeps the function that gives an object's JSON without the fields that the Schema does not
 * mention. The codec passes those through, but a struct's `make` and a class's constructor drop them.
 */
export const KnownFieldsKey: unique symbol = Symbol.for("effect-kube/Codec/knownFields")

export interface HasKnownFields {
  readonly [KnownFieldsKey]?: (json: unknown) => unknown
}
