import process from "node:process"
import * as HttpClient from "@effect/platform/HttpClient"
import type { HttpClientError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import { isBatchedWatch } from "../../client/batchedWatch.js"
import { withDirectSend } from "../../client/direct.js"
import { requestError } from "../../edition/effect3/http.js"
import { http } from "../nodeHttp.js"
import type { Identity } from "../pem.js"
import { type DialOptions, dial } from "./dial.js"
import { Exchange, type HeaderValues, type OutgoingRequest } from "./exchange.js"
import type { Timeouts } from "./http2.js"
import { ConnectionPool } from "./pool.js"
import { ReadGate } from "./readGate.js"
import { BufferedResponse } from "./response.js"

/** How to reach one cluster. */
export interface TransportOptions extends Omit<DialOptions, "ca"> {
  readonly hostname: string
  /** The authorities of the moment. It runs before each connection is made. */
  readonly ca: Effect.Effect<string | undefined>
  /** The client certificate of the moment. It runs before each request. */
  readonly certificate: Effect.Effect<Identity | undefined, unknown>
  /** Runs when a request gets no response, which is how a proxy that ends TLS refuses a client certificate. */
  readonly onNoResponse?: Effect.Effect<void> | undefined
  /** `Impersonate-*` headers, for requests that name no user themselves. */
  readonly impersonation: HeaderValues
  readonly timeouts?: Partial<Timeouts> | undefined
}

/**
 * A write that may have reached the server is never sent again, so it must not go out on a stale connection. We drop an
 * idle one well before the API server (90 s) or a load balancer (60 s and up) does. The pings keep client-go's times.
 */
const TIMEOUTS: Timeouts = { idle: 30_000, ping: 15_000, redial: 1000 }

/**
 * Only Node's HTTP/2 client passes test/host/http/http2.test.ts. Bun 1.5's misreports a connection that ends in the
 * middle of a body, and Deno 2.9's loses a whole response that a GOAWAY with an error follows.
 */
const ON_NODE = process.versions.bun === undefined && process.versions.deno === undefined

/** A pool, and how many requests are using it. */
interface SharedPool {
  readonly pool: ConnectionPool
  readonly gate: ReadGate | undefined
  requests: number
}

/** What aborts a request: a signal, or whoever takes the function that does. */
type Aborter = AbortSignal | ((abort: () => void) => void)

/** Checked here, because Node's HTTP/2 client passes on whatever it is given. The errors do not quote the value. */
const checkHeaders = (headers: HttpClientRequest["headers"]): void => {
  for (const [name, value] of Object.entries(headers)) {
    http.validateHeaderName(name)
    http.validateHeaderValue(name, value)
  }
}

/**
 * An HTTP client for one cluster: HTTP/2 where the server offers it, and HTTP/1.1 otherwise.
 * It follows no redirect, and refuses other hosts, since its client certificate and CA are for this cluster only.
 */
export const makeHttpClient = (options: TransportOptions): Effect.Effect<HttpClient.HttpClient, never, Scope.Scope> =>
  Effect.gen(function* () {
    const fork = Runtime.runFork(yield* Effect.runtime())
    const currentCa = (): Promise<string | undefined> =>
      new Promise((onSuccess, onFailure) => fork(Effect.matchCause(options.ca, { onSuccess, onFailure })))
    const exchanges = new Set<Exchange>()
    const pools = new Set<SharedPool>()
    /** The pools that take new requests, by origin. Any other closes with its last request. */
    const current = new Map<string, SharedPool>()
    let presented: Identity | undefined
    let closed = false
    yield* Effect.addFinalizer(() =>
      Effect.sync(() => {
        closed = true
        const open = [...pools]
        for (const exchange of exchanges) exchange.cancel()
        for (const { pool } of open) pool.destroy()
      }),
    )

    const openPool = (url: URL, certificate: Identity | undefined, gate?: ReadGate): SharedPool => {
      const pool = new ConnectionPool({
        origin: url.origin,
        http2: ON_NODE,
        timeouts: { ...TIMEOUTS, ...options.timeouts },
        dial: async (protocols, signal) =>
          dial(url, { ...options, ca: await currentCa() }, { certificate, protocols, gate, signal }),
      })
      const shared = { pool, gate, requests: 0 }
      pools.add(shared)
      return shared
    }

    const closeIfUnused = (shared: SharedPool): void => {
      if (shared.requests > 0 || closed) return
      for (const other of current.values()) if (other === shared) return
      pools.delete(shared)
      // Not from inside the connection's own callback.
      queueMicrotask(() => shared.pool.destroy())
    }

    // A certificate belongs to a connection, so a new one needs new pools. The old ones finish their watches.
    const poolFor = (url: URL, certificate: Identity | undefined): SharedPool => {
      if (certificate?.cert !== presented?.cert) {
        presented = certificate
        current.clear()
        for (const shared of pools) closeIfUnused(shared)
      }
      const shared = current.get(url.origin) ?? openPool(url, certificate)
      current.set(url.origin, shared)
      return shared
    }

    const send = (
      request: HttpClientRequest,
      outgoing: OutgoingRequest,
      aborter: Aborter,
      choosePool: () => SharedPool,
    ): Effect.Effect<HttpClientResponse, HttpClientError> =>
      Effect.async((resume) => {
        const signal = typeof aborter === "function" ? undefined : aborter
        const onError = (cause: unknown): void =>
          resume(
            Effect.zipRight(
              options.onNoResponse ?? Effect.void,
              Effect.fail(requestError(request, "Transport", { cause })),
            ),
          )
        try {
          if (closed) throw new Error("the layer has been closed")
          signal?.throwIfAborted()
          checkHeaders(request.headers)
        } catch (thrown) {
          return onError(thrown)
        }
        const shared = choosePool()
        const cancel = (): void => exchange.cancel()
        const exchange: Exchange = new Exchange(outgoing, {
          onResponse: (status, headers, body) =>
            resume(Effect.succeed(new BufferedResponse(request, status, headers, body, shared.gate))),
          onError,
          onClose: () => {
            signal?.removeEventListener("abort", cancel)
            exchanges.delete(exchange)
            shared.requests--
            closeIfUnused(shared)
          },
        })
        if (typeof aborter === "function") aborter(cancel)
        else aborter.addEventListener("abort", cancel)
        exchanges.add(exchange)
        shared.requests++
        shared.pool.send(exchange)
        return Effect.sync(cancel)
      })

    const execute = (
      request: HttpClientRequest,
      url: URL,
      aborter: Aborter,
      isBatched: boolean,
    ): Effect.Effect<HttpClientResponse, HttpClientError> => {
      const { body, method } = request
      if (url.hostname !== options.hostname) {
        const description = `the kubeconfig's HttpClient talks only to ${options.hostname}; provide another for this URL`
        return Effect.fail(requestError(request, "InvalidUrl", { description }))
      }
      if (body._tag !== "Empty" && body._tag !== "Uint8Array") {
        const description = `the kubeconfig's HttpClient sends text and bytes, not a ${body._tag} body`
        return Effect.fail(requestError(request, "Encode", { description }))
      }
      const outgoing: OutgoingRequest = {
        method,
        path: url.pathname + url.search,
        body: body._tag === "Empty" ? undefined : body.body,
        headers: {
          "user-agent": "effect-kube",
          ...(request.headers["impersonate-user"] === undefined && options.impersonation),
          ...request.headers,
        },
      }
      // A batched watch leaves its socket unread for a while, which would delay every other request on it.
      const batched = isBatched && ON_NODE && url.protocol === "https:" && options.proxy === undefined
      return Effect.matchEffect(options.certificate, {
        onFailure: (cause) => Effect.fail(requestError(request, "Transport", { cause })),
        onSuccess: (certificate) =>
          send(request, outgoing, aborter, () =>
            batched ? openPool(url, certificate, new ReadGate()) : poolFor(url, certificate),
          ),
      })
    }

    return withDirectSend(
      HttpClient.make((request, url, signal, fiber) =>
        execute(request, url, signal, fiber.getFiberRef(isBatchedWatch)),
      ),
      (request, onSent) =>
        Effect.flatMap(FiberRef.get(isBatchedWatch), (isBatched) =>
          execute(request, new URL(request.url), onSent, isBatched),
        ),
    )
  })
