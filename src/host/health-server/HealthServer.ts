import type { IncomingMessage, Server, ServerResponse } from "node:http"
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import { describeThrown } from "../../internal/thrown.js"
import { checkInteger } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"
import * as Health from "../../observability/Health.js"
import * as Prometheus from "../../observability/Prometheus.js"
import type { Client } from "../../writes/Client.js"
import { http } from "../nodeHttp.js"
import { measureProcess } from "./process.js"

/** Options for {@link layer}. */
export interface Options {
  /** Defaults to 8081, as in the Deployment that `effect-kube manifests` prints. 0 takes a free one. */
  readonly port?: number | undefined
  /** The address to listen on. Defaults to all, since the kubelet probes a Pod's own address. */
  readonly host?: string | undefined
}

/** Where the server listens. */
export class Address extends Context.Tag("effect-kube/HealthServer/Address")<
  Address,
  { readonly host: string; readonly port: number }
>() {}

/** The server could not listen, as when its port is in use. */
export class ListenError extends Data.TaggedError("ListenError")<{
  readonly port: number
  readonly cause: unknown
}> {
  override get message(): string {
    return `Cannot serve probes and metrics on port ${this.port}: ${describeThrown(this.cause)}`
  }
}

const PROBES = ["/livez", "/healthz", "/readyz", "/readyz/webhook"]
const REQUEST_TIMEOUT_MILLIS = 10_000

const answer = (
  probe: (request: Request) => Response,
  { method, url = "" }: IncomingMessage,
): Effect.Effect<Response> =>
  Effect.suspend(() => {
    const path = url.replace(/\/?(?:\?.*)?$/s, "")
    if (path !== "/metrics" && !PROBES.includes(path))
      return Effect.succeed(new Response("Not found. Try /livez, /readyz or /metrics.\n", { status: 404 }))
    if (method !== "GET" && method !== "HEAD")
      return Effect.succeed(new Response(null, { status: 405, headers: { allow: "GET, HEAD" } }))
    if (path !== "/metrics") return Effect.succeed(probe(new Request(`http://localhost${path}`)))
    return Effect.map(
      Effect.zipRight(measureProcess, Prometheus.text),
      (text) => new Response(text, { headers: { "content-type": Prometheus.contentType } }),
    )
  })

const send = (response: Response, outgoing: ServerResponse): Effect.Effect<void> =>
  Effect.promise(async () => {
    const body = await response.text()
    response.headers.forEach((value, name) => void outgoing.setHeader(name, value))
    outgoing.statusCode = response.status
    outgoing.end(body)
  })

const listen = (server: Server, port: number, host?: string): Effect.Effect<void, ListenError, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.async<void, ListenError>((resume) => {
      server.on("error", (cause) => resume(new ListenError({ port, cause })))
      server.listen({ port, host }, () => resume(Effect.void))
    }),
    () =>
      Effect.async<void>((resume) => {
        server.close(() => resume(Effect.void))
        server.closeAllConnections()
      }),
  )

/**
 * Serves `/livez`, `/healthz`, `/readyz` and `/metrics` over HTTP, with no authentication. The metrics include the
 * process's CPU and memory. Merge it with the informers' layers, so that it answers while they sync.
 */
export const layer = ({ port = 8081, host }: Options = {}): Layer.Layer<Address, InvalidInput | ListenError, Client> =>
  Layer.scoped(
    Address,
    Effect.gen(function* () {
      yield* checkInteger("port", port, 0, 65_535)
      const probe = yield* Health.handler
      const fork = Runtime.runFork(yield* Effect.runtime())
      const server = http.createServer({ requestTimeout: REQUEST_TIMEOUT_MILLIS }, (incoming, outgoing) =>
        answer(probe, incoming).pipe(
          Effect.catchAllCause((cause) =>
            Effect.as(Effect.logError("A probe or a scrape failed", cause), new Response(null, { status: 500 })),
          ),
          Effect.flatMap((response) => send(response, outgoing)),
          fork,
        ),
      )
      yield* listen(server, port, host)
      const bound = server.address()
      if (bound === null || typeof bound === "string") return yield* Effect.dieMessage("The server has no port")
      yield* Effect.logInfo(`Serving probes and metrics on port ${bound.port}`)
      return { host: bound.address, port: bound.port }
    }),
  )
