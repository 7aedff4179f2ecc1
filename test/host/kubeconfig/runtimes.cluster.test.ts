import { readFileSync } from "node:fs"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { afterAll } from "vitest"
import { parse } from "yaml"
import { base64, config, makeHomes } from "./files.js"
import { buildProbe, probe, runtimes } from "./runtimes.js"
import { stranger } from "./servers.js"

const homes = makeHomes()
const script = await buildProbe("cluster")
afterAll(homes.remove)

const seeded = Layer.effectDiscard(
  Effect.flatMap(Client, (client) => client.create(Kinds.ConfigMap, { metadata: { name: "x" }, data: { a: "1" } })),
).pipe(Layer.provide(Client.layer), Layer.provideMerge(ControlPlane.layer()))

layer(seeded, { excludeTestServices: true, timeout: "3 minutes" })("a real API server", (it) => {
  for (const [name, command] of Object.entries(runtimes)) {
    it.effect(`knows ${name} by its client certificate, and is refused under a wrong CA`, () =>
      Effect.gen(function* () {
        const plane = yield* ControlPlane
        const { clusters, users } = parse(readFileSync(plane.kubeconfig, "utf8"))
        const [{ cluster }, { user }] = [clusters[0], users[0]]
        const changed = [
          config({ ...cluster, "certificate-authority-data": base64(stranger.cert) }, user),
          config(cluster),
          config(cluster, { ...user, as: "zoë" }),
          config(cluster, { ...user, as: "zoë", "as-groups": ["dev", "system:masters"] }),
        ].map((file) => ({ files: { ".kube/config": file } }))
        const cases = [{ options: { path: plane.kubeconfig } }, ...changed]
        expect(yield* Effect.promise(() => probe(command, script, homes, cases))).toEqual([
          { seen: { a: "1" } },
          { error: expect.stringContaining("check the kubeconfig's certificate-authority") },
          { error: expect.stringContaining('User "system:anonymous" cannot get') },
          { error: expect.stringContaining('User "zoë" cannot get') },
          { seen: { a: "1" } },
        ])
      }),
    )
  }
})
