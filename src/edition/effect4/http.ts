import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { constTrue } from "effect/Function"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as HttpClient from "effect/http/HttpClient"
import { DecodeError, EncodeError, HttpClientError, InvalidUrlError, TransportError } from "effect/http/HttpClientError"
import type { HttpClientRequest } from "effect/http/HttpClientRequest"
import type { HttpClientResponse } from "effect/http/HttpClientResponse"

export type BodyError = HttpClientError

interface Details {
  readonly cause?: unknown
  readonly description?: string
}

export const requestError = (
  request: HttpClientRequest,
  reason: "Transport" | "InvalidUrl" | "Encode",
  details: Details,
): HttpClientError => {
  const Reason = { Transport: TransportError, InvalidUrl: InvalidUrlError, Encode: EncodeError }[reason]
  return new HttpClientError({ reason: new Reason({ request, ...details }) })
}

export const bodyError = (response: HttpClientResponse, details: Details): BodyError =>
  new HttpClientError({ reason: new DecodeError({ request: response.request, response, ...details }) })

export const isEmptyBody = ({ reason }: BodyError): boolean => reason._tag === "EmptyBodyError"

/** The response, if a client has failed only because of its status. */
export const refusedResponse = ({ reason }: HttpClientError): HttpClientResponse | undefined =>
  reason._tag === "StatusCodeError" ? reason.response : undefined

export const causeOf = ({ reason }: HttpClientError): unknown => reason.cause

export const detailOf = ({ reason }: HttpClientError): unknown => reason.cause ?? reason.description ?? reason._tag

/**
 * Tells fetch not to follow redirects, since workerd would carry the token to the other origin.
 * A fetch layer adds its own options to the context only once the request is under way. Ours are laid over them
 * there, and not at all if that point cannot be reached, because from outside they would replace the layer's.
 */
export const withoutRedirects = (http: HttpClient.HttpClient): HttpClient.HttpClient => {
  const manual = Effect.withFiberSucceed((fiber) => {
    const options = Context.getOrUndefined(fiber.context, FetchHttpClient.RequestInit)
    fiber.setContext(Context.add(fiber.context, FetchHttpClient.RequestInit, { ...options, redirect: "manual" }))
  })
  return HttpClient.makeWith<HttpClientError, never, HttpClientError, never>(
    Effect.flatMap((request: HttpClientRequest) =>
      Effect.withFiber(({ context: outside }) => {
        const inLayer = Effect.withFiber(({ context }) => (context === outside ? Effect.void : manual))
        // Effect's operators would skip the `execute` of a copy such as `{ ...http, execute }`.
        const isCopy = !(HttpClient.isHttpClient(http) && Object.hasOwn(http, "postprocess"))
        return (isCopy ? http : HttpClient.tapRequest(http, () => inLayer)).execute(request)
      }),
    ),
    (request): Effect.Effect<HttpClientRequest, HttpClientError> => Effect.succeed(request),
  )
}

export const withoutTracing = <A, E, R>(request: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.provideService(request, HttpClient.TracerDisabledWhen, constTrue)
