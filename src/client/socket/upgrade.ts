// A WebSocket's handshake goes through the `HttpClient` like any request, so no wrapper of that client is bypassed.
// The client at the bottom finds the `Upgrade`, opens the socket, hands it over, and answers with an empty 200.
//
//   Kubeconfig.layer   host/socket/client.ts      the ws library, over a connection with our TLS and proxy settings
//   FetchHttpClient    client/socket/native.ts    the runtime's own WebSocket
//   TestCluster.layer  testing/sockets.ts         in memory
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import { Inbox } from "./inbox.js"

/** Tells a handshake from any other request that a wrapper of the client may send meanwhile. */
export const PROTOCOL_HEADER = "sec-websocket-protocol"

/** The sending half of an open WebSocket. */
export interface Wire {
  /** The subprotocol that the server chose. */
  readonly protocol: string
  /** Sends binary messages together, and ends when there is room for more. Gives false if the socket has ended. */
  readonly send: (...messages: ReadonlyArray<Uint8Array<ArrayBuffer>>) => Effect.Effect<boolean>
}

/** One attempt to open a WebSocket. */
export class Upgrade {
  readonly #controller = new AbortController()
  #begun = false
  /** Fires when the socket, or the attempt, is to be closed. */
  readonly signal: AbortSignal = this.#controller.signal
  readonly inbox: Inbox = new Inbox(() => this.close())
  /** Set by whoever has opened the socket. */
  wire: Wire | undefined
  /** Why the runtime's WebSocket did not open. It never shows the server's answer, which a plain request must find. */
  failure: string | undefined

  constructor(readonly protocols: ReadonlyArray<string>) {}

  /** Throws the second time, so that a wrapper which retries cannot run a command twice. */
  begin(): void {
    this.signal.throwIfAborted()
    if (this.#begun) throw new Error("the WebSocket's handshake failed, and is never sent twice")
    this.#begun = true
  }

  close(): void {
    this.inbox.end("the socket's scope has been closed")
    this.#controller.abort()
  }
}

export const currentUpgrade: FiberRef.FiberRef<Upgrade | undefined> = /* @__PURE__ */ globalValue(
  "effect-kube/currentUpgrade",
  () => FiberRef.unsafeMake<Upgrade | undefined>(undefined),
)

/** For an `HttpClient` that can open WebSockets: the attempt that a request is the handshake of, if it is one. */
export const upgradeOf = (request: HttpClientRequest): Effect.Effect<Upgrade | undefined> =>
  request.headers[PROTOCOL_HEADER] === undefined ? Effect.succeed(undefined) : FiberRef.get(currentUpgrade)
