import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError, ResponseError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { constTrue } from "effect/Function"
import * as Option from "effect/Option"

export type BodyError = ResponseError

interface Details {
  readonly cause?: unknown
  readonly description?: string
}

export const requestError = (
  request: HttpClientRequest,
  reason: "Transport" | "InvalidUrl" | "Encode",
  details: Details,
): HttpClientError => new RequestError({ request, reason, ...details })

export const bodyError = (response: HttpClientResponse, details: Details): BodyError =>
  new ResponseError({ request: response.request, response, reason: "Decode", ...details })

export const isEmptyBody = (error: BodyError): boolean => error.reason === "EmptyBody"

/** The response, if a client has failed only because of its status. */
export const refusedResponse = (error: HttpClientError): HttpClientResponse | undefined =>
  error._tag === "ResponseError" && error.reason === "StatusCode" ? error.response : undefined

export const causeOf = (error: HttpClientError): unknown => error.cause

export const detailOf = (error: HttpClientError): unknown => error.cause ?? error.description ?? error.reason

/**
 * Tells fetch not to follow redirects, since workerd would carry the token to the other origin.
 * A fetch layer adds its own options to the context only once the request is under way. Ours are laid over them
 * there, and not at all if that point cannot be reached, because from outside they would replace the layer's.
 */
export const withoutRedirects = (http: HttpClient.HttpClient): HttpClient.HttpClient =>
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

/** Run it on a fiber of its own, since the setting is not put back. */
export const withoutTracing = <A, E, R>(request: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.zipRight(FiberRef.set(HttpClient.currentTracerDisabledWhen, constTrue), request)
