import { expect, layer } from "@effect/vitest"
import { Effect, Fiber, Layer, Option, Schedule } from "effect"
import { Client, Controller, Discovery, Informer, Kinds, Kube, Manifests, Resource, Wait } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { define, isGone, OPEN, observed, onRealServer, realServer, versionOf } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { configMap, custom } from "../manifests/scenarios.js"
import { conditions } from "./readinessCases.js"

const HOLD = { metadata: { finalizers: ["example.com/hold"] } }
const merge = (resource, name, body, options?) =>
  Effect.flatMap(Client, (client) => client.patch(resource, { name }, { type: "merge", body }, options))
const lasts = (wait) => Effect.map(Effect.timeoutOption(wait, "500 millis"), Option.isNone)
const inV2 = (resource) => Resource.make({ ...resource, version: "v2" })

/** Stops serving `v1`, and leaves the other versions as they are. */
const retire = (resource) =>
  Effect.gen(function* () {
    const client = yield* Client
    const body = [{ op: "replace", path: "/spec/versions/0/served", value: false }]
    yield* client.patch(
      Kinds.CustomResourceDefinition,
      { name: `${resource.plural}.example.com` },
      { type: "json", body },
    )
    yield* until("v1 is not served", Effect.isFailure(client.list(resource)))
    const isListed = ({ kind, version }) => kind === resource.kind && version === "v1"
    yield* until(
      "discovery says so",
      Effect.map(Discovery.refresh, ({ resources }) => !resources.some(isListed)),
    )
  })

/** Runs an effect as a user who may do anything with `example.com`, and nothing with definitions. */
const asTenant = (effect) =>
  Effect.gen(function* () {
    const client = yield* Client
    const metadata = { name: "tenant" }
    yield* client.apply(Kinds.Role, {
      metadata,
      rules: [{ apiGroups: ["example.com"], resources: ["*"], verbs: ["*"] }],
    })
    const binding = { metadata, roleRef: { kind: "Role", ...metadata }, subjects: [{ kind: "User", ...metadata }] }
    yield* client.apply(Kinds.RoleBinding, binding)
    const aroundRequest = (request, next) =>
      next({ ...request, headers: { ...request.headers, "impersonate-user": "tenant" } })
    return yield* observed(
      function* () {
        return yield* effect
      },
      [{ name: "tenant", aroundRequest }],
    )
  })

