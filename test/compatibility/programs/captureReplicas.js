// Runs a webhook server and two sharded replicas, and prints what is stored while they run, one object a line.
import { Console, Effect, Layer, Logger, LogLevel, Schedule } from "effect"
import { Client, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { namespace, replica, replicaResources, SHARDS, webhookServer } from "./replicas.js"

await Effect.gen(function* () {
  const client = yield* Client
  const untilListed = (resource, test) =>
    Effect.repeat(client.list(resource, { namespace }), {
      until: ({ items }) => test(items),
      schedule: Schedule.spaced(100),
    })
  yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
  yield* Layer.build(webhookServer)

  // Each ConfigMap comes to name the replica that has its key. Once restored, the Leases of "gone" soon run out.
  for (const [identity, leaseDuration] of Object.entries({ gone: "3 seconds", alive: "1 hour" })) {
    const sign = (map) => client.patch(Kinds.ConfigMap, map, { type: "merge", body: { data: { replica: identity } } })
    yield* Effect.forkScoped(replica(identity, leaseDuration, sign))
  }
  const shardsOf = (leases, identity) =>
    leases.filter(({ metadata, spec }) => metadata.name.includes("-shard-") && spec.holderIdentity.startsWith(identity))
  yield* untilListed(Kinds.Lease, (leases) =>
    ["gone", "alive"].every((it) => shardsOf(leases, it).length === SHARDS / 2),
  )
  for (let n = 0; n < 16; n++)
    yield* client.create(Kinds.ConfigMap, { metadata: { namespace, name: `key-${n}` }, data: { replica: "" } })
  yield* untilListed(Kinds.ConfigMap, (maps) => maps.every(({ data }) => data.replica))

  for (const resource of replicaResources) {
    const { items } = yield* client.list(resource, resource.namespaced ? { namespace } : {})
    for (const object of items) {
      if (resource !== Kinds.Namespace || object.metadata.name === namespace) yield* Console.log(JSON.stringify(object))
    }
  }
}).pipe(
  Effect.scoped,
  Effect.timeout("2 minutes"),
  Effect.provide(Layer.provide(Kube.layer(), ControlPlane.layer())),
  Logger.withMinimumLogLevel(LogLevel.None),
  Effect.runPromise,
)
