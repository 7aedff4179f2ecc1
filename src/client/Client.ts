import * as HttpClient from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { layerPerCluster } from "../edition/effect3/runtime.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject, Live, ObjectRef } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { Hooks } from "../plugin/hooks.js"
import { Connection, type ConnectionService } from "./Connection.js"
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
import { makeTransport } from "./transport.js"
import { makeVerbs } from "./verbs.js"

/**
 * Reads and writes any resource. Every read goes to the server; informers are the cache.
 * A 429 or 5xx that says when to come back is retried, at most 10 times.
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
   * What the copy leaves unchanged goes back as it came, even an integer past 2^53 or a value that a Schema respells.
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
    options?: { readonly retry?: boolean | undefined },
  ) => Effect.Effect<ApiResponse, ClientError, Scope.Scope>
}

/** The Kubernetes API, typed. */
export class Client extends Context.Tag("effect-kube/Client")<Client, ClientService>() {
  /** The client alone. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<Client, never, Connection | HttpClient.HttpClient> = layerPerCluster(
    Client,
    Effect.map(Effect.all([Connection, HttpClient.HttpClient, Hooks]), ([given, http, hooks]) => {
      // A frozen connection has no room for its cluster.
      const connection = Object.isExtensible(given) ? given : { ...given }
      return makeVerbs(connection, makeTransport(connection, http, hooks))
    }),
  )
}