layer(realServer(), onRealServer)("on a real server", (it) => {
  const test = (name, body) => it.scoped(name, () => Effect.flatMap(Client, (client) => Effect.gen(() => body(client))))

  test("an object whose version is no longer served is deleted and awaited through another", function* (client) {
    const Moved = yield* define("Moved", [versionOf("v1"), versionOf("v2")])
    const [held] = yield* Manifests.apply([custom("Moved", "held", HOLD), custom("Moved", "a"), custom("Moved", "b")])
    const underWay = yield* Effect.fork(Wait.deleted(Moved, held))
    // This connection's discovery is out of date, since another one changes the definition.
    yield* Effect.provide(
      retire(Moved),
      Kube.layer().pipe(Layer.provide(Kubeconfig.layer({ path: (yield* ControlPlane).kubeconfig }))),
    )
    yield* Manifests.delete([custom("Moved", "a")])
    yield* Discovery.refresh
    const deleted = yield* Manifests.delete([custom("Moved", "b"), held])
    expect((yield* client.list(inV2(Moved))).items.map(({ metadata }) => metadata.name)).toEqual(["held"])
    const waits = [Wait.deleted(Moved, held), Wait.allDeleted(deleted), Fiber.join(underWay)]
    expect(yield* Effect.forEach(waits, lasts, { concurrency: 3 })).toEqual([true, true, true])
    yield* merge(inV2(Moved), "held", { metadata: { finalizers: null } })
    yield* Effect.all(waits)
  })

  test("with no version served, only the absence of the definition proves that an object is gone", function* (client) {
    const Hidden = yield* define("Hidden")
    const [hidden] = yield* Manifests.apply([custom("Hidden", "a")])
    yield* retire(Hidden)
    const errorOf = (attempt) => Effect.map(Effect.flip(attempt), ({ failures }) => failures[0].error.message)
    expect(yield* errorOf(Manifests.delete([hidden]))).toContain("its definition exists")
    expect(yield* errorOf(asTenant(Manifests.delete([hidden])))).toContain("only its definition can tell")
    expect((yield* Effect.flip(Wait.allDeleted([hidden])))._tag).toBe("UnknownResource")
    expect(yield* lasts(Wait.deleted(Hidden, hidden))).toBe(true)
    yield* client.delete(Kinds.CustomResourceDefinition, { name: "hiddens.example.com" })
    yield* Wait.deleted(Hidden, hidden)
    yield* Wait.allDeleted(yield* Manifests.delete([hidden]))
  })

  test("a controller whose version is retired removes its finalizer, and runs no onGone for a live object", function* (client) {
    const Served = yield* define("Served", [versionOf("v1"), versionOf("v2")])
    const labels = { app: "a" }
    for (const name of ["deleted", "left"]) yield* client.create(Served, { metadata: { name, labels } })
    const [retired, seen, gone] = [yield* Effect.makeLatch(), new Set(), []]
    const after = (note) =>
      Effect.zipRight(
        Effect.sync(() => seen.add(note)),
        retired.await,
      )
    const finalizing = Controller.run({
      name: "finalizing",
      for: Informer.make(Served, { fields: { "metadata.name": "deleted" } }),
      finalizer: "example.com/ours",
      reconcile: () => Effect.sync(() => seen.add("finalizer")),
      cleanup: () => after("cleanup"),
    })
    const informer = yield* Informer.make(Served, { labels, fields: { "metadata.name": "left" } })
    const leaving = Controller.run({
      name: "leaving",
      for: Effect.succeed(informer),
      reconcile: () => after("reconcile"),
      onGone: (name) => Effect.sync(() => gone.push(name)),
    })
    yield* observed(function* ({ log }) {
      yield* Effect.forkScoped(Effect.all([finalizing, leaving], { concurrency: 2 }))
      yield* until(
        "both have run",
        Effect.sync(() => seen.size === 2),
      )
      yield* client.delete(Served, { name: "deleted" })
      yield* merge(Served, "left", { metadata: { labels: null } })
      yield* until(
        "both are seen",
        Effect.map(informer.list, (objects) => objects.length === 0 && seen.has("cleanup")),
      )
      yield* retire(Served)
      yield* retired.open
      yield* until(
        "the departure is checked",
        Effect.sync(() => gone.length > 0 || log.join().includes("served as v2")),
      )
      expect(gone).toEqual([])
      yield* until("the finalizer is removed", isGone(inV2(Served), "deleted"))
    })
  })

  test("a custom object whose definition declares conditions waits for its controller, whoever asks", function* () {
    const status = { type: "object", properties: { conditions: { type: "array", items: OPEN } } }
    const Reported = yield* define("Reported", [versionOf("v1", { type: "object", properties: { status } })])
    yield* define("Silent")
    const [reported, silent] = yield* Manifests.apply([custom("Reported", "a"), custom("Silent", "a")])
    yield* asTenant(Wait.allReady([silent]))
    const waits = [Wait.allReady([reported]), asTenant(Wait.allReady([reported])), Wait.ready(Reported, reported)]
    for (const [written, isWaiting] of [
      [{}, true],
      [conditions("Progressing"), true],
      [conditions("Programmed", "Unknown"), true],
      [conditions("Programmed"), false],
      [conditions("Ready"), false],
    ]) {
      yield* merge(Reported, "a", { status: written }, { subresource: "status" })
      if (isWaiting) expect(yield* Effect.forEach(waits, lasts, { concurrency: 3 })).toEqual([true, true, true])
      else yield* Effect.all(waits)
    }
  })

  test("a webhook is not applied before what it would refuse, and an APIService with no backend is not ready", function* () {
    const service = { namespace: "default", name: "absent" }
    const webhook = {
      name: "own.example.com",
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      clientConfig: { service },
      objectSelector: { matchLabels: { app: "hook" } },
      rules: [{ operations: ["*"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] }],
    }
    const spec = { group: "metrics.example.org", version: "v1", service, groupPriorityMinimum: 1, versionPriority: 1 }
    const applied = yield* Manifests.apply([
      {
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: "ValidatingWebhookConfiguration",
        metadata: { name: "own" },
        webhooks: [webhook],
      },
      {
        apiVersion: "apiregistration.k8s.io/v1",
        kind: "APIService",
        metadata: { name: "v1.metrics.example.org" },
        spec,
      },
      configMap("own", { metadata: { labels: { app: "hook" } } }),
    ])
    expect(applied.map(({ kind }) => kind)).toEqual(["ConfigMap", "APIService", "ValidatingWebhookConfiguration"])
    expect(yield* lasts(Wait.allReady(applied))).toBe(true)
    yield* Manifests.delete(applied.slice(1))
  })

  test("a server that is starting proves nothing gone", function* () {
    const plane = yield* ControlPlane
    yield* define("Early")
    const objects = yield* Manifests.apply([custom("Early", "a"), custom("Early", "held", HOLD)])
    // Writing a definition empties the cache of discovery, so the server's first answer is the one that counts.
    const Early = yield* define("Early")
    yield* plane.stopApiServer
    const starting = yield* Effect.fork(plane.startApiServer)
    const atOnce = (attempt) => Effect.retry(attempt, { schedule: Schedule.spaced(2), times: 20_000 })
    const waiting = yield* Effect.fork(atOnce(Wait.allDeleted([objects[1]])))
    yield* atOnce(Manifests.delete(objects))
    yield* Fiber.join(starting)
    expect([yield* isGone(Early, "a"), yield* lasts(Fiber.join(waiting))]).toEqual([true, true])
  })
})
