import type { IncomingMessage, ServerResponse } from "node:http"
import { type Refusal, timeoutOf } from "../../webhook/request.js"
import { CALLER_LEFT, type Call, type Respond, type Serve, SLOW_BODY } from "../../webhook/serve.js"

/** The bodies that are still arriving may together hold this much. Past it, the oldest are refused. */
const MAX_ARRIVING_BYTES = 256 * 2 ** 20
/** How long the rest of a refused body is discarded. Closing at once would reset the connection, and lose the answer. */
const LINGER_MILLIS = 1000

/** A body that is still arriving. */
interface Arriving {
  bytes: number
  readonly refuse: (refusal: Refusal) => void
}

/** What serves a path. While that is a promise, the request's body is not read. */
export type Route = (path: string) => Serve | Promise<Serve>

/** Options for `makeRequestListener`. */
export interface ExchangeOptions {
  readonly route: Route
  /** Milliseconds in which a body must arrive. */
  readonly readTimeout: number
  /** While true, each answer ends its connection. */
  readonly isStopping: () => boolean
}

/** Serves hooks on a `node:http` server. */
export const makeRequestListener = ({
  route,
  readTimeout,
  isStopping,
}: ExchangeOptions): ((incoming: IncomingMessage, outgoing: ServerResponse) => void) => {
  /** Oldest first. */
  const arriving = new Set<Arriving>()
  let arrivingBytes = 0

  const exchange = (serve: Serve, path: string, incoming: IncomingMessage, outgoing: ServerResponse): void => {
    const { method = "GET", url = "", headers, socket } = incoming
    if (socket.destroyed) return
    const body: Arriving = { bytes: 0, refuse: (refusal) => call.refuse(refusal) }
    const timer = setTimeout(body.refuse, readTimeout, SLOW_BODY)
    arriving.add(body)
    /** Says whether the body was still arriving. */
    const stopReading = (): boolean => {
      clearTimeout(timer)
      if (!arriving.delete(body)) return false
      arrivingBytes -= body.bytes
      return true
    }
    const respond: Respond = (status, headers, text) => {
      const length = { "content-length": String(Buffer.byteLength(text)) }
      outgoing.writeHead(status, { ...headers, ...length, ...(isStopping() && { connection: "close" }) })
      outgoing.end(text)
      if (!stopReading()) return
      const linger = setTimeout(() => socket.destroy(), LINGER_MILLIS).unref()
      incoming.once("end", () => clearTimeout(linger))
    }

    const head = { method, path, timeout: timeoutOf(url), length: Number(headers["content-length"] ?? 0) }
    const call: Call = serve(head, respond)
    incoming.on("data", (chunk: Buffer) => {
      call.receive(chunk)
      if (!arriving.has(body)) return
      body.bytes += chunk.length
      arrivingBytes += chunk.length
      for (const oldest of arriving) {
        if (arrivingBytes <= MAX_ARRIVING_BYTES) break
        oldest.refuse({ status: 503, message: "Too many bodies are arriving at once" })
      }
    })
    incoming.on("end", () => {
      stopReading()
      call.end()
    })
    outgoing.on("close", () => call.refuse(CALLER_LEFT))
  }

  return (incoming, outgoing) => {
    // The caller's leaving shows as the response's `close`.
    incoming.on("error", () => {})
    const [path = ""] = (incoming.url ?? "").split("?", 1)
    const serve = route(path)
    if (typeof serve === "function") exchange(serve, path, incoming, outgoing)
    else serve.then((ready) => exchange(ready, path, incoming, outgoing))
  }
}
