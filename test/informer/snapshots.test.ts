import { describe, expect } from "@effect/vitest"
import { Effect, Exit, FastCheck, Fiber, Scope, Stream } from "effect"
import { Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { SortedItems } from "../../src/informer/sortedItems.js"
import { it } from "../support/paths.js"
import { advance, always, ConfigMap, create, edit, onCluster, record, remove } from "../support/watching.js"

const shown = ({ items }) => items.map(({ metadata }) => metadata.name).join("")
const states = (seen) => seen.map(({ health }) => health.state)
const wrapSubscribe = (informer, wrap) => ({ ...informer, subscribe: (options) => wrap(informer.subscribe(options)) })
const copied = Stream.map((change) => change)
const settle = advance("1 second")

describe.each([
  ["an informer", (informer) => informer],
  ["an informer whose subscribe is wrapped", (informer) => wrapSubscribe(informer, copied)],
  ["an informer of the user's own", (informer) => Object.fromEntries(Object.entries(wrapSubscribe(informer, copied)))],
])("snapshots of %s", (_, wrap) => {
  const make = (options) => Effect.map(Informer.make(ConfigMap, options), wrap)
  const follow = (options) => Effect.flatMap(make(options), (informer) => record(Informer.snapshots(informer)))

  it.effect(
    "begin at sync, even with no object",
    onCluster(function* ({ cluster }) {
      const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
      const seen = yield* follow({ wait: false })
      yield* advance("3 seconds")
      expect(seen).toEqual([])
      yield* Effect.zipRight(hold.release, settle)
      expect(seen).toMatchObject([{ items: [], health: { synced: true, state: "watching" } }])
    }),
  )

  it.effect(
    "are sorted, make one of a burst, and keep unchanged objects",
    onCluster(function* () {
      yield* Effect.all([create("d"), create("b")])
      const seen = yield* follow()
      expect(seen.map(shown)).toEqual(["bd"])
      for (const step of [create("c"), create("a"), edit("d", 1), create("e"), remove("c")])
        yield* Effect.zipRight(step, advance("10 millis"))
      yield* settle
      expect(seen.map(shown)).toEqual(["bd", "abde"])
      expect(seen[1].items[1]).toBe(seen[0].items[0])
      expect(seen[1].items[2].data).toEqual({ value: "1" })
    }),
  )

  it.effect(
    "keep coming while changes never pause",
    onCluster(function* () {
      yield* create("a")
      const seen = yield* follow()
      for (let value = 0; value < 60; value++) yield* Effect.zipRight(edit("a", value), advance("10 millis"))
      expect(seen).toHaveLength(3)
    }),
  )

  it.effect(
    "give a slow consumer only the latest",
    onCluster(function* () {
      const busy = Effect.unsafeMakeLatch()
      const seen = yield* record(Stream.tap(Informer.snapshots(yield* make()), () => busy.await))
      for (const name of "abc") yield* Effect.zipRight(create(name), settle)
      yield* Effect.zipRight(busy.open, settle)
      expect(seen.map(shown)).toEqual(["", "abc"])
    }),
  )

  it.effect(
    "tell of a 403 before the first sync, once",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      yield* cluster.inject(Fault.fail(403), { verb: "list", times: 3 })
      const seen = yield* follow({ wait: false })
      yield* advance("1 minute")
      expect(seen[0]).toMatchObject({ items: [], health: { synced: false, error: { _tag: "Forbidden" } } })
      expect(seen.filter(({ health }) => !health.synced)).toHaveLength(1)
      expect(seen.at(-1)).toMatchObject({ items: [{}], health: { synced: true, state: "watching" } })
    }),
  )

  it.effect(
    "tell of an outage and its end with the same array, and not of bookmarks or resyncs",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      const seen = yield* follow({ resync: "1 second", labels: "!other" })
      yield* create("other", { metadata: { labels: { other: "" } } })
      yield* Effect.zipRight(cluster.bookmark, advance("3 seconds"))
      expect(seen).toHaveLength(1)
      yield* cluster.inject(Fault.refuse(), always)
      yield* Effect.zipRight(cluster.inject(Fault.cut()), advance("5 seconds"))
      yield* Effect.zipRight(cluster.heal, advance("15 seconds"))
      // One for the cut, and one for all the refusals.
      expect(states(seen)).toEqual(["watching", "failing", "failing", "watching"])
      expect(seen[3].items).toBe(seen[0].items)
    }),
  )

  it.effect(
    "show what a plugin's filter keeps from subscribers",
    onCluster(
      function* () {
        const seen = yield* follow()
        yield* Effect.zipRight(create("a"), settle)
        expect(seen.map(shown)).toEqual(["", "a"])
      },
      { plugins: [{ name: "none", filter: () => false }] },
    ),
  )

  it.effect(
    "end with one that says that the informer has stopped",
    onCluster(function* () {
      const scope = yield* Scope.make()
      const all = yield* Effect.fork(Stream.runCollect(Informer.snapshots(yield* Scope.extend(make(), scope))))
      yield* Effect.all([settle, Scope.close(scope, Exit.void), settle])
      expect(states([...(yield* Fiber.join(all))])).toEqual(["watching", "stopped"])
    }),
  )

  it.effect(
    "fail after the last one if the watch cannot go on",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.fail(400), { verb: "list" })
      const seen = []
      const snapshots = Informer.snapshots(yield* make({ wait: false }))
      const error = yield* Effect.flip(Stream.runForEach(snapshots, (one) => Effect.sync(() => seen.push(one))))
      expect(error._tag).toBe("InformerStopped")
      expect(seen.at(-1).health).toMatchObject({ state: "stopped", error: { code: 400 } })
    }),
  )

  it.effect(
    "are kept by an external store, which is stable between changes and says when its scope has closed",
    onCluster(function* ({ log }) {
      yield* create("a")
      const scope = yield* Scope.make()
      const { subscribe, getSnapshot } = yield* Scope.extend(Informer.externalStore(yield* make()), scope)
      const first = getSnapshot()
      expect(shown(first)).toBe("a")
      const seen = []
      const note = () => seen.push(shown(getSnapshot()))
      const leave = subscribe(() => {
        leave()
        throw new Error("boom")
      })
      subscribe(note)
      subscribe(note)()
      yield* settle
      expect(getSnapshot()).toBe(first)
      yield* Effect.all([create("b"), settle, remove("a"), settle])
      expect(seen).toEqual(["ab", "b"])
      yield* Scope.close(scope, Exit.void)
      expect(getSnapshot().health.state).toBe("stopped")
      expect(seen).toHaveLength(3)
      expect(log).toEqual(["ERROR A subscriber to the snapshots of configmaps threw: boom"])
    }),
  )

  it.effect(
    "are awaited by an external store that says it is starting",
    onCluster(function* ({ cluster }) {
      const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
      const { getSnapshot } = yield* Informer.externalStore(yield* make({ wait: false }))
      expect(getSnapshot()).toMatchObject({ items: [], health: { state: "starting", synced: false } })
      yield* Effect.all([settle, hold.release, settle])
      expect(getSnapshot().health.synced).toBe(true)
    }),
  )
})

