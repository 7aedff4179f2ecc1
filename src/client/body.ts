import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import type { ApiResponse } from "../model/api.js"
import { DecodeError, LimitExceeded, type Operation, TransportError } from "../model/KubeError.js"
import { failOnSilence } from "../model/time.js"
import type { ConnectionService } from "./Connection.js"

export const silence = (operation: Operation, millis: number): TransportError =>
  new TransportError({ operation, detail: `the server sent nothing for ${millis / 1000} s` })

export const concat = (parts: ReadonlyArray<Uint8Array>, length: number): Uint8Array => {
  if (parts.length === 1 && parts[0] !== undefined) return parts[0]
  const whole = new Uint8Array(length)
  let offset = 0
  for (const part of parts) {
    whole.set(part, offset)
    offset += part.length
  }
  return whole
}

/** Reads a whole body, giving up as soon as it is too long or has been silent for too long. */
export const readText = (
  response: ApiResponse,
  operation: Operation,
  limits: Pick<ConnectionService, "silenceTimeout" | "maxResponseBytes">,
): Effect.Effect<string, TransportError | LimitExceeded> => {
  const timeout = Duration.toMillis(limits.silenceTimeout)
  return failOnSilence(
    timeout,
    () => silence(operation, timeout),
    (heard) => {
      const parts: Array<Uint8Array> = []
      let length = 0
      const collect = Stream.runForEachChunk(response.body, (chunk) => {
        heard()
        for (const part of chunk) {
          parts.push(part)
          length += part.length
        }
        if (length <= limits.maxResponseBytes) return Effect.void
        return new LimitExceeded({ operation, detail: `the response is longer than ${limits.maxResponseBytes} bytes` })
      })
      return Effect.map(collect, () => new TextDecoder().decode(concat(parts, length)))
    },
  )
}

/** The parser's own message is left out, because it quotes the text, which may be a Secret's. */
export const parseJson = (text: string, resource: string): Either.Either<unknown, DecodeError> =>
  Either.try({
    try: (): unknown => JSON.parse(text),
    catch: () => new DecodeError({ resource, detail: `the server sent ${text.length} characters that are not JSON` }),
  })

/** As for a line of a watch: far beyond any real object, and so high that a short body needs no look. */
const MAX_DEPTH = 100_000

/** Refuses what was parsed from `text` if it is nested too deeply. It walks level by level, and so needs no stack. */
export const checkDepth = <A>(parsed: A, text: string, operation: Operation): Either.Either<A, LimitExceeded> => {
  let level: Array<object> = text.length > 2 * MAX_DEPTH ? [[parsed]] : []
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) {
      const detail = `the response is nested more than ${MAX_DEPTH} levels deep`
      return Either.left(new LimitExceeded({ operation, detail }))
    }
    const below: Array<object> = []
    for (const parent of level) {
      for (const child of Object.values(parent)) if (typeof child === "object" && child !== null) below.push(child)
    }
    level = below
  }
  return Either.right(parsed)
}
