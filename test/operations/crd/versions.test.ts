import { expect, it } from "@effect/vitest"
import { Effect, Either, Layer } from "effect"
import { Client, Crd, CustomResource, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { cratesOf } from "../../webhook/versions.js"

const { Alpha, Beta, V1, All } = cratesOf("example.com")
const conversionWebhook = { url: "https://127.0.0.1/convert", caBundle: btoa("first") }
const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.count" }

it("the hub is stored, and a spoke may be deprecated or unserved", () => {
  const options = { spoke: { served: false, deprecated: "Use v1" }, hub: { scale, selectableFields: [".spec.color"] } }
  const { spec } = Either.getOrThrow(Crd.manifest({ ...cratesOf("example.com", options).All, conversionWebhook }))
  expect(spec).toMatchObject({
    versions: [
      {
        name: "v1",
        storage: true,
        subresources: { status: {}, scale },
        selectableFields: [{ jsonPath: ".spec.color" }],
      },
      { name: "v1alpha1", storage: false, served: false, deprecated: true, deprecationWarning: "Use v1" },
      { name: "v1beta1", storage: false, served: true },
    ],
    conversion: { strategy: "Webhook", webhook: { clientConfig: conversionWebhook, conversionReviewVersions: ["v1"] } },
  })
})

it.each([
  ["spokes[0].resource", { spoke: { resource: cratesOf("example.org").Alpha } }],
  ["spokes[0].resource", { spoke: { resource: V1 } }],
  ["spokes[1].resource", { spoke: { resource: Beta } }],
  ["spokes[0].deprecated", { spoke: { deprecated: "two\nlines" } }],
  ["selectableFields[0]", { hub: { selectableFields: ["spec.color"] } }],
  ["selectableFields[0]", { hub: { selectableFields: [".spec.colour"] } }],
  ["selectableFields[0]", { hub: { selectableFields: [".spec.extra"] } }],
  ["selectableFields[1]", { hub: { selectableFields: [".spec.color", ".spec.color"] } }],
  ["scale.specReplicasPath", { hub: { scale: { ...scale, specReplicasPath: ".spec.color" } } }],
  ["scale.statusReplicasPath", { hub: { scale: { ...scale, statusReplicasPath: ".spec.replicas" } } }],
])("a mistake in %s is named (%#)", (field, options) => {
  expect(Crd.manifest(cratesOf("example.com", options).All)).toMatchObject({ left: { _tag: "InvalidInput", field } })
})

const inMemory = Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer()))
const installed = Effect.flatMap(Client, (client) =>
  client.get(Kinds.CustomResourceDefinition, { name: "crates.example.com" }),
)

it.effect("several versions are not installed without a converter, or with a stored version left out", () =>
  Effect.gen(function* () {
    yield* Crd.install(Alpha)
    const before = yield* installed
    expect((yield* Effect.flip(Crd.install(All))).field).toBe("conversionWebhook")
    const forgetful = CustomResource.versions({ hub: V1, spokes: All.spokes.slice(1) })
    expect((yield* Effect.flip(Crd.install({ ...forgetful, conversionWebhook }))).message).toContain("Crd.migrate")
    expect((yield* Effect.flip(Crd.migrate(All))).message).toContain("is stored as v1alpha1")
    expect(yield* installed).toEqual(before)
  }).pipe(inMemory),
)

it.effect("an install that names fewer versions, or no converter, takes nothing away", () =>
  Effect.gen(function* () {
    yield* Crd.install({ ...All, conversionWebhook })
    const { spec } = yield* installed
    for (const resource of [All, V1, Alpha, { ...All, conversionWebhook: { url: conversionWebhook.url } }]) {
      yield* Crd.install(resource)
      expect((yield* installed).spec).toEqual(spec)
    }
    yield* Crd.install(All, { dropVersions: ["v1beta1"] })
    expect((yield* installed).spec).toEqual({ ...spec, versions: spec.versions.slice(0, 2) })
  }).pipe(inMemory),
)
