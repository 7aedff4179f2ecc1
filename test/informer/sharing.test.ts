import { describe, expect, vi } from "@effect/vitest"
import { Effect, Either, Option, Schema, Stream } from "effect"
import { Client, Crd, CustomResource, Informer, InformerStore, WatchStream } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { it, onEveryPath, wrapEvents } from "../support/paths.js"
import { advance, ConfigMap, create, edit, onCluster, patch, record } from "../support/watching.js"

const labelled = (name) => create(name, { metadata: { labels: { app: "web" } }, data: { value: "0" } })
const read = (informer, name) => Effect.map(informer.get(name), Option.getOrThrow)

const isFrozen = (value) =>
  typeof value !== "object" || value === null || (Object.isFrozen(value) && Object.values(value).every(isFrozen))
const isThawed = (value) =>
  typeof value !== "object" || value === null || (!Object.isFrozen(value) && Object.values(value).every(isThawed))

const withCopiedItems = Effect.map(InformerStore, (stores) => ({
  make: (...args) =>
    Effect.map(stores.make(...args), (store) => ({
      ...store,
      apply: (event, emit) => store.apply(event.item ? { ...event, item: { ...event.item } } : event, emit),
    })),
}))

describe.each([
  ["no options", Informer.make(ConfigMap)],
  ["a streaming list", Informer.make(ConfigMap, { streamingList: true })],
  ["several namespaces", Informer.make(ConfigMap, { namespaces: ["default", "kube-system"] })],
  ["managedFields dropped", Informer.make(ConfigMap, { managedFields: "drop" })],
  ["a transform", Informer.make(ConfigMap, { transform: (map) => ({ ...map, extra: { list: [1] } }) })],
  ["a wrapped store", Effect.provideServiceEffect(Informer.make(ConfigMap), InformerStore, withCopiedItems)],
])("with %s", (_, make) => {
  onEveryPath(
    "objects are frozen, and equal parts are one object across neighbours, events and relists",
    onCluster(function* ({ cluster }) {
      yield* Effect.all([labelled("a"), labelled("b")])
      const informer = yield* make
      const seen = yield* record(informer.subscribe())
      yield* Effect.all([edit("a", 1), edit("a", 2), labelled("c"), advance()])
      yield* Effect.all([
        cluster.inject(Fault.cut()),
        edit("b", 1),
        create("other"),
        cluster.compact,
        advance("1 minute"),
      ])
      const objects = seen.map(({ object }) => object).filter(({ data }) => data)
      expect(objects.map(({ data }) => data.value)).toEqual(["0", "0", "1", "2", "0", "1"])
      expect(new Set(objects.map(({ metadata }) => metadata.labels)).size).toBe(1)
      expect(objects.every(isFrozen)).toBe(true)
    }),
  )
})

const stamp = (map) => {
  map.metadata.labels[map.metadata.name] = `${map.metadata.labels[map.metadata.name] ?? ""}x`
  return map
}
const byHand = { identity: false, decode: (json) => Either.right(stamp(json)), encode: Either.right }
const stampingWatches = Effect.map(WatchStream, (watches) =>
  wrapEvents(
    watches,
    Stream.tap((event) => Effect.sync(() => event.item && stamp(event.item.object))),
  ),
)

describe.each([
  ["an informer's transform", Informer.make(ConfigMap, { transform: stamp }), []],
  ["a plugin's transform", Informer.make(ConfigMap), [{ name: "stamp", transform: stamp }]],
  ["a codec", Informer.make({ ...ConfigMap, codec: byHand }), []],
  ["a wrapped WatchStream", Effect.provideServiceEffect(Informer.make(ConfigMap), WatchStream, stampingWatches), []],
])("%s", (_, make, plugins) => {
  it.effect(
    "may change its argument, and that reaches no other object",
    onCluster(
      function* () {
        yield* Effect.all([labelled("a"), labelled("b")])
        const seen = yield* record((yield* make).subscribe())
        yield* Effect.all([edit("a", 1), edit("a", 2), advance()])
        const [a, b] = [
          { app: "web", a: "x" },
          { app: "web", b: "x" },
        ]
        expect(seen.map(({ object }) => object.metadata.labels)).toEqual([a, b, a, a])
        expect(seen.every(({ object }) => isFrozen(object))).toBe(true)
      },
      { plugins },
    ),
  )
})

