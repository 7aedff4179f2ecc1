import { writeFileSync } from "node:fs"
import { expect, layer } from "@effect/vitest"
import { Effect, Either, Layer, Logger, LogLevel } from "effect"
import { Client, Crd, CustomResource, Deploy, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { kubectl } from "../examples/processes.js"
import { onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { gadget } from "../webhook/stage.js"
import { cratesOf } from "../webhook/versions.js"

const Live = Layer.merge(realServer(), Logger.minimumLogLevel(LogLevel.None))

layer(Live, onRealServer)("a definition in the manifests", (it) => {
  for (const [name, flags] of Object.entries({ client: [], server: ["--server-side", "--force-conflicts"] })) {
    it.scoped(`a ${name}-side apply adds a converter, and drops no version until it has been migrated`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const { Beta, V1, All } = cratesOf(`${name}.example.com`)
        const file = `${(yield* ControlPlane).kubeconfig}.${name}.json`
        /** Gives what kubectl printed, or what it complained of. */
        const release = (resource, hooks) =>
          Effect.suspend(() => {
            const options = {
              name,
              image: "a:1",
              definitions: [resource],
              webhooks: { name, hooks, service: { name } },
            }
            const items = Either.getOrThrow(Deploy.manifests(options)).filter(({ kind }) => /Definition/.test(kind))
            expect(items).toHaveLength(1)
            writeFileSync(file, JSON.stringify(items[0]))
            const apply = kubectl(["apply", "--validate=false", "-f", file, ...flags])
            return Effect.catchAllDefect(apply, ({ stderr }) => Effect.succeed(stderr))
          })
        const state = Effect.map(
          client.get(Kinds.CustomResourceDefinition, { name: `crates.${name}.example.com` }),
          ({ spec }) => `${spec.versions.map((it) => it.name)} ${spec.conversion.strategy}`,
        )

        yield* release(V1, [])
        yield* until("it is served", client.create(V1, gadget({ replicas: 1 })))
        const hooks = [Webhook.convert(All)]
        yield* release(All, hooks)
        yield* Layer.build(WebhookServer.layer({ name, hooks, port: 0, url: (port) => `https://127.0.0.1:${port}` }))
        // No object is ever stored as v1beta1, but this one's managedFields name it.
        yield* until("it converts", client.apply(Beta, gadget({ color: "red" }), { fieldManager: "helm" }))

        const fewer = CustomResource.versions({ hub: V1, spokes: All.spokes.slice(0, 1) })
        expect(yield* release(fewer, [Webhook.convert(fewer)])).toContain("storedVersions")
        expect(yield* release(V1, [])).toContain("storedVersions")
        expect(yield* state).toBe("v1,v1alpha1,v1beta1 Webhook")

        yield* Crd.migrate(All)
        yield* Crd.install(V1, { dropVersions: ["v1alpha1", "v1beta1"] })
        expect(yield* release(V1, [])).not.toMatch(/invalid|error/i)
        expect(yield* state).toBe("v1 None")
        expect((yield* client.apply(V1, gadget({ color: "red" }))).spec).toEqual({ replicas: 1, color: "red" })
      }),
    )
  }
})
