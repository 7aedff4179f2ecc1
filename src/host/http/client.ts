import * as HttpClient from "@effect/platform/HttpClient"
import { RequestError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
// Bun answers the bare name "undici" with a stand-in that has no dispatchers.
import { type Dispatcher, Pool } from "undici/index.js"
import type { Credentials } from "../kubeconfig/credentials.js"
import type { ClientCertificate } from "../kubeconfig/pem.js"
import type { Settings } from "../kubeconfig/settings.js"
import { Inbox } from "./bodyBuffer.js"
import { dial, type Way } from "./dial.js"
import { InboxResponse } from "./response.js"

/** How to reach one cluster. */
export interface Route extends Way {
  readonly hostname: string
  readonly certificate: Credentials["certificate"]
  readonly impersonation: Settings["impersonation"]
}

/**
 * No request is ever sent twice, so a stale connection must not be used at all. We drop an idle one well before the API
 * server (90 s) or a load balancer (60 s and up) does, and undici looks for a pending close before it reuses one.
 */
const IDLE_MILLIS = 30_000

/** Not undici's Agent, which after one aborted request can go on closing each new connection for the last one's end. */
const makePool = (server: URL, way: Way, certificate: ClientCertificate | undefined, open: Set<() => void>): Pool =>
  new Pool(server.origin, {
    // A watch may be silent for any time. Noticing a silence that is too long is the caller's business.
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveTimeout: IDLE_MILLIS,
    keepAliveMaxTimeout: IDLE_MILLIS,
    connect: (_, done) => {
      dial(server, way, certificate, open).then(
        (socket) => done(null, socket),
        (error) => done(error, null),
      )
    },
  })

/** One request. `open` holds a way to cancel it for as long as it lasts. */
const exchange = (
  dispatcher: Dispatcher,
  request: HttpClientRequest,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
  open: Set<() => void>,
): Effect.Effect<HttpClientResponse, RequestError> =>
  Effect.async((resume) => {
    let controller: Dispatcher.DispatchController | undefined
    let inbox: Inbox | undefined
    let cancelled = signal.aborted
    const cancel = (): void => {
      cancelled = true
      controller?.abort(new Error("the request was aborted"))
    }
    const finish = (failure: Option.Option<unknown>): void => {
      signal.removeEventListener("abort", cancel)
      open.delete(cancel)
      inbox?.close(failure)
    }
    signal.addEventListener("abort", cancel)
    open.add(cancel)
    dispatcher.dispatch(options, {
      // Called once there is a connection. A request that was cancelled while it waited for one is never written.
      onRequestStart: (started) => {
        controller = started
        if (cancelled) cancel()
      },
      onResponseStart: (flow, status, headers) => {
        if (status < 200) return
        inbox = new Inbox(flow)
        resume(Effect.succeed(new InboxResponse(request, status, headers, inbox)))
      },
      onResponseData: (_, part) => inbox?.push(part),
      onResponseEnd: () => finish(Option.none()),
      onResponseError: (_, cause) => {
        finish(Option.some(cause))
        if (inbox === undefined) resume(Effect.fail(new RequestError({ request, reason: "Transport", cause })))
      },
    })
    return Effect.sync(cancel)
  })

/**
 * An HTTP/1.1 client for one cluster, on undici's lowest level, which costs about a third of what fetch does per byte.
 * It follows no redirect, and refuses other hosts, which must see neither our certificate nor our idea of whom to trust.
 */
export const makeHttpClient = (route: Route): Effect.Effect<HttpClient.HttpClient, never, Scope.Scope> =>
  Effect.gen(function* () {
    const open = new Set<() => void>()
    const pools = new Map<string, Pool>()
    let presented: ClientCertificate | undefined
    let closed = false
    yield* Effect.addFinalizer(() =>
      Effect.promise(() => {
        closed = true
        for (const cancel of open) cancel()
        return Promise.all(Array.from(pools.values(), (pool) => pool.destroy()))
      }),
    )

    // A certificate belongs to a connection, so a new one needs a new pool. The old pool finishes its watches.
    const poolFor = (url: URL, certificate: ClientCertificate | undefined): Pool => {
      if (certificate?.cert !== presented?.cert) {
        for (const pool of pools.values()) pool.close(() => {})
        pools.clear()
        presented = certificate
      }
      const pool = pools.get(url.origin) ?? makePool(url, route, certificate, open)
      pools.set(url.origin, pool)
      return pool
    }

    return HttpClient.make((request, url, signal) => {
      const { body, method } = request
      if (url.hostname !== route.hostname) {
        const description = `the kubeconfig's HttpClient talks only to ${route.hostname}; provide another for this URL`
        return Effect.fail(new RequestError({ request, reason: "InvalidUrl", description }))
      }
      if (body._tag !== "Empty" && body._tag !== "Uint8Array") {
        const description = `the kubeconfig's HttpClient sends text and bytes, not a ${body._tag} body`
        return Effect.fail(new RequestError({ request, reason: "Encode", description }))
      }
      const options = {
        path: url.pathname + url.search,
        method,
        body: body._tag === "Empty" ? null : body.body,
        headers: {
          "user-agent": "effect-kube",
          ...(request.headers["impersonate-user"] === undefined && route.impersonation),
          ...request.headers,
        },
      }
      return Effect.matchEffect(route.certificate, {
        onFailure: (cause) => Effect.fail(new RequestError({ request, reason: "Transport", cause })),
        onSuccess: (certificate) =>
          closed
            ? Effect.fail(new RequestError({ request, reason: "Transport", description: "the layer has been closed" }))
            : exchange(poolFor(url, certificate), request, options, signal, open),
      })
    })
  })
