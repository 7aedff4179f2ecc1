import * as HttpBody from "@effect/platform/HttpBody"
import type * as HttpClient from "@effect/platform/HttpClient"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import * as HttpTraceContext from "@effect/platform/HttpTraceContext"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Redacted from "effect/Redacted"
import type * as Tracer from "effect/Tracer"
import { sleep } from "../internal/time.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { Composed } from "../plugin/hooks.js"
import { parseJson, readText } from "./body.js"
import type { ConnectionService } from "./Connection.js"
import { announceWatch } from "./cluster.js"
import { asDryRun, checkDryRun, currentDryRun, type SendDry } from "./dryRun.js"
import { encodeBody } from "./encode.js"
import { abortAll, type Execute, makeExecute, type OpenRequests } from "./execute.js"
import { operationOf, pathOf } from "./paths.js"

import { isReset } from "./reset.js"
import type { ClientService } from "./service.js"
import { statusError } from "./status.js"
import { type Presented, Reauthenticator } from "./unauthorized.js"
import { makeWarningHandler, parseWarnings } from "./warnings.js"

/** Makes a request the handshake of a WebSocket. `openSocket` supplies it, so a program without one bundles none of that. */
export interface Upgrading {
  /** Called for each attempt. */
  readonly execute: (http: HttpClient.HttpClient) => Execute
  readonly redact: (text: string) => string
}

type RequestOptions = Parameters<ClientService["request"]>[1]

/** Turns API requests into HTTP: credentials, hooks, spans, status mapping and retries. */
export interface Transport extends Pick<ClientService, "request"> {
  /** Gives the response's status and its whole body. */
  readonly requestText: (
    request: ApiRequest,
  ) => Effect.Effect<{ readonly status: number; readonly text: string }, ClientError>
}

const METHODS = {
  get: "GET",
  list: "GET",
  watch: "GET",
  create: "POST",
  update: "PUT",
  patch: "PATCH",
  delete: "DELETE",
} as const
const CLIENT_SPAN = { kind: "client", captureStackTrace: false } as const
const MAX_ERROR_BYTES = 2 ** 20
const MAX_RETRIES = 10

/** What the attempts of one call share. */
interface Call {
  readonly open: OpenRequests
  readonly upgrade: Upgrading | undefined
  /** The credentials of the latest attempt. */
  presented?: Presented
}

/**
 * What a call does about its next 401. The first may be for a token that has been replaced, and the newer one is then
 * tried before it is discarded. After a discard, a 401 is final.
 */
type OnUnauthorized = "check" | "discard" | "fail"

/** How many seconds to wait before a request is sent again, if it may be. */
const secondsToRetry = (request: ApiRequest, error: ClientError, retries: number): number | undefined => {
  if (retries === MAX_RETRIES) return undefined
  if (error._tag === "Throttled" || error._tag === "ServerError") return error.retryAfterSeconds
  // A write may have been stored. The usual cause is an idle connection that was closed, so the first retry is at once.
  if (error._tag === "TransportError" && METHODS[request.verb] === "GET" && isReset(error)) return Math.min(retries, 1)
  return undefined
}

/** An aggregated API may not know `PartialObjectMetadata`, and would answer 406 if that were all that is offered. */
const accept = ({ resource, verb }: ApiRequest): string =>
  resource.metadataOnly && verb !== "delete"
    ? `application/json;as=PartialObjectMetadata${verb === "list" ? "List" : ""};g=meta.k8s.io;v=v1,application/json`
    : "application/json"

/** Takes out of the server's words about a request what must not reach an error, a log or a span. */
export type Redact = (request: ApiRequest, text: string) => string

