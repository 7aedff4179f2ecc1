import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Controller, Filter, Health, Informer } from "effect-kube"
import { advance, ConfigMap, create, edit, patch } from "../../support/watching.js"
import { control } from "../stage.js"
import { explain, overview, patchAs, putSecret, Secret, test } from "./stage.js"

const warned = (log) => log.filter((line) => line.startsWith("WARN"))
const owns = [Informer.make(Secret)]
const times = (count, step) => Effect.forEach(Array(count).keys(), step)
/** What the controller of a child's kind does after each change to it. */
const observe = (n) => patchAs("kubelet", Secret, "child", { metadata: { annotations: { observed: `${n}` } } })

for (const [ownWrites, most] of [
  ["versions", 351],
  ["off", 30],
])
  test(`a key that wakes itself ${most} times is named once, with the path (ownWrites: ${ownWrites})`, function* ({
    log,
  }) {
    yield* Effect.all([create("a"), create("quiet")])
    let runs = 0
    const reconcile = ({ metadata }) =>
      metadata.name === "a" && ++runs < most ? Effect.delay(patch("a", { data: { seen: `${runs}` } }), 8) : Effect.void
    const { ran } = yield* control({ reconcile, ownWrites })
    yield* times(Math.ceil(most / 10), () => ran(100))
    expect(warned(log)).toEqual([
      expect.stringMatching(/default\/a keeps waking itself.* changes data\.seen of configmaps/),
    ])
    const { warnings, busiest } = yield* overview
    expect(warnings).toMatchObject([{ type: "loop", key: "default/a", path: "data.seen" }])
    expect(busiest.map(({ key, recentRuns }) => [key, recentRuns])).toEqual([
      ["default/a", most],
      ["default/quiet", 1],
    ])
    expect((yield* explain()).runs.at(-1).causes).toMatchObject([{ writtenBy: "default/a", paths: ["data.seen"] }])
  })

test("so is one that changes a child each time, whose own controller answers", function* ({ log }) {
  yield* create("a")
  let runs = 0
  const { ran } = yield* control({ owns, reconcile: (owner) => putSecret("child", { at: `${runs++}` }, { owner }) })
  yield* times(30, (n) => Effect.zipRight(observe(n), ran(100)))
  expect(warned(log)).toEqual([expect.stringMatching(/waking itself.*data\.at of secrets default\/child.*by kubelet/)])
})

test("steps by requeueAfter(0) are no loop, though each wakes the key by a write too", function* ({ log }) {
  yield* create("a")
  let steps = 0
  const step = () => Effect.as(patch("a", { data: { step: `${steps}` } }), Controller.requeueAfter(0))
  const { ran } = yield* control({ reconcile: () => (++steps < 60 ? step() : Effect.void) })
  yield* times(3, () => ran(1))
  expect([steps >= 60, warned(log)]).toEqual([true, []])
})

test("nor is a stream of edits, each of which the key notes on its object and passes to a child", function* ({ log }) {
  yield* create("a", { data: { value: "" } })
  const reconcile = (owner) =>
    Effect.zipRight(
      putSecret("child", { value: owner.data.value }, { owner }),
      patch("a", { data: { seen: owner.data.value } }),
    )
  const { ran } = yield* control({ owns, reconcile })
  yield* times(27, (n) => Effect.all([edit("a", n), ran(), observe(n), ran()]))
  yield* times(27, (n) => Effect.all([edit("a", `again ${n}`), ran()]))
  yield* times(27, (n) => Effect.all([observe(`rolling ${n}`), ran()]))
  expect(warned(log)).toEqual([])
})

test("nor is a rollout in which each step waits for the one before", function* ({ log }) {
  yield* create("a")
  let partition = 40
  const { ran } = yield* control({
    owns,
    reconcile: (owner) => putSecret("child", { at: `${partition--}` }, { owner }),
  })
  yield* times(40, (n) => Effect.zipRight(observe(n), ran("5 seconds")))
  expect(warned(log)).toEqual([])
})

const retake = (n) => patchAs("autoscaler", Secret, "child", { data: { size: btoa(`${n}`) } })
const holdSize = (owner) => putSecret("child", { size: "ours" }, { owner })

