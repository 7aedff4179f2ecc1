import type { IncomingMessage } from "node:http"
import { isIPv6 } from "node:net"
import process from "node:process"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { checkInteger, refuse } from "../../model/input.js"
import type { InvalidInput } from "../../model/KubeError.js"
import { EXPLAIN_PORT, EXPLAIN_PORT_VARIABLE } from "../../observability/answers.js"
import * as Explanations from "../../observability/Explanations.js"
import type { Client } from "../../writes/Client.js"
import type { Bound, ListenError } from "./binding.js"
import { listen } from "./listen.js"

/** Where the page is served, and the explanations that `effect-kube explain` asks for. */
export interface ExplanationOptions extends Explanations.Options {
  /**
   * Defaults to `EFFECT_KUBE_EXPLAIN_PORT`, or else to 18081, and to a free port if that is in use or the probes' port
   * is 0. The log has the address.
   */
  readonly port?: number | undefined
  /** Defaults to 127.0.0.1. There is no authentication, so whoever reaches another address sees names and errors. */
  readonly host?: string | undefined
}

/** `Request` refuses some methods, such as TRACE, and the handler tells only GET from the rest. */
const requestOf = ({ method, url = "", headers }: IncomingMessage): Request =>
  new Request(`http://localhost/${url.replace(/^\//, "")}`, {
    method: method === "GET" ? "GET" : "POST",
    headers: { host: headers.host ?? "" },
  })

export const serveExplanations = (
  { port, host = "127.0.0.1", hosts = [] }: ExplanationOptions,
  probesPort: number,
): Effect.Effect<Bound, InvalidInput | ListenError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    // Node takes an empty host for every address.
    if (!host) return yield* refuse("explanations.host", "it is empty")
    const fallback = Number(process.env[EXPLAIN_PORT_VARIABLE] || (probesPort === 0 ? 0 : EXPLAIN_PORT))
    const field = port === undefined ? EXPLAIN_PORT_VARIABLE : "explanations.port"
    const wanted = yield* checkInteger(field, port ?? fallback, 0, 65_535)
    const handle = yield* Explanations.handler({ hosts: [host, ...hosts] })
    const listenOn = (port: number): Effect.Effect<Bound, ListenError, Scope.Scope> =>
      listen("explanations", { port, host }, (incoming) => Effect.succeed(handle(requestOf(incoming))))
    const bound = yield* port === undefined ? Effect.catchAll(listenOn(wanted), () => listenOn(0)) : listenOn(wanted)
    const url = `http://${isIPv6(bound.host) ? `[${bound.host}]` : bound.host}:${bound.port}/`
    const advice = bound.port === (fallback || EXPLAIN_PORT) ? "" : `. Give effect-kube explain --port ${bound.port}`
    yield* Effect.logInfo(`Serving explanations at ${url}${advice}`)
    return bound
  })
