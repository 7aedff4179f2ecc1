import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import { parseJson } from "../client/body.js"
import { clusterOf } from "../client/cluster.js"
import { operationOf } from "../client/paths.js"
import { fetchText, type Reader, type Target } from "../client/read.js"
import { currentWriter, type Write } from "../client/writes.js"
import { at } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { nameOf, type ObjectRef } from "../model/object.js"
import type { Id } from "../model/Resource.js"

/** Where one object's subresources are. They are never read as metadata alone. */
export const targetOf = (client: Reader, resource: Id, ref: ObjectRef): Target => {
  const { name, namespace = client.connection.namespace } = nameOf(ref)
  return {
    resource: { ...resource, metadataOnly: false },
    name,
    namespace: resource.namespaced ? namespace : undefined,
  }
}

/** Checks an option that is a count, if it is given. */
export const checkCount = (field: string, value: number | undefined): Either.Either<void, InvalidInput> =>
  value === undefined || (Number.isSafeInteger(value) && value >= 0)
    ? Either.void
    : Either.left(new InvalidInput({ field, detail: `expected a whole number of at least 0, not ${value}` }))

export const fetchJson = (
  client: Reader,
  request: ApiRequest,
  options?: { readonly retry?: boolean },
): Effect.Effect<unknown, ClientError> =>
  Effect.flatMap(fetchText(client, request, options), (text) => parseJson(text, operationOf(request).resource))

/**
 * Runs a request that changes an object, but is not answered with it. Inside a reconcile the controller then stops
 * trusting its cached copy to skip an apply. It hides no event, and reads show the change when the event arrives.
 */
export const trackWrite = (
  client: Reader,
  kind: Write["kind"],
  request: ApiRequest,
  send: Effect.Effect<unknown, ClientError>,
): Effect.Effect<unknown, ClientError> =>
  Effect.flatMap(FiberRef.get(currentWriter), (writer) => {
    if (writer === undefined) return send
    // A Scale has its parent's name, uid and version. It is wrapped, so that it is not taken for the parent.
    const wrapped = Effect.map(send, (response) => ({ json: { response }, created: false }))
    const write: Write = { cluster: clusterOf(client.connection), kind, request, claim: false }
    return Effect.map(
      writer.intercept(write, () => wrapped),
      ({ json }) => at(json, "response"),
    )
  })
