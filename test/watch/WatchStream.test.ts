import { describe, expect } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Informer, WatchStream } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, names, onCluster, patch, record, remove } from "../support/watching.js"
import { object } from "../support/wire.js"
import { kinds, only, reads, said, stream, watch } from "./stage.js"

const live = (events) => said(events.slice(events.findIndex(({ _tag }) => _tag === "Connected") + 1))

describe("live events", () => {
  it.effect(
    "the cursor follows events and bookmarks, and a bookmark is not an object",
    onCluster(function* ({ cluster }) {
      const events = yield* watch({ namespace: "default" })
      const { metadata } = yield* create("a")
      yield* cluster.inject(Fault.cut({ clean: true }))
      yield* advance("1 second")
      yield* create("elsewhere", { metadata: { namespace: "kube-system" } })
      yield* cluster.bookmark
      yield* cluster.inject(Fault.cut({ clean: true }))
      yield* advance("1 second")
      expect(live(events)).toEqual(["Added a", "Connected", "Bookmark", "Connected"])
      const cursors = (yield* reads).slice(2).map(({ query }) => query.resourceVersion)
      expect(cursors).toEqual([metadata.resourceVersion, yield* cluster.version])
    }),
  )

  it.effect(
    "3, 1, 2 yields only 3, across namespaces, and the drops cause one relist",
    onCluster(function* ({ cluster }) {
      const events = yield* watch()
      yield* cluster.inject(Fault.reorder([2, 0, 1]))
      yield* create("one")
      yield* create("two")
      yield* create("three", { metadata: { namespace: "kube-system" } })
      yield* advance(799)
      expect(live(events)).toEqual(["Added three", "Dropped one", "Dropped two"])
      yield* advance("1 minute")
      expect(yield* kinds).toBe("list watch list watch")
      expect(only("SnapshotStart", events)[1].cause).toBe("dropped-events")
    }),
  )

  it.effect(
    "live events flow while a relist waits out its backoff",
    onCluster(function* ({ cluster }) {
      const events = yield* watch()
      yield* cluster.inject(Fault.reorder([1, 0]))
      for (const name of ["a", "b", "c"]) yield* Effect.zipRight(create(name), advance(100))
      expect(live(events)).toEqual(["Added b", "Dropped a", "Added c"])
    }),
  )

  it.effect(
    "the mark survives a reconnect, and an equal version passes",
    onCluster(function* ({ cluster }) {
      const events = yield* watch()
      yield* create("a")
      yield* create("b")
      yield* cluster.inject(Fault.cut({ clean: true }))
      yield* advance("1 second")
      yield* cluster.inject(Fault.replay(2))
      yield* advance()
      expect(live(events)).toEqual(["Added a", "Added b", "Connected", "Dropped a", "Added b"])
    }),
  )

  it.effect(
    "drops that the snapshot already covers cause no relist",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      yield* create("b")
      const events = yield* watch()
      yield* cluster.inject(Fault.replay(2))
      yield* advance("1 minute")
      expect(live(events)).toContain("Dropped a")
      expect(yield* kinds).toBe("list watch")
    }),
  )

  it.effect(
    "dismissing one drop twice does not excuse another",
    onCluster(function* ({ cluster }) {
      const dismissA = (event) => {
        if (event._tag === "Dropped" && event.item.key === "default/a") for (const _ of [1, 2]) event.dismiss()
      }
      yield* record(stream({}, dismissA))
      yield* cluster.inject(Fault.reorder([2, 0, 1]))
      for (const name of ["a", "b", "c"]) yield* create(name)
      yield* advance("2 seconds")
      expect(yield* kinds).toBe("list watch list watch")
    }),
  )

  it.effect(
    "a deletion, or leaving the selector, shows the previous content under a new version",
    onCluster(function* ({ cluster }) {
      const labels = { app: "web" }
      for (const name of ["a", "b"]) yield* create(name, { metadata: { labels } })
      const events = yield* watch({ labels })
      const moved = yield* patch("a", { metadata: { labels: { app: "db" } } })
      yield* remove("b")
      yield* advance()
      expect(only("Deleted", events).map(({ item }) => item.object.metadata)).toMatchObject([
        { name: "a", labels, resourceVersion: moved.metadata.resourceVersion },
        { name: "b", labels, resourceVersion: yield* cluster.version },
      ])
    }),
  )

  it.effect(
    "opaque versions pass, and go back to the server untouched",
    onCluster(
      function* ({ cluster }) {
        const events = yield* watch()
        yield* create("a")
        const { metadata } = yield* edit("a", 1)
        yield* cluster.inject(Fault.cut())
        yield* advance("2 seconds")
        expect(live(events).slice(0, 2)).toEqual(["Added a", "Modified a"])
        expect((yield* reads)[2].query.resourceVersion).toBe(metadata.resourceVersion)
      },
      { opaqueVersions: true },
    ),
  )

  it.effect(
    "chunks may end inside a character",
    onCluster(function* ({ cluster }) {
      const events = yield* watch()
      yield* cluster.inject(Fault.split(1))
      yield* create("a", { data: { text: "é€😀" } })
      yield* advance()
      expect(only("Added", events)[0].item.object.data).toEqual({ text: "é€😀" })
    }),
  )

  it.effect(
    "ending the stream aborts the request",
    onCluster(function* ({ cluster }) {
      yield* Stream.runDrain(Stream.takeUntil(stream(), ({ _tag }) => _tag === "Connected"))
      expect(yield* kinds).toBe("list watch")
      expect(yield* cluster.openRequests()).toBe(0)
    }),
  )
})

it.effect(
  "an informer uses a replacement WatchStream",
  onCluster(function* ({ cluster }) {
    const item = { key: "default/canned", uid: "uid-canned", version: "1", object: object("canned", 1) }
    const canned = Stream.make(
      { _tag: "SnapshotStart", cause: "start", suspect: false },
      { _tag: "Added", item, inSnapshot: true },
      { _tag: "SnapshotEnd", version: "1", rollback: false },
    ).pipe(Stream.concat(Stream.never))
    const informer = yield* Effect.provideService(Informer.make(ConfigMap), WatchStream, { watch: () => canned })
    expect(names(yield* informer.list)).toEqual(["canned"])
    expect(yield* cluster.requests()).toEqual([])
  }),
)
