import * as HttpClient from "@effect/platform/HttpClient"
import type { HttpClientError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type BodyError, causeOf, detailOf, guarded, isEmptyBody, refusedResponse } from "../edition/effect3/http.js"
import { describeThrown } from "../internal/thrown.js"
import type { ApiResponse } from "../model/api.js"
import { CredentialsError, type Operation, TransportError } from "../model/KubeError.js"
import { unanswered } from "./body.js"
import type { ConnectionService } from "./Connection.js"
import { directSendOf } from "./direct.js"
import { fetchPushStreamOf } from "./fetchBody.js"
import { pushStreamOf, withPushStream } from "./push.js"
import { failOnSilence } from "./silence.js"

/** The HTTP requests of one call whose bodies have not been read to the end. Each is the Effect that aborts it. */
export type OpenRequests = Set<Effect.Effect<void>>

/** A request that has ended is left alone, since an abort builds an exception with a stack trace. */
export const abortAll = (open: OpenRequests): Effect.Effect<void> =>
  open.size === 0 ? Effect.void : Effect.forEach([...open], (abort) => abort, { discard: true })

/** Sends one request, and gives its response of any status as soon as the headers have come. */
export type Execute = (
  request: HttpClientRequest,
  operation: Operation,
  open: OpenRequests,
) => Effect.Effect<ApiResponse, TransportError | CredentialsError>

/** The platform's error holds the request, and with it the token, so only what caused that error is kept. */
const broken = (operation: Operation, error: HttpClientError): TransportError =>
  new TransportError({
    operation,
    detail: describeThrown(detailOf(error)),
    cause: causeOf(error),
  })

/** A response's bytes with our errors. They are pushed wherever the `HttpClient`'s own Stream is. */
const bodyOf = (operation: Operation, response: HttpClientResponse, onEnd: () => void): ApiResponse["body"] => {
  const recover = (error: BodyError): Effect.Effect<void, TransportError> =>
    isEmptyBody(error) ? Effect.void : Effect.fail(broken(operation, error))
  const { stream } = response
  const { run, stop, readControl } = fetchPushStreamOf(response) ?? pushStreamOf(stream)
  let whole = true
  return withPushStream(
    Stream.suspend(() =>
      Stream.catchAll(stream, (error) => (isEmptyBody(error) ? Stream.empty : Stream.fail(broken(operation, error)))),
    ),
    {
      readControl,
      stop:
        stop &&
        (() => {
          whole = false
          stop()
        }),
      run: (receive) =>
        Effect.matchEffect(
          run((parts) => {
            const more = receive(parts)
            whole &&= more
            return more
          }),
          {
            onFailure: recover,
            onSuccess: () => {
              if (whole) onEnd()
              return Effect.void
            },
          },
        ),
    },
  )
}

/** The platform's operators would skip the `execute` of a copy such as `{ ...http, execute }`. */
export const throughExecute = (http: HttpClient.HttpClient): HttpClient.HttpClient =>
  HttpClient.makeWith<HttpClientError, never, HttpClientError, never>(
    Effect.flatMap((request: HttpClientRequest) => http.execute(request)),
    (request): Effect.Effect<HttpClientRequest, HttpClientError> => Effect.succeed(request),
  )

export const makeExecute = (base: HttpClient.HttpClient, connection: ConnectionService): Execute => {
  const silenceMillis = Duration.toMillis(connection.silenceTimeout)
  const http = HttpClient.withScope(throughExecute(base))
  const exchange = (
    request: HttpClientRequest,
    onSent: (abort: Effect.Effect<void>) => void,
  ): Effect.Effect<HttpClientResponse | number, HttpClientError> => {
    const direct = directSendOf(base)
    if (direct !== undefined) return direct(request, (abort) => onSent(Effect.sync(abort)))
    return Effect.flatMap(Scope.make(), (scope) => {
      onSent(Scope.close(scope, Exit.void))
      return guarded(Effect.provideService(http.execute(request), Scope.Scope, scope))
    })
  }
  return (request, operation, open) =>
    Effect.suspend(() => {
      let abort: Effect.Effect<void> = Effect.void
      const onSent = (sent: Effect.Effect<void>): void => {
        abort = sent
        open.add(sent)
      }
      const answer = (response: HttpClientResponse | number): Effect.Effect<ApiResponse> => {
        if (typeof response === "number") return Effect.succeed({ status: response, headers: {}, body: Stream.empty })
        const { status, headers } = response
        return Effect.succeed({ status, headers, body: bodyOf(operation, response, () => open.delete(abort)) })
      }
      const onFailure = (error: HttpClientError): Effect.Effect<ApiResponse, TransportError | CredentialsError> => {
        const response = refusedResponse(error)
        if (response !== undefined) return answer(response)
        const cause = causeOf(error)
        return Effect.fail(cause instanceof CredentialsError ? cause : broken(operation, error))
      }
      const send = () =>
        Effect.matchEffect(exchange(request, onSent), {
          onFailure,
          onSuccess: answer,
        })
      return failOnSilence(silenceMillis, () => unanswered(connection, operation, silenceMillis), send)
    })
}
