// Follows one Pod, and exits once it has finished: with 0 if it succeeded.
//   bun main.ts NAME
import process from "node:process"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { Connection, Filter, Informer, Kinds, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const [name] = process.argv.slice(2)
if (name === undefined) throw new Error("Usage: bun main.ts NAME")

const outcome = Effect.gen(function* () {
  const { namespace } = yield* Connection
  const pods = yield* Informer.make(Kinds.Pod, { namespace, fields: { "metadata.name": name } })
  return yield* pods.subscribe({ filter: Filter.fieldChanged((pod) => pod.status?.phase) }).pipe(
    Stream.map((change) => (change._tag === "Deleted" ? "Deleted" : change.object.status?.phase)),
    Stream.tap((phase) => Console.log(`${name}: ${phase}`)),
    Stream.find((phase) => phase === "Succeeded" || phase === "Failed" || phase === "Deleted"),
    Stream.runHead,
  )
}).pipe(Effect.scoped, Effect.provide(Kube.layer()), Effect.provide(Kubeconfig.layer()))

process.exitCode = Option.contains(await Effect.runPromise(outcome), "Succeeded") ? 0 : 1
