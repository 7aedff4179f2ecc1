import * as Option from "effect/Option"
import { BodyBuffer, type FlowControl } from "./bodyBuffer.js"

export type HeaderValues = Readonly<Record<string, string | Array<string> | undefined>>

/** They describe one HTTP/1.1 connection, which is not a request's to decide. HTTP/2 forbids them. */
export const HOP_BY_HOP = new Set([
  "connection",
  "keep-alive",
  "proxy-connection",
  "transfer-encoding",
  "upgrade",
  "host",
])

/** A request, in the form that both HTTP versions take. */
export interface OutgoingRequest {
  readonly method: string
  /** With the query. */
  readonly path: string
  readonly headers: HeaderValues
  readonly body: Uint8Array | undefined
}

/** Who waits for an exchange. One of `onResponse` and `onError` is called, once. Later errors end the body. */
export interface ExchangeHandler {
  onResponse(status: number, headers: HeaderValues, body: BodyBuffer): void
  onError(cause: unknown): void
  /** Called last, however the exchange ended. */
  onClose(): void
}

/** One request and its response, from waiting for a connection to the body's last byte. */
export class Exchange {
  readonly request: OutgoingRequest
  closed = false
  /** How often a server has turned the request away unprocessed. */
  refusals = 0
  /** Set by the connection that carries the request. */
  abort: (() => void) | undefined
  readonly #handler: ExchangeHandler
  #body: BodyBuffer | undefined

  constructor(request: OutgoingRequest, handler: ExchangeHandler) {
    this.request = request
    this.#handler = handler
  }

  get answered(): boolean {
    return this.#body !== undefined
  }

  respond(status: number, headers: HeaderValues, flow: FlowControl): void {
    if (this.closed) return
    this.#body = new BodyBuffer(flow)
    this.#handler.onResponse(status, headers, this.#body)
  }

  receive(part: Uint8Array): void {
    if (!this.closed) this.#body?.push(part)
  }

  /** The response has arrived whole. */
  end(): void {
    this.#close(Option.none())
  }

  fail(cause: unknown): void {
    this.#close(Option.some(cause))
  }

  /** Gives the request up. One that is still waiting for a connection is never sent. */
  cancel(): void {
    if (this.closed) return
    this.fail(new Error("the request was aborted"))
    this.abort?.()
  }

  #close(failure: Option.Option<unknown>): void {
    if (this.closed) return
    this.closed = true
    if (this.#body !== undefined) this.#body.close(failure)
    else this.#handler.onError(Option.getOrElse(failure, () => new Error("the server sent no response")))
    this.#handler.onClose()
  }
}
