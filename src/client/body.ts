import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { MAX_DEPTH, nestsTooDeeply } from "../internal/jsonText.js"
import type { ApiResponse } from "../model/api.js"
import { DecodeError, LimitExceeded, type Operation, TransportError } from "../model/KubeError.js"
import type { ConnectionService } from "./Connection.js"
import { type ClusterConnection, clusterOf } from "./cluster.js"
import { pushStreamOf } from "./push.js"
import { detectSilence, failOnSilence } from "./silence.js"

export const silence = (operation: Operation, millis: number): TransportError =>
  new TransportError({ operation, detail: `the server sent nothing for ${millis / 1000} s` })

/** In a browser that has no connection left, the request has not even been sent. */
export const unanswered = (connection: ClusterConnection, operation: Operation, millis: number): TransportError => {
  const held = [...clusterOf(connection).network.heldConnections]
  const detail = held[0]
    ? `no answer came for ${millis / 1000} s. A browser allows six connections to an HTTP/1.1 server, for all its tabs, and this page's watches and logs hold ${held.length}, because ${held[0].reason}`
    : silence(operation, millis).detail
  return new TransportError({ operation, detail, unanswered: true })
}

const wholeDecoder = /* @__PURE__ */ new TextDecoder()

/** Piece by piece, since a large buffer or the string made from one lies outside the heap and forces full collections. */
const decode = (parts: ReadonlyArray<Uint8Array>): string => {
  if (parts.length <= 1) return wholeDecoder.decode(parts[0])
  const decoder = new TextDecoder()
  return parts.map((part, i) => decoder.decode(part, { stream: i < parts.length - 1 })).join("")
}

const shallow = (text: string, operation: Operation): Effect.Effect<string, LimitExceeded> =>
  nestsTooDeeply(text)
    ? new LimitExceeded({ operation, detail: `the response is nested more than ${MAX_DEPTH} levels deep` })
    : Effect.succeed(text)

/** Reads a whole body that is safe to parse, giving up as soon as it is too long or has been silent for too long. */
export const readText = (
  response: ApiResponse,
  operation: Operation,
  limits: Pick<ConnectionService, "silenceTimeout" | "maxResponseBytes">,
): Effect.Effect<string, TransportError | LimitExceeded> =>
  Effect.suspend(() => {
    const timeout = Duration.toMillis(limits.silenceTimeout)
    const source = pushStreamOf(response.body)
    const parts: Array<Uint8Array> = []
    let length = 0
    let silent = false
    const collect = (onBytes: () => void): Effect.Effect<void, TransportError> =>
      source.run((batch) => {
        onBytes()
        for (const part of batch) {
          parts.push(part)
          length += part.length
        }
        return length <= limits.maxResponseBytes
      })
    const stop = (): void => {
      silent = true
      source.stop?.()
    }
    const collected = source.stop
      ? detectSilence(timeout, stop, collect)
      : failOnSilence(timeout, () => silence(operation, timeout), collect)
    return Effect.flatMap(collected, (): Effect.Effect<string, TransportError | LimitExceeded> => {
      if (silent) return silence(operation, timeout)
      if (length <= limits.maxResponseBytes) return shallow(decode(parts), operation)
      return new LimitExceeded({ operation, detail: `the response is longer than ${limits.maxResponseBytes} bytes` })
    })
  })

/** The parser's own message is left out, because it quotes the text, which may be a Secret's. */
export const parseJson = (
  text: string,
  resource: string,
  parse: (text: string) => unknown = JSON.parse,
): Either.Either<unknown, DecodeError> =>
  Either.try({
    try: () => parse(text),
    catch: () => new DecodeError({ resource, detail: `the server sent ${text.length} characters that are not JSON` }),
  })
