import { createServer, type Server } from "node:https"
import type { Duplex } from "node:stream"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { firstToEnd } from "../../internal/race.js"
import { describeThrown } from "../../internal/thrown.js"
import { sleep } from "../../internal/time.js"
import type { Identity } from "../pem.js"
import { WebhookServerError } from "./error.js"
import { makeRequestListener, type Route } from "./exchange.js"
import type { Settings } from "./settings.js"

/** Longer than the API server's 90 seconds, so that it is never we who close a connection that it is about to use. */
const KEEP_ALIVE_MILLIS = 120_000
/** The API server waits no longer for any call. */
const DRAIN_MILLIS = 30_000

/** An HTTPS server that is listening. */
export interface Listener {
  readonly port: number
  /** Serves this certificate on new connections. Open ones are not disturbed. */
  readonly serve: (identity: Identity) => Effect.Effect<void, WebhookServerError>
  readonly isStopping: () => boolean
  /** Serves on for `shutdownDelay`, stops listening, and waits for the calls in progress. Closing the scope does it too. */
  readonly stop: Effect.Effect<void>
}

const failure = (what: string, cause: unknown): WebhookServerError =>
  new WebhookServerError({ reason: "Listen", detail: `cannot ${what}: ${describeThrown(cause)}` })

const open = (server: Server, host: string | undefined, port: number): Effect.Effect<number, WebhookServerError> =>
  Effect.async((resume) => {
    // This listener stays, since a failed `accept` must not end the process.
    server.on("error", (cause) => resume(failure(`listen on port ${port}`, cause)))
    server.listen({ host, port }, () => {
      const address = server.address()
      resume(Effect.succeed(typeof address === "object" && address !== null ? address.port : port))
    })
  })

export const listen = (
  { host, port, readTimeout, shutdownDelay }: Settings,
  first: Identity,
  route: Route,
): Effect.Effect<Listener, WebhookServerError, Scope.Scope> =>
  Effect.gen(function* () {
    let stopping = false
    let served = first
    const isStopping = (): boolean => stopping
    const sockets = new Set<Duplex>()
    let calls = 0
    let onIdle = (): void => {}

    const answer = makeRequestListener({ route, readTimeout, isStopping })
    const options = {
      ...first,
      minVersion: "TLSv1.2",
      handshakeTimeout: readTimeout,
      headersTimeout: readTimeout,
      connectionsCheckingInterval: Math.ceil(readTimeout / 5),
      keepAliveTimeout: KEEP_ALIVE_MILLIS,
    } as const
    const server = yield* Effect.try({
      try: () =>
        createServer(options, (incoming, outgoing) => {
          calls++
          outgoing.once("close", () => --calls === 0 && onIdle())
          answer(incoming, outgoing)
        }),
      catch: (cause) => failure("use the certificate", cause),
    })
    server.on("connection", (socket) => {
      sockets.add(socket)
      socket.once("close", () => sockets.delete(socket))
    })
    server.on("tlsClientError", (_, socket) => socket.destroy())

    const drained = Effect.async<void>((resume) => {
      onIdle = () => resume(Effect.void)
      if (calls === 0) onIdle()
    })
    const stop = yield* Effect.once(
      Effect.gen(function* () {
        stopping = true
        if (shutdownDelay > 0) yield* sleep(shutdownDelay)
        server.close()
        yield* firstToEnd(Effect.interruptible(drained), Effect.interruptible(sleep(DRAIN_MILLIS)))
        server.closeAllConnections()
        for (const socket of sockets) socket.destroy()
      }),
    )
    const serve = (identity: Identity): Effect.Effect<void, WebhookServerError> =>
      Effect.try({
        try: () => {
          if (identity.cert !== served.cert) server.setSecureContext({ ...options, ...identity })
          served = identity
        },
        catch: (cause) => failure("use the certificate", cause),
      })
    return { port: yield* Effect.acquireRelease(open(server, host, port), () => stop), serve, isStopping, stop }
  })
