import { writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, layer } from "@effect/vitest"
import { Clock, Effect, Layer, Queue, Redacted, Stream } from "effect"
import { Client, Controller, Informer, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { onRealServer } from "../../support/realServer.js"

const { ConfigMap } = Kinds

layer(ControlPlane.layer(), onRealServer)("a token file on a real server", (it) => {
  it.scoped("two controllers that share its renewal each keep their field manager and their fields", () =>
    Effect.gen(function* () {
      const plane = yield* ControlPlane
      const [tokenFile, path] = ["token", "by-token"].map((name) => join(dirname(plane.kubeconfig), name))
      const clusters = [{ name: "c", cluster: { server: plane.server, "certificate-authority": plane.caFile } }]
      const contexts = [{ name: "c", context: { cluster: "c", user: "u" } }]
      writeFileSync(tokenFile, Redacted.value(plane.token))
      writeFileSync(
        path,
        JSON.stringify({ clusters, contexts, users: [{ name: "u", user: { tokenFile } }], "current-context": "c" }),
      )

      let ahead = 0
      const live = Clock.make()
      const clock = Object.create(live, { currentTimeMillis: { value: Effect.sync(() => Date.now() + ahead) } })
      const program = Effect.gen(function* () {
        const client = yield* Client
        yield* client.create(ConfigMap, { metadata: { name: "site" } })
        const applied = yield* Queue.unbounded()
        const ticks = yield* Effect.replicateEffect(Queue.unbounded(), 2)
        const apply = (key) => client.apply(ConfigMap, { metadata: { name: "shared" }, data: { [key]: String(ahead) } })
        for (const [i, name] of ["one", "two"].entries()) {
          yield* Effect.forkScoped(
            Controller.run({
              name,
              for: Informer.make(ConfigMap, { fields: "metadata.name=site" }),
              triggers: [Stream.fromQueue(ticks[i])],
              // The read is what meets the expired token.
              reconcile: (site) => Effect.all([client.get(ConfigMap, site), apply(name), applied.offer(name)]),
            }),
          )
        }
        yield* Queue.takeN(applied, 2)
        ahead = 61_000
        yield* Effect.forEach(ticks, (tick) => tick.offer("site"))
        yield* Queue.takeN(applied, 2)
        return yield* client.get(ConfigMap, { name: "shared" })
      })
      const { data, metadata } = yield* program.pipe(
        Effect.scoped,
        Effect.provide(Layer.provide(Kube.layer(), Kubeconfig.layer({ path }))),
        Effect.withClock(clock),
      )
      expect(data).toEqual({ one: "61000", two: "61000" })
      const owned = metadata.managedFields.map(
        ({ manager, fieldsV1 }) => `${manager} ${Object.keys(fieldsV1["f:data"])}`,
      )
      expect(owned.sort()).toEqual(["one f:one", "two f:two"])
    }),
  )
})
