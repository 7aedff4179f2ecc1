import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import type { HttpClientError, ResponseError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import { constTrue } from "effect/Function"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { pushSourceOf, withPushSource } from "../internal/push.js"
import { failOnSilence } from "../internal/silence.js"
import { describeThrown } from "../internal/thrown.js"
import type { ApiResponse } from "../model/api.js"
import { CredentialsError, type Operation, TransportError } from "../model/KubeError.js"
import { silence } from "./body.js"

/** The HTTP requests of one call whose bodies have not been read to the end. Closing one's scope aborts it. */
export type OpenRequests = Set<Scope.CloseableScope>

/** A request that has ended is left alone, since an abort builds an exception with a stack trace. */
export const abortAll = (open: OpenRequests): Effect.Effect<void> =>
  open.size === 0 ? Effect.void : Effect.forEach([...open], (scope) => Scope.close(scope, Exit.void), { discard: true })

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
    detail: describeThrown(error.cause ?? error.description ?? error.reason),
    cause: error.cause,
  })

/** A response's bytes with our errors. They are pushed wherever the `HttpClient`'s own Stream is. */
const bodyOf = (operation: Operation, { stream }: HttpClientResponse, onEnd: () => void): ApiResponse["body"] => {
  const recover = (error: ResponseError): Effect.Effect<void, TransportError> =>
    error.reason === "EmptyBody" ? Effect.void : Effect.fail(broken(operation, error))
  const { run, stop, readControl } = pushSourceOf(stream)
  let whole = true
  return withPushSource(
    Stream.suspend(() =>
      Stream.catchAll(stream, (error) =>
        error.reason === "EmptyBody" ? Stream.empty : Stream.fail(broken(operation, error)),
      ),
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

/**
 * Tells fetch not to follow redirects, since workerd would carry the token to the other origin.
 * A fetch layer adds its own options to the context only once the request is under way. Ours are laid over them
 * there, and not at all if that point cannot be reached, because from outside they would replace the layer's.
 */
const withoutRedirects = (http: HttpClient.HttpClient): HttpClient.HttpClient =>
  HttpClient.makeWith<HttpClientError, never, HttpClientError, never>(
    Effect.flatMap((request: HttpClientRequest) =>
      Effect.contextWithEffect((outside: Context.Context<never>) => {
        const manual = Effect.contextWithEffect((inside: Context.Context<never>) => {
          if (inside === outside) return Effect.void
          const options = Option.getOrUndefined(Context.getOption(inside, FetchHttpClient.RequestInit))
          const changed = Context.add(inside, FetchHttpClient.RequestInit, { ...options, redirect: "manual" })
          return FiberRef.set(FiberRef.currentContext, changed)
        })
        // The platform's operators would skip the `execute` of a copy such as `{ ...http, execute }`.
        const isCopy = !(HttpClient.TypeId in http && Object.hasOwn(http, "postprocess"))
        return (isCopy ? http : HttpClient.tapRequest(http, () => manual)).execute(request)
      }),
    ),
    (request): Effect.Effect<HttpClientRequest, HttpClientError> => Effect.succeed(request),
  )

/** The platform's span would record headers and errors that hold credentials, so the transport makes its own. */
const disableTracer = /* @__PURE__ */ FiberRef.set(HttpClient.currentTracerDisabledWhen, constTrue)

export const makeExecute = (base: HttpClient.HttpClient, silenceMillis: number): Execute => {
  const http = HttpClient.withScope(withoutRedirects(base))
  return (request, operation, open) =>
    Effect.flatMap(Scope.make(), (scope) => {
      open.add(scope)
      const answer = (response: HttpClientResponse): Effect.Effect<ApiResponse> => {
        const { status, headers } = response
        return Effect.succeed({ status, headers, body: bodyOf(operation, response, () => open.delete(scope)) })
      }
      const onFailure = (error: HttpClientError): Effect.Effect<ApiResponse, TransportError | CredentialsError> => {
        if (error._tag === "ResponseError" && error.reason === "StatusCode") return answer(error.response)
        return Effect.fail(error.cause instanceof CredentialsError ? error.cause : broken(operation, error))
      }
      // This runs on a fiber of its own, so the FiberRefs that it sets need not be set back.
      const send = () =>
        Effect.matchEffect(
          Effect.zipRight(disableTracer, Effect.provideService(http.execute(request), Scope.Scope, scope)),
          { onFailure, onSuccess: answer },
        )
      return failOnSilence(silenceMillis, () => silence(operation, silenceMillis), send)
    })
}