describe("under a Schema", () => {
  const twoUpdates = (spec, json) =>
    Effect.gen(function* () {
      const names = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets" }
      const Widget = CustomResource.make({ ...names, spec })
      yield* Crd.install(Widget)
      yield* (yield* Client).apply(Widget, { metadata: { name: "a" }, spec: json }, { fieldManager: "tester" })
      const informer = yield* Informer.make(Widget)
      const old = yield* read(informer, "a")
      const label = patch("a", { metadata: { labels: { a: "b" } } }, { ...Widget, codec: ConfigMap.codec })
      return { old, next: Effect.zipRight(Effect.all([label, advance()]), read(informer, "a")) }
    })

  it.effect(
    "an unchanged spec is frozen, and is not decoded again",
    onCluster(function* () {
      const decode = vi.fn((text) => text)
      const name = Schema.transform(Schema.String, Schema.String, { decode, encode: (text) => text })
      const { old, next } = yield* twoUpdates(Schema.Struct({ name }), { name: "x" })
      decode.mockClear()
      const now = yield* next
      expect([now.metadata.labels, now.spec === old.spec, isFrozen(now)]).toEqual([{ a: "b" }, true, true])
      expect(decode).not.toHaveBeenCalled()
    }),
  )

  it.effect(
    "a Date that somebody has changed does not outlive its version",
    onCluster(function* () {
      const spec = Schema.Struct({ at: Schema.Date, ports: Schema.Array(Schema.Int) })
      const { old, next } = yield* twoUpdates(spec, { at: "2026-01-01T00:00:00.000Z", ports: [1] })
      old.spec.at.setUTCFullYear(1999)
      const now = yield* next
      expect([now.spec.at.getUTCFullYear(), now.spec.ports === old.spec.ports]).toEqual([2026, true])
    }),
  )
})

describe("in a controller", () => {
  const applyChild = (data) =>
    Effect.flatMap(Client, (client) => client.apply(ConfigMap, { metadata: { name: "child" }, data }))
  const owning = (reconcile) =>
    Effect.gen(function* () {
      yield* labelled("parent")
      const maps = yield* Informer.make(ConfigMap)
      const { ran } = yield* control({
        for: Effect.succeed(maps),
        reconcile: (map) => (map.metadata.name === "parent" ? Effect.gen(() => reconcile(maps, map)) : Effect.void),
      })
      yield* ran("1 second")
    })

  it.effect(
    "a cached child cannot be changed, so a changed one is never taken for applied",
    onCluster(function* () {
      const thrown = []
      yield* owning(function* (maps) {
        yield* applyChild({ value: "1" })
        const child = yield* read(maps, "child")
        try {
          child.data.value = "2"
        } catch (error) {
          thrown.push(error)
        }
        yield* applyChild({ ...child.data, value: "2" })
      })
      expect(thrown[0]).toBeInstanceOf(TypeError)
      expect((yield* (yield* Client).get(ConfigMap, { name: "child" })).data).toEqual({ value: "2" })
    }),
  )

  it.effect(
    "a handler that changes its object and is retried sees what is stored",
    onCluster(function* () {
      const values = []
      yield* owning(function* (_, map) {
        values.push(map.data.value)
        map.data.value = "changed"
        yield* Effect.fail("the write failed")
      })
      expect(values.length).toBeGreaterThan(1)
      expect(new Set(values)).toEqual(new Set(["0"]))
    }),
  )

  it.effect(
    "its own write is frozen when read back, and all that the Client returns is the caller's own",
    onCluster(function* ({ cluster }) {
      const verdicts = []
      yield* owning(function* (maps, map) {
        const client = yield* Client
        yield* cluster.inject(Fault.reorder([9]))
        const returned = [yield* applyChild({ value: "1" }), yield* applyChild({ value: "1" })]
        returned.push(yield* client.update(ConfigMap, map), yield* client.get(ConfigMap, map))
        verdicts.push(isFrozen(yield* read(maps, "child")), returned.every(isThawed))
      })
      expect(verdicts.slice(0, 2)).toEqual([true, true])
    }),
  )
})
