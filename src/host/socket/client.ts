import type { IncomingMessage } from "node:http"
import type { Socket } from "node:net"
import { clearInterval, setInterval } from "node:timers"
import * as HttpClient from "@effect/platform/HttpClient"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type { WebSocket } from "ws"
import { directSendOf, withDirectSend } from "../../client/direct.js"
import { PROTOCOL_HEADER, type Upgrade, upgradeOf } from "../../client/socket/upgrade.js"
import { requestError } from "../../edition/effect3/http.js"
import { BodyBuffer } from "../http/bodyBuffer.js"
import type { TransportOptions } from "../http/client.js"
import { dial } from "../http/dial.js"
import type { HeaderValues } from "../http/exchange.js"
import { BufferedResponse } from "../http/response.js"

/** Keeps a load balancer from dropping the socket of a command that is quiet. */
const PING_MILLIS = 15_000

/** The answer to a handshake. Not a web `Response`, for which Node 20 and 22 compile the WASM parser of fetch. */
interface Answer {
  readonly status: number
  readonly headers: HeaderValues
  readonly body: BodyBuffer
}

/** A refusal, or the plain answer behind a proxy that drops upgrades. */
const refusalOf = (message: IncomingMessage): Answer => {
  const body = new BodyBuffer(message)
  message.on("data", (part) => body.push(part))
  message.on("end", () => body.close(Option.none())).on("error", (cause) => body.close(Option.some(cause)))
  return { status: message.statusCode ?? 500, headers: message.headers, body }
}

const accepted = (socket: WebSocket): Answer => {
  const body = new BodyBuffer(socket)
  body.close(Option.none())
  return { status: 200, headers: {}, body }
}

const attach = (socket: WebSocket, connection: Socket, upgrade: Upgrade): void => {
  const { inbox } = upgrade
  // A ping that reaches a server which has closed resets the connection, and what we have yet to read would be lost.
  const pings = setInterval(() => socket.isPaused || socket.ping(), PING_MILLIS).unref()
  inbox.flow = socket
  socket.on("message", (data: Buffer) => inbox.push(data))
  socket.on("close", (code) => {
    clearInterval(pings)
    inbox.close(code)
  })
  upgrade.wire = {
    protocol: socket.protocol,
    send: (...messages) =>
      Effect.async((resume) => {
        const sent = (error?: Error): void => resume(Effect.succeed(!error))
        connection.cork()
        for (const [at, message] of messages.entries())
          socket.send(message, at === messages.length - 1 ? sent : undefined)
        connection.uncork()
      }),
  }
}

/** Sends the handshake on a connection that has been made. */
const handshake = async (
  connection: Socket,
  url: URL,
  headers: TransportOptions["impersonation"],
  upgrade: Upgrade,
): Promise<Answer> => {
  const close = (): void => void connection.destroy()
  upgrade.signal.addEventListener("abort", close)
  if (upgrade.signal.aborted) close()
  // Loaded here, so that a program which opens no socket does not wait for it.
  const { WebSocket } = await import("ws")
  upgrade.signal.throwIfAborted()
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url, [...upgrade.protocols], {
      createConnection: () => connection,
      headers,
      perMessageDeflate: false,
    })
    socket.on("error", reject)
    socket.on("unexpected-response", (_, message) => resolve(refusalOf(message)))
    socket.on("open", () => {
      attach(socket, connection, upgrade)
      resolve(accepted(socket))
    })
  })
}

/** Makes a cluster's HTTP client open WebSockets too, each on a connection of its own. They end with the scope. */
export const withSockets = (
  http: HttpClient.HttpClient,
  options: TransportOptions,
): Effect.Effect<HttpClient.HttpClient, never, Scope.Scope> =>
  Effect.gen(function* () {
    const upgrades = new Set<Upgrade>()
    let closed = false
    yield* Effect.addFinalizer(() =>
      Effect.sync(() => {
        closed = true
        for (const upgrade of upgrades) upgrade.close()
      }),
    )

    const open = (request: HttpClientRequest, url: URL, upgrade: Upgrade): Effect.Effect<Answer, unknown> =>
      Effect.flatMap(Effect.all([options.ca, options.certificate]), ([ca, certificate]) =>
        Effect.tryPromise({
          try: async () => {
            if (closed) throw new Error("the layer has been closed")
            if (url.hostname !== options.hostname)
              throw new Error(`the kubeconfig's HttpClient talks only to ${options.hostname}`)
            upgrade.begin()
            const { signal } = upgrade
            upgrades.add(upgrade)
            signal.addEventListener("abort", () => upgrades.delete(upgrade))
            const { [PROTOCOL_HEADER]: _, ...own } = request.headers
            const impersonation = own["impersonate-user"] === undefined && options.impersonation
            // The server refuses a watch without an origin.
            const headers = { "user-agent": "effect-kube", origin: url.origin, ...impersonation, ...own }
            const settings = { certificate, protocols: ["http/1.1"], gate: undefined, signal }
            return handshake(await dial(url, { ...options, ca }, settings), url, headers, upgrade)
          },
          catch: (cause) => cause,
        }).pipe(Effect.tapError(() => options.onNoResponse ?? Effect.void)),
      )

    const opener = (upgrade: Upgrade): HttpClient.HttpClient =>
      HttpClient.make((request, url) =>
        Effect.mapBoth(open(request, url, upgrade), {
          onFailure: (cause) => requestError(request, "Transport", { cause }),
          onSuccess: ({ status, headers, body }) => new BufferedResponse(request, status, headers, body),
        }),
      )
    const both = HttpClient.transform(http, (plain, request) =>
      Effect.flatMap(upgradeOf(request), (upgrade) => (upgrade ? opener(upgrade).execute(request) : plain)),
    )
    // A handshake never takes the direct path.
    const direct = directSendOf(http)
    return direct ? withDirectSend(both, direct) : both
  })
