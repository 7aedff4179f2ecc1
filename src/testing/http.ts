import * as Cookies from "@effect/platform/Cookies"
import * as Headers from "@effect/platform/Headers"
import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientRequest, updateUrl } from "@effect/platform/HttpClientRequest"
import type * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import type { UrlParams } from "@effect/platform/UrlParams"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { withPushStream } from "../client/push.js"
import { type BodyError, bodyError, requestError } from "../edition/effect3/http.js"
import { ResponseBase } from "../edition/effect3/response.js"
import { scopedStreamOfBatches, type Take } from "../edition/effect3/streams.js"
import type { Exchange } from "./exchange.js"
import type { Head, Network } from "./network.js"
import { Pipe } from "./pipe.js"
import { callOf, parseJson } from "./server/call.js"
import { noSuchResource } from "./server/refusals.js"
import { toText } from "./server/wire.js"

/** The error of a broken body quotes the URL, and Effect may log it. A command's arguments may hold passwords. */
const withoutCommand = (request: HttpClientRequest): HttpClientRequest =>
  request.url.includes("command=") ? updateUrl(request, (url) => url.replace(/\?.*/s, "")) : request

/** A response made of Effect's own primitives. The platform's wraps a web stream, whose promises no test clock sees. */
class PipedResponse extends ResponseBase implements HttpClientResponse.HttpClientResponse {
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

  get stream(): Stream.Stream<Uint8Array, BodyError> {
    const { body, timeout } = this
    const pull: Take<Uint8Array, BodyError> = Effect.suspend(() => {
      const next = body.take()
      if (next instanceof Uint8Array) return Effect.succeed([next])
      if (next === undefined) {
        // A latch resumes the reader in a later task, so it never runs in the middle of a write.
        const latch = Effect.unsafeMakeLatch()
        body.wake = () => latch.unsafeOpen()
        return Effect.zipRight(latch.await, pull)
      }
      this.close()
      return next === "end" ? Effect.succeed(undefined) : Effect.fail(this.error("the connection was reset"))
    })
    const timed = Effect.asVoid(timeout ? Effect.forkScoped(Effect.interruptible(timeout)) : Effect.void)
    // Like the real transport, it can push its bytes, so that tests take the path that production does.
    return withPushStream(scopedStreamOfBatches(Effect.as(timed, pull)), {
      run: (receive) => {
        const loop: Effect.Effect<void, BodyError> = Effect.flatMap(pull, (parts) =>
          parts !== undefined && receive(parts) ? loop : Effect.void,
        )
        return timeout ? Effect.scoped(Effect.zipRight(timed, loop)) : loop
      },
    })
  }

  get arrayBuffer(): Effect.Effect<ArrayBuffer, BodyError> {
    return Effect.map(Stream.runCollect(this.stream), (parts) => {
      return Uint8Array.from([...parts].flatMap((part) => [...part])).buffer
    })
  }

  get text(): Effect.Effect<string, BodyError> {
    return Effect.map(this.arrayBuffer, (bytes) => new TextDecoder().decode(bytes))
  }

  get json(): HttpClientResponse.HttpClientResponse["json"] {
    return Effect.flatMap(this.text, (text) =>
      Effect.try({ try: () => JSON.parse(text), catch: () => this.error("the body is not JSON") }),
    )
  }

  get formData(): Effect.Effect<FormData, BodyError> {
    return Effect.fail(this.error("the API server sends no forms"))
  }

  get urlParamsBody(): Effect.Effect<UrlParams, BodyError> {
    return Effect.fail(this.error("the API server sends no forms"))
  }

  private error(description: string): BodyError {
    return bodyError(this, { description })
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
        network.end(exchange)
        exchange.pipe.cut(0, "broken")
      }
      if (signal.aborted) close()
      signal.addEventListener("abort", close)
      return network.carry(exchange, call).pipe(
        Effect.mapBoth({
          onFailure: (description) => requestError(request, "Transport", { description }),
          onSuccess: (head) =>
            new PipedResponse(withoutCommand(request), head, exchange.pipe, close, timeoutOf(network, exchange)),
        }),
        Effect.onError(() => Effect.sync(close)),
      )
    }),
  )
