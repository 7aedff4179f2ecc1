import { expect, it } from "@effect/vitest"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Informer, Kube } from "effect-kube"
import { TestCluster, TestWebhooks } from "effect-kube/testing"
import { until } from "../support/until.js"
import { scenarios } from "./scenarios.js"
import { Gadget, gadget, mutating, validating } from "./stage.js"
import { cratesOf } from "./versions.js"

const warnings = []
const plugins = [{ name: "warnings", onWarning: (text) => Effect.sync(() => warnings.push(text)) }]
const inMemory = (body, resources) =>
  Effect.gen(body).pipe(
    Effect.scoped,
    Effect.provide(Layer.provideMerge(Kube.layer({ plugins }), TestCluster.layer({ resources }))),
    Logger.withMinimumLogLevel(LogLevel.None),
  )

it.live.each(Object.entries(scenarios))("in memory, %s", ([, scenario]) =>
  inMemory(() => scenario((_, hooks) => TestWebhooks.layer(hooks), { warnings })),
)

it.live("a resource with versions needs no definition, and its watches convert", () => {
  const { Alpha, Beta, All } = cratesOf("example.com")
  return inMemory(
    function* () {
      const crates = yield* Informer.make(Beta)
      yield* (yield* Client).create(Alpha, gadget({ size: 2 }))
      expect((yield* until("it is seen", Effect.flatten(crates.get("default/a")))).spec).toEqual({ amount: 2 })
    },
    [All],
  )
})

it.live("a hook is asked again if the object changes meanwhile, and not once its layer has closed", () =>
  inMemory(
    function* () {
      const client = yield* Client
      const made = yield* client.create(Gadget, gadget({}))
      const setPhase = (phase) =>
        client.patch(Gadget, made, { type: "merge", body: { status: { phase } } }, { subresource: "status" })
      const copy = mutating((it) => ({ ...it, spec: { ...it.spec, color: it.status?.phase } }))
      const resize = (size) => client.patch(Gadget, made, { type: "merge", body: { spec: { size } } })
      const resized = yield* Effect.provide(resize(2), TestWebhooks.layer([copy, validating(() => setPhase("Up"))]))
      expect(resized.spec).toMatchObject({ size: 2, color: "Up" })

      let count = 0
      const restless = TestWebhooks.layer([validating(() => setPhase(`${++count}`))])
      expect((yield* Effect.flip(Effect.provide(resize(3), restless))).message).toContain("kept changing")
      expect((yield* resize(4)).spec.size).toBe(4)
    },
    [Gadget],
  ),
)
