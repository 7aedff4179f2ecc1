import { setMaxListeners } from "node:events"
import type { Socket } from "node:net"
import { TLSSocket } from "node:tls"
import type { Exchange } from "./exchange.js"
import { Http1Pool } from "./http1.js"
import { Http2Connection, type Timeouts } from "./http2.js"
import { redialing } from "./redial.js"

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
    const { signal } = this.#closing
    this.#connecting = true
    try {
      // Every waiting request depends on this connection, so the attempts go on until the first one times out.
      const options = { delay: this.#options.timeouts.redial, attempts: Number.POSITIVE_INFINITY, signal }
      const opened = await redialing((attempt) => this.#open(attempt), options)
      if (!(opened instanceof Http2Connection)) this.#startHttp1(opened)
    } catch (cause) {
      for (const exchange of this.#waiting) exchange.fail(cause)
    }
    this.#connecting = false
    this.#dispatch()
    this.#negotiated?.destroy()
  }

  /** Gives an HTTP/2 connection that is ready, or a socket for HTTP/1.1. */
  async #open(signal: AbortSignal): Promise<Http2Connection | Socket> {
    const { http2, dial } = this.#options
    const socket = await dial(http2 ? ["h2", "http/1.1"] : ["http/1.1"], signal)
    if (signal.aborted) socket.destroy()
    signal.throwIfAborted()
    return socket instanceof TLSSocket && socket.alpnProtocol === "h2" ? this.#startHttp2(socket, signal) : socket
  }

  /** Resolves once the connection can take a request. Until then, `signal` gives it up. */
  #startHttp2(socket: Socket, signal: AbortSignal): Promise<Http2Connection> {
    const { origin, timeouts } = this.#options
    return new Promise((resolve, reject) => {
      const cancel = (): void => connection.destroy(new Error("the connection was cancelled"))
      const connection: Http2Connection = new Http2Connection(origin, socket, timeouts, {
        onStreamAvailable: () => {
          if (connection.canTakeRequest) {
            signal.removeEventListener("abort", cancel)
            resolve(connection)
          }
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
      signal.addEventListener("abort", cancel)
    })
  }

  #startHttp1(socket: Socket): void {
    const { origin, timeouts, dial } = this.#options
    this.#negotiated = socket
    this.#http1 = new Http1Pool(origin, timeouts.idle, async () => {
      const negotiated = this.#negotiated
      this.#negotiated = undefined
      if (negotiated?.destroyed === false) return negotiated
      // Only one request waits for each of these connections, and there may be hundreds.
      const options = { delay: timeouts.redial, attempts: 2, signal: this.#closing.signal }
      return redialing((attempt) => dial(["http/1.1"], attempt), options)
    })
  }

  /** Closes every connection, and gives up those that are being made. */
  destroy(): void {
    this.#closing.abort()
    for (const connection of this.#connections) connection.destroy(new Error("the connection was closed"))
    this.#http1?.destroy()
  }
}
