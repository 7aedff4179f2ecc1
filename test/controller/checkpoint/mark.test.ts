import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Controller, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, create, edit, onCluster, remove } from "../../support/watching.js"
import { control } from "../stage.js"
import { ConfigMap, KEY, makeStore, passes, Secret, withClient } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const watches = [Controller.watch(Informer.make(Secret), () => ["a"])]
const comes = withClient((client) => client.create(Secret, { metadata: { name: "token" } }))
const goes = withClient((client) => client.delete(Secret, { name: "token" }))

/** A pass on what a store held at some moment, which is what a crash at that moment leaves. */
const restart = (held, options) => {
  const { ran, values } = passes({ watches, ...options })
  for (const entry of held) values.set(...entry)
  return ran
}

for (const [how, before] of [
  ["a store", undefined],
  [
    "a store that is too full for the mark",
    (full) => (verb) => (full() && verb === "set" ? Effect.fail("full") : Effect.void),
  ],
])
  test(`with ${how}, an object that came after a save, was reconciled, and went after a crash is not missed`, function* () {
    yield* create("a")
    let isFull = false
    const { checkpoint, values } = makeStore(before?.(() => isFull))
    let held = null
    const reconcile = () => Effect.sync(() => (held = new Map(values)))
    const { ran } = yield* control({
      for: Informer.make(ConfigMap, { namespace: "default" }),
      watches,
      checkpoint: checkpoint(),
      reconcile,
    })
    yield* ran("11 seconds")
    expect(yield* restart(values)()).toEqual([])
    isFull = true
    yield* comes
    expect(yield* ran()).toEqual(["a"])
    yield* goes
    const next = restart(held)
    expect([yield* next(), yield* next()]).toEqual([["a"], []])
  })

test("a pass that is cut off is followed by a full one, which still knows what has gone", function* () {
  yield* Effect.all([create("a"), create("b"), create("c")])
  const { pass, values } = passes({ watches })
  let held = null
  yield* Effect.all([
    pass(),
    comes,
    pass({ reconcile: () => Effect.sync(() => (held = new Map(values))) }),
    goes,
    remove("c"),
  ])
  const gone = []
  const onGone = ({ name }) => Effect.sync(() => gone.push(name))
  expect([yield* restart(held, { onGone })(), gone]).toEqual([["a", "b"], ["c"]])
})

test("handlers of another revision that crashes before it saves also count", function* () {
  yield* create("a")
  const { pass, values, checkpoint } = passes({ watches })
  let held = null
  const reconcile = () => Effect.sync(() => (held = new Map(values)))
  yield* Effect.all([pass(), comes, pass({ checkpoint: checkpoint({ revision: "2" }), reconcile }), goes])
  expect(yield* restart(held)()).toEqual(["a"])
})

test("a pass that saves last has not seen what one that overlapped it reconciled, and is not trusted", function* ({
  cluster,
}) {
  yield* create("a")
  const { ran } = passes({ watches })
  yield* Effect.all([ran(), edit("a", 1), cluster.inject(Fault.holdEvents(), { resource: Secret })])
  const slow = yield* Effect.fork(ran({ reconcile: () => Effect.sleep(1000) }))
  yield* Effect.all([advance(), comes, ran(), advance(1000)])
  expect(yield* Fiber.join(slow)).toEqual(["a"])
  yield* goes
  expect([yield* ran(), yield* ran()]).toEqual([["a"], []])
})

test("the mark is written once between two saves, and handlers wait for it", function* () {
  yield* Effect.all([create("a"), create("b")])
  const { checkpoint, marks } = makeStore((verb, key) =>
    verb === "set" && key !== KEY ? Effect.sleep(1000) : Effect.void,
  )
  const { ran } = yield* control({ checkpoint: checkpoint(), concurrency: 2 })
  expect([yield* ran(999), (yield* ran(1)).sort()]).toEqual([[], ["a", "b"]])
  yield* edit("a", 1)
  expect([yield* ran(), yield* ran("1 minute"), marks.length]).toEqual([["a"], [], 1])
})

for (const [how, lag] of [
  ["start together", 0],
  ["each start in the middle of the other", 500],
])
  for (const budget of [{ count: 1 }, { time: 100 }, {}])
    test(`passes with the budget ${JSON.stringify(budget)} that ${how} come to rest`, function* () {
      const names = ["a", "b", "c"]
      yield* Effect.forEach(names, (name) => create(name))
      const store = makeStore(() => Effect.sleep(5))
      const { ran } = passes({ budget, reconcile: () => Effect.sleep(1000) }, store)
      const series = Effect.replicateEffect(ran(), 10)
      const both = yield* Effect.fork(Effect.all([series, Effect.delay(series, lag)], { concurrency: 2 }))
      while (!both.unsafePoll()) yield* advance(100)
      const [first, second] = yield* Fiber.join(both)
      expect(new Set([...first, ...second].flat())).toEqual(new Set(names))
      expect([first.slice(-2), second.slice(-2)].flat(2)).toEqual([])
    })

/** Leaves `c` waiting in a checkpoint that passes with the same caches share. */
const withKeysLeft = Effect.fnUntraced(function* (options) {
  yield* Effect.all([create("a"), create("b"), create("c")])
  const stage = passes({ budget: { count: 1 }, ...options })
  yield* Effect.all([stage.ran({ budget: {} }), edit("a", 1), edit("b", 1), edit("c", 1), stage.ran(), stage.ran()])
  return stage
})

test("a pass that sees an object come while it runs a waiting key says so at once, in case it is killed", function* () {
  const { ran, values } = yield* withKeysLeft({ watches })
  const hanging = yield* Effect.fork(ran({ reconcile: () => Effect.sleep(1000) }))
  yield* advance()
  expect(yield* ran()).toEqual(["c"])
  yield* Effect.all([comes, advance()])
  const held = new Map(values)
  yield* Effect.all([advance(1000), Fiber.join(hanging), goes])
  expect((yield* restart(held)()).sort()).toEqual(["a", "b", "c"])
})

test("a key that was triggered in one pass is not lost when another with the same caches saves last", function* () {
  const { ran } = yield* withKeysLeft()
  const slow = yield* Effect.fork(ran({ reconcile: () => Effect.sleep(1000) }))
  yield* advance()
  expect(yield* ran({ triggers: [Stream.make({ name: "a" })] })).toEqual(["c"])
  yield* Effect.all([advance(1000), Fiber.join(slow)])
  expect(yield* ran({ budget: {} })).toContain("a")
})
