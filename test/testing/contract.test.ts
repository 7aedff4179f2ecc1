import { layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client } from "effect-kube"
import { Fault, TestCluster, TestLogs } from "effect-kube/testing"
import { APIService } from "./contract/discovery.js"
import { scenarios } from "./contract/scenarios.js"
import { perform } from "./contract/stage.js"

const server = Effect.map(TestCluster, (cluster) => {
  // It has no authentication, so the faults that stand in for it are held to the real answers.
  const refused = (client, code) =>
    Effect.zipRight(
      cluster.inject(Fault.fail(code), { client }),
      Effect.provide(Client, Layer.provide(Layer.fresh(Client.layer), cluster.connect(client))),
    )
  return { ...cluster, kubelet: TestLogs, stranger: refused("stranger", 401), powerless: refused("powerless", 403) }
})

layer(TestCluster.layer({ resources: [APIService] }), { excludeTestServices: true })(
  "the contract, in memory",
  (it) => {
    perform(it, scenarios.plain, server, { concurrent: true })
    perform(it, { ...scenarios.streaming, ...scenarios.uncached, ...scenarios.managed }, server)
  },
)
