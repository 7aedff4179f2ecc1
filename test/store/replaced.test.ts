import { describe, expect, it } from "@effect/vitest"
import { Effect, Either, Option, Schema } from "effect"
import { Client, Conditions, CustomResource, Informer, InformerStore } from "effect-kube"
import { WRAPPERS } from "../composition/stage.js"
import { control } from "../controller/stage.js"
import { advance, onCluster, patch, record, told } from "../support/watching.js"

const Site = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Site",
  plural: "sites",
  // Decoding twice would fail, since the result is no longer a string.
  spec: Schema.Struct({ size: Schema.NumberFromString, trail: Schema.String }),
})

const mark = (letter) => (site) => ({ ...site, spec: { ...site.spec, trail: site.spec.trail + letter } })
const options = { resources: [Site], plugins: [{ name: "marker", transform: mark("P") }] }

/** A store in a Map, which passes each object through `decode`. */
const mapStore = (decode) => {
  const objects = new Map()
  const added = (key, initial) => ({ _tag: "Added", key, object: objects.get(key), initial, fromSnapshot: initial })
  return {
    apply({ _tag, item, inSnapshot }, emit) {
      if (_tag !== "Added" && _tag !== "Modified" && _tag !== "Deleted") return
      const { key } = item
      const [old, object] = [objects.get(key), Either.getOrThrow(decode(item.object))]
      if (_tag === "Deleted") {
        objects.delete(key)
        return emit({ _tag, key, object, finalStateUnknown: false, fromSnapshot: false })
      }
      objects.set(key, object)
      emit(old ? { _tag: "Updated", key, object, old, fromSnapshot: false, rollback: false } : added(key, inSnapshot))
    },
    get: (key) => objects.get(key),
    list: () => [...objects.values()],
    replay: () => [...objects.keys()].map((key) => added(key, true)),
    versionOf: (key) => objects.get(key)?.metadata.resourceVersion,
    byIndex: () => Either.right([]),
    addIndex: () => Either.void,
    indexValues: () => [],
    get size() {
      return objects.size
    },
  }
}

const STORES = [
  [
    "a store that runs the codec and the transform itself",
    () => ({
      make: ({ codec }, { transform = (object) => object } = {}) =>
        Effect.sync(() => mapStore((json) => Either.map(codec.decode(json), transform))),
    }),
  ],
  ["a store that runs neither", () => ({ make: () => Effect.sync(() => mapStore(Either.right)) })],
  ...WRAPPERS.map(([how, wrap]) => [
    `the default store wrapped ${how}`,
    (stores) =>
      wrap(stores, {
        make: (resource, options) =>
          Effect.map(stores.make({ ...resource }, { ...options }), (store) => wrap(store, {})),
      }),
  ]),
]

describe.each(STORES)("with %s", (_, replace) => {
  const start = Effect.gen(function* () {
    const client = yield* Client
    yield* client.create(Site, { metadata: { name: "a" }, spec: { size: "1", trail: "" } })
    const informer = Informer.make(Site, { transform: mark("I") })
    return { client, informer: yield* Effect.updateService(informer, InformerStore, replace) }
  })

  it.effect(
    "the plugin, the Schema and the transform each run once, and a bad object blocks nothing",
    onCluster(function* ({ reported }) {
      const { client, informer } = yield* start
      const seen = yield* record(informer.subscribe())
      yield* Effect.ignore(patch("a", { spec: { size: "many" } }, Site))
      yield* patch("a", { spec: { size: "2" } }, Site)
      yield* Effect.zipRight(client.delete(Site, { name: "a" }), advance())
      expect(told(seen)).toEqual(["Added a", "Updated a", "Deleted a"])
      expect(seen.map(({ object }) => object.spec)).toEqual([1, 2, 2].map((size) => ({ size, trail: "PI" })))
      expect(reported("Undecodable")).toHaveLength(1)
    }, options),
  )

  it.effect(
    "a controller reads its own write decoded once, and writes nothing transformed back",
    onCluster(function* () {
      const { client, informer } = yield* start
      const seen = []
      const reconcile = (site) =>
        Effect.gen(function* () {
          if (seen.length > 0) return
          yield* patch("a", { spec: { size: "2" } }, Site)
          seen.push(Option.getOrThrow(yield* informer.get("a")).spec)
          yield* Conditions.set(Site, site, { type: "Ready", status: "True", reason: "Done" })
        })
      yield* control({ for: Effect.succeed(informer), reconcile })
      yield* advance("1 second")
      expect(seen).toEqual([{ size: 2, trail: "PI" }])
      expect(yield* client.get(Site, { name: "a" })).toMatchObject({
        spec: { trail: "" },
        status: { conditions: [{ type: "Ready" }] },
      })
    }, options),
  )
})
