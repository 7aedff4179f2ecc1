import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { Controller, Informer, Kube, LeaderElection } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, create, edit, onCluster } from "../support/watching.js"
import { applyChild, ConfigMap, makeStore, passes, Secret, withClient } from "./checkpoint/stage.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const createAll = (...names) => Effect.forEach(names, (name) => create(name))
const keys = (...names) => names.map((name) => `default/${name}`)
const after = (duration, effect) =>
  Effect.flatMap(Effect.fork(effect), (fiber) => Effect.zipRight(advance(duration), Fiber.join(fiber)))

test("a pass says what ran, what failed and when the next key is due, and leaves no request open", function* ({
  cluster,
}) {
  yield* createAll("dies", "fails", "fine", "timed")
  const results = {
    dies: Effect.die("bug"),
    fails: Effect.fail("no"),
    fine: Effect.void,
    timed: Effect.succeed(Controller.requeueAfter("5 seconds")),
  }
  const { pass } = passes({ reconcile: ({ metadata }) => results[metadata.name], backoff: { initial: "1 minute" } })
  yield* advance("1 second")
  expect(yield* pass()).toMatchObject({
    reconciled: keys("fine", "timed"),
    failed: [
      { key: "default/dies", error: "bug" },
      { key: "default/fails", error: "no" },
    ],
    left: [],
    nextDue: 6000,
  })
  expect(yield* cluster.openRequests()).toBe(0)
  expect(yield* pass()).toEqual({ ran: [], reconciled: [], failed: [], left: [], nextDue: 6000 })
})

test("without a checkpoint every pass runs every key, and a debounce holds none back", function* () {
  const { pass, ran } = passes({ checkpoint: undefined, debounce: { wait: "1 minute", max: "1 hour" } })
  expect(yield* pass()).toEqual({ ran: [], reconciled: [], failed: [], left: [], nextDue: undefined })
  yield* createAll("a", "b")
  expect([yield* ran(), yield* ran()]).toEqual([
    ["a", "b"],
    ["a", "b"],
  ])
})

test("a pass with nothing to do only lists and watches", function* ({ cluster }) {
  yield* createAll("a", "b")
  const { pass, sets, marks } = passes({ owns: [Informer.make(Secret)], reconcile: applyChild })
  yield* Effect.all([pass(), cluster.clearRequests, pass()])
  const verbs = (yield* cluster.requests()).map(({ verb }) => verb)
  expect([verbs.filter((verb) => verb !== "watch"), sets.length, marks.length]).toEqual([["list", "list"], 1, 1])
})

test("a count is never exceeded, and keys with no handler to run do not use it up", function* () {
  yield* createAll("a-other", "b", "c", "d", "e")
  const { pass } = passes({
    manages: ({ metadata }) => metadata.name.length === 1,
    concurrency: 8,
    budget: { count: 3 },
  })
  expect(yield* pass()).toMatchObject({ ran: ["b", "c", "d"], left: keys("e"), nextDue: 0 })
  expect(yield* pass()).toMatchObject({ ran: ["e"], left: [], nextDue: undefined })
})

test("what is left goes first, so keys that keep changing or requeue themselves starve no other", function* () {
  yield* createAll("a", "b", "c", "d")
  const reconcile = ({ metadata }) => Effect.succeed(metadata.name === "b" ? Controller.requeueAfter(0) : undefined)
  const { ran } = passes({ reconcile, budget: { count: 1 } })
  const order = []
  for (let round = 0; round < 6; round++) order.push(...(yield* Effect.zipLeft(ran(), edit("a", round))))
  expect(order).toEqual(["a", "b", "c", "d", "a", "b"])
})

for (const checkpoint of [{}, { checkpoint: undefined }])
  test(`requeues, retries and resyncs that fall due during a pass are for the next, ${"checkpoint" in checkpoint ? "without" : "with"} a checkpoint`, function* () {
    yield* createAll("a", "b", "c")
    const results = {
      a: Effect.succeed(Controller.requeueAfter(0)),
      b: Effect.fail("no"),
      c: Effect.succeed(Controller.requeueAfter(500)),
    }
    const reconcile = ({ metadata }) => Effect.delay(results[metadata.name], 1000)
    const { pass } = passes({ reconcile, resync: "2 seconds", ...checkpoint })
    for (const nextDue of [3000, 6000]) {
      const fiber = yield* Effect.fork(pass())
      yield* advance(3000)
      expect(fiber.unsafePoll()?.value).toMatchObject({ ran: ["a", "b", "c"], left: [], nextDue })
    }
  })

