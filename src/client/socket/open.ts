import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import type * as HttpClient from "@effect/platform/HttpClient"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { SpareFetch } from "../../internal/redirects.js"
import type { ApiRequest, ApiResponse } from "../../model/api.js"
import { type ClientError, TransportError } from "../../model/KubeError.js"
import type { ConnectionService } from "../Connection.js"
import { type Execute, makeExecute, throughExecute } from "../execute.js"
import { operationOf } from "../paths.js"
import type { Reader } from "../read.js"
import { socketFetch } from "./native.js"
import { currentUpgrade, PROTOCOL_HEADER, Upgrade, type Wire } from "./upgrade.js"

/** An open WebSocket. Its `body` has one element for each message, and ends without an error at a proper close. */
export interface Socket extends ApiResponse, Wire {}

export interface SocketOptions {
  /** The subprotocols to offer, best first. At least one. */
  readonly protocols: ReadonlyArray<string>
  /** Takes out of the words of a server or a runtime what must not reach an error, a log or a span. */
  readonly redact?: ((text: string) => string) | undefined
  /**
   * Makes the answer to a plain request do where no socket can be had, and is told why none could. `status` is then 200
   * and not 101, and `protocol` is empty. A custom `fetch` is then never bypassed, since it may choose the cluster or
   * the user.
   */
  readonly onFallback?: ((reason: string) => void) | undefined
}

/** What the server says to a plain request for `exec`, once nothing else is wrong with it. */
const UPGRADE_REQUIRED = "Upgrade request required"
const UNSUPPORTED = "this HttpClient opens no WebSocket, or a proxy drops it; use Kubeconfig.layer or FetchHttpClient"

/** Sends a handshake. If the runtime's WebSocket fails, gives the answer to the same request as a plain one. */
const handshake = (
  http: HttpClient.HttpClient,
  upgrade: Upgrade,
  connection: ConnectionService,
  keepsFetch: boolean,
): Execute => {
  // The wrapper has no direct path, which knows no handshake.
  const execute = makeExecute(throughExecute(http), connection)
  return (request, operation, open) => {
    const plain = HttpClientRequest.setMethod(request, "GET")
    const offer = HttpClientRequest.setHeader(plain, PROTOCOL_HEADER, upgrade.protocols.join(", "))
    open.add(Effect.sync(() => upgrade.close()))
    const sent = Effect.flatMap(Effect.serviceOption(FetchHttpClient.Fetch), (given) => {
      const opener = socketFetch(
        upgrade,
        Option.getOrElse(given, () => fetch),
      )
      const send = execute(offer, operation, open)
      return keepsFetch
        ? Effect.provideService(send, SpareFetch, opener)
        : Effect.provideService(send, FetchHttpClient.Fetch, opener)
    })
    return Effect.flatMap(Effect.locally(sent, currentUpgrade, upgrade), (response) => {
      const { wire, failure, inbox } = upgrade
      if (wire === undefined) return failure ? execute(plain, operation, open) : Effect.succeed(response)
      const body = inbox.stream((detail) => new TransportError({ operation, detail }))
      return Effect.succeed({ status: 101, headers: { [PROTOCOL_HEADER]: wire.protocol }, body })
    }).pipe(Effect.onError(() => Effect.sync(() => upgrade.close())))
  }
}

/**
 * Opens a WebSocket to the API server, with the client's credentials and through its plugins. Closing the scope closes
 * it. The request is sent again only after a 401, with new credentials.
 */
export const openSocket = (
  client: Reader,
  request: ApiRequest,
  { protocols, redact, onFallback }: SocketOptions,
): Effect.Effect<Socket, ClientError, Scope.Scope> =>
  Effect.suspend(() => {
    let latest: Upgrade | undefined
    const execute = (http: HttpClient.HttpClient): Execute => {
      latest = new Upgrade(protocols)
      const send = handshake(http, latest, client.connection, onFallback !== undefined)
      // A runtime's error may hold the URL.
      return (...args) =>
        Effect.mapError(send(...args), (error) =>
          redact && error._tag === "TransportError"
            ? new TransportError({ operation: error.operation, detail: redact(error.detail) })
            : error,
        )
    }
    const noSocket = (): Effect.Effect<never, TransportError> =>
      Effect.fail(new TransportError({ operation: operationOf(request), detail: latest?.failure ?? UNSUPPORTED }))
    const hide = (text: string): string => (redact && text !== UPGRADE_REQUIRED ? redact(text) : text)
    return Effect.matchEffect(client.request(request, { retry: false, upgrade: { execute, redact: hide } }), {
      onFailure: (error): Effect.Effect<never, ClientError> =>
        error._tag === "Invalid" && error.detail === UPGRADE_REQUIRED ? noSocket() : Effect.fail(error),
      onSuccess: (response) => {
        // A plugin may have answered by itself, as one that replays a recording does.
        const protocol = response.headers[PROTOCOL_HEADER] ?? latest?.wire?.protocol ?? ""
        if (protocol === "" && !latest?.wire) {
          if (!onFallback) return noSocket()
          onFallback(latest?.failure ?? "its own fetch or HttpClient opens no WebSocket")
        }
        return Effect.succeed({ ...response, protocol, send: latest?.wire?.send ?? (() => Effect.succeed(true)) })
      },
    })
  })
