import { writeFileSync } from "node:fs"
import { layer } from "@effect/vitest"
import { Effect, Layer, Redacted } from "effect"
import { Client } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { scenarios } from "./contract/scenarios.js"
import { perform } from "./contract/stage.js"

const server = Effect.map(ControlPlane, (plane) => {
  const clientOf = (name, user) =>
    Effect.gen(function* () {
      const path = `${plane.kubeconfig}-${name}`
      const config = {
        "current-context": name,
        contexts: [{ name, context: { cluster: name, user: name } }],
        clusters: [{ name, cluster: { server: plane.server, "certificate-authority": plane.caFile } }],
        users: [{ name, user }],
      }
      writeFileSync(path, JSON.stringify(config))
      const built = yield* Layer.build(Layer.provide(Layer.fresh(Client.layer), Kubeconfig.layer({ path })))
      return yield* Effect.provide(Client, built)
    })
  return {
    stranger: clientOf("stranger", { token: "not-a-known-token" }),
    powerless: clientOf("powerless", { token: Redacted.value(plane.token), as: "nobody" }),
    // A real server does both by itself, and the scenarios wait for that.
    compact: Effect.void,
    bookmark: Effect.void,
  }
})

const live = { excludeTestServices: true, timeout: "2 minutes" }

layer(ControlPlane.layer(), live)("the contract, on a real server", (it) => {
  perform(it, scenarios.plain, server, { concurrent: true })
})

const uncached = ControlPlane.layer({
  apiServerFlags: ["--watch-cache=false", "--etcd-compaction-interval=3s"],
  controllerManager: true,
})

layer(uncached, live)("the contract, on a real server that compacts and collects garbage", (it) => {
  perform(it, { ...scenarios.uncached, ...scenarios.managed }, server)
})
