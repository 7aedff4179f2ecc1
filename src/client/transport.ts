import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import type { HttpClientError, ResponseError } from "@effect/platform/HttpClientError"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as HttpTraceContext from "@effect/platform/HttpTraceContext"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import * as Redacted from "effect/Redacted"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type * as Tracer from "effect/Tracer"
import { pushSourceOf, withPushSource } from "../internal/push.js"
import { describeThrown } from "../internal/thrown.js"
import { failOnSilence, sleep } from "../internal/time.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import { type ClientError, CredentialsError, InvalidInput, type Operation, TransportError } from "../model/KubeError.js"
import type { Composed } from "../plugin/hooks.js"
import { parseJson, readText, silence } from "./body.js"
import type { ConnectionService } from "./Connection.js"
import { announceWatch } from "./cluster.js"
import { operationOf, pathOf } from "./paths.js"
import { statusError } from "./status.js"

export type Transport = (
  request: ApiRequest,
  options?: { readonly retry?: boolean | undefined },
) => Effect.Effect<ApiResponse, ClientError, Scope.Scope>

const METHODS = {
  get: "GET",
  list: "GET",
  watch: "GET",
  create: "POST",
  update: "PUT",
  patch: "PATCH",
  delete: "DELETE",
} as const
const MAX_ERROR_BYTES = 2 ** 20
const MAX_RETRIES = 10

const accept = ({ resource, verb }: ApiRequest): string =>
  resource.metadataOnly && verb !== "delete"
    ? `application/json;as=PartialObjectMetadata${verb === "list" ? "List" : ""};g=meta.k8s.io;v=v1`
    : "application/json"

/** The platform's error holds the request, and with it the token, so only what caused that error is kept. */
const broken = (operation: Operation, error: HttpClientError): TransportError =>
  new TransportError({
    operation,
    detail: describeThrown(error.cause ?? error.description ?? error.reason),
    cause: error.cause,
  })

/** A response's bytes with our errors. They are pushed wherever the `HttpClient`'s own Stream is. */
const bodyOf = (operation: Operation, { stream }: HttpClientResponse): ApiResponse["body"] => {
  const recover = (error: ResponseError): Effect.Effect<void, TransportError> =>
    error.reason === "EmptyBody" ? Effect.void : Effect.fail(broken(operation, error))
  const source = pushSourceOf(stream)
  return withPushSource(
    Stream.catchAll(stream, (error) => Stream.execute(recover(error))),
    { run: (receive) => Effect.catchAll(source.run(receive), recover), readControl: source.readControl },
  )
}

/**
 * Tells fetch not to follow redirects, since workerd would carry the token to the other origin.
 * A fetch layer adds its own options to the context only once the request is under way. Ours are laid over them
 * there, and not at all if that point cannot be reached, because from outside they would replace the layer's.
 */
const withoutRedirects = (http: HttpClient.HttpClient): HttpClient.HttpClient =>
  HttpClient.makeWith<HttpClientError, never, HttpClientError, never>(
    Effect.flatMap((request: HttpClientRequest.HttpClientRequest) =>
      Effect.contextWithEffect((outside: Context.Context<never>) => {
        const manual = FiberRef.update(FiberRef.currentContext, (inside) => {
          if (inside === outside) return inside
          const options = Option.getOrUndefined(Context.getOption(inside, FetchHttpClient.RequestInit))
          return Context.add(inside, FetchHttpClient.RequestInit, { ...options, redirect: "manual" })
        })
        const execute = HttpClient.tapRequest(http, () => manual).execute(request)
        return Effect.locally(execute, FiberRef.currentContext, outside)
      }),
    ),
    (request): Effect.Effect<HttpClientRequest.HttpClientRequest, HttpClientError> => Effect.succeed(request),
  )

const encode = (body: unknown): Either.Either<string, InvalidInput> =>
  Either.try({
    try: () => JSON.stringify(body),
    catch: (thrown) => new InvalidInput({ field: "body", detail: describeThrown(thrown) }),
  })

