import { describe, expect, it } from "@effect/vitest"
import { Context, Effect, Fiber, HashMap, Layer, Logger, Metric, Option, Stream } from "effect"
import { Client, Health, Informer, InformerStore, Kube, ResyncScheduler, WatchStream } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import {
  advance,
  always,
  ConfigMap,
  create,
  edit,
  names,
  onCluster,
  record,
  remove,
  told,
} from "../support/watching.js"
import { object } from "../support/wire.js"
import { editAsOf, restless, scenario, startCluster } from "./stage.js"

class Maps extends Informer.Tag()("test/Maps", ConfigMap) {}

const valueIn = (informer, name) => Effect.map(informer.get(name), (found) => Option.getOrUndefined(found)?.data?.value)

describe("own writes stay hidden when the informer's layer and the controller are each given", () => {
  const check = (kube) =>
    Effect.gen(function* () {
      yield* create("a")
      const informers = yield* Layer.build(Layer.provide(Maps.layer, kube))
      const { ran } = yield* Effect.provide(restless({ for: Maps }), Context.merge(informers, yield* Layer.build(kube)))
      expect(yield* ran("1 second")).toEqual(["a"])
      yield* edit("a", "theirs")
      expect(yield* ran("1 second")).toEqual(["a"])
    })

  it.effect(
    "one Kube.layer",
    onCluster(function* () {
      yield* check(Kube.layer())
    }),
  )

  it.effect(
    "one Kube.layer with its connection",
    onCluster(function* ({ cluster }) {
      yield* check(Layer.provide(Kube.layer(), cluster.connect("operator")))
    }),
  )
})

it.effect(
  "an informer that is built by hand shows in the health report",
  scenario(function* () {
    const { cluster, run } = yield* startCluster()
    yield* cluster.inject(Fault.fail(403), always)
    const parts = Layer.mergeAll(WatchStream.layer, InformerStore.layer, ResyncScheduler.layer)
    const connected = Layer.succeed(Client, yield* run(Client))
    yield* Layer.build(Maps.layer.pipe(Layer.provide(parts), Layer.provide(connected)))
    const alone = yield* Layer.build(Layer.provide(parts, connected))
    yield* Effect.provide(Informer.make(ConfigMap, { wait: false }), alone)
    yield* advance()
    const failing = { state: "failing", error: { _tag: "Forbidden" } }
    expect(yield* run(Health.report)).toMatchObject({ ready: false, informers: [failing, failing] })
  }),
)

for (const options of [{}, { namespaces: ["default"] }])
  it.effect(
    `an informer with ${JSON.stringify(options)} is in the health report of its watch's cluster as soon as it is made`,
    onCluster(function* () {
      const remote = yield* startCluster()
      const watches = yield* remote.run(WatchStream)
      const counts = Effect.map(Effect.all([Health.report, remote.run(Health.report)]), (reports) =>
        reports.map(({ informers }) => informers.length),
      )
      yield* Effect.provideService(Informer.make(ConfigMap, { ...options, wait: false }), WatchStream, watches)
      expect(yield* counts).toEqual([0, 1])
    }),
  )

describe.each([
  ["as it is", (watches) => watches],
  ["wrapped", (watches) => ({ watch: (...args) => Stream.buffer(watches.watch(...args), { capacity: 4 }) })],
  [
    "started late",
    (watches) => ({ watch: (...args) => Stream.unwrap(Effect.delay(Effect.succeed(watches.watch(...args)), 10)) }),
  ],
])("an informer that is given another cluster's WatchStream, %s,", (_, wrap) => {
  it.effect(
    "never shows a write to the local cluster, and is in the other's health report",
    onCluster(function* () {
      const remote = yield* startCluster()
      yield* Effect.all([create("a"), remote.run(create("a", { data: { value: "remote" } }))])
      const watches = wrap(yield* remote.run(WatchStream))
      const informer = yield* Effect.provideService(Informer.make(ConfigMap, { wait: false }), WatchStream, watches)
      yield* advance(10)
      expect((yield* Health.report).informers).toEqual([])
      expect((yield* remote.run(Health.report)).informers).toHaveLength(1)
      const seen = []
      const reconcile = () =>
        Effect.gen(function* () {
          yield* edit("a", "local")
          seen.push(yield* valueIn(informer, "a"))
        })
      yield* control({ for: Effect.succeed(informer), reconcile })
      expect(seen).toEqual(["remote"])
    }),
  )
})

