import * as HttpClientResponse from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import { type BodyError, bodyError } from "../edition/effect3/http.js"
import type { PushStream } from "./push.js"

type Response = HttpClientResponse.HttpClientResponse

let fetched: unknown

/** The web body behind a response that `FetchHttpClient` has made, unless somebody has wrapped or changed that. */
const webBodyOf = (response: Response): ReadableStream<Uint8Array> | undefined => {
  const source: unknown = Reflect.get(response, "source")
  // On Node 20 and 22, the mere mention of `Response` compiles the WASM parser of fetch.
  if (source === undefined || !(source instanceof globalThis.Response) || Object.hasOwn(response, "stream"))
    return undefined
  fetched ??= Object.getPrototypeOf(HttpClientResponse.fromWeb(response.request, source))
  return (Object.getPrototypeOf(response) === fetched && source.body) || undefined
}

/** Pushes the bytes of such a response straight from its reader. Its Stream would wake a fiber for each event of a watch. */
export const fetchPushStreamOf = (response: Response): PushStream<Uint8Array, BodyError> | undefined => {
  const body = webBodyOf(response)
  return (
    body && {
      run: (receive) =>
        Effect.async<void, BodyError>((resume) => {
          const reader = body.getReader()
          let stopped = false
          const stop = (): void => {
            stopped = true
            reader.cancel().catch(() => {})
          }
          const onError = (cause: unknown): void => resume(Effect.fail(bodyError(response, { cause })))
          const onRead = ({ value }: { readonly value?: Uint8Array | undefined }): void => {
            if (stopped) return
            let result: Effect.Effect<void> = Effect.void
            try {
              if (value !== undefined && receive([value])) return void reader.read().then(onRead, onError)
            } catch (defect) {
              result = Effect.die(defect)
            }
            stop()
            resume(result)
          }
          reader.read().then(onRead, onError)
          return Effect.sync(stop)
        }),
    }
  )
}
