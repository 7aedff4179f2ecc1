import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Manifests } from "effect-kube"
import { advance, onCluster } from "../../support/watching.js"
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
