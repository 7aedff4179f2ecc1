import { describe, expect, it } from "@effect/vitest"
import { Context, Duration, Effect, Exit, Fiber, Layer, Option, Scope, Stream, Supervisor } from "effect"
import { Client, Informer, Kinds, Kube } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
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
import { line, object, page } from "../support/wire.js"

class Maps extends Informer.Tag<Maps>()("test/Maps", ConfigMap) {}

const relist = (cluster) => Effect.zipRight(cluster.inject(Fault.expire({ inStream: true })), advance("5 seconds"))
const lists = (cluster) => Effect.map(cluster.requests({ verb: "list" }), ({ length }) => length)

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

  for (const decode of ["eager", "lazy"]) {
    it.effect(
      `treat __proto__ and constructor as ordinary data (${decode})`,
      onCluster(function* ({ cluster }) {
        const informer = yield* Informer.make(Kinds.ClusterRole, { decode, managedFields: "drop" })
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
  }
})

describe("faults", () => {
  it.effect(
    "a relist of 1,000 unchanged objects tells nobody, even with resync on, and keeps the instances",
    onCluster(function* ({ cluster, reported }) {
      const items = Array.from({ length: 1000 }, (_, i) => object(`map-${i}`, i + 1))
      yield* cluster.inject(Fault.respond(200, page(1000, items)), { verb: "list", times: 2 })
      const informer = yield* Informer.make(ConfigMap, { resync: "1 hour" })
      const seen = yield* record(informer.subscribe())
      const before = new Set(yield* informer.list)
      yield* relist(cluster)
      expect(reported("Relisted")).toMatchObject([{ cause: "expired" }])
      expect(seen.length).toBe(1000)
      expect((yield* informer.list).filter((stored) => before.has(stored)).length).toBe(1000)
    }),
  )

  it.effect(
    "what happened during a compaction is told by the relist",
    onCluster(function* ({ cluster }) {
      for (const name of ["edited", "gone", "kept", "reborn"]) yield* create(name)
      const seen = yield* record((yield* Informer.make(ConfigMap)).subscribe())
      yield* cluster.inject(Fault.cut())
      yield* Effect.all([edit("edited", 1), remove("gone"), remove("reborn"), create("reborn"), cluster.compact])
      yield* advance("10 seconds")
      expect(told(seen.slice(4))).toEqual(["Deleted gone", "Deleted reborn", "Updated edited", "Added reborn"])
    }),
  )

  it.effect(
    "a dropped event that the store has passed causes no relist",
    onCluster(function* ({ cluster, reported }) {
      yield* create("a")
      const seen = yield* record((yield* Informer.make(ConfigMap)).subscribe())
      yield* cluster.inject(Fault.reorder([2, 0, 1, 2]))
      for (const value of [1, 2, 3]) yield* edit("a", value)
      yield* advance("1 minute")
      expect(seen.map(({ object }) => object.data?.value)).toEqual([undefined, "3"])
      expect(reported("Dropped")).toMatchObject([
        { reason: "old", count: 2 },
        { reason: "repeated", count: 1 },
      ])
      expect(yield* lists(cluster)).toBe(1)
    }),
  )

  for (const [what, write, change] of [
    ["addition", create("b"), "Added b"],
    ["update", edit("a", 1), "Updated a"],
    ["deletion", remove("a"), "Deleted a"],
  ]) {
    it.effect(
      `a dropped ${what} is made good by a relist`,
      onCluster(function* ({ cluster }) {
        yield* create("a")
        const seen = yield* record((yield* Informer.make(ConfigMap)).subscribe())
        yield* cluster.inject(Fault.reorder([1, 0]))
        yield* Effect.all([write, create("z"), advance("2 seconds")])
        expect(told(seen)).toEqual(["Added a", "Added z", change])
      }),
    )
  }

  it.effect(
    "a restore that reuses a version is reported, and the cache follows it",
    onCluster(function* ({ cluster, reported }) {
      yield* create("a")
      const backup = yield* cluster.snapshot
      const lost = yield* edit("a", "lost")
      yield* create("b")
      const seen = yield* record((yield* Informer.make(ConfigMap)).subscribe())
      yield* backup.rollBack
      const reused = yield* edit("a", "reused")
      yield* advance("10 seconds")
      expect(reused.metadata.resourceVersion).toBe(lost.metadata.resourceVersion)
      expect(seen.slice(2)).toMatchObject([{ _tag: "Deleted" }, { _tag: "Updated", object: reused, rollback: true }])
      expect(reported("RolledBack")).toMatchObject([{ to: reused.metadata.resourceVersion }])
    }),
  )

  it.effect(
    "a forbidden watch is logged once with its verb and resource, and empties nothing",
    onCluster(function* ({ cluster, log }) {
      yield* create("a")
      const rule = yield* cluster.inject(Fault.fail(403, { message: "no rule allows it" }), {
        verb: "watch",
        ...always,
      })
      const informer = yield* Informer.make(ConfigMap, { namespace: "default" })
      yield* advance("10 minutes")
      expect(log).toEqual([
        'WARN Cannot watch configmaps in namespace "default": no rule allows it (403 Forbidden). The cache of configmaps may be stale until this clears.',
      ])
      expect(names(yield* informer.list)).toEqual(["a"])
      expect(yield* informer.health).toMatchObject({
        state: "failing",
        error: { _tag: "Forbidden" },
        silentFor: Duration.minutes(10),
      })
      yield* rule.release
      yield* advance("1 minute")
      expect(log.slice(1)).toEqual(["INFO Watching configmaps again"])
      expect(yield* informer.health).toMatchObject({ state: "watching", error: undefined, objects: 1 })
    }),
  )

  it.effect(
    "a watch that is accepted and then fails, again and again, does not flood the log",
    onCluster(function* ({ cluster, log }) {
      const trouble = yield* cluster.inject(Fault.fail(500, { inStream: true }), always)
      yield* Informer.make(ConfigMap)
      yield* advance("10 minutes")
      const levels = () => log.map((entry) => entry.split(" ")[0]).join()
      expect(levels()).toBe("WARN,INFO,WARN")
      yield* Effect.all([trouble.release, advance("4 minutes"), cluster.bookmark, advance()])
      expect(levels()).toBe("WARN,INFO,WARN,INFO")
      yield* Effect.all([cluster.inject(Fault.fail(500, { inStream: true })), advance("2 seconds")])
      expect(levels()).toBe("WARN,INFO,WARN,INFO,WARN,INFO")
    }),
  )

  it.effect(
    "an object that cannot be stored is reported, and not counted as a repeat",
    onCluster(function* ({ reported }) {
      yield* Informer.make(ConfigMap, { transform: () => undefined })
      yield* Effect.zipRight(create("a"), advance())
      expect(reported("Undecodable")).toMatchObject([{ key: "default/a" }])
      expect(reported("Dropped")).toEqual([])
    }),
  )

  it.effect(
    "make fails on what cannot heal",
    onCluster(function* ({ cluster }) {
      expect(yield* Effect.flip(Informer.make(ConfigMap, { labels: "a in" }))).toMatchObject({ _tag: "InvalidInput" })
      yield* cluster.inject(Fault.fail(400))
      expect(yield* Effect.flip(Informer.make(ConfigMap))).toMatchObject({ _tag: "Invalid" })
    }),
  )

  it.effect(
    "a watch that ends for good fails readers and subscribers",
    onCluster(function* ({ cluster, log }) {
      const informer = yield* Informer.make(ConfigMap)
      const subscriber = yield* Effect.fork(Stream.runDrain(informer.subscribe()))
      yield* cluster.inject(Fault.fail(422))
      yield* cluster.inject(Fault.cut())
      yield* advance("2 seconds")
      for (const use of [Fiber.join(subscriber), informer.list, Stream.runDrain(informer.subscribe())])
        expect(yield* Effect.flip(use)).toMatchObject({ _tag: "InformerStopped", cause: { code: 422 } })
      expect(yield* informer.health).toMatchObject({ state: "stopped", error: { code: 422 } })
      expect(log.at(-1)).toMatch(/^ERROR The informer for configmaps has stopped/)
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
