import { writeFileSync } from "node:fs"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Redacted } from "effect"
import { Client, Deploy, Informer, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { mockKubelet } from "../support/kubelet.js"
import { serverMinor } from "../support/serverVersion.js"
import { deployed, OPERATOR } from "./contract/access.js"
import { scenarios } from "./contract/scenarios.js"
import { perform } from "./contract/stage.js"
import { recentValidation } from "./contract/validation.js"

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
    operator: Effect.gen(function* () {
      const client = yield* Client
      const namespace = { metadata: { name: "deployed" } }
      yield* client.apply(Kinds.Namespace, namespace)
      for (const manifest of yield* Deploy.manifests(deployed))
        if (manifest.kind.includes("Role")) yield* client.apply(Kinds[manifest.kind], manifest)
      return yield* clientOf("operator", { token: Redacted.value(plane.token), as: OPERATOR })
    }),
    minor,
    kubelet: mockKubelet,
    // A real server does both by itself, and the scenarios wait for that.
    compact: Effect.void,
    bookmark: Effect.void,
  }
})

const live = { excludeTestServices: true, timeout: "2 minutes" }
const minor = serverMinor()

layer(ControlPlane.layer(), live)("the contract, on a real server", (it) => {
  const plain = Object.entries(scenarios.plain).filter(([name]) => minor >= 34 || !(name in recentValidation))
  perform(it, Object.fromEntries(plain), server, { concurrent: true })
})

/** In place of the scenarios of streaming lists, which an older server may not have. */
const fallback = {
  *"an informer that asks for a streaming list syncs all the same"({ client, namespace }) {
    const created = yield* client.create(Kinds.ConfigMap, { metadata: { name: "a" } })
    const kube = yield* Layer.build(Kube.layer())
    const informer = yield* Effect.provide(Informer.make(Kinds.ConfigMap, { namespace, streamingList: true }), kube)
    expect(yield* informer.list).toEqual([created])
  },
}

const uncached = ControlPlane.layer({
  apiServerFlags: ["--watch-cache=false", "--etcd-compaction-interval=3s"],
  controllerManager: true,
})

layer(uncached, live)("the contract, on a real server that compacts and collects garbage", (it) => {
  perform(
    it,
    { ...scenarios.uncached, ...scenarios.managed, ...(minor >= 34 ? scenarios.streaming : fallback) },
    server,
  )
})
