import { describe, expect } from "@effect/vitest"
import { Effect } from "effect"
import { Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, onCluster } from "../support/watching.js"
import { bookmark, line, object, page } from "../support/wire.js"
import { kinds, reads, said, watch } from "./stage.js"

const deleted = (version, ...names) => names.map((name) => line("DELETED", object(name, version))).join("")
const watchedFrom = Effect.map(reads, (all) =>
  all.filter(({ kind }) => kind === "watch").map(({ query }) => query.resourceVersion),
)

describe("deletions that share a version", () => {
  for (const [how, ending] of [
    ["breaks", [Fault.cut()]],
    ["ends", [Fault.cut({ clean: true })]],
    ["breaks in the next line", [Fault.raw(deleted(20, "b").slice(0, 30)), Fault.cut()]],
    ["ends after a bookmark at that version", [Fault.raw(bookmark(20)), Fault.cut({ clean: true })]],
  ]) {
    it.effect(
      `each comes once when the watch ${how} among them`,
      onCluster(function* ({ cluster }) {
        const listed = page(10, [object("a", 1), object("b", 2), object("c", 3)])
        yield* cluster.inject(Fault.respond(200, listed), { verb: "list" })
        yield* cluster.inject(Fault.respond(200, page(20, [])), { verb: "list" })
        const events = yield* watch()
        for (const fault of [Fault.raw(deleted(20, "a")), ...ending]) yield* cluster.inject(fault)
        yield* advance("5 seconds")
        expect(yield* watchedFrom).toEqual(["10", "10"])
        yield* cluster.inject(Fault.raw(deleted(20, "a", "b", "c")))
        yield* advance()
        expect(said(events).filter((text) => /^(Deleted|Dropped)/.test(text))).toEqual([
          "Deleted a",
          "Deleted b",
          "Deleted c",
        ])
      }),
    )
  }

  it.effect(
    "any later version shows that they have all come",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.respond(200, page(10, [])), { verb: "list" })
      yield* watch()
      for (const text of [
        deleted(20, "a") + deleted(21, "b"),
        bookmark(22),
        deleted(23, "c") + line("ADDED", object("d", 24)),
      ]) {
        yield* cluster.inject(Fault.raw(text))
        yield* cluster.inject(Fault.cut({ clean: true }))
        yield* advance("1 second")
      }
      expect(yield* watchedFrom).toEqual(["10", "20", "22", "24"])
    }),
  )
})

describe("a request that is not answered", () => {
  const state = (informer) => Effect.map(informer.health, ({ state }) => state)

  it.effect(
    "makes the informer failing after 5 s, and still counts when its answer comes",
    onCluster(function* ({ cluster }) {
      const held = yield* cluster.inject(Fault.holdRequest(), { verb: "watch" })
      const informer = yield* Informer.make(ConfigMap)
      yield* advance(4999)
      expect(yield* state(informer)).toBe("watching")
      yield* advance(1)
      expect(yield* informer.health).toMatchObject({ state: "failing", error: { _tag: "TransportError" } })
      yield* held.release
      yield* advance()
      expect(yield* state(informer)).toBe("watching")
      expect(yield* kinds).toBe("list watch")
    }),
  )

  it.effect(
    "does the same if it is the probe after a quiet watch",
    onCluster(function* ({ cluster }) {
      const informer = yield* Informer.make(ConfigMap)
      yield* advance()
      yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
      yield* cluster.inject(Fault.stall())
      yield* advance("299 seconds")
      yield* cluster.inject(Fault.cut({ clean: true }))
      yield* advance("5 seconds")
      expect(yield* state(informer)).toBe("failing")
    }),
  )
})

describe("Retry-After on a 503", () => {
  const unavailable = Fault.fail(503, { retryAfterSeconds: 20 })
  for (const [what, verb, options] of [
    ["a list", "list", {}],
    ["a watch", "watch", {}],
    ["a streaming list", "watch", { streamingList: true }],
  ]) {
    it.effect(
      `is waited out after ${what}`,
      onCluster(function* ({ cluster }) {
        yield* cluster.inject(unavailable, { verb })
        yield* watch(options)
        yield* advance("30 seconds")
        expect((yield* reads).find(({ time }) => time > 0).time).toBe(20_000)
        expect((yield* reads).filter(({ time }) => time === 0).at(-1).verb).toBe(verb)
      }),
    )
  }
})

describe("a streaming list", () => {
  it.effect(
    "asks for no gzip, and gives way to a plain watch if it gets gzip all the same",
    onCluster(function* ({ cluster }) {
      const { metadata } = yield* create("a")
      const body =
        line("ADDED", object("a", metadata.resourceVersion)) +
        bookmark(metadata.resourceVersion, { "k8s.io/initial-events-end": "true" }) +
        line("ADDED", object("unread", 900))
      yield* cluster.inject(Fault.respond(200, body, { "content-encoding": "gzip" }), { verb: "watch" })
      const events = yield* watch({ streamingList: true })
      yield* create("b")
      yield* advance("1 second")
      expect(said(events)).toEqual(["SnapshotStart", "Added a", "SnapshotEnd", "Connected", "Added b"])
      expect((yield* reads)[0].headers).toMatchObject({ "accept-encoding": "identity" })
    }),
  )
})
