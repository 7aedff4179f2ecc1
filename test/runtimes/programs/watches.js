// Many informers in one page, which a test starts and then looks at.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as HttpClient from "@effect/platform/HttpClient"
import { Effect, Layer, ManagedRuntime, Stream } from "effect"
import { Client, Connection, Informer, Kinds, Kube, Resource } from "effect-kube"

let runtime
let informers = []
/** What a plugin and a custom `fetch` have seen. */
export const seen = { statuses: [], bytes: 0, fetched: [] }

const spy = {
  name: "spy",
  aroundRequest: (request, next) =>
    Effect.map(next(request), (response) => {
      if (request.verb !== "watch") return response
      seen.statuses.push(response.status)
      const count = (part) => Effect.sync(() => (seen.bytes += part.length))
      return { ...response, body: Stream.tap(response.body, count) }
    }),
}

const ownFetch = (url, init) => {
  seen.fetched.push(String(url))
  return fetch(url, init)
}

/** The wrapper hides the client's own context from its callers. */
const customClient = Layer.effect(
  HttpClient.HttpClient,
  Effect.map(
    HttpClient.HttpClient,
    HttpClient.transform((send) => send),
  ),
).pipe(Layer.provide(FetchHttpClient.layer), Layer.provide(Layer.succeed(FetchHttpClient.Fetch, ownFetch)))

export const start = async ({ connection, count = 1, metadataOnly, customFetch, options }) => {
  const http = customFetch ? customClient : FetchHttpClient.layer
  runtime = ManagedRuntime.make(Layer.provide(Kube.layer({ plugins: [spy] }), [Connection.layer(connection), http]))
  const resource = metadataOnly ? Resource.metadataOnly(Kinds.ConfigMap) : Kinds.ConfigMap
  const keep = Effect.gen(function* () {
    informers = yield* Effect.replicateEffect(Informer.make(resource, { wait: false, ...options }), count)
    yield* Effect.never
  })
  runtime.runFork(Effect.scoped(keep))
}

export const look = () =>
  runtime.runPromise(
    Effect.forEach(informers, (informer) =>
      Effect.map(Effect.all([informer.health, informer.list]), ([{ state, error }, items]) => ({
        state,
        error: error?.message,
        items,
      })),
    ),
  )

export const failureOfGet = () =>
  runtime.runPromise(
    Effect.flatMap(Client, (client) => client.get(Kinds.ConfigMap, { name: "none" })).pipe(
      Effect.flip,
      Effect.map(({ message }) => message),
    ),
  )
