import * as Cookies from "@effect/platform/Cookies"
import * as Headers from "@effect/platform/Headers"
import * as HttpClient from "@effect/platform/HttpClient"
import { RequestError, ResponseError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import * as HttpIncomingMessage from "@effect/platform/HttpIncomingMessage"
import type { UrlParams } from "@effect/platform/UrlParams"
import * as Chunk from "effect/Chunk"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Inspectable from "effect/Inspectable"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { withPushSource } from "../internal/push.js"
import type { Exchange } from "./exchange.js"
import type { Head, Network } from "./network.js"
import { Pipe } from "./pipe.js"
import { callOf, parseJson } from "./server/call.js"
import { noSuchResource } from "./server/refusals.js"
import { toText } from "./server/wire.js"

/** A response made of Effect's own primitives. The platform's wraps a web stream, whose promises no test clock sees. */
class PipedResponse extends Inspectable.Class implements HttpClientResponse.HttpClientResponse {
  readonly [HttpIncomingMessage.TypeId]: HttpIncomingMessage.TypeId = HttpIncomingMessage.TypeId
  readonly [HttpClientResponse.TypeId]: HttpClientResponse.TypeId = HttpClientResponse.TypeId
  readonly cookies = Cookies.empty
  readonly remoteAddress = Option.none<string>()
  readonly status: number
  readonly headers: Headers.Headers

  /** `timeout` runs beside the reader, and `close` once the body has ended. */
  constructor(
    readonly request: HttpClientRequest,
    head: Head,
    private readonly body: Pipe,
    private readonly close: () => void,
    private readonly timeout?: Effect.Effect<void> | undefined,
  ) {
    super()
    this.status = head.status
    this.headers = Headers.fromInput(head.headers)
  }

  get stream(): Stream.Stream<Uint8Array, ResponseError> {
    const { body, timeout } = this
    const pull: Effect.Effect<Chunk.Chunk<Uint8Array>, Option.Option<ResponseError>> = Effect.suspend(() => {
      const next = body.take()
      if (next instanceof Uint8Array) return Effect.succeed(Chunk.of(next))
      if (next === undefined) {
        // A latch resumes the reader in a later task, so it never runs in the middle of a write.
        const latch = Effect.unsafeMakeLatch()
        body.wake = () => latch.unsafeOpen()
        return Effect.zipRight(latch.await, pull)
      }
      this.close()
      return Effect.fail(next === "end" ? Option.none() : Option.some(this.error("the connection was reset")))
    })
    const timed = Effect.asVoid(timeout ? Effect.forkScoped(Effect.interruptible(timeout)) : Effect.void)
    // Like the real transport, it can push its bytes, so that tests take the path that production does.
    return withPushSource(Stream.unwrapScoped(Effect.as(timed, Stream.repeatEffectChunkOption(pull))), {
      run: (receive) => {
        const loop: Effect.Effect<void, ResponseError> = Effect.matchEffect(pull, {
          onSuccess: (chunk) => (receive(Chunk.toReadonlyArray(chunk)) ? loop : Effect.void),
          onFailure: Option.match({ onNone: () => Effect.void, onSome: Effect.fail }),
        })
        return timeout ? Effect.scoped(Effect.zipRight(timed, loop)) : loop
      },
    })
  }

  get arrayBuffer(): Effect.Effect<ArrayBuffer, ResponseError> {
    return Effect.map(Stream.runCollect(this.stream), (parts) => {
      return Uint8Array.from(Chunk.toReadonlyArray(parts).flatMap((part) => [...part])).buffer
    })
  }

  get text(): Effect.Effect<string, ResponseError> {
    return Effect.map(this.arrayBuffer, (bytes) => new TextDecoder().decode(bytes))
  }

  get json(): Effect.Effect<unknown, ResponseError> {
    return Effect.flatMap(this.text, (text) => {
      const json = parseJson(text)
      return json === undefined ? Effect.fail(this.error("the body is not JSON")) : Effect.succeed(json)
    })
  }

  get formData(): Effect.Effect<FormData, ResponseError> {
    return Effect.fail(this.error("the API server sends no forms"))
  }

  get urlParamsBody(): Effect.Effect<UrlParams, ResponseError> {
    return Effect.fail(this.error("the API server sends no forms"))
  }

  toJSON(): unknown {
    return { _id: "@effect/platform/HttpClientResponse", status: this.status }
  }

  private error(description: string): ResponseError {
    return new ResponseError({ request: this.request, response: this, reason: "Decode", description })
  }
}

const notFound = (request: HttpClientRequest): PipedResponse => {
  const pipe = new Pipe()
  pipe.write(toText(noSuchResource().status))
  pipe.end()
  return new PipedResponse(request, { status: 404, headers: {} }, pipe, () => {})
}

const timeoutOf = ({ clock }: Network, { request, watcher, pipe }: Exchange): Effect.Effect<void> | undefined => {
  const seconds = Number(request.query.timeoutSeconds)
  if (watcher === undefined || !(seconds > 0)) return undefined
  const left = (): number => request.time + seconds * 1000 - clock.unsafeCurrentTimeMillis()
  return Effect.suspend(() => Effect.map(clock.sleep(Duration.millis(left())), () => pipe.end()))
}

/** An `HttpClient` whose every request goes to this network, whatever host it names. */
export const makeHttpClient = (network: Network, client: string): HttpClient.HttpClient =>
  HttpClient.make((request, url, signal) =>
    // A real request always lets other fibers run.
    Effect.flatMap(Effect.yieldNow(), () => {
      const text = request.body._tag === "Uint8Array" ? new TextDecoder().decode(request.body.body) : ""
      const call = callOf(request.method, url, request.headers, text)
      if (call === undefined) return Effect.succeed(notFound(request))
      const { verb, resource, namespace, name, subresource } = call
      const exchange = network.begin({
        client,
        time: network.clock.unsafeCurrentTimeMillis(),
        verb,
        resource,
        namespace,
        name,
        subresource,
        query: { ...call.query },
        headers: Object.fromEntries(Object.entries(request.headers).filter(([header]) => header !== "authorization")),
        // A copy of its own, since parts of the call's may be stored.
        body: parseJson(text),
        status: undefined,
      })
      const close = (): void => {
        network.open.delete(exchange)
        exchange.pipe.cut(0, "broken")
      }
      if (signal.aborted) close()
      signal.addEventListener("abort", close)
      return network.carry(exchange, call).pipe(
        Effect.mapBoth({
          onFailure: (description) => new RequestError({ request, reason: "Transport", description }),
          onSuccess: (head) => new PipedResponse(request, head, exchange.pipe, close, timeoutOf(network, exchange)),
        }),
        Effect.onError(() => Effect.sync(close)),
      )
    }),
  )
