import { setMaxListeners } from "node:events"
import type { Socket } from "node:net"
import { TLSSocket } from "node:tls"
import type { Exchange } from "./exchange.js"
import type { Http1Pool } from "./http1.js"
import { Http2Connection, type Timeouts } from "./http2.js"

export interface PoolOptions {
  readonly origin: string
  /** Whether to offer HTTP/2. */
  readonly http2: boolean
  readonly timeouts: Timeouts
  /** Opens a socket that offers these protocols. */
  readonly dial: (protocols: ReadonlyArray<string>, signal: AbortSignal) => Promise<Socket>
}

/** A server that turns every request away must not be dialled without end. */
const MAX_REFUSALS = 3

/** The connections to one server under one client certificate. The first handshake decides the HTTP version. */
export class ConnectionPool {
  readonly #options: PoolOptions
  readonly #closing = new AbortController()
  readonly #connections = new Set<Http2Connection>()
  #http1: Http1Pool | undefined
  /** The socket whose handshake chose HTTP/1.1, until a request uses it. */
  #negotiated: Socket | undefined
  /** Requests for which no connection has room, oldest first. */
  readonly #waiting = new Set<Exchange>()
  #connecting = false

  constructor(options: PoolOptions) {
    this.#options = options
    // HTTP/1.1 dials once for each concurrent request.
    setMaxListeners(0, this.#closing.signal)
  }

  send(exchange: Exchange): void {
    this.#waiting.add(exchange)
    this.#dispatch()
  }

  /** Sends the waiting requests that there is room for, and opens one more connection for the rest. */
  #dispatch(): void {
    if (this.#closing.signal.aborted) return
    for (const exchange of this.#waiting) {
      const connection = this.#http1 ?? this.#availableConnection()
      if (connection === undefined && !exchange.closed) {
        if (!this.#connecting) void this.#connect()
        return
      }
      this.#waiting.delete(exchange)
      if (!exchange.closed) connection?.send(exchange)
    }
  }

  #availableConnection(): Http2Connection | undefined {
    for (const connection of this.#connections) if (connection.canTakeRequest) return connection
    return undefined
  }

  async #connect(): Promise<void> {
    const { http2, dial } = this.#options
    const { signal } = this.#closing
    this.#connecting = true
    try {
      const socket = await dial(http2 ? ["h2", "http/1.1"] : ["http/1.1"], signal)
      if (signal.aborted) socket.destroy()
      else if (socket instanceof TLSSocket && socket.alpnProtocol === "h2") await this.#startHttp2(socket)
      else await this.#startHttp1(socket)
    } catch (cause) {
      for (const exchange of this.#waiting) exchange.fail(cause)
    }
    this.#connecting = false
    this.#dispatch()
    this.#negotiated?.destroy()
  }

  /** Resolves once the connection can take a request. */
  #startHttp2(socket: Socket): Promise<void> {
    const { origin, timeouts } = this.#options
    return new Promise((resolve, reject) => {
      const connection: Http2Connection = new Http2Connection(origin, socket, timeouts, {
        onStreamAvailable: () => {
          if (connection.canTakeRequest) resolve()
          this.#dispatch()
        },
        onRefused: (exchange) => {
          if (++exchange.refusals <= MAX_REFUSALS) this.send(exchange)
          else exchange.fail(new Error(`the server refused the request ${exchange.refusals} times, unprocessed`))
        },
        onClose: (cause) => {
          this.#connections.delete(connection)
          reject(cause)
        },
      })
      this.#connections.add(connection)
    })
  }

  async #startHttp1(socket: Socket): Promise<void> {
    const { origin, timeouts, dial } = this.#options
    this.#negotiated = socket
    // Loaded on demand, since undici takes memory that a process on HTTP/2 has no use for.
    const { Http1Pool } = await import("./http1.js")
    this.#http1 = new Http1Pool(origin, timeouts.idle, async () => {
      const negotiated = this.#negotiated
      this.#negotiated = undefined
      return negotiated?.destroyed === false ? negotiated : dial(["http/1.1"], this.#closing.signal)
    })
  }

  /** Closes every connection, and gives up those that are being made. */
  async destroy(): Promise<void> {
    this.#closing.abort()
    for (const connection of this.#connections) connection.destroy(new Error("the connection was closed"))
    await this.#http1?.destroy()
  }
}
