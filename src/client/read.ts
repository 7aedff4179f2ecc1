import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { at } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { adopt, resourceName } from "../model/resources.js"
import { formatFields } from "../model/selectors.js"
import { orAbsent } from "./absent.js"
import { parseJson, readText } from "./body.js"
import type { ClientService } from "./Client.js"
import { clusterOf } from "./cluster.js"
import { operationOf } from "./paths.js"
import { type CachedCopy, currentWriter } from "./writes.js"

/** A client, as far as raw reads need it. */
export type Reader = Pick<ClientService, "connection" | "request">

/** One object's place in the API. */
export type Target = Pick<ApiRequest, "resource" | "namespace" | "name">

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

/**
 * Reads an object that a write is about to touch. The caller may have no right to, so a refused `get` is followed by a
 * `list` of that one name, which whoever runs an informer may make. Gives `undefined` if there is no such object.
 */
export const readIfAllowed = (
  client: Reader,
  { resource, namespace, name = "" }: Target,
  parse?: (text: string) => unknown,
): Effect.Effect<Live | undefined | "forbidden", ClientError> => {
  const read = (request: ApiRequest): Effect.Effect<unknown, ClientError> =>
    Effect.flatMap(fetchText(client, request), (text) => parseJson(text, resourceName(resource), parse))
  const fieldSelector = formatFields([{ path: "metadata.name", equal: true, value: name }])
  const firstItem = (list: unknown): unknown => [at(list, "items")].flat()[0]
  const isForbidden = ({ _tag }: ClientError): boolean => _tag === "Forbidden"
  return read({ verb: "get", resource, namespace, name }).pipe(
    Effect.catchIf(isForbidden, () =>
      Effect.map(read({ verb: "list", resource, namespace, query: { fieldSelector } }), firstItem),
    ),
    orAbsent,
    Effect.map((json) => adopt<Live>(resource, json)),
    Effect.catchIf(isForbidden, () => Effect.succeed("forbidden" as const)),
  )
}

/** An informer's copy of an object. Inside a reconcile it includes that controller's own writes. */
export const cachedCopy = (client: Reader, resource: Id, key: string): Effect.Effect<CachedCopy | undefined> =>
  Effect.flatMap(FiberRef.get(currentWriter), (writer) => {
    const cluster = clusterOf(client.connection)
    if (writer !== undefined) return writer.cachedCopy(cluster, resource, key)
    for (const source of cluster.informers) {
      if (source.cluster === undefined || source.exit !== undefined || source.resourceName !== resourceName(resource))
        continue
      const cached = source.get(key)
      const json = cached && source.toServerJson(cached)
      if (json !== undefined) return Effect.succeed({ json, requeuesIfStale: false })
    }
    return Effect.succeed(undefined)
  })
