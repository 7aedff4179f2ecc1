// The runtime's own WebSocket, for a connection whose `HttpClient` is `FetchHttpClient`.
// Chromium's `WebSocketStream` could be paused, but it drops the last messages if the server closes meanwhile.
import * as Effect from "effect/Effect"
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

/** It waits before sending and not after it, so that the close of stdin follows the end of a Stream at once. */
const sendOn =
  (socket: NativeSocket) =>
  (...messages: ReadonlyArray<Uint8Array<ArrayBuffer>>): Effect.Effect<boolean> =>
    Effect.async((resume) => {
      let timer: ReturnType<typeof setTimeout> | undefined
      const check = (): void => {
        const isOpen = socket.readyState === OPEN
        if (isOpen && messages.some(({ length }) => length > 2) && socket.bufferedAmount > HIGH_WATER_BYTES)
          timer = setTimeout(check, POLL_MILLIS)
        else {
          if (isOpen) for (const message of messages) socket.send(message)
          resume(Effect.succeed(isOpen))
        }
      }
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

const openWebSocket = async (url: URL, init: RequestInit, upgrade: Upgrade): Promise<void> => {
  await introduce(url, upgrade.signal)
  const socket = construct(url, init, upgrade.protocols)
  if (typeof socket === "string") {
    upgrade.failure = socket
    return
  }
  attach(socket, upgrade)
  const opened = await new Promise<boolean>((resolve) => {
    for (const event of ["open", "error", "close"]) socket.addEventListener(event, () => resolve(event === "open"))
  })
  if (opened) {
    introduced.add(url.origin)
    upgrade.wire = { protocol: socket.protocol, send: sendOn(socket) }
  } else {
    introduced.delete(url.origin)
    upgrade.failure = "the WebSocket did not open; check that every proxy on the way allows one"
  }
}

type Fetch = (input: RequestInfo | URL, init?: RequestInit) => Promise<Response & { webSocket?: NativeSocket | null }>

/** Takes the place of `fetch` during a handshake. */
export const socketFetch =
  (upgrade: Upgrade, plain: Fetch): Fetch =>
  async (input, init = {}) => {
    const headers = new Headers(init.headers)
    if (!headers.has(PROTOCOL_HEADER)) return plain(input, init)
    upgrade.begin()
    const url = new URL(String(input))
    if ("WebSocketPair" in globalThis) {
      // On workerd a WebSocket is the answer to a `fetch`, which shows a refusal as it is.
      headers.set("upgrade", "websocket")
      headers.set("origin", url.origin)
      // An abort that reaches an open socket is logged as an error.
      const pending = new AbortController()
      upgrade.signal.addEventListener("abort", () => upgrade.wire ?? pending.abort())
      const response = await plain(url, { ...init, headers, signal: pending.signal })
      const socket = response.webSocket
      if (!socket) return response
      socket.accept?.()
      attach(socket, upgrade)
      upgrade.wire = { protocol: response.headers.get(PROTOCOL_HEADER) ?? "", send: sendOn(socket) }
    } else await openWebSocket(url, init, upgrade)
    return new Response(null)
  }
