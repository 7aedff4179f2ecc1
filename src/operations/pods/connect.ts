import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { operationOf } from "../../client/paths.js"
import { fetchJson, type Reader } from "../../client/read.js"
import { openSocket, type Socket, type SocketOptions } from "../../client/socket/open.js"
import { stringAt } from "../../internal/json.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { ApiRequest } from "../../model/api.js"
import { type ClientError, type Operation, TransportError } from "../../model/KubeError.js"
import type { ObjectRef } from "../../model/object.js"
import { Client } from "../../writes/Client.js"
import { replaced } from "../../writes/identity.js"
import { targetOf, uidFor } from "../requests.js"

/** Whether another Pod has the name by now. A caller that may not `get` Pods cannot know. */
const isReplaced = (client: Reader, request: ApiRequest, uid: string): Effect.Effect<boolean, ClientError> => {
  const { namespace, name } = request
  return fetchJson(client, { verb: "get", resource: { ...Kinds.Pod, metadataOnly: true }, namespace, name }).pipe(
    Effect.map((pod) => stringAt(pod, "metadata", "uid") !== uid),
    Effect.catchTag("Forbidden", () => Effect.succeed(false)),
  )
}

/**
 * Opens a WebSocket to a subresource of a Pod. The server takes no uid here, so for a Pod that was read it is compared
 * before, and again afterwards, before anything is sent to the Pod or read from it.
 */
export const connect = (
  pod: ObjectRef,
  details: Pick<ApiRequest, "subresource" | "query" | "command">,
  options: SocketOptions,
): Effect.Effect<{ readonly socket: Socket; readonly operation: Operation }, ClientError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    const client = yield* Client
    const target = targetOf(client, Kinds.Pod, pod)
    // It travels as a GET. As a `create`, plugins that guard writes see one, and a dry run refuses it.
    const request: ApiRequest = { ...target, ...details, verb: "create" }
    const operation = operationOf(request)
    const uid = yield* uidFor(client, target, pod)
    if (uid !== undefined && (yield* isReplaced(client, request, uid))) return yield* replaced(request)
    const socket = yield* openSocket(client, request, options)
    if (uid !== undefined && (yield* Effect.orElseSucceed(isReplaced(client, request, uid), () => false))) {
      const detail = "the Pod was replaced while the connection was being made, which may have reached the new one"
      return yield* new TransportError({ operation, detail })
    }
    return { socket, operation }
  })