/** Turns API requests into HTTP: credentials, hooks, spans, status mapping and the retries that the server asks for. */
export const makeTransport = (
  connection: ConnectionService,
  base: HttpClient.HttpClient,
  hooks: Composed,
): Transport => {
  // The platform's span would record headers and errors that hold credentials, so we make our own.
  const http = HttpClient.withScope(HttpClient.withTracerDisabledWhen(withoutRedirects(base), () => true))
  const timeout = Duration.toMillis(connection.silenceTimeout)

  const answer = (
    operation: Operation,
    response: HttpClientResponse,
    token: string | undefined,
  ): Effect.Effect<ApiResponse, ClientError> => {
    const { status, headers } = response
    const body = bodyOf(operation, response)
    if (status >= 200 && status < 300) return Effect.succeed<ApiResponse>({ status, headers, body })
    if (status < 400) {
      return Effect.fail(
        statusError(operation, status, "the server redirected the request, and redirects are not followed"),
      )
    }
    return readText({ status, headers, body }, operation, { ...connection, maxResponseBytes: MAX_ERROR_BYTES }).pipe(
      Effect.catchAll((error) => Effect.succeed(error.detail)),
      Effect.flatMap((said) => {
        // A proxy's error page may echo the request's headers.
        const text = token !== undefined && token.length >= 8 ? said.replaceAll(token, "<redacted>") : said
        const parsed = Either.getOrElse(parseJson(text, operation.resource), () => text)
        return Effect.fail(statusError(operation, status, parsed, headers["retry-after"]))
      }),
    )
  }

  const send = (request: ApiRequest, span: Tracer.Span): Effect.Effect<ApiResponse, ClientError, Scope.Scope> =>
    Effect.gen(function* () {
      const operation = operationOf(request)
      const url = connection.server + (yield* pathOf(request))
      const secret = yield* connection.token
      const token = secret && Redacted.value(secret)
      let outgoing = HttpClientRequest.make(METHODS[request.verb])(url)
      if (request.body !== undefined) {
        const type = request.headers?.["content-type"] ?? "application/json"
        outgoing = HttpClientRequest.bodyText(outgoing, yield* encode(request.body), type)
      }
      outgoing = HttpClientRequest.setHeaders(outgoing, {
        accept: accept(request),
        ...Redacted.value(connection.headers),
        ...(connection.propagateTrace && HttpTraceContext.toHeaders(span)),
        ...request.headers,
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
      })
      const execute = Effect.catchAll(
        http.execute(outgoing),
        (error): Effect.Effect<HttpClientResponse, ClientError> => {
          if (error._tag === "ResponseError" && error.reason === "StatusCode") return Effect.succeed(error.response)
          return Effect.fail(error.cause instanceof CredentialsError ? error.cause : broken(operation, error))
        },
      )
      const response = yield* failOnSilence(
        timeout,
        () => silence(operation, timeout),
        () => execute,
      )
      span.attribute("http.response.status_code", response.status)
      return yield* answer(operation, response, token)
    })

  const attempt = (request: ApiRequest): Effect.Effect<ApiResponse, ClientError, Scope.Scope> => {
    const { verb, resource, namespace, name } = operationOf(request)
    const attributes = {
      "http.request.method": METHODS[request.verb],
      "server.address": connection.server,
      "k8s.resource": resource,
      ...(namespace !== undefined && { "k8s.namespace.name": namespace }),
      ...(name !== undefined && { "k8s.object.name": name }),
    }
    return Effect.flatMap(Effect.scope, (scope) =>
      Effect.useSpan(`kube ${verb} ${resource}`, { kind: "client", attributes, captureStackTrace: false }, (span) =>
        Effect.withParentSpan(
          hooks.aroundRequest(request, (final) => Scope.extend(send(final, span), scope)),
          span,
        ),
      ),
    )
  }

  return (request, options) => {
    const go = (retries: number, refreshed: boolean): Effect.Effect<ApiResponse, ClientError, Scope.Scope> =>
      Effect.catchAll(attempt(request), (error) => {
        if (error._tag === "Unauthorized" && connection.onUnauthorized !== undefined && !refreshed) {
          return Effect.zipRight(connection.onUnauthorized, go(retries, true))
        }
        const wait = error._tag === "Throttled" || error._tag === "ServerError" ? error.retryAfterSeconds : undefined
        if (wait === undefined || retries === MAX_RETRIES || options?.retry === false) return Effect.fail(error)
        return Effect.zipRight(sleep(wait * 1000), go(retries + 1, refreshed))
      })
    const reads = request.verb === "list" || request.verb === "watch"
    return reads ? Effect.zipRight(announceWatch(request.resource, connection), go(0, false)) : go(0, false)
  }
}
