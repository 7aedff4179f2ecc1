import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject, Live, ObjectRef } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import type { ConnectionService } from "./Connection.js"
import type {
  ApplyOptions,
  CreateOptions,
  DeepPartial,
  DeleteOptions,
  ListOptions,
  ListResult,
  Patch,
  UpdateOptions,
} from "./options.js"
import type { Upgrading } from "./transport.js"

/**
 * Reads and writes any resource. Every read goes to the server; informers are the cache.
 * A 429 or 5xx that says when to come back is retried, at most 10 times.
 *
 * A write that names an object by one that was read, or by a manifest with a uid, goes to that very object, and so does
 * a handler's write to the object that it was called for. If that is gone the write fails, even if another has its name.
 */
export interface ClientService {
  /** The cluster that this client talks to. */
  readonly connection: ConnectionService
  /** Reads one object. */
  readonly get: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    ref: ObjectRef,
  ) => Effect.Effect<Live<A>, ClientError>
  /** Reads every matching object as of one moment, page by page. */
  readonly list: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    options?: ListOptions,
  ) => Effect.Effect<ListResult<A>, ClientError>
  /** Creates an object from a manifest. */
  readonly create: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    manifest: NoInfer<I>,
    options?: CreateOptions,
  ) => Effect.Effect<Live<A>, ClientError>
  /**
   * Replaces an object with a changed copy of what a read gave. Fails with `Conflict` if its version is stale.
   * What the copy leaves unchanged goes back as it came: an integer past 2^53, and whatever a Schema, a codec or a
   * transform has hidden or rewritten. Where that cannot be done, it fails with `InvalidInput`, which names the path.
   */
  readonly update: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    object: NoInfer<A>,
    options?: UpdateOptions,
  ) => Effect.Effect<Live<A>, ClientError>
  /** Patches an object. Put `metadata.resourceVersion` in the patch to make it conditional. */
  readonly patch: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    ref: ObjectRef,
    patch: Patch<NoInfer<I>>,
    options?: UpdateOptions,
  ) => Effect.Effect<Live<A>, ClientError>
  /** Server-side apply: creates the object or sets these fields, and removes those that this manager no longer sets. */
  readonly apply: <A extends KubeObject, I extends KubeObject>(
    resource: Resource<A, I>,
    manifest: DeepPartial<NoInfer<I>>,
    options?: ApplyOptions,
  ) => Effect.Effect<Live<A>, ClientError>
  /** Asks for an object's deletion. Finalizers or a grace period may keep it for a while. */
  readonly delete: (resource: Id, ref: ObjectRef, options?: DeleteOptions) => Effect.Effect<void, ClientError>
  /**
   * Sends any request, for subresources such as `binding` and `resize`. Closing the scope aborts it.
   * With `retry: false` a 429 or 5xx fails at once. A controller does not count these requests as its own writes.
   */
  readonly request: (
    request: ApiRequest,
    options?: {
      readonly retry?: boolean | undefined
      /** @internal */
      readonly upgrade?: Upgrading | undefined
    },
  ) => Effect.Effect<ApiResponse, ClientError, Scope.Scope>
}
