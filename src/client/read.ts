import * as Effect from "effect/Effect"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import { nameOf, type ObjectRef } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { readText } from "./body.js"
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

/** Sends a request and reads its whole body. */
export const fetchText = (
  client: Reader,
  request: ApiRequest,
  options?: { readonly retry?: boolean | undefined },
): Effect.Effect<string, ClientError> =>
  Effect.scoped(
    Effect.flatMap(client.request(request, options), (response) =>
      readText(response, operationOf(request), client.connection),
    ),
  )
