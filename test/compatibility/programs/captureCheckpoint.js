// Runs one pass, and prints its checkpoint with what that speaks of: the server's URL, the time and the lists.
import { Console, Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { namespace, pass, passResources } from "./pass.js"

await Effect.gen(function* () {
  const client = yield* Client
  yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
  yield* client.create(Kinds.ServiceAccount, { metadata: { namespace, name: "watched" } })
  for (const name of ["failing", "timed", "watching", ...Array.from({ length: 12 }, (_, n) => `plain-${n}`)]) {
    yield* client.create(Kinds.ConfigMap, { metadata: { namespace, name } })
  }
  const values = new Map()
  yield* pass(values)

  const lists = {}
  for (const resource of passResources) lists[resource.plural] = yield* client.list(resource, { namespace })
  const { server } = client.connection
  yield* Console.log(JSON.stringify({ server, time: Date.now(), values: [...values], lists }))
}).pipe(
  Effect.timeout("2 minutes"),
  Effect.provide(Layer.provide(Kube.layer(), ControlPlane.layer())),
  Logger.withMinimumLogLevel(LogLevel.None),
  Effect.runPromise,
)
