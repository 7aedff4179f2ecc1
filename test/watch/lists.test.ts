import { describe, expect } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, always, create, edit, onCluster, remove } from "../support/watching.js"
import { bookmark, line, object, page } from "../support/wire.js"
import { kinds, only, reads, said, stream, watch } from "./stage.js"

const laterPage = { verb: "list", where: ({ query }) => "continue" in query }
const createAll = (...names) => Effect.forEach(names, (name) => create(name))

describe("paged lists", () => {
  it.effect(
    "a first list in name order loses nothing, and the watch starts at the list's own version",
    onCluster(function* ({ cluster }) {
      const items = [object("a", 23), object("b", 37), object("c", 15), object("d", 3)]
      yield* cluster.inject(Fault.respond(200, page(40, items)), { verb: "list" })
      const events = yield* watch()
      expect(said(events)).toEqual([
        "SnapshotStart",
        "Added a",
        "Added b",
        "Added c",
        "Added d",
        "SnapshotEnd",
        "Connected",
      ])
      const [list, live] = yield* reads
      expect(list.query).toEqual({ limit: "500" })
      expect(live.query).toMatchObject({ resourceVersion: "40", allowWatchBookmarks: "true" })
    }),
  )

  it.effect(
    "only the first list may be stale, and only on request",
    onCluster(function* ({ cluster }) {
      yield* watch({ staleFirstList: true })
      yield* cluster.inject(Fault.expire({ inStream: true }))
      yield* advance("2 seconds")
      const lists = yield* cluster.requests({ verb: "list" })
      expect(lists.map(({ query }) => query.resourceVersion)).toEqual(["0", undefined])
    }),
  )

  it.effect(
    "later pages keep the selectors and send no version, and an empty page does not end the list",
    onCluster(function* ({ cluster }) {
      for (const body of [page(9, [object("a", 1)], "one"), page(9, [], "two"), page(9, [object("b", 2)], "")])
        yield* cluster.inject(Fault.respond(200, body), { verb: "list" })
      const events = yield* watch({ labels: { app: "web" }, staleFirstList: true })
      expect(said(only("Added", events))).toEqual(["Added a", "Added b"])
      expect((yield* cluster.requests(laterPage)).map(({ query }) => query)).toEqual([
        { labelSelector: "app=web", limit: "500", continue: "one" },
        { labelSelector: "app=web", limit: "500", continue: "two" },
      ])
    }),
  )

  it.effect(
    "items get the kind that lists leave out",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.respond(200, page(9, [{ metadata: object("a", 1).metadata }])), { verb: "list" })
      expect(only("Added", yield* watch())[0].item.object).toEqual(object("a", 1))
    }),
  )

  it.effect(
    "a 410 on a later page voids the pages so far, and its fresh token is not used",
    onCluster(function* ({ cluster }) {
      yield* createAll("a", "b", "c")
      const gone = JSON.stringify({ kind: "Status", code: 410, reason: "Expired", metadata: { continue: "fresh" } })
      yield* cluster.inject(Fault.respond(410, gone), laterPage)
      expect(said(yield* watch({ pageSize: 2 })).join()).toBe(
        "SnapshotStart,Added a,Added b,Failed Expired,SnapshotStart,Added a,Added b,Added c,SnapshotEnd,Connected",
      )
      expect((yield* reads)[2].query).toEqual({})
    }),
  )

  it.effect(
    "a page that is silent for 60 s is asked for again",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.stall({ afterBytes: 5 }), { verb: "list" })
      const events = yield* watch()
      yield* advance(59_999)
      expect(events).toEqual([])
      yield* advance("2 seconds")
      expect(said(events)).toEqual(["Failed TransportError", "SnapshotStart", "SnapshotEnd", "Connected"])
    }),
  )

  for (const streamingList of [false, true]) {
    it.effect(
      `a first list with too many objects ends the stream (streaming: ${streamingList})`,
      onCluster(function* () {
        yield* createAll("a", "b", "c")
        const error = yield* Effect.flip(Stream.runDrain(stream({ maxObjects: 2, streamingList })))
        expect(error).toMatchObject({ _tag: "LimitExceeded", message: expect.stringContaining("more than 2 objects") })
      }),
    )
  }
})

