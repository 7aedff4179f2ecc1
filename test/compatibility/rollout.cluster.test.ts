import { writeFileSync } from "node:fs"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer, Logger, LogLevel } from "effect"
import { Client, Crd, Health, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { webhooks } from "../../docs/examples/website/hooks.js"
import { AllWebsites, OldWebsite } from "../../docs/examples/website/versions.js"
import { Website } from "../../docs/examples/website/Website.js"
import { kubectl, launch, output } from "../examples/processes.js"
import { startService } from "../host/webhook-server/service.js"
import { kubeconfigOf } from "../support/accounts.js"
import { realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { recordingLogger } from "../webhook/stage.js"
import { checkOutWebsite, REPLICA } from "./checkout.js"
import { RELEASES } from "./release.js"

const [last, today] = [checkOutWebsite(RELEASES.at(-1)), checkOutWebsite()]
const { Secret, Lease, MutatingWebhookConfiguration: Mutating, ValidatingWebhookConfiguration: Validating } = Kinds
const account = { namespace: "website-system", name: "website" }

/** Starts a replica, and puts it behind the Service once it serves. */
const startReplica = (release, service, env) =>
  Effect.gen(function* () {
    const STATE = `${(yield* ControlPlane).kubeconfig}.state`
    const { child, printed, exited } = yield* launch(REPLICA, { ...env, STATE }, release)
    const log = () => printed.join("")
    const announced = Effect.sync(() => /webhooks of website on port (\d+)/.exec(log())?.[1])
    const port = Number(yield* Effect.tapError(until("it serves", announced), () => Effect.logError(log())))
    service.ready.push(port)
    const stop = Effect.suspend(() => {
      service.ready.splice(service.ready.indexOf(port), 1)
      child.kill("SIGTERM")
      return exited
    })
    return { log, stop }
  })

/** Repeats a write until `stop`, which gives the messages of those that failed. */
const steadily = (write) =>
  Effect.gen(function* () {
    const failures = []
    let [count, isStopping] = [0, false]
    const fiber = yield* Effect.forkScoped(
      Effect.gen(function* () {
        while (!isStopping) {
          yield* Effect.catchAll(write(++count), ({ message }) => Effect.sync(() => failures.push(message)))
          yield* Effect.sleep(250)
        }
      }),
    )
    const stop = Effect.suspend(() => {
      isStopping = true
      return Effect.as(Fiber.join(fiber), failures)
    })
    return { stop, count: () => count }
  })

it.scopedLive(
  "the Website operator is rolled from the last release to today's and uninstalled, and no write fails",
  () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { kubeconfig } = yield* ControlPlane
      const service = yield* Effect.promise(startService)
      const SERVICE_PORT = String(service.port)
      const file = `${kubeconfig}.json`

      /** With no nodes, the API server can reach only a Service that is a name for this machine. */
      const applyManifestsOf = (cwd) =>
        Effect.suspend(() => {
          const env = { SERVICE_PORT, PRINT_MANIFESTS: "yes" }
          const spec = { type: "ExternalName", externalName: "localhost", ports: [{ port: service.port }] }
          return Effect.flatMap(output(process.execPath, ["--import", "tsx", REPLICA], env, cwd), (text) => {
            const items = JSON.parse(text).map((it) => (it.kind === "Service" ? { ...it, spec } : it))
            writeFileSync(file, JSON.stringify({ apiVersion: "v1", kind: "List", items }))
            const pruning = ["--prune", "--applyset=release", "-n", account.namespace]
            return kubectl(["apply", "--validate=false", "-f", file, ...pruning], { KUBECTL_APPLYSET: "true" })
          })
        })
      yield* client.create(Kinds.Namespace, { metadata: { name: account.namespace } })
      yield* applyManifestsOf(last)
      const env = { SERVICE_PORT, KUBECONFIG: yield* kubeconfigOf(account) }
      const old = yield* Effect.all(
        [0, 1].map(() => startReplica(last, service, env)),
        { concurrency: 2 },
      )

      const site = (name, spec) => ({ metadata: { name }, spec: { image: "nginx:1", ...spec } })
      const reconciled = (replicas, name) =>
        until(
          `${name} is reconciled`,
          Effect.sync(() => replicas.some(({ log }) => log().includes(`Reconciled default/${name}\n`))),
        )
      const isGuarded = Effect.map(
        Effect.flip(client.create(Website, site("bad", { image: "a:latest" }), { dryRun: true })),
        ({ message }) => message.includes("not latest"),
      )
      yield* until("the hooks are called", isGuarded)
      yield* client.create(Website, site("resting"))
      yield* reconciled(old, "resting")
      const kept = Effect.all([
        Effect.map(client.get(Secret, { ...account, name: "website-webhook-tls" }), ({ metadata, data }) => [
          metadata.uid,
          data,
        ]),
        ...[Lease, Mutating, Validating].map((kind) =>
          Effect.map(client.get(kind, kind.namespaced ? account : { name: "website" }), ({ metadata }) => metadata.uid),
        ),
      ])
      const before = yield* kept

      const inOldVersion = yield* steadily((n) => client.apply(OldWebsite, site("converted", { greeting: `${n}` })))
      const inHub = yield* steadily((n) => client.apply(Website, site(`site-${n >> 3}`, { greeting: `${n}` })))
      yield* applyManifestsOf(today)
      const current = []
      for (const replica of old) {
        current.push(yield* startReplica(today, service, env))
        expect(yield* replica.stop).toBe(0)
      }
      yield* client.create(Website, site("later"))
      yield* reconciled(current, "later")
      expect(yield* isGuarded).toBe(true)
      expect(yield* kept).toEqual(before)
      expect(yield* inOldVersion.stop).toEqual([])
      // The release's `owns` are `children` today, so its checkpoint must not spare a Website whose children lack labels.
      yield* reconciled(current, "resting")
      const logs = current.map(({ log }) => log()).join("")
      expect(logs.match(/(WARN|ERROR).*/g)).toEqual([expect.stringContaining("is of another set of sources")])

      // The manual's steps: drop the versions that need the converter, and delete all but the definition.
      yield* Crd.migrate(AllWebsites)
      yield* Crd.install(Website, { dropVersions: ["v1alpha1"] })
      yield* kubectl(["delete", "-f", file, "-l", "app.kubernetes.io/component=operator"])
      yield* Effect.all(
        current.map(({ stop }) => stop),
        { concurrency: 2 },
      )
      yield* client.apply(Website, site("converted", { replicas: 2 }))
      expect(yield* inHub.stop).toEqual([])
      for (const kind of [Mutating, Validating]) expect((yield* client.list(kind)).items).toEqual([])
      const written = Array.from({ length: (inHub.count() >> 3) + 1 }, (_, n) => `site-${n}`)
      const { items } = yield* client.list(Website)
      expect(items.map(({ metadata }) => metadata.name)).toEqual(["converted", "later", "resting", ...written].sort())
    }).pipe(Effect.scoped, Effect.provide(realServer())),
)

