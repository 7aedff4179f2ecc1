import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import { Deferred, Effect, Exit, Fiber, Layer, Scope } from "effect"
import { Client, Health, Informer, Kinds, Kube } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { onTestFinished } from "vitest"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { until } from "../../support/until.js"
import { admissionReview, gadget, mutating, recordingLogger, validating } from "../../webhook/stage.js"
import { cratesOf } from "../../webhook/versions.js"
import { authority, listen } from "../kubeconfig/servers.js"
import { call, registered } from "./call.js"

const allow = validating(() => Effect.void)
const SECRET = { name: "shop-webhook-tls" }
const serverOf = (options) =>
  WebhookServer.layer({ name: "shop", hooks: [allow], port: 0, url: (port) => `https://127.0.0.1:${port}`, ...options })
const start = (options) => Layer.build(serverOf(options))
const callRegistered = Effect.flatMap(registered("shop"), ({ clientConfig }) =>
  Effect.promise(() => call(clientConfig)),
)

const inMemory = (body) => {
  const { log, layer } = recordingLogger()
  return Effect.flatMap(Effect.all({ client: Client, cluster: TestCluster }), (services) =>
    Effect.gen(() => body({ ...services, log })),
  ).pipe(Effect.scoped, Effect.provide([Layer.provideMerge(Kube.layer(), TestCluster.layer()), layer]))
}

it.live("replicas that race share one certificate, and a restart reuses it without a write", () =>
  inMemory(function* ({ client, cluster }) {
    const serials = yield* Effect.scoped(
      Effect.gen(function* () {
        yield* Effect.all([start(), start(), start()], { concurrency: "unbounded" })
        const patches = yield* cluster.requests({ verb: "patch", resource: Kinds.ValidatingWebhookConfiguration })
        const configs = patches.flatMap(({ body }) => body.webhooks?.[0].clientConfig ?? [])
        expect(new Set(configs.map(({ url }) => url)).size).toBe(3)
        return yield* Effect.forEach(configs, (config) => Effect.promise(async () => (await call(config)).serial))
      }),
    )
    const before = yield* client.get(Kinds.Secret, SECRET)
    yield* start()
    expect(new Set(serials)).toEqual(new Set([(yield* callRegistered).serial]))
    expect(yield* client.get(Kinds.Secret, SECRET)).toEqual(before)
  }),
)

it.live("a recorded Secret of format 1 is served as it is", () =>
  inMemory(function* ({ client }) {
    const data = JSON.parse(readFileSync(new URL("secret-1.json", import.meta.url), "utf8"))
    yield* client.create(Kinds.Secret, { metadata: SECRET, data })
    yield* start()
    expect((yield* callRegistered).status).toBe(200)
    expect((yield* client.get(Kinds.Secret, SECRET)).data).toEqual(data)
  }),
)

it.live("both configurations are registered by Service, and a hook that is gone leaves nothing", () =>
  inMemory(function* ({ client }) {
    const options = {
      url: undefined,
      host: "127.0.0.1",
      shutdownDelay: 0,
      service: { name: "hooks", namespace: "ops" },
    }
    const pods = Webhook.validate({
      name: "pods.example.com",
      for: Kinds.Pod,
      handle: () => Effect.void,
      labels: "a=b",
    })
    const read = (kind) => Effect.map(client.get(kind, { name: "shop" }), ({ webhooks }) => webhooks)
    yield* Effect.scoped(start({ ...options, hooks: [mutating((it) => it), pods] }))
    expect(yield* read(Kinds.MutatingWebhookConfiguration)).toMatchObject([{ name: "defaults.example.com" }])
    expect(yield* read(Kinds.ValidatingWebhookConfiguration)).toMatchObject([
      {
        clientConfig: { service: { name: "hooks", namespace: "ops", port: 443, path: "/pods.example.com" } },
        failurePolicy: "Fail",
        sideEffects: "NoneOnDryRun",
        rules: [{ operations: ["CREATE", "UPDATE"], resources: ["pods"] }],
        objectSelector: { matchExpressions: [{ key: "a", operator: "In", values: ["b"] }] },
        namespaceSelector: {
          matchExpressions: [{ operator: "NotIn", values: ["ops", "kube-system", "kube-node-lease"] }],
        },
      },
    ])
    yield* start({ ...options, hooks: [pods], skipNamespaces: [] })
    expect(yield* read(Kinds.MutatingWebhookConfiguration)).toBeUndefined()
    expect((yield* registered("shop")).namespaceSelector).toEqual({})
  }),
)

