import type * as Deferred from "effect/Deferred"
import type { ApiRequest } from "./api.js"
import type { ClientError } from "./KubeError.js"
import type { KubeObject } from "./object.js"
import type { Resource } from "./Resource.js"

/** An object of a kind whose type is not known. */
export type Unstructured = KubeObject & { readonly [field: string]: unknown }

/**
 * One version of a resource, as the server describes it. The client and informers take it like any other resource.
 * `Resource.make<T>(it)` gives it a type.
 */
export interface ApiResource extends Resource<Unstructured, Unstructured | KubeObject> {
  readonly singular: string
  readonly shortNames: ReadonlyArray<string>
  /** Such as `all`. */
  readonly categories: ReadonlyArray<string>
  readonly scope: "Namespaced" | "Cluster"
  /** As RBAC spells them, such as `watch` and `deletecollection`. */
  readonly verbs: ReadonlyArray<string>
  /** Such as `status` and `scale`. */
  readonly subresources: ReadonlyArray<string>
  /** Whether this is the version that the server prefers, of those that have the resource. */
  readonly preferred: boolean
}

/** A group version that the server lists, but cannot describe. */
export interface FailedGroup {
  /** Such as `metrics.k8s.io/v1beta1`. */
  readonly apiVersion: string
  readonly error: ClientError
}

/** What a cluster serves. */
export interface ApiResources {
  /** Every version of every resource, in the server's order of preference. */
  readonly resources: ReadonlyArray<ApiResource>
  readonly failed: ReadonlyArray<FailedGroup>
}

/** The result of one read of discovery. */
export interface DiscoverySnapshot extends ApiResources {
  /** What the server still remembers of the group versions that failed. */
  readonly stale: ReadonlyArray<ApiResource>
}

/** What one connection knows of discovery. Reads are numbered from 1, in the order in which they start. */
export interface DiscoveryCache {
  /** How many reads have started. */
  started: number
  /** Reads up to this number started before a write that changes what is served. */
  outdated: number
  latest?: { readonly number: number; readonly time: number; readonly snapshot: DiscoverySnapshot }
  /** Completes when the read under way does. An interrupted read counts as a success that cached nothing. */
  running?: Deferred.Deferred<void, ClientError> | undefined
}

/** Outdates the cache after a write of a CustomResourceDefinition or an APIService. */
export const noteWrite = (cache: DiscoveryCache, { verb, resource }: ApiRequest): void => {
  if (verb !== "get" && /^api(extensions|registration)\.k8s\.io$/.test(resource.group)) cache.outdated = cache.started
}
