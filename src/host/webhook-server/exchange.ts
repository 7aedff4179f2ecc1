import type { IncomingMessage, ServerResponse } from "node:http"
import type { Handler } from "../../webhook/handler.js"

/** The bodies that are still arriving may together hold this much. Past it, the oldest are refused. */
const MAX_ARRIVING_BYTES = 256 * 2 ** 20
/** How long the rest of a refused body is discarded. Closing at once would reset the connection, and lose the answer. */
const LINGER_MILLIS = 1000

/** A body that is still arriving. */
interface Arriving {
  bytes: number
  readonly refuse: (status: number, message: string) => void
}

/** Options for `makeRequestListener`. */
export interface ExchangeOptions {
  readonly handle: Handler
  /** Milliseconds from the headers to the end of the body. */
  readonly readTimeout: number
  /** While true, each answer ends its connection. */
  readonly isStopping: () => boolean
}

/** Serves a web handler on a `node:http` server. */
export const makeRequestListener = ({
  handle,
  readTimeout,
  isStopping,
}: ExchangeOptions): ((incoming: IncomingMessage, outgoing: ServerResponse) => void) => {
  /** Oldest first. */
  const arriving = new Set<Arriving>()
  let arrivingBytes = 0

  return (incoming, outgoing) => {
    const caller = new AbortController()
    let ended = false
    let answered = false

    const stopReading = (): void => {
      clearTimeout(timer)
      if (arriving.delete(body)) arrivingBytes -= body.bytes
    }
    const send = (status: number, headers: Record<string, string>, text: string): void => {
      if (answered) return
      answered = true
      stopReading()
      const length = { "content-length": String(Buffer.byteLength(text)) }
      outgoing.writeHead(status, { ...headers, ...length, ...(isStopping() && { connection: "close" }) })
      outgoing.end(text)
      if (ended) return
      const { socket } = incoming
      const linger = setTimeout(() => socket.destroy(), LINGER_MILLIS).unref()
      incoming.once("end", () => clearTimeout(linger)).resume()
    }
    const refuse = (status: number, message: string): void => {
      send(status, { "content-type": "text/plain; charset=utf-8" }, message)
      caller.abort()
    }

    const body: Arriving = { bytes: 0, refuse }
    const timer = setTimeout(refuse, readTimeout, 408, "The body did not arrive in time")
    arriving.add(body)
    const stream = new ReadableStream<Uint8Array>({
      start: (controller) => {
        incoming.on("data", (chunk: Buffer) => {
          if (!arriving.has(body)) return
          controller.enqueue(chunk)
          body.bytes += chunk.length
          arrivingBytes += chunk.length
          for (const oldest of arriving) {
            if (arrivingBytes <= MAX_ARRIVING_BYTES) break
            oldest.refuse(503, "Too many bodies are arriving at once")
          }
        })
        incoming.on("end", () => {
          ended = true
          if (arriving.has(body)) controller.close()
          stopReading()
        })
      },
      cancel: () => {
        if (arriving.delete(body)) arrivingBytes -= body.bytes
      },
    })
    // The caller's leaving shows as `close`, below.
    incoming.on("error", () => {})
    outgoing.on("close", () => {
      if (answered) return
      answered = true
      stopReading()
      caller.abort()
    })

    const respond = async (): Promise<void> => {
      const { method = "GET", url = "", headers } = incoming
      const init = {
        method,
        // Only these are the handler's business. The API server may also send its credentials.
        headers: { "content-length": headers["content-length"] ?? "", "content-type": headers["content-type"] ?? "" },
        body: method === "GET" || method === "HEAD" ? null : stream,
        duplex: "half",
        signal: caller.signal,
      }
      const response = await handle(new Request(`https://localhost${url.startsWith("/") ? url : "/"}`, init))
      const answerHeaders: Record<string, string> = {}
      response.headers.forEach((value, name) => {
        answerHeaders[name] = value
      })
      send(response.status, answerHeaders, await response.text())
    }
    // `Request` refuses some methods, such as TRACE.
    respond().catch(() => refuse(400, "The request is malformed"))
  }
}
