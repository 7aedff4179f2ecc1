import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Connection, Informer, Kinds, Kube } from "effect-kube"

/** The keys of the first two changes that an informer with a streaming list hears of. */
export const run = (server) =>
  Effect.flatMap(Informer.make(Kinds.ConfigMap, { streamingList: true }), (informer) =>
    Stream.runCollect(Stream.take(informer.subscribe(), 2)),
  ).pipe(
    Effect.map((changes) => [...changes].map(({ key }) => key)),
    Effect.timeout("8 seconds"),
    Effect.scoped,
    Effect.provide(Layer.provide(Kube.layer(), Layer.merge(Connection.layer({ server }), FetchHttpClient.layer))),
    Effect.runPromise,
  )
