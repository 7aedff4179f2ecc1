import { describe, expect } from "@effect/vitest"
import { Cause, Effect, Exit, FastCheck, Fiber, Option, Scope, Stream } from "effect"
import { Filter, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { mergeByKey } from "../../src/informer/merge.js"
import { makeStore } from "../store/stage.js"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, names, onCluster, patch, record, remove, told } from "../support/watching.js"
import { object } from "../support/wire.js"

/** Runs writes so that each reaches the informer in a batch of its own. */
const oneByOne = (count, write) =>
  Effect.forEach(Array.from({ length: count }), (_, i) =>
    Effect.zipRight(write(i), Effect.repeatN(Effect.yieldNow(), 20)),
  )

it.effect(
  "a late subscriber gets the store as initial additions, then every change with no gap or repeat",
  onCluster(function* () {
    yield* edit((yield* create("a")).metadata.name, 0)
    const informer = yield* Informer.make(ConfigMap)
    const subscriptions = []
    for (let value = 1; value <= 20; value++) {
      yield* edit("a", value)
      subscriptions.push(yield* informer.subscription())
    }
    const starts = new Set()
    for (const { changes } of subscriptions) {
      const [start, ...rest] = yield* record(changes)
      const from = Number(start.object.data.value)
      starts.add(from)
      expect(start).toMatchObject({ _tag: "Added", initial: true })
      expect(rest.map(({ object }) => Number(object.data.value))).toEqual(
        Array.from({ length: 20 - from }, (_, i) => from + i + 1),
      )
    }
    expect(starts.size).toBeGreaterThan(1)
  }),
)

it.effect(
  "a slow, a failing and a throwing subscriber hold up nobody else",
  onCluster(function* () {
    const informer = yield* Informer.make(ConfigMap)
    const run = (handle, options) => Effect.fork(Stream.runForEach(informer.subscribe(options), handle))
    yield* run(() => Effect.never)
    const failing = yield* run(() => Effect.fail("no"))
    const throwing = yield* run(() => Effect.void, { filter: () => JSON.parse("?") })
    const seen = yield* record(informer.subscribe())
    yield* oneByOne(3, (i) => create(`m${i}`))
    yield* advance()
    expect(told(seen)).toEqual(["Added m0", "Added m1", "Added m2"])
    expect(yield* Fiber.await(failing)).toEqual(Exit.fail("no"))
    expect(Cause.squash((yield* Fiber.await(throwing)).cause)).toBeInstanceOf(SyntaxError)
  }),
)

it.effect(
  "filters gate a subscriber, and never the store or another subscriber",
  onCluster(
    function* () {
      yield* create("a")
      const informer = yield* Informer.make(ConfigMap)
      const picky = yield* record(informer.subscribe({ filter: Filter.labelsChanged }))
      const all = yield* record(informer.subscribe())
      yield* Effect.all([patch("a", { metadata: { labels: { x: "y" } } }), edit("a", 1), create("hidden"), advance()])
      expect([told(picky), told(all)]).toEqual([
        ["Added a", "Updated a"],
        ["Added a", "Updated a", "Updated a"],
      ])
      expect(names(yield* informer.list)).toEqual(["a", "hidden"])
    },
    { plugins: [{ name: "hide", filter: ({ key }) => key !== "default/hidden" }] },
  ),
)

describe("sync", () => {
  it.effect(
    "a subscriber is synced once it has handled its initial items",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      const list = yield* cluster.inject(Fault.holdResponse())
      const { changes, synced } = yield* (yield* Informer.make(ConfigMap, { wait: false })).subscription()
      const seen = yield* record(Stream.tap(changes, () => Effect.sleep("1 second")))
      const waiting = yield* Effect.fork(synced)
      yield* Effect.all([list.release, advance(999)])
      expect(yield* Fiber.poll(waiting)).toEqual(Option.none())
      yield* Effect.all([advance(1), Fiber.join(waiting)])
      expect(seen).toMatchObject([{ _tag: "Added", initial: true, fromSnapshot: true }])
    }),
  )

  it.effect(
    "waiting fails if the informer stops first, and the stream ends",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.holdResponse())
      const scope = yield* Scope.make()
      const informer = yield* Scope.extend(Informer.make(ConfigMap, { wait: false }), scope)
      const { changes, synced } = yield* informer.subscription()
      const waiting = yield* Effect.forEach([synced, informer.synced], (wait) => Effect.fork(Effect.flip(wait)))
      yield* Effect.all([advance(), Scope.close(scope, Exit.void)])
      expect((yield* Fiber.joinAll(waiting)).map(({ _tag }) => _tag)).toEqual(["InformerStopped", "InformerStopped"])
      expect(yield* Stream.runCount(changes)).toBe(0)
    }),
  )
})

describe("a subscriber that never reads", () => {
  for (const buffer of [8, Number.NaN]) {
    it.effect(
      `stays bounded, and keeps each deletion and final state (buffer ${buffer})`,
      onCluster(function* () {
        for (const name of ["a", "b"]) yield* create(name)
        const { changes } = yield* (yield* Informer.make(ConfigMap)).subscription({ buffer })
        yield* remove("b")
        yield* oneByOne(30, (i) => edit("a", i))
        yield* advance()
        const seen = yield* record(changes)
        expect(seen.length).toBeLessThanOrEqual(8)
        expect(told(seen)).toContain("Deleted b")
        expect(seen.findLast(({ key }) => key === "default/a").object.data).toEqual({ value: "29" })
      }),
    )
  }

  it.effect(
    "fails loudly when endless deletions cannot be merged",
    onCluster(function* () {
      const informer = yield* Informer.make(ConfigMap)
      const { changes } = yield* informer.subscription({ buffer: 8 })
      yield* oneByOne(20, (i) => Effect.zipRight(create(`m${i}`), remove(`m${i}`)))
      expect(yield* Effect.flip(Stream.runDrain(changes))).toMatchObject({ _tag: "SubscriberOverflow" })
      expect(yield* informer.health).toMatchObject({ state: "watching" })
    }),
  )

  it("merging keeps every deletion and final state, and each update starts where the last one ended", () => {
    const step = FastCheck.tuple(
      FastCheck.constantFrom("Modified", "Modified", "Deleted"),
      FastCheck.constantFrom("a", "b", "c"),
      FastCheck.nat(1),
    )
    const property = FastCheck.property(FastCheck.array(step, { size: "medium" }), FastCheck.nat(10), (steps, read) => {
      const { store, live } = makeStore()
      const changes = steps.flatMap(([tag, name, uid], i) =>
        live(tag, object(name, i + 1, { metadata: { uid: `u${uid}` } })),
      )
      const delivered = [...changes.slice(0, read), ...mergeByKey(changes.slice(read))]
      const mirror = new Map()
      for (const change of delivered) {
        if (change._tag === "Deleted") mirror.delete(change.key)
        else {
          expect(change.old).toBe(mirror.get(change.key))
          mirror.set(change.key, change.object)
        }
      }
      const deletions = (all) => new Set(all.filter(({ _tag }) => _tag === "Deleted"))
      expect(deletions(delivered)).toEqual(deletions(changes))
      expect(new Set(mirror.values())).toEqual(new Set(store.list()))
    })
    FastCheck.assert(property, { seed: 1 })
  })
})
