import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import { type HttpClientError, RequestError, ResponseError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Context from "effect/Context"
import * as DefaultServices from "effect/DefaultServices"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { constFalse } from "effect/Function"
import * as Tracer from "effect/Tracer"
import { ManualRedirects, Redirected, throwOnRedirect } from "../../internal/redirects.js"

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

/** Every running fiber has this method, which its public type leaves out. */
interface Running extends Fiber.RuntimeFiber<unknown, unknown> {
  setFiberRef?<A>(ref: FiberRef.FiberRef<A>, value: A): void
}

const pin = <A>(fiber: Running, ref: FiberRef.FiberRef<A>, value: A): void => {
  if (fiber.getFiberRef(ref) !== value) fiber.setFiberRef?.(ref, value)
}

/** Has fetch follow no redirect, and has each exchange report to the tracer without sending trace headers. */
const confine = (fiber: Running): void => {
  pin(fiber, FiberRef.currentTracerEnabled, true)
  pin(fiber, HttpClient.currentTracerDisabledWhen, constFalse)
  pin(fiber, HttpClient.currentTracerPropagation, false)
  const services = fiber.currentContext.unsafeMap
  if (services instanceof ManualRedirects) return
  // A fiber keeps its context if the new one is equal to it, as one with the same entries is.
  pin(fiber, FiberRef.currentContext, Context.empty())
  pin(
    fiber,
    FiberRef.currentContext,
    Context.unsafeMake(new ManualRedirects(services, FetchHttpClient.RequestInit.key, FetchHttpClient.Fetch.key)),
  )
}

const unexported = (): Tracer.Tracer => Context.get(DefaultServices.liveServices, Tracer.Tracer)

/**
 * Runs a request so that it follows no redirect and exports no span of kind `client`, and gives a redirect's status in
 * place of a response. It works through the tracer, which alone is called at every step inside any wrapper of a client.
 * Run it on a fiber of its own, since the settings are not put back.
 */
export const guarded = <A, E, R>(request: Effect.Effect<A, E, R>): Effect.Effect<A | number, E, R> =>
  Effect.tracerWith((outer) => {
    const tracer = Tracer.make({
      span: (...options) =>
        options[5] === "client"
          ? Object.assign(unexported().span(...options), { attribute: throwOnRedirect })
          : outer.span(...options),
      context: (step, fiber) => {
        confine(fiber)
        return outer.context(step, fiber)
      },
    })
    return Effect.catchAllDefect(Effect.withTracer(request, tracer), (defect) =>
      defect instanceof Redirected ? Effect.succeed(defect.status) : Effect.die(defect),
    )
  })
