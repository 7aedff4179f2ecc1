import * as Effect from "effect/Effect"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import { type KubeObject, type Live, nameOf, type ObjectRef } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { parseJson, readText } from "./body.js"
import { operationOf } from "./paths.js"
import type { ClientService } from "./service.js"

/** A client, as far as raw requests need it. */
export type Reader = Pick<ClientService, "connection" | "request">

/** One object's place in the API. */
export type Target = Pick<ApiRequest, "resource" | "namespace" | "name">

export const targetOf = ({ connection }: Reader, resource: Id, ref: ObjectRef): Target => {
  const { name, namespace = connection.namespace } = nameOf(ref)
  return { resource, name, namespace: resource.namespaced ? namespace : undefined }
}

/** With `retry: false` a 429 or 5xx fails at once. */
export interface RequestOptions {
  readonly retry?: boolean | undefined
}

/** Sends a request and reads its whole body. */
export const fetchText = (
  client: Reader,
  request: ApiRequest,
  options?: RequestOptions,
): Effect.Effect<string, ClientError> =>
  Effect.scoped(
    Effect.flatMap(client.request(request, options), (response) =>
      readText(response, operationOf(request), client.connection),
    ),
  )

export const fetchJson = (
  client: Reader,
  request: ApiRequest,
  options?: RequestOptions,
): Effect.Effect<unknown, ClientError> =>
  Effect.flatMap(fetchText(client, request, options), (text) => parseJson(text, operationOf(request).resource))

/** Takes any 404 for absence. Where absence must be proved, use `orAbsent`. */
export const getIfExists = <A extends KubeObject>(
  client: ClientService,
  resource: Resource<A>,
  ref: ObjectRef,
): Effect.Effect<Live<A> | undefined, ClientError> =>
  Effect.catchTag(client.get(resource, ref), "NotFound", () => Effect.succeed(undefined))
