import * as Cookies from "@effect/platform/Cookies"
import * as Headers from "@effect/platform/Headers"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { type ReadControl, withPushStream } from "../../client/push.js"
import { type BodyError, bodyError } from "../../edition/effect3/http.js"
import { ResponseBase } from "../../edition/effect3/response.js"
import { streamOfBatches } from "../../edition/effect3/streams.js"
import type { BodyBuffer } from "./bodyBuffer.js"
import type { HeaderValues } from "./exchange.js"

type Base = HttpClientResponse.HttpClientResponse

/** A response whose `stream` comes straight from its `BodyBuffer`. The other ways to read it are the platform's own. */
export class BufferedResponse extends ResponseBase implements Base {
  readonly remoteAddress: Option.Option<string> = Option.none()
  readonly headers: Headers.Headers
  readonly stream: Base["stream"]
  readonly #setCookie: string | ReadonlyArray<string>
  #collected: Base | undefined

  constructor(
    readonly request: HttpClientRequest,
    readonly status: number,
    headers: HeaderValues,
    body: BodyBuffer,
    readControl?: ReadControl,
  ) {
    super()
    this.headers = Headers.fromInput(headers)
    this.#setCookie = headers["set-cookie"] ?? []
    const broken = (cause: unknown): BodyError => bodyError(this, { cause })
    this.stream = withPushStream(streamOfBatches(Effect.mapError(body.pull(), broken)), {
      run: (receive) => Effect.mapError(body.forEach(receive), broken),
      stop: () => body.close(Option.none()),
      readControl,
    })
  }

  get cookies(): Cookies.Cookies {
    return Cookies.fromSetCookie(this.#setCookie)
  }
  get text(): Base["text"] {
    return this.#whole((response) => response.text)
  }
  get json(): Base["json"] {
    return this.#whole((response) => response.json)
  }
  get arrayBuffer(): Base["arrayBuffer"] {
    return this.#whole((response) => response.arrayBuffer)
  }
  get formData(): Base["formData"] {
    return this.#whole((response) => response.formData)
  }
  get urlParamsBody(): Base["urlParamsBody"] {
    return this.#whole((response) => response.urlParamsBody)
  }

  #whole<A>(read: (response: Base) => Effect.Effect<A, BodyError>): Effect.Effect<A, BodyError> {
    return Effect.suspend(() => {
      if (this.#collected !== undefined) return read(this.#collected)
      return Effect.flatMap(Stream.runCollect(this.stream), (parts) => {
        const body = Buffer.concat([...parts])
        this.#collected = HttpClientResponse.fromWeb(this.request, new Response(body, { headers: this.headers }))
        return read(this.#collected)
      })
    })
  }
}
