import { expect, it } from "@effect/vitest"
import { Effect, Exit, Fiber, Layer, Logger, LogLevel, Scope } from "effect"
import { Client, Kinds, Kube } from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { certificatesIn } from "../../../src/host/pem.js"
import { realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { gadget } from "../../webhook/stage.js"
import { cratesOf } from "../../webhook/versions.js"
import { registered } from "./call.js"
import { startService } from "./service.js"

it.scopedLive("two replicas fail no call through a renewal, a change of CA and a rolling restart", () =>
  Effect.gen(function* () {
    const client = yield* Client
    const { Alpha, V1, All } = cratesOf("example.com")
    const service = yield* Effect.promise(startService)

    const startReplica = (color) =>
      Effect.gen(function* () {
        const handle = (crate) => Effect.succeed({ ...crate, spec: { ...crate.spec, color } })
        const hooks = [
          Webhook.mutate({ name: "sign.example.com", for: V1, handle }),
          Webhook.validate({ name: "rules.example.com", for: V1, handle: () => Effect.void }),
          Webhook.convert(All),
        ]
        let port = 0
        const url = (own) => {
          port = own
          return `https://127.0.0.1:${service.port}`
        }
        const certificates = { lifetime: "15 seconds", caLifetime: "30 seconds" }
        const server = WebhookServer.layer({ name: "crates", hooks, port, url, certificates, shutdownDelay: 1000 })
        const scope = yield* Effect.acquireRelease(Scope.make(), (own) => Scope.close(own, Exit.void))
        yield* Layer.buildWithScope(Layer.provide(server, Kube.layer()), scope)
        service.ready.push(port)
        return Effect.suspend(() => {
          service.ready.splice(service.ready.indexOf(port), 1)
          return Scope.close(scope, Exit.void)
        })
      })
    const stops = yield* Effect.forEach(["a", "b"], startReplica, { concurrency: 2 })

    // Written in the old version, it is converted, mutated and validated.
    const create = client.create(Alpha, gadget({ size: 1 }), { dryRun: true })
    yield* until(
      "the hooks are called",
      Effect.map(create, ({ spec }) => spec.color),
    )
    const answeredBy = new Set()
    const call = Effect.map(create, ({ spec }) => answeredBy.add(spec.color))

    const [firstCa] = certificatesIn(atob((yield* registered("crates")).clientConfig.caBundle))
    const served = new Set()
    yield* Effect.gen(function* () {
      for (let bundle = firstCa; bundle.includes(firstCa); ) {
        yield* call
        yield* Effect.promise(service.hangUp)
        yield* Effect.sleep(100)
        served.add((yield* client.get(Kinds.Secret, { name: "crates-webhook-tls" })).data["tls.crt"])
        bundle = atob((yield* registered("crates")).clientConfig.caBundle)
      }
    }).pipe(Effect.timeout("1 minute"))
    // The first, its renewal, and one from the new CA.
    expect(served.size).toBeGreaterThanOrEqual(3)
    expect(answeredBy).toEqual(new Set(["a", "b"]))

    const traffic = yield* Effect.fork(Effect.all([call, call, call].map(Effect.forever), { concurrency: 3 }))
    for (const [index, stop] of stops.entries()) {
      yield* startReplica(`new-${index}`)
      yield* stop
    }
    answeredBy.clear()
    yield* call
    expect(yield* Fiber.poll(traffic)).toMatchObject({ _tag: "None" })
    yield* Fiber.interrupt(traffic)
    expect([...answeredBy].filter((color) => !color?.startsWith("new-"))).toEqual([])
  }).pipe(Effect.scoped, Effect.provide(realServer()), Logger.withMinimumLogLevel(LogLevel.Warning)),
)