it.live("a hook answers a review in another version that its server converts, with a patch for that version", () =>
  inMemory(function* ({ client }) {
    const { V1, All } = cratesOf("example.com")
    const handle = (it) => Effect.succeed({ ...it, spec: { ...it.spec, replicas: it.spec.replicas + 1 } })
    yield* start({ hooks: [Webhook.mutate({ name: "more.example.com", for: V1, handle }), Webhook.convert(All)] })
    const { webhooks } = yield* client.get(Kinds.MutatingWebhookConfiguration, { name: "shop" })
    const object = { apiVersion: "example.com/v1alpha1", kind: "Crate", ...gadget({ size: 1, extra: { id: "LARGE" } }) }
    const body = JSON.stringify(admissionReview({ object })).replace('"LARGE"', "9007199254740993")
    const { text } = yield* Effect.promise(() => call(webhooks[0].clientConfig, body))
    expect(JSON.parse(atob(JSON.parse(text).response.patch))).toEqual([{ op: "replace", path: "/spec/size", value: 2 }])
  }),
)

it.live("without match conditions, a start that fails leaves each hook's failurePolicy as it was", () =>
  inMemory(function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(404), { resource: Kinds.SelfSubjectReview, times: Infinity })
    yield* Effect.scoped(start())
    const policy = Effect.map(registered("shop"), ({ failurePolicy }) => failurePolicy)
    const provide = Layer.effectDiscard(Effect.flatMap(policy, Effect.fail))
    expect(yield* Effect.flip(Effect.scoped(start({ provide })))).toBe("Ignore")
    expect(yield* policy).toBe("Fail")
  }),
)

it.live("files are read again as they change, a half-written pair is passed over, and caBundle is left alone", () =>
  inMemory(function* ({ client, log }) {
    const folder = mkdtempSync(join(tmpdir(), "effect-kube-tls-"))
    onTestFinished(() => rmSync(folder, { recursive: true }))
    const files = { cert: join(folder, "tls.crt"), key: join(folder, "tls.key") }
    const save = (identity, half) => writeFileSync(files[half], `\ufeff${identity[half].replaceAll("\n", "\r\n")}`)
    const [first, second] = [authority.server(LOOPBACK), authority.server(LOOPBACK)]
    for (const half of ["cert", "key"]) save(first, half)
    const webhooks = [{ name: allow.name, clientConfig: { caBundle: btoa(authority.cert) } }]
    yield* client.create(Kinds.ValidatingWebhookConfiguration, { metadata: { name: "shop" }, webhooks })
    yield* start({ certificates: files })
    const { serial } = yield* callRegistered

    save(second, "cert")
    yield* until(
      "the mismatch is logged",
      Effect.sync(() => log.some((line) => line.includes("the key does not belong"))),
    )
    expect(yield* callRegistered).toMatchObject({ status: 200, serial })
    save(second, "key")
    yield* until(
      "the new one is served",
      Effect.map(callRegistered, (answer) => answer.serial !== serial),
    )
    expect((yield* client.list(Kinds.Secret)).items).toEqual([])
    expect(log.join()).not.toContain("PRIVATE KEY")
  }),
)

it.live("a stop fails readiness, and waits for the call in progress", () =>
  inMemory(function* () {
    const [started, proceed, scope] = [yield* Deferred.make(), yield* Deferred.make(), yield* Scope.make()]
    const probe = yield* Health.handler
    const ready = () => ["readyz", "readyz/webhook"].map((path) => probe(new Request(`http://pod/${path}`)).status)
    expect(ready()).toEqual([200, 503])
    const hooks = [validating(() => Effect.zipRight(Deferred.succeed(started, 0), proceed))]
    yield* Scope.extend(start({ hooks }), scope)
    expect(ready()).toEqual([200, 200])
    const answer = yield* Effect.fork(callRegistered)
    yield* started
    const stop = yield* Effect.fork(Scope.close(scope, Exit.void))
    yield* until(
      "it is not ready",
      Effect.sync(() => ready().join() === "503,503"),
    )
    yield* Deferred.succeed(proceed, 0)
    expect((yield* Fiber.join(answer)).status).toBe(200)
    yield* Fiber.join(stop)
  }),
)

