import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, ConditionMerge, Conditions, Crd, CustomResource, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { condition, types } from "./fixtures.js"

const Site = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Site",
  plural: "sites",
  spec: Schema.Struct({ size: Schema.Int }),
  status: Schema.Struct({ url: Schema.String, conditions: CustomResource.Conditions }),
})

const create = (name, metadata) =>
  Effect.flatMap(Client, (client) => client.create(Site, { metadata: { name, ...metadata }, spec: { size: 1 } }))
const read = (site) => Effect.flatMap(Client, (client) => client.get(Site, site))
const up = (type) => ({ type, status: "True", reason: "Up" })
const WRITERS = [..."ABCDEFGH"]

const Live = Layer.effectDiscard(Crd.install(Site)).pipe(
  Layer.provideMerge(Kube.layer()),
  Layer.provide(ControlPlane.layer()),
)

layer(Live, { excludeTestServices: true, timeout: "2 minutes" })("conditions on a real server", (it) => {
  // Each lost attempt is another writer's win, so eight attempts are enough for eight writers.
  for (const attempts of [8, undefined, 1]) {
    it.effect(`eight writers at once lose no condition without a Conflict, given ${attempts ?? 5} attempts`, () =>
      Effect.gen(function* () {
        const site = yield* create(`contended-${attempts}`)
        const set = (type) => Effect.as(Conditions.set(Site, site, up(type), { attempts }), type)
        const [errors, written] = yield* Effect.partition(WRITERS, set, { concurrency: "unbounded" })
        expect(types((yield* read(site)).status.conditions)).toEqual(written)
        expect(written.length).toBeGreaterThanOrEqual(attempts ?? 5)
        expect(errors.filter((error) => error._tag !== "Conflict")).toEqual([])
      }),
    )
  }

  it.effect("removals and sets at once lose nothing, and a removal spares an object that has taken the name", () =>
    Effect.gen(function* () {
      const site = yield* create("removed")
      yield* Conditions.set(Site, site, [..."ABC"].map(up))
      const removals = [..."ABC"].map((type) => Conditions.remove(Site, site, type))
      const sets = [..."DE"].map((type) => Conditions.set(Site, site, up(type)))
      yield* Effect.all([...removals, ...sets], { concurrency: "unbounded" })
      expect(types((yield* read(site)).status.conditions)).toEqual(["D", "E"])
      expect(yield* Conditions.remove(Site, site, ["D", "E"])).toEqual([])

      yield* (yield* Client).delete(Site, site)
      yield* Conditions.set(Site, yield* create("removed"), up("A"))
      expect((yield* Effect.flip(Conditions.remove(Site, site, "A"))).reason).toBe("Replaced")
      expect(Conditions.isTrue(yield* read(site), "A")).toBe(true)
    }),
  )

  it.effect("a condition at every limit is accepted, and setting it again changes nothing", () =>
    Effect.gen(function* () {
      const site = yield* create("limits")
      const largest = { ...up("t".repeat(316)), reason: "r".repeat(1024), message: "😀".repeat(32_768) }
      expect(yield* Conditions.set(Site, site, largest)).toMatchObject([{ ...largest, observedGeneration: 1 }])
      const before = yield* read(site)
      yield* Conditions.set(Site, site, { ...largest, lastTransitionTime: "2000-01-01T00:00:00Z" })
      expect(yield* read(site)).toEqual(before)
    }),
  )

  it.effect("a built-in kind that has no observedGeneration is written once in the legacy variant", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const labels = { app: "web" }
      const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } }
      const spec = { selector: { matchLabels: labels }, template }
      const deployment = yield* client.create(Kinds.Deployment, { metadata: { name: "web" }, spec })
      const set = (lastTransitionTime) =>
        Conditions.set(Kinds.Deployment, deployment, { ...up("Audited"), lastTransitionTime }, { variant: "legacy" })
      const first = yield* set("2000-01-01T00:00:00Z")
      expect(first).toMatchObject([{ ...up("Audited"), lastTransitionTime: "2000-01-01T00:00:00Z" }])
      expect(yield* set(undefined)).toEqual(first)
    }),
  )

  it.effect("a save writes all three parts, and succeeds when it removes the last finalizer", () =>
    Effect.gen(function* () {
      const { save } = yield* ConditionMerge
      const site = yield* create("saved", { finalizers: ["example.com/site"] })
      const changes = { spec: { size: 2 }, status: { url: "u", conditions: [condition("Ready")] } }
      yield* save(Site, site, { ...site, ...changes })
      yield* (yield* Client).delete(Site, site)
      const leaving = yield* read(site)
      expect(leaving).toMatchObject(changes)
      yield* save(Site, leaving, { ...leaving, metadata: { ...leaving.metadata, finalizers: [] }, status: {} })
      expect((yield* Effect.flip(read(site)))._tag).toBe("NotFound")
    }),
  )
})
