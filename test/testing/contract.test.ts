import { layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client } from "effect-kube"
import { Fault, TestCluster, TestLogs } from "effect-kube/testing"
import { deployed } from "./contract/access.js"
import { APIService } from "./contract/discovery.js"
import { scenarios } from "./contract/scenarios.js"
import { perform } from "./contract/stage.js"

const server = Effect.map(TestCluster, (cluster) => {
  const clientOf = (name) => Effect.provide(Client, Layer.provide(Layer.fresh(Client.layer), cluster.connect(name)))
  // It has no authentication, so the fault that stands in for it is held to the real answer.
  const stranger = Effect.zipRight(cluster.inject(Fault.fail(401), { client: "stranger" }), clientOf("stranger"))
  return {
    ...cluster,
    minor: 34,
    kubelet: TestLogs,
    stranger,
    powerless: clientOf("powerless"),
    operator: clientOf("operator"),
  }
})

const asAdministrator = Layer.unwrapEffect(Effect.map(TestCluster, (cluster) => cluster.connect("admin"))).pipe(
  Layer.provideMerge(TestCluster.layer({ resources: [APIService], permissions: deployed })),
)

layer(asAdministrator, { excludeTestServices: true })("the contract, in memory", (it) => {
  perform(it, scenarios.plain, server, { concurrent: true })
  perform(it, { ...scenarios.streaming, ...scenarios.uncached, ...scenarios.managed }, server)
})
