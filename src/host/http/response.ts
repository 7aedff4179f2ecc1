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

/** A response whose `stream` comes straight from its `BodyBuffer`. */
export class BufferedResponse extends ResponseBase implements Base {
  readonly remoteAddress: Option.Option<string> = Option.none()
  readonly headers: Headers.Headers
  readonly stream: Base["stream"]
  readonly #setCookie: string | ReadonlyArray<string>
  #collected: ArrayBuffer | undefined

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
    return Effect.map(this.arrayBuffer, (bytes) => new TextDecoder().decode(bytes))
  }
  get json(): Base["json"] {
    return Effect.flatMap(this.text, (text) =>
      Effect.try({
        try: () => (text === "" ? null : JSON.parse(text)),
        catch: () => bodyError(this, { description: "the body is not JSON" }),
      }),
    )
  }
  get arrayBuffer(): Base["arrayBuffer"] {
    return Effect.suspend(() => {
      if (this.#collected !== undefined) return Effect.succeed(this.#collected)
      return Effect.map(Stream.runCollect(this.stream), (parts) => {
        this.#collected = new Uint8Array(Buffer.concat([...parts])).buffer
        return this.#collected
      })
    })
  }
  get formData(): Base["formData"] {
    return Effect.flatMap(this.#asWeb(), (response) => response.formData)
  }
  get urlParamsBody(): Base["urlParamsBody"] {
    return Effect.flatMap(this.#asWeb(), (response) => response.urlParamsBody)
  }

  /** Only for forms, which the API server never sends: on Node 20 and 22, `Response` compiles the WASM parser of fetch. */
  #asWeb(): Effect.Effect<Base, BodyError> {
    return Effect.map(this.arrayBuffer, (bytes) =>
      HttpClientResponse.fromWeb(this.request, new Response(bytes, { headers: this.headers })),
    )
  }
}
