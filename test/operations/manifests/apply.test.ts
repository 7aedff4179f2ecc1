import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Manifests, Wait } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, onCluster } from "../../support/watching.js"
import { configMap, custom, definition, scenarios } from "./scenarios.js"

for (const [name, scenario] of Object.entries(scenarios)) it.effect(name, onCluster(scenario))

it.effect(
  "many objects of an unknown kind cost no more discovery than one, and the message stays short",
  onCluster(function* ({ cluster }) {
    const attempt = (length) =>
      Effect.gen(function* () {
        yield* cluster.clearRequests
        const error = yield* Effect.flip(Manifests.apply(Array.from({ length }, (_, i) => custom("Unheard", `n${i}`))))
        return { error, requests: (yield* cluster.requests()).length }
      })
    const [, one, many] = yield* Effect.forEach([1, 1, 50], attempt)
    expect(many.requests).toBe(one.requests)
    expect(many.error.failures).toHaveLength(50)
    expect(many.error.message).toMatch(/and 30 more\nApplied: nothing$/)
  }),
)

it.effect(
  "what changes how the server answers is applied last and deleted first, but for the objects of an APIService",
  onCluster(function* () {
    const admission = (kind) => ({ apiVersion: "admissionregistration.k8s.io/v1", kind, metadata: { name: "a" } })
    const spec = { group: "example.com", version: "v1", service: { namespace: "default", name: "api" } }
    const api = {
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: "v1.example.com" },
      spec,
    }
    const hooks = ["ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "ValidatingAdmissionPolicyBinding"]
    // With no names every object fails, and the failures show the order.
    const objects = [...hooks.map(admission), custom("Served", "a"), api, configMap("a")].map((it) => ({
      ...it,
      metadata: {},
    }))
    const order = (attempt) =>
      Effect.map(Effect.flip(attempt), ({ failures }) => failures.map(({ object }) => object.kind))
    expect(yield* order(Manifests.apply(objects))).toEqual(["ConfigMap", "APIService", "Served", ...hooks])
    expect(yield* order(Manifests.delete(objects))).toEqual([...hooks.toReversed(), "APIService", "ConfigMap"])
  }),
)

it.effect(
  "a 404 from a proxy or a webhook does not count as a deletion",
  onCluster(function* ({ cluster }) {
    yield* Manifests.apply([configMap("a")])
    const message = 'admission webhook "guard.example.com" denied the request: secrets "a" not found'
    for (const fault of [Fault.respond(404, "no route"), Fault.fail(404, { message })]) {
      yield* cluster.inject(fault, { verb: "delete" })
      const { failures } = yield* Effect.flip(Manifests.delete([configMap("a")]))
      expect(failures).toMatchObject([{ error: { _tag: "NotFound" } }])
    }
  }),
)

it.effect(
  "a kind that discovery leaves out, as while a server starts, is still applied, awaited and deleted",
  onCluster(function* ({ cluster }) {
    yield* Manifests.apply([definition("Early")])
    const empty = Fault.respond(200, JSON.stringify({ kind: "APIGroupDiscoveryList", items: [] }))
    yield* cluster.inject(empty, { where: ({ resource }) => resource === "/apis", ...always })
    const applied = yield* Wait.allReady(yield* Manifests.apply([custom("Early", "a")]))
    const waiting = yield* Effect.fork(Wait.allDeleted(applied))
    yield* advance()
    expect(yield* cluster.openRequests({ verb: "watch" })).toBe(1)
    yield* Manifests.delete(applied)
    yield* Fiber.join(waiting)
  }),
)

/** The server keeps no such definition, but says that it has stored it. */
const swallowing = {
  name: "swallowing",
  aroundRequest: (request, next) =>
    request.resource.kind === "CustomResourceDefinition" && request.verb === "patch"
      ? Effect.succeed({
          status: 201,
          headers: {},
          body: Stream.encodeText(
            Stream.make(
              JSON.stringify({ ...request.body, status: { conditions: [{ type: "Established", status: "True" }] } }),
            ),
          ),
        })
      : next(request),
}

it.effect(
  "a definition that never takes effect fails its objects after one timeout, and the rest are applied",
  onCluster(
    function* () {
      const objects = [definition("Slow"), custom("Slow", "a"), custom("Slow", "b"), configMap("c")]
      const applying = yield* Effect.fork(Effect.flip(Manifests.apply(objects, { definitionTimeout: "2 seconds" })))
      yield* advance("2 seconds")
      const { failures, applied } = yield* Fiber.join(applying)
      expect(failures).toMatchObject(Array(2).fill({ error: { _tag: "NotServed", reason: "Timeout" } }))
      expect(applied.map(({ kind }) => kind)).toEqual(["CustomResourceDefinition", "ConfigMap"])
      const refused = yield* Effect.flip(Manifests.apply(objects, { definitionTimeout: 0 }))
      expect(refused).toMatchObject({ _tag: "InvalidInput", field: "definitionTimeout" })
    },
    { plugins: [swallowing] },
  ),
)

it.effect(
  "an apply that is interrupted logs how far it came",
  onCluster(
    function* ({ log }) {
      const objects = [definition("Slow"), configMap(undefined), custom("Slow", "a"), configMap("c")]
      yield* Effect.fork(Effect.timeout(Manifests.apply(objects), "1 second"))
      yield* advance("2 seconds")
      expect(log.join("\n").split("\n")).toEqual([
        "WARN Interrupted while trying to apply Slow a, object 3 of 4.",
        expect.stringContaining("ConfigMap (no name): Invalid metadata.name"),
        "Applied: CustomResourceDefinition slows.example.com",
      ])
    },
    { plugins: [swallowing] },
  ),
)
