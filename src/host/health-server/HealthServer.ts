import type { IncomingMessage } from "node:http"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { checkInteger } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"
import * as Health from "../../observability/Health.js"
import * as Prometheus from "../../observability/Prometheus.js"
import type { Client } from "../../writes/Client.js"
import type { ListenError } from "./binding.js"
import { type ExplanationOptions, serveExplanations } from "./explanations.js"
import { listen } from "./listen.js"
import { measureProcess } from "./process.js"

export { ListenError } from "./binding.js"
export type { ExplanationOptions } from "./explanations.js"

/** Options for {@link layer}. */
export interface Options {
  /** Defaults to 8081, as in the Deployment that `effect-kube manifests` prints. 0 takes a free one. */
  readonly port?: number | undefined
  /** The address to listen on. Defaults to all, since the kubelet probes a Pod's own address. */
  readonly host?: string | undefined
  /** The page and `effect-kube explain` have a port of their own, on loopback. `false` serves neither. */
  readonly explanations?: ExplanationOptions | false | undefined
}

/** Where the server listens. */
export class Address extends Context.Tag("effect-kube/HealthServer/Address")<
  Address,
  {
    readonly host: string
    readonly port: number
    readonly explanations?: { readonly host: string; readonly port: number }
  }
>() {}

const PROBES = ["/livez", "/healthz", "/readyz", "/readyz/webhook"]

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

/**
 * Serves `/livez`, `/healthz`, `/readyz` and `/metrics` over HTTP, with no authentication. The metrics include the
 * process's CPU and memory. On a second port, which only this machine or Pod can reach, it serves `Explanations.handler`.
 * Merge it with the informers' layers, so that it answers while they sync.
 */
export const layer = ({
  port = 8081,
  host,
  explanations = {},
}: Options = {}): Layer.Layer<Address, InvalidInput | ListenError, Client> =>
  Layer.scoped(
    Address,
    Effect.gen(function* () {
      yield* checkInteger("port", port, 0, 65_535)
      const probe = yield* Health.handler
      const bound = yield* listen("probes and metrics", { port, host }, (incoming) => answer(probe, incoming))
      yield* Effect.logInfo(`Serving probes and metrics on port ${bound.port}`)
      return explanations === false ? bound : { ...bound, explanations: yield* serveExplanations(explanations, port) }
    }),
  )