it.effect(
  "a WatchStream may copy events and items",
  onCluster(function* () {
    yield* create("a")
    const watches = yield* WatchStream
    const copy = (event) => (event.item ? { ...event, item: { ...event.item } } : { ...event })
    const informer = yield* Effect.provideService(Informer.make(ConfigMap), WatchStream, {
      watch: (...args) => Stream.map(watches.watch(...args), copy),
    })
    const seen = yield* record(informer.subscribe())
    yield* Effect.all([create("b"), edit("b", 1), remove("a"), advance()])
    expect(names(yield* informer.list)).toEqual(["b"])
    expect(told(seen)).toEqual(["Added a", "Added b", "Updated b", "Deleted a"])
  }),
)

it.effect(
  "the default store may be copied with one method replaced, and its objects are still counted",
  onCluster(function* ({ reported }) {
    yield* Effect.all([create("a"), create("b")])
    const stores = yield* InformerStore
    const asked = []
    const wrap = (store) => ({ ...store, get: (key) => asked.push(key) && store.get(key) })
    const informer = yield* Effect.provideService(Informer.make(ConfigMap), InformerStore, {
      make: (...args) => Effect.map(stores.make(...args), wrap),
    })
    yield* Effect.all([edit("a", 1), create("c"), create("d"), remove("b"), advance()])
    expect(yield* valueIn(informer, "a")).toBe("1")
    expect(asked).toContain("default/a")
    expect((yield* informer.health).objects).toBe(3)
    expect(reported("Synced")).toMatchObject([{ objects: 2 }])
  }),
)

describe("a controller that is given a wrapped informer", () => {
  it.effect(
    "reads through a wrapped get",
    onCluster(function* () {
      yield* create("a")
      const informer = yield* Informer.make(ConfigMap)
      const get = (ref) =>
        Effect.map(
          informer.get(ref),
          Option.map((found) => ({ ...found, wrapped: true })),
        )
      const seen = []
      const reconcile = ({ wrapped }) => Effect.sync(() => void seen.push(wrapped))
      yield* control({ for: Effect.succeed({ ...informer, get }), reconcile })
      expect(seen).toEqual([true])
    }),
  )

  const visible = ({ key }) => key !== "default/hidden"
  for (const [what, wrap] of [
    ["filters the Stream", (informer) => (options) => Stream.filter(informer.subscribe(options), visible)],
    ["adds a filter", (informer) => (options) => informer.subscribe({ ...options, filter: visible })],
    [
      "copies and delays each change",
      (informer) => (options) =>
        Stream.mapEffect(Stream.filter(informer.subscribe(options), visible), (change) =>
          Effect.delay(Effect.succeed({ ...change }), 50),
        ),
    ],
  ]) {
    it.effect(
      `honours a subscribe that ${what}, and its own writes stay hidden`,
      onCluster(function* () {
        yield* Effect.all([create("a"), create("hidden")])
        const informer = yield* Informer.make(ConfigMap)
        const { ran } = yield* restless({ for: Effect.succeed({ ...informer, subscribe: wrap(informer) }) })
        expect(yield* ran("1 second")).toEqual(["a"])
        yield* Effect.all([edit("a", "theirs"), edit("hidden", 1), advance()])
        expect(yield* ran("1 second")).toEqual(["a"])
      }),
    )
  }

  it.effect(
    "honours a wrapped subscribe of an informer that it owns",
    onCluster(function* () {
      const owner = yield* create("owner", { metadata: { labels: { role: "owner" } } })
      const children = yield* Informer.make(ConfigMap, { labels: "!role" })
      const subscribe = (options) => Stream.filter(children.subscribe(options), visible)
      const { ran } = yield* control({
        for: Informer.make(ConfigMap, { labels: "role" }),
        owns: [Effect.succeed({ ...children, subscribe })],
      })
      yield* ran()
      const client = yield* Client
      yield* client.create(ConfigMap, { metadata: { name: "hidden" } }, { owner })
      expect(yield* ran("1 second")).toEqual([])
      yield* client.create(ConfigMap, { metadata: { name: "shown" } }, { owner })
      expect(yield* ran("1 second")).toEqual(["owner"])
    }),
  )
})

it.effect(
  "metric tags reach one controller's metrics, its queue's among them, and not another's",
  onCluster(function* () {
    yield* create("a")
    const shared = Effect.succeed(yield* Informer.make(ConfigMap))
    yield* Effect.tagMetrics(control({ name: "with-tag", for: shared }), "tenant", "blue")
    yield* control({ name: "without-tag", for: shared })
    yield* Effect.zipRight(edit("a", 1), advance())
    const keys = (yield* Metric.snapshot).map(({ metricKey }) => metricKey)
    const tagOf = ({ tags }, name) => tags.find(({ key }) => key === name)?.value
    for (const [controller, tenant] of [
      ["with-tag", "blue"],
      ["without-tag", undefined],
    ]) {
      const own = keys.filter((key) => tagOf(key, "controller") === controller)
      expect(own.map(({ name }) => name)).toContain("workqueue_adds_total")
      expect(own.filter((key) => tagOf(key, "tenant") !== tenant).map(({ name }) => name)).toEqual([])
    }
  }),
)

