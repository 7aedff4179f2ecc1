import { expect, layer } from "@effect/vitest"
import { Effect, Either, Exit, Layer, Logger, LogLevel, Scope } from "effect"
import { Client, Crd, Deploy, Health, Kinds, Kube, Manifests } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { isAnotherCaller } from "../../../src/host/webhook-server/exemption.js"
import { kubectl } from "../../examples/processes.js"
import { kubeconfigOf } from "../../support/accounts.js"
import { onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { gadget, gadgetOf, recordingLogger } from "../../webhook/stage.js"
import { cratesOf } from "../../webhook/versions.js"
import { registered } from "./call.js"

const { ValidatingWebhookConfiguration: Validating, MutatingWebhookConfiguration: Mutating } = Kinds
const Live = Layer.merge(
  realServer({ apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"] }),
  Logger.minimumLogLevel(LogLevel.None),
)
const serverOf = (name, hooks, options) =>
  WebhookServer.layer({ name, hooks, port: 0, url: (port) => `https://127.0.0.1:${port}`, ...options })

/** Gives the effect that stops it. */
const run = (server) =>
  Effect.gen(function* () {
    const scope = yield* Effect.acquireRelease(Scope.make(), (own) => Scope.close(own, Exit.void))
    yield* Layer.buildWithScope(server, scope)
    return Scope.close(scope, Exit.void)
  })

/** Gadgets of a group of their own, a hook that refuses one color, and whether the server takes a color. */
const stage = (group) =>
  Effect.gen(function* () {
    const client = yield* Client
    const Gadget = gadgetOf(`${group}.example.com`)
    yield* Crd.install(Gadget)
    const refusing = (color) =>
      Webhook.validate({
        name: "rules.example.com",
        for: Gadget,
        handle: ({ spec }) => (spec.color === color ? Webhook.deny("not that color") : Effect.void),
      })
    const takes = (color) => Effect.isSuccess(client.create(Gadget, gadget({ color }), { dryRun: true }))
    return { client, Gadget, refusing, takes, refuses: (color) => Effect.negate(takes(color)) }
  })

const manifestsOf = (name, hooks, options) =>
  Either.getOrThrow(Deploy.manifests({ name, image: "a:1", webhooks: { name, hooks, service: { name } }, ...options }))

/** Applies an operator's manifests, and runs its server with only the rights that they give. */
const install = (name, hooks, namespace, options) =>
  Effect.gen(function* () {
    const manifests = manifestsOf(name, hooks, { namespace, createNamespace: true })
    yield* Manifests.apply(manifests)
    const kube = Layer.provide(Kube.layer(), Kubeconfig.layer({ path: yield* kubeconfigOf({ namespace, name }) }))
    const start = run(Layer.provide(serverOf(name, hooks, options), kube))
    return { manifests, start, stop: yield* start }
  })

layer(Live, onRealServer)("a webhook server's registration on a real server", (it) => {
  const test = (name, body) => it.scoped(name, () => Effect.gen(body), { concurrent: true })

  test("two installations keep their own hooks, and deleting one's manifests removes only its own", function* () {
    const { client, refusing, takes, refuses } = yield* stage("two")
    const first = yield* install("two", [refusing("red")], "two-system")
    const second = yield* install("two", [refusing("blue")], "elsewhere")
    yield* until("both are called", Effect.every(["red", "blue"], refuses))
    expect(yield* takes("green")).toBe(true)

    yield* Manifests.delete(second.manifests)
    yield* second.stop
    yield* until("the second's hook is gone", takes("blue"))
    expect(yield* refuses("red")).toBe(true)
    yield* Manifests.delete(first.manifests)
    yield* first.stop
    for (const kind of [Mutating, Validating]) {
      const { items } = yield* client.list(kind)
      expect(items.filter(({ metadata }) => metadata.name.startsWith("two"))).toEqual([])
    }
  })

  test("without manifests, a second installation leaves the first's configuration alone, even an unmarked one", function* () {
    const { client, refusing, takes, refuses } = yield* stage("bare")
    const start = (namespace, color) => run(serverOf("bare", [refusing(color)], { namespace }))
    const unmark = client.patch(
      Validating,
      { name: "bare" },
      { type: "merge", body: { metadata: { annotations: null } } },
    )
    yield* client.create(Kinds.Namespace, { metadata: { name: "bare" } })
    const stop = yield* start("default", "red")
    const before = yield* unmark
    yield* start("bare", "blue")
    yield* until("both are called", Effect.every(["red", "blue"], refuses))
    expect(yield* client.get(Validating, { name: "bare" })).toEqual(before)
    // At another port, the first knows its own by the CA.
    yield* stop
    yield* start("default", "red")
    yield* until("both answer", takes("green"))
  })

  test("a configuration under the plain name stays in use, and is owned by the one in the manifests", function* () {
    const { client, refusing } = yield* stage("kept")
    yield* client.create(Kinds.Namespace, { metadata: { name: "ops" } })
    yield* Effect.flatten(run(serverOf("kept", [refusing("red")], { namespace: "ops" })))
    yield* install("kept", [refusing("red")], "ops")
    const [inUse, listed] = yield* Effect.forEach(["kept", "kept.ops"], (name) => client.get(Validating, { name }))
    expect([inUse.webhooks.length, listed.webhooks]).toEqual([1, undefined])
    expect(inUse.metadata.ownerReferences).toMatchObject([{ uid: listed.metadata.uid }])
  })

  test("a configuration that is deleted or emptied is reported, and put back", function* () {
    const { client, refusing, refuses } = yield* stage("lost")
    yield* Manifests.apply(manifestsOf("lost", [refusing("red")]))
    const kube = Layer.provide(
      Kube.layer(),
      Kubeconfig.layer({ path: yield* kubeconfigOf({ namespace: "lost-system", name: "lost" }) }),
    )
    const { log, layer } = recordingLogger()
    const server = yield* Layer.build(Layer.provideMerge(serverOf("lost", [refusing("red")]), kube)).pipe(
      Logger.withMinimumLogLevel(LogLevel.Warning),
      Effect.provide(layer),
    )
    const health = Effect.provide(Health.report, server)
    const isReady = Effect.map(health, ({ ready }) => ready)
    const ref = { name: "lost" }
    const { labels } = (yield* client.get(Validating, ref)).metadata
    for (const lose of [
      client.delete(Validating, ref),
      client.patch(Validating, ref, { type: "merge", body: { webhooks: [] } }),
    ]) {
      yield* lose
      yield* until("it is not ready", Effect.negate(isReady))
      expect((yield* health).webhookServers).toMatchObject([{ lostHooks: ["rules.example.com"] }])
      yield* until(
        "it is mended",
        Effect.every([isReady, refuses("red")], (probe) => probe),
      )
    }
    expect(log).toEqual(Array(2).fill(expect.stringMatching(/^WARN.*rules.example.com has vanished/i)))
    expect((yield* client.get(Validating, ref)).metadata.labels).toEqual(labels)
  })

  test("a dead operator's `provide` can write a hooked kind, and nobody else can meanwhile", function* () {
    const { client, Gadget, refusing, takes, refuses } = yield* stage("seed")
    const { stop } = yield* install("seed", [refusing("red")], "seed-system")
    yield* until("it is called", refuses("red"))
    yield* stop
    const options = { namespace: "seed-system", createNamespace: true, permissions: { creates: [Gadget] } }
    yield* Manifests.apply(manifestsOf("seed", [refusing("red")], options))
    const provide = Layer.effectDiscard(
      Effect.gen(function* () {
        yield* (yield* Client).create(Gadget, gadget({}, { name: "seed" }))
        expect(yield* takes("green")).toBe(false)
      }),
    )
    const kube = Layer.provide(
      Kube.layer(),
      Kubeconfig.layer({ path: yield* kubeconfigOf({ namespace: "seed-system", name: "seed" }) }),
    )
    yield* run(Layer.provide(serverOf("seed", [refusing("red")], { provide }), kube))
    yield* client.get(Gadget, { name: "seed", namespace: "seed-system" })
    expect((yield* registered("seed")).matchConditions).toBeUndefined()
  })

  test("an exemption for one Pod does not cover another caller of the same name", function* () {
    const { client, Gadget, refuses } = yield* stage("pod")
    const { userInfo } = JSON.parse(yield* kubectl(["auth", "whoami", "-o", "json"])).status
    const expression = isAnotherCaller({ ...userInfo, extra: { "authentication.kubernetes.io/pod-uid": ["1"] } })
    const matchConditions = [{ name: "another", expression }]
    const handle = () => Webhook.deny("it was called")
    yield* run(serverOf("pod", [Webhook.validate({ name: "pod.example.com", for: Gadget, matchConditions, handle })]))
    yield* until("it is called", refuses("red"))
    expect((yield* Effect.flip(client.create(Gadget, gadget({})))).message).toContain("it was called")
  })

  test("a dead operator with a hook on its own Secret starts again when a renewal is due", function* () {
    const client = yield* Client
    const namespace = "renewal"
    yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
    const namespaceLabels = { "kubernetes.io/metadata.name": namespace }
    const hook = Webhook.validate({
      name: "keys.example.com",
      for: Kinds.Secret,
      namespaceLabels,
      handle: () => Effect.void,
    })
    const start = run(serverOf("renewal", [hook], { namespace, certificates: { lifetime: "5 seconds" } }))
    const certificate = Effect.map(
      client.get(Kinds.Secret, { namespace, name: "renewal-webhook-tls" }),
      ({ data }) => data["tls.crt"],
    )
    yield* Effect.flatten(start)
    const before = yield* certificate
    yield* Effect.sleep("4 seconds")
    yield* start
    expect(yield* certificate).not.toBe(before)
  })

  test("a dead operator with a converter and a hook on definitions starts again", function* () {
    const client = yield* Client
    const { All, Alpha } = cratesOf("again.example.com")
    const matchConditions = [{ name: "ours", expression: "request.name == 'crates.again.example.com'" }]
    const hook = Webhook.validate({
      name: "definitions.example.com",
      for: Kinds.CustomResourceDefinition,
      matchConditions,
      handle: () => Effect.void,
    })
    const start = run(serverOf("again", [hook, Webhook.convert(All)]))
    yield* Effect.flatten(start)
    const touch = client.patch(
      Kinds.CustomResourceDefinition,
      { name: "crates.again.example.com" },
      { type: "merge", body: {} },
    )
    yield* until("the dead hook blocks", Effect.isFailure(touch))
    yield* start
    yield* until("it converts", client.create(Alpha, gadget({ size: 1 })))
    expect((yield* registered("again")).matchConditions).toEqual(matchConditions)
  })
})
