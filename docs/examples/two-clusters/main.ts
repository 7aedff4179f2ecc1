// Run with: npx tsx docs/examples/two-clusters/main.ts
import * as Console from "effect/Console"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Informer, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { mirror } from "./mirror.js"

// For real clusters, provide `Kubeconfig.layer({ context })` in place of `TestCluster.layer()`.
const connect = () => Layer.build(Layer.provide(Kube.layer(), TestCluster.layer()))

const program = Effect.gen(function* () {
  const source = yield* connect()
  const target = yield* connect()
  yield* Effect.forkScoped(Effect.provide(mirror("default", Context.get(target, Client)), source))

  const copies = yield* Effect.provide(Informer.make(Kinds.ConfigMap), target)
  const { changes } = yield* copies.subscription()
  const printNext = Stream.runForEach(Stream.take(changes, 1), ({ _tag, key, object }) =>
    Console.log(`target: ${_tag} ${key} ${JSON.stringify(object.data)}`),
  )

  const client = Context.get(source, Client)
  yield* client.create(Kinds.ConfigMap, { metadata: { name: "settings" }, data: { colour: "blue" } })
  yield* printNext
  yield* client.delete(Kinds.ConfigMap, { name: "settings" })
  yield* printNext
})

await Effect.runPromise(Effect.scoped(program))
