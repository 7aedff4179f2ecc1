import { expect, layer } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { Client, Crd, CustomResource, Kinds, Resource } from "effect-kube"
import { define, namesOf, onRealServer, realServer, versionOf } from "../../support/realServer.js"
import { until } from "../../support/until.js"

const declare = (kind, version = "v1") =>
  CustomResource.make({
    ...namesOf(kind),
    version,
    spec: Schema.Struct({ size: Schema.Int, port: Schema.optional(CustomResource.IntOrString) }),
  })

const definitionOf = ({ plural, group }) =>
  Effect.flatMap(Client, (client) => client.get(Kinds.CustomResourceDefinition, { name: `${plural}.${group}` }))
const versionsOf = (resource) =>
  Effect.map(definitionOf(resource), ({ spec }) =>
    spec.versions.map(({ name, storage }) => (storage ? `${name} stored` : name)),
  )

layer(realServer(), onRealServer)("installing over a definition on a real server", (it) => {
  const test = (name, body) => it.effect(name, () => Effect.gen(body), { concurrent: true })

  test("keeps its other versions, even by force, until one is dropped by name", function* () {
    const Widget = declare("Widget")
    yield* define("Widget", [versionOf("v1beta1"), versionOf("v1")])
    yield* Crd.install(Widget, { force: true })
    const { metadata, spec } = yield* definitionOf(Widget)
    expect(spec.versions[0]).toEqual(versionOf("v1beta1"))
    expect(spec.versions[1].schema.openAPIV3Schema.properties.spec.required).toEqual(["size"])
    yield* Crd.install(Widget)
    expect((yield* definitionOf(Widget)).metadata.generation).toBe(metadata.generation)
    yield* Crd.install(Widget, { dropVersions: ["v1beta1"] })
    expect(yield* versionsOf(Widget)).toEqual(["v1 stored"])
  })

  test("leaves the storage version where it is", function* () {
    const resource = yield* define("Gadget", [versionOf("v1"), versionOf("v2")])
    yield* Crd.install(declare("Gadget", "v2"), { force: true })
    expect(yield* versionsOf(resource)).toEqual(["v1 stored", "v2"])
  })

  test("refuses to replace the stored version, and says how to migrate", function* () {
    yield* Crd.install(declare("Gizmo"))
    const refusal = (options) =>
      Effect.map(Effect.flip(Crd.install(declare("Gizmo", "v2"), options)), ({ message }) => message)
    expect(yield* refusal({ force: true })).toContain("gizmos.example.com is stored as v1")
    expect(yield* refusal({ dropVersions: ["v1"] })).toMatch(/Crd\.migrate.*storedVersions/)
    expect(yield* versionsOf(declare("Gizmo"))).toEqual(["v1 stored"])
  })

  test("succeeds for replicas that race", function* () {
    yield* Effect.all(Array(6).fill(Crd.install(declare("Racer"))), { concurrency: 6 })
    expect(yield* versionsOf(declare("Racer"))).toEqual(["v1 stored"])
  })

  test("makes the server refuse an integer that Schema.Int cannot decode", function* () {
    const client = yield* Client
    yield* Crd.install(declare("Bounded"))
    const create = (spec) =>
      client.create(Resource.make(namesOf("Bounded")), { metadata: { name: "a" }, spec }, { dryRun: true })
    yield* until("the largest safe integer is accepted", create({ size: Number.MAX_SAFE_INTEGER, port: "http" }))
    for (const spec of [{ size: 2n ** 53n }, { size: -(2n ** 62n) }, { size: 1, port: 2n ** 53n }]) {
      expect((yield* Effect.flip(create(spec)))._tag).toBe("Invalid")
    }
  })
})
