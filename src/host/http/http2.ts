import * as http2 from "node:http2"
import type { Socket } from "node:net"
import { clearTimeout, setImmediate, setTimeout } from "node:timers"
import { resetError } from "../../client/reset.js"
import { stringAt } from "../../internal/json.js"
import { type Exchange, type HeaderValues, HOP_BY_HOP } from "./exchange.js"

/** How long a connection may be silent, in milliseconds. */
export interface Timeouts {
  /** After this long without a byte, a connection in use is pinged and an unused one is closed. */
  readonly idle: number
  /** How long a ping may go unanswered before the connection counts as dead. */
  readonly ping: number
  /** How long a connection may take to be made before another attempt starts beside it. */
  readonly redial: number
}

/** What a connection tells its pool. */
export interface Http2Owner {
  /** The connection has room for another request. */
  onStreamAvailable(): void
  /** The server did not process this request, so another connection may send it. */
  onRefused(exchange: Exchange): void
  onClose(cause: Error): void
}

/** A paused response holds up at most one stream's window, and the connection's leaves room for hundreds of those. */
const STREAM_WINDOW_BYTES = 2 ** 22
const CONNECTION_WINDOW_BYTES = 2 ** 30
/** Node counts request bodies that wait to be sent against this, and its default of 10 is four large objects. */
const SESSION_MEMORY_MEGABYTES = 4096
/** Each warning is a header, and the API server sends up to 4,096. Node's default of 128 would fail a stored write. */
const MAX_HEADERS = 2 ** 14

const { NGHTTP2_CANCEL, NGHTTP2_NO_ERROR, NGHTTP2_REFUSED_STREAM } = http2.constants

const headersOf = ({ request: { method, path, headers } }: Exchange): http2.OutgoingHttpHeaders => {
  const result: http2.OutgoingHttpHeaders = { ":method": method, ":path": path }
  for (const name in headers) if (!HOP_BY_HOP.has(name)) result[name] = headers[name]
  if (headers.host !== undefined) result[":authority"] = headers.host
  return result
}

const withoutStatus = ({ ":status": _, ...headers }: HeaderValues): HeaderValues => headers

/**
 * Takes a stream's bytes where they are pushed, whenever a flowing stream would emit them at once. Going through the
 * Readable schedules a tick and a read for each part, which is about a tenth of what a filtered event costs.
 *
 * `onComplete` is called if the server ends the body. Node's own "end" also follows a reset or a lost connection, but
 * in those cases the stream is closed first.
 */
const bypassReadable = (
  stream: http2.ClientHttp2Stream,
  receive: (part: Uint8Array) => void,
  onComplete: () => void,
): void => {
  const push = stream.push.bind(stream)
  stream.push = (part: Uint8Array | null): boolean => {
    if (part === null && !stream.closed) onComplete()
    if (part === null || !stream.readableFlowing || stream.readableLength > 0) return push(part)
    receive(part)
    return true
  }
}

/** One HTTP/2 connection, which carries many requests at once. */
export class Http2Connection {
  readonly #session: http2.ClientHttp2Session
  readonly #socket: Socket
  readonly #timeouts: Timeouts
  readonly #owner: Http2Owner
  readonly #exchanges = new Set<Exchange>()
  /** Zero until the server's settings have arrived. */
  #maxStreams = 0
  /** From the server's GOAWAY: it has not processed any later stream, and never will. */
  #lastStreamId = Number.POSITIVE_INFINITY
  /** A connection has 2^30 stream ids. After the last, it only finishes its requests. */
  #outOfStreamIds = false
  #lastReceived = performance.now()
  /** When the ping that is still unanswered was sent. */
  #pingedAt: number | undefined
  #timer: NodeJS.Timeout
  #destroyed = false

