import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import { constFalse } from "effect/Function"
import * as FetchHttpClient from "effect/http/FetchHttpClient"
import * as HttpClient from "effect/http/HttpClient"
import { DecodeError, EncodeError, HttpClientError, InvalidUrlError, TransportError } from "effect/http/HttpClientError"
import type { HttpClientRequest } from "effect/http/HttpClientRequest"
import type { HttpClientResponse } from "effect/http/HttpClientResponse"
import * as References from "effect/References"
import * as Tracer from "effect/Tracer"
import { ManualRedirects, Redirected, throwOnRedirect } from "../../internal/redirects.js"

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

/** Has fetch follow no redirect, and has each exchange report to the tracer without sending trace headers. */
const confined = ({ context }: Fiber.Fiber<unknown, unknown>): Context.Context<never> =>
  Context.makeUnsafe(
    new ManualRedirects(context.mapUnsafe, FetchHttpClient.RequestInit.key, FetchHttpClient.Fetch.key)
      .set(References.TracerEnabled.key, true)
      .set(HttpClient.TracerDisabledWhen.key, constFalse)
      .set(HttpClient.TracerPropagationEnabled.key, false),
  )

/**
 * Runs a request so that it follows no redirect and exports no span of kind `client`, and gives a redirect's status in
 * place of a response. It works through the tracer, which alone is called at every step inside any wrapper of a client.
 */
export const guarded = <A, E, R>(request: Effect.Effect<A, E, R>): Effect.Effect<A | number, E, R> =>
  Effect.flatMap(Effect.tracer, (outer) => {
    const tracer = Tracer.make({
      span: (options) =>
        options.kind === "client"
          ? Object.assign(new Tracer.NativeSpan(options), { attribute: throwOnRedirect })
          : outer.span(options),
      context: (step, fiber) => {
        if (!(fiber.context.mapUnsafe instanceof ManualRedirects)) fiber.setContext(confined(fiber))
        return outer.context ? outer.context(step, fiber) : step["~effect/Effect/evaluate"](fiber)
      },
    })
    return Effect.catchDefect(Effect.withTracer(request, tracer), (defect) =>
      defect instanceof Redirected ? Effect.succeed(defect.status) : Effect.die(defect),
    )
  })
