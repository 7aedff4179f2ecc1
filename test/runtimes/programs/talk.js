import * as HttpClient from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Client, Connection, Informer, Kinds, Kube, Pods } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { TestCluster } from "effect-kube/testing"

// An informer, which the stand-in server could not feed.
await Informer.make(Kinds.ConfigMap, { streamingList: true }).pipe(
  Effect.scoped,
  Effect.provide(Kube.layer()),
  Effect.provide(TestCluster.layer()),
  Effect.runPromise,
)

const talk = Effect.gen(function* () {
  const client = yield* Client
  yield* client.create(Kinds.ConfigMap, { metadata: { name: "x" } })
  yield* Stream.runDrain((yield* client.request({ verb: "watch", resource: Kinds.ConfigMap })).body)
  // The server opens no WebSocket, but the handshake is made.
  yield* Effect.flip(Pods.exec({ name: "x" }, ["true"], { container: "x" }))
  yield* (yield* HttpClient.get((yield* Connection).server)).json
  return (yield* client.get(Kinds.ConfigMap, { name: "x" })).data.via ?? "direct"
})

/** Writes, watches and reads with a kubeconfig, and gives the proxy that the server saw. */
export const talkTo = (path) =>
  talk.pipe(Effect.scoped, Effect.provide(Client.layer), Effect.provide(Kubeconfig.layer({ path })), Effect.runPromise)
