import type { Agent, ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http"
import type { Socket } from "node:net"
import process from "node:process"
import type { Duplex } from "node:stream"
import { setImmediate, setTimeout } from "node:timers"
import { resetError } from "../../client/reset.js"
import { http } from "../nodeHttp.js"
import { addressOf } from "./dial.js"
import { type Exchange, HOP_BY_HOP } from "./exchange.js"

/** Each warning is a header, and the API server's can come to 100 KiB. The default of 16 KiB would fail a stored write. */
const MAX_HEADER_BYTES = 2 ** 20

/** Bun 1.3 would send the request on a connection of its own, without our TLS settings and proxy. */
const FOREIGN_SOCKET =
  "this runtime's node:http ignores the connection that it is given; use Bun 1.5, Deno 2.9 or later"

const headersOf = ({ request: { headers, body } }: Exchange, host: string): OutgoingHttpHeaders => {
  const result: OutgoingHttpHeaders = { host: String(headers.host ?? host) }
  for (const name in headers) if (!HOP_BY_HOP.has(name) && headers[name] !== undefined) result[name] = headers[name]
  // Node would send the body of a DELETE with no length.
  if (body === undefined) delete result["content-length"]
  else result["content-length"] = body.length
  return result
}

/** Calls back once the event loop has read its sockets. Deno's does so only as it waits for a timer. */
const afterReads = (callback: () => void): void => {
  const wait: (next: () => void) => unknown = process.versions.deno === undefined ? setImmediate : setTimeout
  wait(() => setImmediate(callback))
}

function closeIdle(this: Duplex): void {
  this.destroy()
}

/** Reuses the connections that `connect` makes, which already have their TLS and proxy. */
class KeepAliveAgent extends http.Agent {
  readonly #connect: () => Promise<Socket>
  readonly made = new WeakSet<Duplex>()

  constructor(idleMillis: number, connect: () => Promise<Socket>) {
    super({ keepAlive: true, keepAliveMsecs: idleMillis, timeout: idleMillis })
    this.#connect = connect
  }

  override createConnection(_: unknown, done: (error: Error | null, socket?: Duplex) => void): undefined {
    this.#connect().then((socket) => {
      this.made.add(socket)
      done(null, socket)
    }, done)
  }

  override keepSocketAlive(socket: Duplex): ReturnType<Agent["keepSocketAlive"]> {
    // Node would still hand out a connection that the server has ended, or has answered with a 408.
    socket.on("data", closeIdle).on("end", closeIdle)
    return super.keepSocketAlive(socket)
  }

  override reuseSocket(socket: Duplex, request: ClientRequest): void {
    socket.off("data", closeIdle).off("end", closeIdle)
    super.reuseSocket(socket, request)
    // With this set, Deno sends a request again when the connection breaks, even a write that the server has stored.
    request.reusedSocket = false
  }
}

/**
 * Takes a body's bytes where the parser pushes them, and leaves it to the socket to pause. The Readable would schedule
 * a tick for each part, and drop what it holds when the connection breaks.
 */
const receive = (exchange: Exchange, message: IncomingMessage): void => {
  const { socket } = message
  const push = message.push.bind(message)
  message.push = (part: Uint8Array | null): boolean => {
    if (part !== null) exchange.receive(part)
    else {
      // The last part may have filled the reader's buffer, and the connection must not stay paused for the next request.
      socket.resume()
      push(null)
      message.resume()
    }
    return true
  }
  // A tick later the connection is back with the agent, where the reader's next request finds it.
  message.on("end", () => process.nextTick(() => exchange.end()))
  exchange.respond(message.statusCode ?? 0, message.headers, socket)
}

/** HTTP/1.1 connections to one server, on the runtime's `node:http`, whose parser is native code. */
export class Http1Pool {
  readonly #server: URL
  readonly #agent: KeepAliveAgent

  constructor(origin: string, idleMillis: number, connect: () => Promise<Socket>) {
    this.#server = new URL(origin)
    this.#agent = new KeepAliveAgent(idleMillis, connect)
  }

  send(exchange: Exchange): void {
    // A write is never sent again, so the event loop first reads its sockets, and learns which the server has closed.
    if (exchange.request.method === "GET") this.#start(exchange)
    else afterReads(() => this.#start(exchange))
  }

  #start(exchange: Exchange): void {
    if (exchange.closed) return
    const { method, path, body } = exchange.request
    let request: ClientRequest
    try {
      request = http.request({
        ...addressOf(this.#server),
        agent: this.#agent,
        method,
        path,
        headers: headersOf(exchange, this.#server.host),
        maxHeaderSize: MAX_HEADER_BYTES,
      })
    } catch (thrown) {
      exchange.fail(thrown)
      return
    }
    // No limit.
    request.maxHeadersCount = 0
    let response: IncomingMessage | undefined
    const fail = (cause: Error): void => {
      if (!response?.complete) exchange.fail(cause)
    }
    exchange.abort = () => request.destroy()
    request
      .once("socket", (socket) => {
        if (!this.#agent.made.has(socket)) return fail(new Error(FOREIGN_SOCKET))
        // A watch may be silent for any time. Noticing a silence that is too long is the caller's business.
        socket.setTimeout(0)
        request.end(body)
      })
      .on("response", (message) => {
        response = message
        receive(exchange, message)
      })
      .on("error", (error) => {
        // The bytes that could not be parsed may be those of a Secret.
        Reflect.deleteProperty(error, "rawPacket")
        fail(error)
      })
      .on("close", () => {
        // Not through `fail`, which would have every request build an error.
        if (!response?.complete) exchange.fail(resetError("the connection was closed before the response was complete"))
      })
  }

  destroy(): void {
    this.#agent.destroy()
  }
}