it.effect(
  "log annotations reach one controller and not another, even when its write wakes the other",
  onCluster(function* () {
    yield* create("a")
    const lines = []
    const logger = Logger.make(({ message, annotations }) =>
      lines.push(`${message} ${Option.getOrElse(HashMap.get(annotations, "tenant"), () => "none")}`),
    )
    const shared = Effect.succeed(yield* Informer.make(ConfigMap))
    const writer = control({
      name: "writer",
      for: shared,
      reconcile: (object) => Effect.zipRight(editAsOf(object, 1), Effect.log("writer")),
    })
    const reader = control({ name: "reader", for: shared, reconcile: () => Effect.log("reader") })
    yield* Effect.provide(
      Effect.all([reader, Effect.annotateLogs(writer, "tenant", "blue"), advance("1 second")]),
      Logger.add(logger),
    )
    expect(lines.filter((line) => /^(reader|writer) /.test(line)).sort()).toEqual([
      "reader none",
      "reader none",
      "writer blue",
    ])
  }),
)

it.effect(
  "a filter may copy a change",
  onCluster(
    function* ({ log, reported }) {
      yield* create("a")
      const informer = yield* Informer.make(ConfigMap)
      const copies = { listen: [], subscribe: [], controller: [] }
      const filterFor = (name) => (change) => copies[name].push({ ...change }) > 0
      yield* Informer.listen(informer, () => {}, { filter: filterFor("listen") })
      yield* record(informer.subscribe({ filter: filterFor("subscribe") }))
      yield* control({ for: Effect.succeed(informer), filter: filterFor("controller") })
      yield* Effect.all([edit("a", 1), edit("a", 2), advance()])
      for (const [name, changes] of Object.entries(copies))
        expect(changes.at(-1), name).toMatchObject({ object: { data: { value: "2" } }, old: { data: { value: "1" } } })
      expect([...reported("FilterFailed"), ...log.filter((line) => /^(WARN|ERROR)/.test(line))]).toEqual([])
    },
    { plugins: [{ name: "copier", filter: ({ ...change }) => change.object.metadata.name === "a" }] },
  ),
)

describe("a replayed WatchStream", () => {
  const item = (name, version) => ({
    key: `default/${name}`,
    uid: `uid-${name}`,
    version: String(version),
    object: object(name, version),
  })
  const events = Stream.make(
    { _tag: "SnapshotStart", cause: "start", suspect: false },
    { _tag: "Added", item: item("a", 1), inSnapshot: true },
    { _tag: "SnapshotEnd", version: "1", rollback: false },
    { _tag: "Added", item: item("b", 2), inSnapshot: false },
  )
  const replaying = (stream) =>
    Layer.mergeAll(Layer.succeed(WatchStream, { watch: () => stream }), InformerStore.layer, ResyncScheduler.layer)

  it.effect(
    "fills an informer with no cluster at all",
    scenario(function* () {
      const informer = yield* Effect.provide(Informer.make(ConfigMap), replaying(Stream.concat(events, Stream.never)))
      expect(names(yield* informer.list)).toEqual(["a", "b"])
      expect(Option.isSome(yield* informer.get("a"))).toBe(true)
    }),
  )

  it.effect(
    "drives a controller",
    onCluster(function* () {
      const informer = Effect.provide(Informer.make(ConfigMap), replaying(Stream.concat(events, Stream.never)))
      const { ran } = yield* control({ for: informer })
      expect((yield* ran()).sort()).toEqual(["a", "b"])
      expect(yield* Health.report).toMatchObject({ ready: true, informers: [{ objects: 2 }] })
      expect(yield* (yield* TestCluster).requests()).toEqual([])
    }),
  )

  it.effect(
    "stops its informer, and so its controller, when it ends",
    onCluster(function* () {
      const ending = Stream.concat(events, Stream.execute(Effect.sleep("1 second")))
      const { fiber } = yield* control({ for: Effect.provide(Informer.make(ConfigMap), replaying(ending)) })
      yield* advance("1 second")
      expect(yield* Effect.flip(Fiber.join(fiber))).toMatchObject({ _tag: "InformerStopped" })
    }),
  )
})
