import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { WriteOptions } from "../client/options.js"
import { operationOf } from "../client/paths.js"
import { fetchJson } from "../client/read.js"
import type { Send } from "../client/verbs.js"
import { at, stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { checkInteger } from "../model/input.js"
import { type ClientError, DecodeError, NotFound } from "../model/KubeError.js"
import { isObject, type KubeObject, type Live, type ObjectRef } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { Client } from "../writes/Client.js"
import { write } from "../writes/write.js"
import { targetOf } from "./requests.js"

/** An object's `scale` subresource. Its metadata has the object's own name, uid and version. */
export interface Scale extends KubeObject {
  /** How many replicas are wanted. The server leaves out a 0, and here it is filled in. */
  readonly spec: { readonly replicas: number }
  /** How many there are, and their label selector as text. */
  readonly status: { readonly replicas: number; readonly selector?: string }
}

/** Options for {@link set}. */
export interface SetOptions extends WriteOptions {
  /** Fails with `Conflict` unless the object still has this version. */
  readonly resourceVersion?: string | undefined
}

const MAX_REPLICAS = 2 ** 31 - 1

const decode = (request: ApiRequest, json: unknown): Either.Either<Live<Scale>, DecodeError> => {
  const [wanted, actual] = [at(json, "spec", "replicas") ?? 0, at(json, "status", "replicas") ?? 0]
  if (!isObject<KubeObject>(json) || typeof wanted !== "number" || typeof actual !== "number") {
    const { resource } = operationOf(request)
    return Either.left(new DecodeError({ resource, detail: "the response is not a Scale" }))
  }
  const selector = stringAt(json, "status", "selector")
  return Either.right({
    ...json,
    spec: { replicas: wanted },
    status: { replicas: actual, ...(selector && { selector }) },
  })
}

/** A resource without the subresource gives a 404 too, which for a custom resource says that the object is missing. */
const answerTo = (
  request: ApiRequest,
  response: Effect.Effect<unknown, ClientError>,
): Effect.Effect<Live<Scale>, ClientError> =>
  response.pipe(
    Effect.catchTag("NotFound", (error) => {
      if (error.reason === "Replaced") return error
      if (request.resource.group === "apps" && error.detail.includes(JSON.stringify(request.name))) return error
      const detail = `${error.detail}, or ${resourceName(request.resource)} has no scale subresource`
      return new NotFound({ ...error, detail })
    }),
    Effect.flatMap((json) => decode(request, json)),
  )

/** Reads the scale of an object of any resource that has the subresource, custom ones included. */
export const get = (resource: Id, ref: ObjectRef): Effect.Effect<Live<Scale>, ClientError, Client> =>
  Effect.flatMap(Client, (client) => {
    const request: ApiRequest = { ...targetOf(client, resource, ref), verb: "get", subresource: "scale" }
    return answerTo(request, fetchJson(client, request))
  })

/** Sets how many replicas are wanted, and does not wait for them. It needs only the right to `patch` the subresource. */
export const set = (
  resource: Id,
  ref: ObjectRef,
  replicas: number,
  options: SetOptions = {},
): Effect.Effect<Live<Scale>, ClientError, Client> =>
  Effect.gen(function* () {
    yield* checkInteger("replicas", replicas, 0, MAX_REPLICAS)
    const client = yield* Client
    const { dryRun, fieldManager, resourceVersion } = options
    const request: ApiRequest = {
      ...targetOf(client, resource, ref),
      verb: "patch",
      subresource: "scale",
      headers: { "content-type": "application/merge-patch+json" },
      query: { fieldManager, dryRun: dryRun ? "All" : undefined },
      body: { ...(resourceVersion && { metadata: { resourceVersion } }), spec: { replicas } },
    }
    const send: Send = (final) => Effect.map(fetchJson(client, final), (json) => ({ json, created: false }))
    return yield* answerTo(
      request,
      Effect.map(write(client, send, { kind: "merge", request, ref }), ({ json }) => json),
    )
  })
