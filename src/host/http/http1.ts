import type { Socket } from "node:net"
// Bun answers the bare name "undici" with a stand-in that has no dispatchers.
import { Pool } from "undici/index.js"
import type { Exchange } from "./exchange.js"

/** Each warning is a header, and the API server's can come to 100 KiB. The default of 16 KiB would fail a stored write. */
const MAX_HEADER_BYTES = 2 ** 20

/** HTTP/1.1 connections to one server, on undici's lowest level, which costs about a third of what fetch does per byte. */
export class Http1Pool {
  /** Not undici's Agent, which after one aborted request can go on closing each new connection for the last one's end. */
  readonly #pool: Pool

  constructor(origin: string, idleMillis: number, connect: () => Promise<Socket>) {
    this.#pool = new Pool(origin, {
      // A watch may be silent for any time. Noticing a silence that is too long is the caller's business.
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: MAX_HEADER_BYTES,
      keepAliveTimeout: idleMillis,
      keepAliveMaxTimeout: idleMillis,
      connect: (_, done) => {
        connect().then(
          (socket) => done(null, socket),
          (error) => done(error, null),
        )
      },
    })
  }

  send(exchange: Exchange): void {
    const { method, path, headers, body = null } = exchange.request
    this.#pool.dispatch(
      { method, path, headers, body },
      {
        // Called once there is a connection, before anything is written.
        onRequestStart: (controller) => {
          exchange.abort = () => controller.abort(new Error("the request was aborted"))
          if (exchange.closed) exchange.abort()
        },
        onResponseStart: (flow, status, headers) => {
          if (status >= 200) exchange.respond(status, headers, flow)
        },
        onResponseData: (_, part) => exchange.receive(part),
        onResponseEnd: () => exchange.end(),
        onResponseError: (_, cause) => exchange.fail(cause),
      },
    )
  }

  destroy(): Promise<void> {
    return this.#pool.destroy()
  }
}
