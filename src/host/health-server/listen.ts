import type { IncomingMessage, ServerResponse } from "node:http"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import { http } from "../nodeHttp.js"
import { type Bound, ListenError } from "./binding.js"

const REQUEST_TIMEOUT_MILLIS = 10_000

const send = (response: Response, outgoing: ServerResponse): Effect.Effect<void> =>
  Effect.promise(async () => {
    const body = await response.text()
    response.headers.forEach((value, name) => void outgoing.setHeader(name, value))
    outgoing.statusCode = response.status
    outgoing.end(body)
  })

/** Serves HTTP until the scope closes. */
export const listen = (
  serving: string,
  { port, host }: { readonly port: number; readonly host: string | undefined },
  answer: (incoming: IncomingMessage) => Effect.Effect<Response>,
): Effect.Effect<Bound, ListenError, Scope.Scope> =>
  Effect.gen(function* () {
    const fork = Runtime.runFork(yield* Effect.runtime())
    const server = http.createServer({ requestTimeout: REQUEST_TIMEOUT_MILLIS }, (incoming, outgoing) =>
      Effect.suspend(() => answer(incoming)).pipe(
        Effect.catchAllCause((cause) =>
          Effect.as(Effect.logError(`A request for ${serving} failed`, cause), new Response(null, { status: 500 })),
        ),
        Effect.flatMap((response) => send(response, outgoing)),
        fork,
      ),
    )
    yield* Effect.acquireRelease(
      Effect.async<void, ListenError>((resume) => {
        server.on("error", (cause) => resume(Effect.fail(new ListenError({ port, serving, cause }))))
        server.listen({ port, host }, () => resume(Effect.void))
      }),
      () =>
        Effect.async<void>((resume) => {
          server.close(() => resume(Effect.void))
          server.closeAllConnections()
        }),
    )
    const bound = server.address()
    if (bound === null || typeof bound === "string") return yield* Effect.dieMessage("The server has no port")
    return { host: bound.address, port: bound.port }
  })
