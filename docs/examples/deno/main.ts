// Prints every Pod that is not running or finished, and why, from the cluster that kubectl would use.
//   deno run --allow-env --allow-read --allow-net main.ts
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import { Client, Kinds, Kube, keyOf } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const program = Effect.gen(function* () {
  const client = yield* Client
  const { items } = yield* client.list(Kinds.Pod, { fields: "status.phase!=Running,status.phase!=Succeeded" })
  for (const pod of items) yield* Console.log(`${keyOf(pod)}: ${pod.status?.reason ?? pod.status?.phase}`)
})

await program.pipe(Effect.provide(Kube.layer()), Effect.provide(Kubeconfig.layer()), Effect.runPromise)