it.live("a hook can use an informer of the resource that the same server converts", () =>
  inMemory(function* () {
    const { All } = cratesOf("example.com")
    class Crates extends Informer.Tag()("Crates", All) {}
    const count = Effect.flatMap(Crates, ({ list }) =>
      Effect.flatMap(list, (all) => Webhook.deny(`${all.length} crates`)),
    )
    yield* start({ hooks: [validating(() => count), Webhook.convert(All)], provide: Crates.layer })
    expect((yield* callRegistered).text).toContain("0 crates")
  }),
)

it.live.each([
  ["somebody else's", { "tls.crt": btoa("theirs") }, "somebody else's data"],
  ["of a later format", { "state.json": btoa('{"version":2}') }, "from a later release"],
  ["damaged", { "state.json": btoa('{"ca":{"key":"hunter2"') }, "damaged"],
])("a Secret that is %s is refused and left alone", ([, data, why]) =>
  inMemory(function* ({ client }) {
    const secret = yield* client.create(Kinds.Secret, { metadata: SECRET, data })
    const failure = yield* Effect.flip(start())
    expect(failure).toMatchObject({
      _tag: "WebhookServerError",
      reason: "Secret",
      detail: expect.stringContaining(why),
    })
    expect(JSON.stringify(failure)).not.toContain("hunter2")
    expect(yield* client.get(Kinds.Secret, SECRET)).toEqual(secret)
  }),
)

it.live("a refusal that quotes the Secret shows no key", () =>
  inMemory(function* ({ cluster }) {
    const { key } = authority.server(LOOPBACK)
    const message = `policy refused ${btoa(key)} and ${JSON.stringify(key)}`
    yield* cluster.inject(Fault.fail(403, { message }), { verb: "patch", resource: Kinds.Secret })
    const shown = JSON.stringify(yield* Effect.flip(start()))
    expect(shown).toContain("policy refused")
    for (const part of [...key.split("\n").slice(1, -2), btoa(key).slice(40, 80)]) expect(shown).not.toContain(part)
  }),
)

it.live("a port in use is a typed error, and nothing is registered", () =>
  inMemory(function* ({ client }) {
    const { port, close } = yield* Effect.promise(() => listen(createServer()))
    onTestFinished(close)
    expect(yield* Effect.flip(start({ port }))).toMatchObject({ _tag: "WebhookServerError", reason: "Listen" })
    expect((yield* client.list(Kinds.ValidatingWebhookConfiguration)).items).toEqual([])
  }),
)

it.live.each([
  ["name", { name: "Shop" }],
  ["url", { url: undefined }],
  ["url", { service: { name: "both" } }],
  ["url", { url: "http://127.0.0.1:1" }],
  ["url", { url: "https://ada:hunter2@127.0.0.1:1" }],
  ["url", { url: "https://127.0.0.1:0" }],
  ["subresources", { hooks: [validating(() => Effect.void, { subresources: ["pods/exec"] })] }],
  ["subresources", { hooks: [mutating((it) => it, { subresources: ["eviction"] })] }],
  ["scale", { hooks: [validating(() => Effect.void, { subresources: ["scale"] })] }],
  ["scale", { hooks: [validating(() => Effect.void, { scale: true })] }],
  ["matchConditions", { hooks: [validating(() => Effect.void, { matchConditions: ["true"] })] }],
  ["port", { port: 70_000 }],
  ["service.name", { url: undefined, service: { name: "a.b" } }],
  ["certificates.lifetime", { certificates: { lifetime: "1 second" } }],
  ["certificates.caLifetime", { certificates: { caLifetime: "91 days" } }],
  ["certificates.cert", { certificates: { key: "tls.key" } }],
  ["certificates.key", { certificates: { cert: "tls.crt", key: "-----BEGIN PRIVATE KEY-----hunter2" } }],
])("a bad %s is refused before any request: %j", ([field, options]) =>
  inMemory(function* ({ cluster }) {
    const failure = yield* Effect.flip(start(options))
    expect(failure).toMatchObject({ _tag: "InvalidInput", field })
    expect(failure.message).not.toContain("hunter2")
    expect(yield* cluster.requests()).toEqual([])
  }),
)