it.scopedLive("a hook that the last release lacks is registered once its replica has gone, and no write fails", () =>
  Effect.gen(function* () {
    const client = yield* Client
    const service = yield* Effect.promise(startService)
    const url = `https://127.0.0.1:${service.port}`
    const old = yield* startReplica(last, service, { URL: url, KUBECONFIG: (yield* ControlPlane).kubeconfig })
    const create = (greeting) =>
      client.create(Website, { metadata: { name: "a" }, spec: { image: "nginx:1", greeting } }, { dryRun: true })
    yield* until(
      "the hooks are called",
      Effect.map(create(), ({ spec }) => spec.greeting),
    )
    const writes = yield* steadily(() => create("hi"))

    const polite = Webhook.validate({
      name: "polite.example.com",
      for: Website,
      handle: ({ spec }) => (spec.greeting === "go away" ? Webhook.deny("is rude") : Effect.void),
    })
    const { log, layer } = recordingLogger()
    const options = { name: "website", hooks: [...webhooks.hooks, polite], url, port: 0 }
    yield* Layer.build(WebhookServer.layer(options)).pipe(
      Logger.withMinimumLogLevel(LogLevel.Info),
      Effect.provide(layer),
    )
    service.ready.push(Number(/on port (\d+)/.exec(log.join())[1]))
    // Long enough for two looks, after which a hook that all seemed to serve would be added.
    yield* Effect.sleep("7 seconds")
    expect((yield* Health.report).webhookServers).toMatchObject([{ waitingHooks: [polite.name] }])
    yield* create("go away")

    yield* old.stop
    expect((yield* until("the hook is called", Effect.flip(create("go away")))).message).toContain("is rude")
    expect(yield* writes.stop).toEqual([])
  }).pipe(Effect.scoped, Effect.provide(realServer())),
)