export const makeTransport = (
  connection: ConnectionService,
  http: HttpClient.HttpClient,
  currentHooks: Effect.Effect<Composed>,
  redact: Redact,
): Transport => {
  const execute = makeExecute(http, connection)
  const onWarnings = makeWarningHandler()
  const credentials = new Reauthenticator(connection)

  const toError = (
    request: ApiRequest,
    response: ApiResponse,
    token: string | undefined,
    hide: (text: string) => string,
  ): Effect.Effect<never, ClientError> => {
    const operation = operationOf(request)
    const { status, headers } = response
    if (status < 400) {
      return Effect.fail(
        statusError(operation, status, "the server redirected the request, and redirects are not followed"),
      )
    }
    return readText(response, operation, { ...connection, maxResponseBytes: MAX_ERROR_BYTES }).pipe(
      Effect.catchAll((error) => Effect.succeed(error.detail)),
      Effect.flatMap((said) => {
        // A proxy's error page may echo the request's headers.
        const text = token !== undefined && token.length >= 8 ? said.replaceAll(token, "<redacted>") : said
        const parsed = Either.getOrElse(parseJson(text, operation.resource), () => text)
        return Effect.fail(statusError(operation, status, parsed, headers["retry-after"], hide))
      }),
    )
  }

  /** One HTTP request, as the plugins have left it. */
  const send = (
    request: ApiRequest,
    hooks: Composed,
    span: Tracer.Span,
    call: Call,
  ): Effect.Effect<ApiResponse, ClientError> => {
    const path = pathOf(request)
    if (Either.isLeft(path)) return Effect.fail(path.left)
    return Effect.flatMap(credentials.current, (presented): Effect.Effect<ApiResponse, ClientError> => {
      call.presented = presented
      const token = presented.token && Redacted.value(presented.token)
      const type = request.headers?.["content-type"] ?? "application/json"
      const text = request.body === undefined ? undefined : encodeBody(request.body, type)
      if (text !== undefined && Either.isLeft(text)) return Effect.fail(text.left)
      const headers = {
        accept: accept(request),
        ...Redacted.value(connection.headers),
        ...(connection.propagateTrace && HttpTraceContext.toHeaders(span)),
        ...request.headers,
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
      }
      const url = connection.server + path.right
      const bare = HttpClientRequest.make(METHODS[request.verb])(url, text && { body: HttpBody.text(text.right, type) })
      const outgoing = HttpClientRequest.setHeaders(bare, headers)
      const { upgrade } = call
      const hide = (text: string): string => redact(request, upgrade?.redact(text) ?? text)
      return Effect.flatMap(
        (upgrade?.execute(http) ?? execute)(outgoing, operationOf(request), call.open),
        (response) => {
          span.attribute("http.response.status_code", response.status)
          const { status, headers } = response
          const result =
            status > 100 && status < 300 ? Effect.succeed(response) : toError(request, response, token, hide)
          if (headers.warning === undefined) return result
          const warnings = parseWarnings(headers.warning).map(hide)
          return Effect.zipRight(onWarnings(warnings, request, hooks), result)
        },
      )
    })
  }

  /** One attempt, with its span and the plugins' hooks around it. */
  const attempt = (request: ApiRequest, hooks: Composed, call: Call): Effect.Effect<ApiResponse, ClientError> => {
    const { verb, resource, namespace, name } = operationOf(request)
    const attributes = {
      "http.request.method": call.upgrade ? "GET" : METHODS[request.verb],
      "server.address": connection.server,
      "k8s.resource": resource,
      ...(namespace !== undefined && { "k8s.namespace.name": namespace }),
      ...(name !== undefined && { "k8s.object.name": name }),
    }
    return Effect.useSpan(`kube ${verb} ${resource}`, { ...CLIENT_SPAN, attributes }, (span) =>
      Effect.withParentSpan(
        hooks.aroundRequest(request, (final) => Effect.suspend(() => send(final, hooks, span, call))),
        span,
      ),
    )
  }

  const withRetries = (
    request: ApiRequest,
    options: RequestOptions | undefined,
    open: OpenRequests,
  ): Effect.Effect<ApiResponse, ClientError> => {
    const call: Call = { open, upgrade: options?.upgrade }
    const once = Effect.flatMap(currentHooks, (hooks) => attempt(request, hooks, call))
    const go = (retries: number, onUnauthorized: OnUnauthorized): Effect.Effect<ApiResponse, ClientError> =>
      Effect.catchAll(once, (error) => {
        const { presented } = call
        if (error._tag === "Unauthorized" && presented && connection.onUnauthorized && onUnauthorized !== "fail") {
          const replaced = onUnauthorized === "check" ? credentials.isReplaced(presented) : Effect.succeed(false)
          return Effect.flatMap(replaced, (replaced) =>
            replaced ? go(retries, "discard") : Effect.zipRight(credentials.discard(presented), go(retries, "fail")),
          )
        }
        const wait = options?.retry === false ? undefined : secondsToRetry(request, error, retries)
        if (wait === undefined) return Effect.fail(error)
        return Effect.zipRight(sleep(wait * 1000), go(retries + 1, onUnauthorized))
      })
    const reads = request.verb === "list" || request.verb === "watch"
    return reads ? Effect.zipRight(announceWatch(request.resource, connection), go(0, "check")) : go(0, "check")
  }

  const submit: typeof withRetries = (request, options, open) =>
    Effect.flatMap(FiberRef.get(currentDryRun), (dryRun) => {
      if (dryRun === undefined) return withRetries(request, options, open)
      const send: SendDry = (request) => withRetries(asDryRun(request), options, open)
      return Effect.flatMap(checkDryRun(request), () => dryRun(request, send, connection))
    })

  return {
    request: (request, options) =>
      Effect.flatMap(
        Effect.acquireRelease(
          Effect.sync((): OpenRequests => new Set()),
          abortAll,
        ),
        (open) => submit(request, options, open),
      ),
    requestText: (request) =>
      Effect.suspend(() => {
        const open: OpenRequests = new Set()
        const read = Effect.flatMap(submit(request, undefined, open), (response) =>
          Effect.map(readText(response, operationOf(request), connection), (text) => ({
            status: response.status,
            text,
          })),
        )
        return Effect.onExit(read, () => abortAll(open))
      }),
  }
}