test("a field that a rival keeps taking is named with the rival, once in a while", function* ({ log }) {
  yield* create("a")
  const { ran } = yield* control({ owns, reconcile: holdSize })
  yield* times(3, (n) => Effect.zipRight(retake(n), ran("1 hour")))
  yield* times(3, (n) => Effect.zipRight(retake(n), ran("1 second")))
  expect(warned(log)).toEqual([])
  yield* times(28, (n) => Effect.zipRight(retake(n), ran("1 second")))
  const line = expect.stringContaining(
    "default/a and the manager autoscaler keep taking data.size of secrets default/child",
  )
  expect(warned(log)).toEqual([line])
  expect((yield* explain()).warnings).toMatchObject([{ type: "fight", path: "data.size", rival: "autoscaler" }])
  yield* times(3, (n) => Effect.zipRight(retake(n), ran("5 minutes")))
  expect(warned(log)).toEqual([line, line])
})

test("so is one whose loss a filter hides, and which a requeue takes back", function* ({ log }) {
  yield* create("a")
  const { ran } = yield* control({
    owns: [Controller.owned(Informer.make(Secret), { filter: Filter.labelsChanged })],
    reconcile: (owner) => Effect.as(holdSize(owner), Controller.requeueAfter("1 minute")),
  })
  yield* times(8, (n) => Effect.all([retake(n), advance(), ran("1 minute")]))
  expect(warned(log)).toEqual([expect.stringContaining("autoscaler keep taking data.size")])
})

test("a run that hangs is named by health at once, and by a warning after two minutes", function* ({ log }) {
  yield* Effect.all([create("a"), create("b")])
  const reconcile = ({ metadata }) =>
    metadata.name === "b" ? Effect.never : Effect.as(Effect.sleep("100 seconds"), Controller.requeueAfter(0))
  const { ran } = yield* control({ reconcile, concurrency: 2 })
  yield* ran("119 seconds")
  expect((yield* Health.report).controllers[0].longestRunningKey).toBe("default/b")
  expect(warned(log)).toEqual([])
  yield* ran("1 second")
  expect(yield* explain("b")).toMatchObject({
    state: "running",
    runs: [{ outcome: "running", durationMillis: 120_000 }],
  })
  expect((yield* overview).running).toMatchObject([{ key: "default/b", runningSince: 0 }, { key: "default/a" }])
  yield* ran("15 minutes")
  expect(warned(log).map((line) => line.split(",")[0])).toEqual([
    "WARN default/b has been running for 2 minutes",
    expect.stringMatching(/default\/b has been running for 1[23] minutes/),
  ])
})

test("a child without its informer's label is named with the label, and one with it is not", function* ({ log }) {
  yield* Effect.all([create("a"), create("labelled")])
  const labels = { app: "shop" }
  const reconcile = (owner) =>
    Effect.zipRight(
      putSecret(owner.metadata.name, {}, { owner }, owner.metadata.name === "a" ? {} : { labels }),
      putSecret("not-owned", {}),
    )
  const { ran } = yield* control({ owns: [Informer.make(Secret, { labels })], reconcile })
  yield* Effect.all([edit("a", 1), ran(), (yield* Client).delete(Secret, { name: "a" })])
  expect(yield* ran()).toEqual([])
  expect(warned(log)).toEqual([
    expect.stringMatching(/default\/a wrote its child secrets default\/a.*metadata\.labels\.app/),
  ])
  expect((yield* explain()).warnings).toMatchObject([
    { type: "unseen-write", object: { resource: "secrets", key: "default/a" }, path: "metadata.labels.app" },
  ])
})

test("a kind of child that has no informer is one warning, for all keys", function* ({ log }) {
  yield* times(5, (n) => create(`o${n}`))
  yield* control({ reconcile: (owner) => putSecret(owner.metadata.name, {}, { owner }) })
  expect(warned(log)).toEqual([expect.stringContaining("add Secret to the controller's children or owns")])
  expect((yield* explain("o4")).warnings).toHaveLength(1)
})

test("a fault that every key has does not flood the log", function* ({ log }) {
  yield* times(30, (n) => create(`o${n}`))
  yield* control({ for: Informer.make(ConfigMap), reconcile: () => Effect.never, concurrency: 30 })
  yield* advance("5 minutes")
  expect(warned(log)).toHaveLength(10)
})