it.effect(
  "snapshots hold what a wrapper of subscribe lets through, and the first waits for a slow one",
  onCluster(function* () {
    yield* Effect.forEach([..."abc"], (name) => create(name))
    const wrapped = wrapSubscribe(yield* Informer.make(ConfigMap), (changes) =>
      changes.pipe(
        Stream.rechunk(1),
        Stream.tap(() => Effect.sleep("100 millis")),
        Stream.filter(({ key }) => key !== "default/b"),
      ),
    )
    const seen = yield* record(Informer.snapshots(wrapped))
    yield* settle
    expect(seen.map(shown)).toEqual(["ac"])
  }),
)

it.effect(
  "snapshots tell of a refused watch of Namespaces",
  onCluster(function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(403), { verb: "list", ...always })
    const informer = yield* Informer.make(ConfigMap, { namespaces: { labels: "team" }, wait: false })
    const seen = yield* record(Informer.snapshots(informer))
    yield* settle
    expect(seen).toMatchObject([{ health: { state: "failing", synced: false } }])
  }),
)

it("sorted items equal a sorted map, however the changes are grouped", () => {
  const step = FastCheck.record({
    namespace: FastCheck.constantFrom("a", "a-b", "b"),
    name: FastCheck.nat(20).map(String),
    deleted: FastCheck.boolean(),
  })
  const order = (left, right) => (left < right ? -1 : left > right ? 1 : 0)
  FastCheck.assert(
    FastCheck.property(FastCheck.array(FastCheck.array(step, { maxLength: 80, size: "max" })), (groups) => {
      const sorted = new SortedItems()
      const model = new Map()
      for (const group of groups) {
        for (const object of group) {
          const key = `${object.namespace}/${object.name}`
          sorted.add({ _tag: object.deleted ? "Deleted" : "Added", key, object })
          if (object.deleted) model.delete(key)
          else model.set(key, object)
        }
        const expected = [...model.values()].sort((a, b) => order(a.namespace, b.namespace) || order(a.name, b.name))
        expect(sorted.read().map((object) => expected.indexOf(object))).toEqual(expected.map((_, index) => index))
      }
    }),
  )
})
