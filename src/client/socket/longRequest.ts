// Over HTTP/1.1 a browser allows six connections to a server, for all its tabs. It does not count WebSockets.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { isBrowser } from "../../internal/browser.js"
import type { ApiRequest, ApiResponse } from "../../model/api.js"
import type { ClientError } from "../../model/KubeError.js"
import { clusterOf } from "../cluster.js"
import type { Reader, RequestOptions } from "../read.js"
import { openSocket } from "./open.js"

/**
 * Sends a watch, or a request that follows a log. In a browser it is a WebSocket, unless none can be had. That is found
 * out once for each resource, since a plugin's headers or a proxy's rules may differ between them.
 */
export const longRequest = (
  client: Reader,
  request: ApiRequest,
  options?: RequestOptions,
): Effect.Effect<ApiResponse, ClientError, Scope.Scope> =>
  Effect.suspend(() => {
    const plain = client.request(request, options)
    if (!isBrowser()) return plain
    const { sockets, heldConnections } = clusterOf(client.connection).network
    const { resource, verb } = request
    const key = `${verb} ${resource.plural}.${resource.group}`
    const known = sockets.get(key)
    let reason = known === true ? undefined : known
    const open = Effect.catchIf(
      openSocket(client, request, {
        // A watch sends text whatever is offered, and a log would be in base64 under the other name.
        protocols: [verb === "watch" ? "base64.binary.k8s.io" : "binary.k8s.io"],
        onFallback: (why) => {
          reason = why
        },
      }),
      (error) => known === undefined && error._tag === "TransportError" && error.unanswered === true,
      () => {
        reason = "no WebSocket could be opened in time"
        return plain
      },
    )
    return Effect.tap(reason === undefined ? open : plain, () => {
      // Where a socket has worked before, the server has merely come back between the handshake and the plain request.
      if (sockets.get(key) !== true) sockets.set(key, reason ?? true)
      if (reason === undefined) return Effect.void
      const held = { reason }
      return Effect.acquireRelease(
        Effect.sync(() => heldConnections.add(held)),
        () => Effect.sync(() => heldConnections.delete(held)),
      )
    })
  })