  constructor(origin: string, socket: Socket, timeouts: Timeouts, owner: Http2Owner) {
    this.#socket = socket
    this.#timeouts = timeouts
    this.#owner = owner
    this.#timer = this.#checkAfter(timeouts.idle)
    this.#session = http2.connect(origin, {
      createConnection: () => socket,
      maxSessionMemory: SESSION_MEMORY_MEGABYTES,
      maxHeaderListPairs: MAX_HEADERS,
      settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
    })
    this.#session
      .on("connect", () => {
        if (!this.#session.destroyed) this.#session.setLocalWindowSize(CONNECTION_WINDOW_BYTES)
      })
      .on("remoteSettings", ({ maxConcurrentStreams = 100 }) => {
        this.#maxStreams = maxConcurrentStreams
        owner.onStreamAvailable()
      })
      .on("goaway", (_, lastStreamId) => {
        this.#lastStreamId = lastStreamId
      })
      .on("error", (error) => this.destroy(error))
      .on("close", () => this.destroy(resetError("the connection was closed")))
  }

  /** A connection that may be dead takes no request, which would only wait there for its timeout. */
  get canTakeRequest(): boolean {
    const open = !this.#session.closed && !this.#session.destroyed && !this.#outOfStreamIds
    return open && this.#pingedAt === undefined && this.#exchanges.size < this.#maxStreams
  }

  send(exchange: Exchange): void {
    const { body } = exchange.request
    let stream: http2.ClientHttp2Stream
    try {
      stream = this.#session.request(headersOf(exchange), { endStream: body === undefined })
    } catch (thrown) {
      exchange.fail(thrown)
      return
    }
    if (this.#exchanges.add(exchange).size === 1) this.#session.ref()
    const sentAt = performance.now()
    let error: unknown
    exchange.abort = () => {
      stream.close(NGHTTP2_CANCEL)
      // A stream closes only once its unread data has been taken.
      stream.resume()
      if (this.#lastReceived < sentAt) this.#ping()
    }
    const receive = (part: Uint8Array): void => {
      this.#lastReceived = performance.now()
      exchange.receive(part)
    }
    let complete = false
    bypassReadable(stream, receive, () => {
      complete = true
    })
    stream
      .on("response", (headers) => {
        this.#lastReceived = performance.now()
        exchange.respond(headers[":status"] ?? 0, withoutStatus(headers), stream)
        // Not before now, since Node can have the first bytes at hand before it emits the headers.
        stream.on("data", receive)
      })
      .on("end", () => {
        if (complete) exchange.end()
      })
      .on("error", (cause) => {
        error = cause
      })
      .on("close", () => this.#onStreamClose(exchange, stream, error))
    if (body !== undefined) stream.end(body)
  }

  #onStreamClose(exchange: Exchange, stream: http2.ClientHttp2Stream, error: unknown): void {
    this.#exchanges.delete(exchange)
    if (this.#exchanges.size === 0 && !this.#session.destroyed) this.#session.unref()
    const unsent = stringAt(error, "code") === "ERR_HTTP2_OUT_OF_STREAMS"
    this.#outOfStreamIds ||= unsent
    if (!exchange.closed) {
      const { id = 0, rstCode = NGHTTP2_NO_ERROR } = stream
      // A write goes elsewhere only if it never left, or a GOAWAY says that this server discarded it unread.
      const unprocessed =
        unsent || id > this.#lastStreamId || (rstCode === NGHTTP2_REFUSED_STREAM && exchange.request.method === "GET")
      exchange.abort = undefined
      if (unprocessed && !exchange.answered) this.#owner.onRefused(exchange)
      else exchange.fail(error ?? resetError("the stream was closed before the response was complete"))
    }
    if (this.canTakeRequest) this.#owner.onStreamAvailable()
  }

  /** The check runs after the event loop has read its sockets, so that a busy process does not blame the server. */
  #checkAfter(millis: number): NodeJS.Timeout {
    return setTimeout(() => setImmediate(() => this.#check()), millis).unref()
  }

  #check(): void {
    if (this.#destroyed) return
    clearTimeout(this.#timer)
    const { idle, ping } = this.#timeouts
    if (this.#pingedAt !== undefined && this.#lastReceived > this.#pingedAt) this.#pingedAt = undefined
    const left = (this.#pingedAt === undefined ? this.#lastReceived + idle : this.#pingedAt + ping) - performance.now()
    if (left > 0) this.#timer = this.#checkAfter(left)
    else if (this.#pingedAt !== undefined) this.destroy(resetError(`the server answered no ping for ${ping / 1000} s`))
    else if (this.#exchanges.size > 0) this.#ping()
    else this.destroy(new Error(`the server sent nothing for ${idle / 1000} s`))
  }

  #ping(): void {
    if (this.#pingedAt !== undefined || this.#session.destroyed) return
    this.#pingedAt = performance.now()
    clearTimeout(this.#timer)
    this.#timer = this.#checkAfter(this.#timeouts.ping)
    const onAnswer = (error: Error | null): void => {
      if (error) return
      this.#lastReceived = performance.now()
      this.#pingedAt = undefined
      this.#check()
      if (this.canTakeRequest) this.#owner.onStreamAvailable()
    }
    // After a GOAWAY, Node sends no PING although watches go on. A server must acknowledge SETTINGS just the same.
    if (this.#session.closed) this.#session.settings({}, onAnswer)
    else this.#session.ping(onAnswer)
  }

  /** Closes the connection at once. The requests on it fail. */
  destroy(cause: Error): void {
    if (this.#destroyed) return
    this.#destroyed = true
    clearTimeout(this.#timer)
    this.#session.destroy(cause)
    // The session only ends the socket, and would wait for a dead peer to end its side.
    this.#socket.destroy()
    this.#owner.onClose(cause)
  }
}
