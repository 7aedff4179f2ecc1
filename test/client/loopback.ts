import { once } from "node:events"
import { createServer } from "node:http"
import { FetchHttpClient } from "@effect/platform"
import { Effect, Layer } from "effect"
import { Client, Connection } from "effect-kube"

export const OBJECT = '{"metadata":{"name":"a"}}'

/** An HTTP server on a free loopback port, for as long as the scope lasts. */
export const serve = (handle = (response) => response.end(OBJECT)) =>
  Effect.gen(function* () {
    const requests = []
    const server = createServer((request, response) => {
      requests.push(request)
      handle(response, request, requests.length)
    })
    yield* Effect.acquireRelease(
      Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
      () => Effect.sync(() => server.close().closeAllConnections()),
    )
    return { url: `http://127.0.0.1:${server.address().port}`, requests }
  })

export const connect = (options, http = FetchHttpClient.layer) =>
  Effect.provide(Client, Layer.provide(Client.layer, Layer.merge(Connection.layer(options), http)))

/** A client that goes through fetch to a server of its own. */
export const talkTo = (handle, options) =>
  Effect.gen(function* () {
    const server = yield* serve(handle)
    return { ...server, client: yield* connect({ server: server.url, ...options }) }
  })