describe("streaming lists", () => {
  const streaming = { streamingList: true }

  it.effect(
    "the same connection brings the snapshot and goes live, and a resume is a plain watch",
    onCluster(function* ({ cluster }) {
      yield* createAll("b", "a")
      const events = yield* watch(streaming)
      const { metadata } = yield* edit("a", 1)
      yield* advance("2 seconds")
      expect(said(events)).toEqual(["SnapshotStart", "Added a", "Added b", "SnapshotEnd", "Connected", "Modified a"])
      yield* cluster.inject(Fault.cut({ clean: true }))
      yield* advance()
      const common = { watch: "true", allowWatchBookmarks: "true", timeoutSeconds: expect.any(String) }
      expect((yield* reads).map(({ query }) => query)).toEqual([
        { ...common, sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan" },
        { ...common, resourceVersion: metadata.resourceVersion },
      ])
    }),
  )

  it.effect(
    "only the annotated bookmark ends the snapshot, and gives its version",
    onCluster(
      function* ({ cluster }) {
        const events = yield* watch(streaming)
        const end = "k8s.io/initial-events-end"
        const lines = [
          bookmark(50),
          bookmark(51, { [end]: "false" }),
          line("ADDED", object("a", 3)),
          bookmark(52, { [end]: "true" }),
        ]
        yield* cluster.inject(Fault.raw(lines.join("")))
        yield* advance()
        expect(said(events)).toEqual(["SnapshotStart", "Added a", "SnapshotEnd", "Connected"])
        expect(events[2].version).toBe("52")
      },
      { streamingLists: "silent" },
    ),
  )

  it.effect(
    "a break before the end voids the snapshot",
    onCluster(
      function* ({ cluster }) {
        yield* create("a")
        const events = yield* watch(streaming)
        yield* remove("a")
        yield* cluster.inject(Fault.cut({ clean: true }))
        yield* advance("1 second")
        expect(said(events).join()).toBe(
          "SnapshotStart,Added a,Deleted a,Failed TransportError,SnapshotStart,SnapshotEnd,Connected",
        )
      },
      { streamingLists: "silent" },
    ),
  )

  for (const [what, fault] of [
    ["a refused connection", Fault.refuse()],
    ["a 410", Fault.expire()],
    ["a 429", Fault.throttle()],
    ["a version that is too large", Fault.fail(504, { causes: [{ reason: "ResourceVersionTooLarge" }] })],
  ]) {
    it.effect(
      `${what} tries streaming again`,
      onCluster(function* ({ cluster }) {
        yield* cluster.inject(fault)
        yield* watch(streaming)
        yield* advance("2 seconds")
        expect(yield* kinds).toBe("stream stream")
      }),
    )
  }

  for (const streamingLists of ["refuse", "fail"]) {
    it.effect(
      `it falls back to pages where the server would ${streamingLists}`,
      onCluster(
        function* () {
          yield* create("a")
          const events = yield* watch(streaming)
          yield* advance("1 second")
          expect(yield* kinds).toBe("stream list watch")
          expect(said(events).slice(-4)).toEqual(["SnapshotStart", "Added a", "SnapshotEnd", "Connected"])
        },
        { streamingLists },
      ),
    )
  }

  it.effect(
    "it falls back after 10 s of silence before the end",
    onCluster(
      function* () {
        yield* watch(streaming)
        yield* advance(9999)
        expect(yield* kinds).toBe("stream")
        yield* advance(1)
        expect(yield* kinds).toBe("stream list watch")
      },
      { streamingLists: "silent" },
    ),
  )

  it.effect(
    "silence after the end is no fault",
    onCluster(function* () {
      yield* watch(streaming)
      yield* advance("4 minutes")
      expect(yield* kinds).toBe("stream")
    }),
  )
})

describe("a server that is behind", () => {
  it.effect(
    "one old snapshot is discarded",
    onCluster(function* ({ cluster }) {
      const { metadata } = yield* create("a")
      yield* edit("a", 1)
      const events = yield* watch()
      events.length = 0
      yield* cluster.inject(Fault.staleList(metadata.resourceVersion))
      yield* cluster.inject(Fault.expire({ inStream: true }))
      yield* advance("5 seconds")
      expect(yield* kinds).toBe("list watch list list watch")
      expect(only("Added", events).map(({ item }) => item.object.data)).toEqual([{ value: "1" }])
      expect(only("SnapshotEnd", events)).toMatchObject([{ rollback: false }])
    }),
  )

  for (const [streamingList, requests] of [
    [false, "list watch probe list list watch"],
    [true, "stream probe stream stream"],
  ]) {
    it.effect(
      `a probe finds a restore, and the second old snapshot wins (streaming: ${streamingList})`,
      onCluster(function* ({ cluster }) {
        const backup = yield* cluster.snapshot
        const version = yield* cluster.version
        yield* createAll("a", "b")
        const events = yield* watch({ streamingList })
        yield* backup.rollBack
        yield* advance("6 seconds")
        expect(yield* kinds).toBe(requests)
        expect(only("SnapshotEnd", events)).toMatchObject([{ rollback: false }, { rollback: true, version }])
        yield* create("c")
        yield* advance()
        expect(said(events).at(-1)).toBe("Added c")
      }),
    )
  }

  for (const [what, bytes] of [
    ["nothing", ""],
    ["only an old bookmark", bookmark(1)],
  ]) {
    it.effect(
      `a full-length watch that delivered ${what} is followed by a probe`,
      onCluster(function* ({ cluster }) {
        yield* createAll("a", "b")
        yield* watch()
        yield* cluster.inject(Fault.raw(bytes))
        yield* advance(Number((yield* reads)[1].query.timeoutSeconds) * 1000)
        expect(yield* kinds).toBe("list watch probe watch")
        expect((yield* reads)[2].query).toEqual({ limit: "1" })
      }),
    )
  }

  it.effect(
    "a probe that fails is repeated before any watch",
    onCluster(function* ({ cluster }) {
      yield* watch()
      const outage = yield* cluster.inject(Fault.refuse(), always)
      yield* cluster.inject(Fault.cut())
      yield* advance(1600)
      yield* outage.release
      yield* advance("5 seconds")
      expect(yield* kinds).toBe("list watch probe probe watch")
    }),
  )
})
