// The runtime's own WebSocket, for a connection whose `HttpClient` is `FetchHttpClient`.
// Chromium's `WebSocketStream` could be paused, but it drops the last messages if the server closes meanwhile.
import * as Effect from "effect/Effect"
import { isRecord } from "../../internal/json.js"
import { PROTOCOL_HEADER, type Upgrade } from "./upgrade.js"

/** A sender waits while this much is unsent. No event says when it has gone. */
const HIGH_WATER_BYTES = 2 ** 20
const POLL_MILLIS = 5
const OPEN = 1

/** What a request loses by leaving these out is only the choice of a format, or a trace. */
const DISPENSABLE = /^(?:accept|accept-encoding|b3|traceparent|tracestate)$/

/** Bun's can be paused, and workerd's must be accepted. */
type NativeSocket = WebSocket & { pause?(): void; resume?(): void; terminate?(): void; accept?(): void }

const attach = (socket: NativeSocket, upgrade: Upgrade): void => {
  const { inbox } = upgrade
  socket.binaryType = "arraybuffer"
  if (socket.pause) inbox.flow = { pause: () => socket.pause?.(), resume: () => socket.resume?.() }
  socket.addEventListener("message", ({ data }) => inbox.push(data))
  socket.addEventListener("close", ({ code }) => inbox.close(code))
  // Node and workerd may send no `close` after it.
  socket.addEventListener("error", () => inbox.close(1006))
  const close = (): void => {
    if (socket.terminate) socket.terminate()
    else if (socket.readyState <= OPEN) socket.close(1000)
  }
  if (upgrade.signal.aborted) close()
  else upgrade.signal.addEventListener("abort", close)
}

const sendOn =
  (socket: NativeSocket) =>
  (message: Uint8Array<ArrayBuffer>): Effect.Effect<boolean> =>
    Effect.async((resume) => {
      let timer: ReturnType<typeof setTimeout> | undefined
      const check = (): void => {
        if (socket.readyState === OPEN && socket.bufferedAmount > HIGH_WATER_BYTES)
          timer = setTimeout(check, POLL_MILLIS)
        else resume(Effect.succeed(socket.readyState === OPEN))
      }
      if (socket.readyState === OPEN) socket.send(message)
      check()
      return Effect.sync(() => clearTimeout(timer))
    })

const base64url = (text: string): string => btoa(text).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")

/** Gives the socket, or why there can be none. `init` holds fetch's options, such as Bun's `tls` and Deno's `client`. */
const construct = (url: URL, init: RequestInit, protocols: ReadonlyArray<string>): NativeSocket | string => {
  if (typeof WebSocket === "undefined") return "this runtime has no WebSocket; use Kubeconfig.layer"
  const address = url.href.replace(/^http/, "ws")
  const { [PROTOCOL_HEADER]: _, ...headers } = Object.fromEntries(new Headers(init.headers))
  if ("process" in globalThis || "Deno" in globalThis) {
    try {
      const options = { ...init, protocols, headers: { origin: url.origin, ...headers } }
      return Reflect.construct(WebSocket, [address, options])
    } catch {
      // Only Node, Bun and Deno take options. A page may have a `process` too.
    }
  }
  const token = /^Bearer (.+)/.exec(headers.authorization ?? "")?.[1]
  const needed = Object.keys(headers).filter((name) => !DISPENSABLE.test(name) && !(token && name === "authorization"))
  if (needed.length > 0) return `a browser's WebSocket cannot send headers, and the request has ${needed.join(", ")}`
  try {
    const bearer = token ? [`base64url.bearer.authorization.k8s.io.${base64url(token)}`] : []
    return new WebSocket(address, [...protocols, ...bearer])
  } catch {
    // The runtime's own error would quote the URL or the token.
    return "the browser does not allow this page to open the WebSocket"
  }
}

/** The origins whose latest socket opened. */
const introduced = new Set<string>()

/**
 * An API server asks for a client certificate. Chromium then cancels a WebSocket, unless a request with credentials has
 * settled which one to send, if any. The answer does not matter.
 */
const introduce = async ({ origin, protocol }: URL, signal: AbortSignal): Promise<void> => {
  const page: string | undefined = globalThis.origin
  if (protocol !== "https:" || page === undefined || page === origin || introduced.has(origin)) return
  await fetch(`${origin}/version`, { mode: "no-cors", credentials: "include", signal }).catch(() => {})
  signal.throwIfAborted()
}

/** Takes the place of `fetch` during a handshake. */
export const socketFetch =
  (upgrade: Upgrade): ((input: RequestInfo | URL, init?: RequestInit) => Promise<Response>) =>
  async (input, init = {}) => {
    if (!new Headers(init.headers).has(PROTOCOL_HEADER)) return fetch(input, init)
    upgrade.begin()
    const url = new URL(String(input))
    await introduce(url, upgrade.signal)
    const socket = construct(url, init, upgrade.protocols)
    if (typeof socket === "string") upgrade.failure = socket
    else {
      attach(socket, upgrade)
      await new Promise<void>((resolve) => {
        socket.addEventListener("open", () => {
          upgrade.wire = { protocol: socket.protocol, send: sendOn(socket) }
          resolve()
        })
        for (const event of ["error", "close"]) socket.addEventListener(event, () => resolve())
      })
      if (upgrade.wire) introduced.add(url.origin)
      else {
        introduced.delete(url.origin)
        upgrade.failure = "the WebSocket did not open; check that every proxy on the way allows one"
      }
    }
    return new Response(null)
  }

/** There a WebSocket is the answer to a `fetch` with an `Upgrade` header, which shows refusals as they are. */
export const isWorkerd = (): boolean => "WebSocketPair" in globalThis

const isSocket = (value: unknown): value is NativeSocket => isRecord(value) && "accept" in value

/** Takes the socket, if there is one, out of the web response that lies behind one of `FetchHttpClient`. */
export const acceptSocket = (response: unknown, upgrade: Upgrade): void => {
  if (!isRecord(response)) return
  const { webSocket, headers } = response
  if (!isSocket(webSocket) || !(headers instanceof Headers)) {
    acceptSocket(response.source ?? response.original, upgrade)
    return
  }
  webSocket.accept?.()
  attach(webSocket, upgrade)
  upgrade.wire = { protocol: headers.get(PROTOCOL_HEADER) ?? "", send: sendOn(webSocket) }
}
