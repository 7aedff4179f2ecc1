import { describe, expect } from "@effect/vitest"
import { Duration, Effect, Fiber, Stream } from "effect"
import { Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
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
import { object, page } from "../support/wire.js"

const relist = (cluster) => Effect.zipRight(cluster.inject(Fault.expire({ inStream: true })), advance("5 seconds"))
const lists = (cluster) => Effect.map(cluster.requests({ verb: "list" }), ({ length }) => length)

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
    "a relist that has had no answer for 5 s shows as failing, and is waited for",
    onCluster(function* ({ cluster }) {
      const informer = yield* Informer.make(ConfigMap)
      const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
      yield* cluster.inject(Fault.reorder([1, 0]))
      yield* Effect.all([create("a"), create("b"), advance("2 seconds"), hold.reached])
      expect(yield* informer.health).toMatchObject({ state: "watching", objects: 1 })
      yield* advance("5 seconds")
      expect(yield* informer.health).toMatchObject({ state: "failing", error: { _tag: "TransportError" } })
      yield* Effect.zipRight(hold.release, advance("1 second"))
      expect(yield* informer.health).toMatchObject({ state: "watching", error: undefined, objects: 2 })
      expect(yield* lists(cluster)).toBe(2)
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
