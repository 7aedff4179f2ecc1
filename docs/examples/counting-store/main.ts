// Run with: npx tsx docs/examples/counting-store/main.ts
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client, Informer, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { countingStore } from "./countingStore.js"

const program = Effect.gen(function* () {
  const client = yield* Client
  yield* client.create(Kinds.ConfigMap, { metadata: { namespace: "default", name: "a" } })
  yield* client.create(Kinds.ConfigMap, { metadata: { namespace: "default", name: "b" } })
  yield* client.create(Kinds.ConfigMap, { metadata: { namespace: "kube-system", name: "c" } })

  const counts = new Map<string, number>()
  yield* Effect.provide(Informer.make(Kinds.ConfigMap), countingStore(counts))
  for (const [namespace, count] of counts) yield* Console.log(`${namespace}: ${count}`)
})

await Effect.runPromise(program.pipe(Effect.scoped, Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer()))))
