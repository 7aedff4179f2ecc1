import * as Either from "effect/Either"
import type { KubeObject, Live } from "./object.js"

/** Where a resource lives in the API, whatever its type. */
export interface Id {
  /** Empty for the core group. */
  readonly group: string
  readonly version: string
  /** `group/version`, or `version` for the core group. */
  readonly apiVersion: string
  readonly kind: string
  /** The name in paths and RBAC rules, such as `deployments`. */
  readonly plural: string
  readonly namespaced: boolean
  /** Whether reads ask for `PartialObjectMetadata`. */
  readonly metadataOnly: boolean
}

/** Converts between a resource's JSON and the type that programs see. A failure is a message for people. */
export interface Codec<A, I> {
  /** True if both directions return their argument. */
  readonly identity: boolean
  readonly decode: (json: Live<I>) => Either.Either<Live<A>, string>
  readonly encode: (object: A) => Either.Either<I, string>
}

/** A kind of object. Reads give `A`. Manifests are written as `I`, its JSON form, which differs only under a Schema. */
export interface Resource<A extends KubeObject, I extends KubeObject = A> extends Id {
  readonly codec: Codec<A, I>
}

/** What declares a resource. */
export interface Options {
  /** Empty for the core group. */
  readonly group: string
  readonly version: string
  readonly kind: string
  readonly plural: string
  /** Defaults to `"Namespaced"`. */
  readonly scope?: "Namespaced" | "Cluster" | undefined
}

/** Declares a resource by its type alone. Nothing checks that the server's objects have that type. */
export const make = <A extends KubeObject = KubeObject>(options: Options): Resource<A> => ({
  group: options.group,
  version: options.version,
  apiVersion: options.group === "" ? options.version : `${options.group}/${options.version}`,
  kind: options.kind,
  plural: options.plural,
  namespaced: options.scope !== "Cluster",
  metadataOnly: false,
  codec: { identity: true, decode: Either.right, encode: Either.right },
})

/**
 * The same resource, read as `PartialObjectMetadata`: the server sends each object's metadata and nothing else.
 * It can be read, watched, patched and deleted. Creating or replacing through it is refused.
 */
export const metadataOnly = (resource: Id): Resource<KubeObject> => ({
  ...make({ ...resource, scope: resource.namespaced ? "Namespaced" : "Cluster" }),
  metadataOnly: true,
})