test("under a budget objects take turns, with no checkpoint and with a store that takes none", function* () {
  yield* createAll("a", "b", "c", "d")
  const full = makeStore((verb) => (verb === "set" ? Effect.fail("full") : Effect.void))
  for (const checkpoint of [undefined, full.checkpoint()]) {
    const { ran } = passes({ checkpoint, budget: { count: 1 } })
    expect((yield* Effect.all([ran(), ran(), ran(), ran()])).flat().sort()).toEqual(["a", "b", "c", "d"])
  }
})

test("passes that remember nothing of each other still reach every object", function* ({ cluster }) {
  yield* createAll("a", "b", "c")
  const { ran } = passes({ checkpoint: undefined, budget: { count: 2 } })
  const seen = new Set()
  for (let round = 0; round < 30 && seen.size < 3; round++) {
    const process = Layer.provide(Kube.layer(), cluster.connect(`process${round}`))
    for (const name of yield* Effect.provide(ran(), process)) seen.add(name)
  }
  expect(seen.size).toBe(3)
})

test("once the time is spent nothing starts, and what runs gets the grace period", function* () {
  yield* createAll("a", "b", "c", "d")
  const reconcile = ({ metadata }) => Effect.sleep(metadata.name === "c" ? "1 hour" : "3 seconds")
  const { pass } = passes({ reconcile, budget: { time: "4 seconds" }, gracePeriod: "5 seconds" })
  expect(yield* after("6 seconds", pass())).toMatchObject({
    reconciled: keys("a", "b"),
    left: keys("c", "d"),
    nextDue: 6000,
  })
  expect(yield* after("9 seconds", pass())).toMatchObject({
    ran: ["c"],
    reconciled: [],
    failed: [],
    left: keys("d", "c"),
  })
})

test("a pass whose lists take all its time still runs one key", function* () {
  yield* createAll("a", "b")
  const { pass } = passes({
    for: Effect.delay(Informer.make(ConfigMap), "2 seconds"),
    budget: { time: "1 second" },
    concurrency: 4,
  })
  expect(yield* after("2 seconds", pass())).toMatchObject({ reconciled: keys("a"), left: keys("b") })
})

test("a pass waits briefly for the event of a write that wakes another key", function* ({ cluster }) {
  yield* create("a")
  const { pass } = passes({
    reconcile: ({ metadata: { name } }) => (name.length < 3 ? create(`${name}x`) : Effect.void),
  })
  const lag = yield* cluster.inject(Fault.holdEvents())
  expect(yield* after("1 second", pass())).toMatchObject({ ran: ["a"], left: keys("ax"), nextDue: 1000 })
  const second = yield* Effect.fork(pass())
  yield* Effect.all([advance("500 millis"), lag.release])
  expect(yield* Fiber.join(second)).toMatchObject({ ran: ["ax", "axx"], left: [] })
})

test("a fatal failure fails the pass, even in the grace period", function* () {
  yield* create("a")
  const { pass } = passes({
    reconcile: () => Effect.delay(Effect.fail("boom"), 2000),
    onError: () => "fatal",
    budget: { time: 1000 },
  })
  expect(yield* after("2 seconds", Effect.flip(pass()))).toBe("boom")
})

test("of two passes that overlap, the slower may write stale state, and the next pass mends it", function* () {
  yield* create("a", { data: { value: "old" } })
  const { pass, ran, values } = passes({ owns: [Informer.make(Secret)], reconcile: applyChild })
  const size = Effect.map(
    withClient((client) => client.get(Secret, { name: "a" })),
    ({ data }) => atob(data.size),
  )
  const slow = yield* Effect.fork(
    pass({ reconcile: (map) => Effect.delay(applyChild(map), 1000), budget: { count: 1 } }),
  )
  yield* Effect.all([advance(), edit("a", "new"), pass()])
  const ofFast = new Map(values)
  yield* Effect.all([advance(1000), Fiber.join(slow)])
  expect(yield* size).toBe("old")
  // Whichever of the two saved last.
  for (const saved of [new Map(values), ofFast]) {
    for (const [key, value] of saved) values.set(key, value)
    expect([yield* ran(), yield* size]).toEqual([["a"], "new"])
  }
})

test("under leader election passes take turns, and the second starts from the first one's checkpoint", function* () {
  yield* createAll("a", "b")
  const { ran } = passes({ reconcile: () => Effect.sleep("3 seconds") })
  const elected = LeaderElection.run(ran(), { name: "tester" })
  const both = yield* after("1 minute", Effect.all([elected, elected], { concurrency: 2 }))
  expect(both.sort()).toEqual([[], ["a", "b"]])
})
