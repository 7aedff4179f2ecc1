import { describe, expect } from "@effect/vitest"
import { Context, Effect, Exit, Fiber, Layer, Option, Scope, Supervisor } from "effect"
import { Client, Informer, Kinds, Kube } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, names, onCluster, record, remove, told } from "../support/watching.js"
import { line, object } from "../support/wire.js"

class Maps extends Informer.Tag<Maps>()("test/Maps", ConfigMap) {}

const relist = (cluster) => Effect.zipRight(cluster.inject(Fault.expire({ inStream: true })), advance("5 seconds"))

describe("reads", () => {
  it.effect(
    "find an object by key, name or reference",
    onCluster(function* () {
      const a = yield* create("a")
      const b = yield* create("b", { metadata: { namespace: "kube-system" } })
      const all = yield* Informer.make(ConfigMap)
      const found = yield* Effect.forEach(["default/a", "a", { name: "a" }, b, "b"], all.get)
      expect(found.map(Option.getOrNull)).toEqual([a, a, a, b, null])
      expect(yield* all.byIndex("namespace", "kube-system")).toEqual([b])
      expect(yield* (yield* Informer.make(ConfigMap, { namespace: "kube-system" })).get("b")).toEqual(Option.some(b))
      const node = yield* (yield* Client).create(Kinds.Node, { metadata: { name: "a" } })
      expect(yield* (yield* Informer.make(Kinds.Node)).get("a")).toEqual(Option.some(node))
    }),
  )

  it.effect(
    "wait for the first snapshot, even an empty one",
    onCluster(function* ({ cluster }) {
      const held = yield* cluster.inject(Fault.holdResponse())
      const informer = yield* Informer.make(ConfigMap, { wait: false })
      const read = yield* Effect.fork(informer.list)
      yield* advance()
      expect(yield* Fiber.poll(read)).toEqual(Option.none())
      expect(yield* informer.health).toMatchObject({ state: "starting", synced: false })
      yield* held.release
      expect(yield* Fiber.join(read)).toEqual([])
    }),
  )

  it.effect(
    "show the old snapshot while a relist is half done",
    onCluster(function* ({ cluster }) {
      for (const name of ["a", "b"]) yield* create(name)
      const informer = yield* Informer.make(ConfigMap, { pageSize: 1 })
      const before = yield* informer.list
      const page = yield* cluster.inject(Fault.holdResponse(), { where: ({ query }) => "continue" in query })
      yield* cluster.inject(Fault.expire({ inStream: true }))
      yield* advance()
      yield* edit("a", 1)
      yield* advance("5 seconds")
      yield* page.reached
      expect(yield* informer.list).toEqual(before)
      expect(yield* informer.health).toMatchObject({ synced: true })
      yield* page.release
      yield* advance()
      expect(Option.getOrThrow(yield* informer.get("a")).data).toEqual({ value: "1" })
    }),
  )

  it.effect(
    "treat __proto__ and constructor as ordinary data",
    onCluster(function* ({ cluster }) {
      const informer = yield* Informer.make(Kinds.ClusterRole, { managedFields: "drop" })
      const labels = JSON.parse('{"__proto__":"x"}')
      expect(yield* informer.get("constructor")).toEqual(Option.none())
      yield* cluster.inject(
        Fault.raw(
          line("ADDED", object("__proto__", 900, { metadata: { namespace: undefined, labels, managedFields: [] } })),
        ),
      )
      yield* advance()
      yield* informer.addIndex("__proto__", ({ metadata }) => Object.keys(metadata.labels))
      const stored = Option.getOrThrow(yield* informer.get("__proto__"))
      expect(yield* informer.byIndex("__proto__", "__proto__")).toEqual([stored])
    }),
  )
})

describe("lifetime", () => {
  for (const [when, fault] of [
    ["while watching", Fault.split(100)],
    ["during a list", Fault.holdResponse()],
    ["during a backoff", Fault.refuse()],
  ]) {
    it.effect(
      `closing the scope ${when} leaves no request or fiber`,
      onCluster(function* ({ cluster }) {
        const supervisor = yield* Supervisor.track
        const scope = yield* Scope.make()
        yield* cluster.inject(fault)
        const informer = yield* Informer.make(ConfigMap, { wait: false, resync: "1 minute" }).pipe(
          Effect.tap((informer) => record(informer.subscribe())),
          Scope.extend(scope),
          Effect.supervised(supervisor),
        )
        expect((yield* supervisor.value).length).toBeGreaterThan(0)
        yield* Scope.close(scope, Exit.void)
        expect([(yield* supervisor.value).length, yield* cluster.openRequests()]).toEqual([0, 0])
        expect(yield* Effect.flip(informer.synced)).toMatchObject({ _tag: "InformerStopped" })
      }),
    )
  }

  it.effect(
    "users of one layer share one watch",
    onCluster(function* ({ cluster }) {
      const user = (name) =>
        Layer.effect(
          Context.GenericTag(name),
          Effect.flatMap(Maps, (maps) => maps.list),
        ).pipe(Layer.provide(Maps.layer))
      yield* Layer.build(Layer.merge(user("one"), user("two")))
      yield* advance()
      expect((yield* cluster.requests()).map(({ verb }) => verb)).toEqual(["list", "watch"])
    }),
  )

  it.effect("two clusters in one program stay apart", () => {
    const on = (name) =>
      Layer.scoped(Context.GenericTag(name), Effect.zipRight(create(name), Informer.make(ConfigMap))).pipe(
        Layer.provide(Kube.layer()),
        Layer.provide(TestCluster.layer()),
      )
    return Effect.gen(function* () {
      for (const name of ["east", "west"]) expect(names(yield* (yield* Context.GenericTag(name)).list)).toEqual([name])
    }).pipe(Effect.provide(Layer.merge(on("east"), on("west"))))
  })
})

const freeze = (value) => {
  if (typeof value === "object" && value !== null)
    for (const child of Object.values(Object.freeze(value))) freeze(child)
  return value
}

it.effect(
  "nothing changes a cached object, so all of them can be frozen",
  onCluster(
    function* ({ cluster, log }) {
      yield* create("a")
      const options = {
        managedFields: "drop",
        resync: "4 seconds",
        indexes: { name: ({ metadata }) => [metadata.name] },
      }
      const seen = yield* record((yield* Informer.make(ConfigMap, options)).subscribe())
      yield* Effect.all([edit("a", 1), advance(), relist(cluster), remove("a"), advance()])
      expect(told(seen)).toEqual(["Added a", "Updated a", "Resync a", "Deleted a"])
      expect(seen.every(({ object }) => Object.isFrozen(object.metadata))).toBe(true)
      expect(log).toEqual([])
    },
    { plugins: [{ name: "freeze", transform: freeze }] },
  ),
)
