import { setTimeout } from "node:timers/promises"
import { setFlagsFromString } from "node:v8"
import { runInNewContext } from "node:vm"
import { expect } from "@effect/vitest"
import { Effect, Logger, LogLevel, Queue, Stream } from "effect"
import { Child, Client, Controller, Filter, Health, Informer, Prometheus } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, ConfigMap, create, edit, patch, remove } from "../../support/watching.js"
import { passes } from "../checkpoint/stage.js"
import { control } from "../stage.js"
import { causes, explain, overview, patchAs, putSecret, Secret, test, types } from "./stage.js"

const applyChild = (owner) => putSecret("child", { text: "ours" }, { owner })

test("a run has its causes, times, outcome and writes, as plain JSON", function* () {
  yield* create("a", { data: { size: "small" } })
  const reconcile = (owner) => Effect.zipRight(applyChild(owner), Effect.sleep("1 second"))
  const { ran } = yield* control({ owns: [Informer.make(Secret)], reconcile })
  yield* ran("5 seconds")
  yield* patchAs("alice", ConfigMap, "a", { data: { size: "large" } })
  yield* ran("1 second")
  const told = yield* explain()
  const write = { verb: "apply", resource: "secrets", key: "default/child" }
  const run = { waitedMillis: 0, durationMillis: 1000, outcome: "succeeded" }
  const cause = { key: "default/a", resource: "configmaps", count: 1 }
  const text = "configmaps default/a updated by alice (data.size)"
  expect(told.runs).toEqual([
    {
      ...run,
      startedAt: 0,
      causes: [{ ...cause, type: "start", paths: [], text: "start" }],
      writes: [{ ...write, outcome: "sent" }],
    },
    {
      ...run,
      startedAt: 5000,
      causes: [{ ...cause, type: "updated", via: "for", paths: ["data.size"], manager: "alice", at: 5000, text }],
      writes: [{ ...write, outcome: "skipped" }],
    },
  ])
  expect(told).toMatchObject({ state: "idle", failures: 0, summary: "default/a waits for a change" })
  expect(told.ignored).toMatchObject([{ type: "added", key: "default/child", reason: "own-write" }])
  for (const data of [told, yield* Controller.overview]) expect(JSON.parse(JSON.stringify(data))).toStrictEqual(data)
})

const Password = Child.make("password", Secret)
const SOURCES = {
  owns: { owns: [Informer.make(Secret)], reconcile: applyChild },
  children: { children: [Password], reconcile: () => Child.apply(Password, { metadata: { name: "child" } }) },
  watches: { watches: [Controller.watch(Informer.make(Secret), () => ["a"])] },
  reads: { reads: [Secret], reconcile: () => Controller.read(Secret, { name: "child" }) },
}
for (const [via, options] of Object.entries(SOURCES))
  test(`a change through ${via} names the object and the path, and no value`, function* ({ log }) {
    yield* create("a")
    if (via === "watches" || via === "reads") yield* putSecret("child", { text: "ours" })
    const { ran } = yield* Logger.withMinimumLogLevel(control(options), LogLevel.Debug)
    yield* patchAs("alice", Secret, "child", { data: { password: btoa("hunter22") } })
    yield* ran()
    expect(yield* causes()).toMatchObject([
      { type: "updated", via, resource: "secrets", key: "default/child", paths: ["data.password"], count: 1 },
    ])
    expect(log.at(-1)).toContain("(data.password)")
    expect(JSON.stringify([yield* explain(), log])).not.toMatch(new RegExp(`hunter22|${btoa("hunter22")}`))
    yield* (yield* Client).delete(Secret, { name: "child" })
    yield* ran()
    expect(yield* causes()).toMatchObject([{ type: "deleted", via, key: "default/child" }])
  })

test("the changes that come before a run are all among its causes, and are pending until then", function* () {
  yield* create("a", { data: { size: "small" } })
  const debounce = { wait: "1 second", max: "1 minute" }
  const { ran } = yield* control({ ...SOURCES.watches, debounce })
  yield* ran("1 second")
  for (let n = 0; n < 50; n++) yield* patchAs("alice", ConfigMap, "a", { data: { [n % 2]: `${n}` } })
  yield* Effect.all([patchAs("bob", ConfigMap, "a", { data: { b: "1" } }), putSecret("other", {}), advance()])
  const expected = [
    { manager: "alice", count: 50, paths: ["data.0", "data.1"] },
    { manager: "bob", count: 1, paths: ["data.b"] },
    { type: "added", key: "default/other" },
  ]
  expect(yield* explain()).toMatchObject({ state: "delayed", dueAt: 2000, pending: expected })
  yield* ran("1 second")
  expect(yield* causes()).toMatchObject(expected)
})

test("a retry or a requeue is a cause only if its time has come", function* () {
  yield* create("a")
  const results = [Effect.fail("no"), ...Array(3).fill(Effect.succeed(Controller.requeueAfter("1 minute")))]
  const { ran } = yield* control({ reconcile: () => results.shift() })
  yield* Effect.all([ran("1 second"), ran("1 minute"), edit("a", 1), ran()])
  const { runs } = yield* explain()
  expect(runs.map(({ causes }) => causes.map(({ type }) => type))).toEqual([
    ["start"],
    ["retry"],
    ["requeue"],
    ["updated"],
  ])
  expect(runs.slice(0, 2)).toMatchObject([
    { outcome: "failed", error: "no" },
    { outcome: "requeued", requeueAfterMillis: 60_000 },
  ])
})

test("a trigger, a resync, a failed mapper and a rollback are causes", function* ({ cluster }) {
  yield* create("a")
  const backup = yield* cluster.snapshot
  const asks = yield* Queue.unbounded()
  const watches = [Controller.watch(Informer.make(Secret), () => Effect.fail("no"))]
  const { ran } = yield* control({ triggers: [Stream.fromQueue(asks)], resync: "1 hour", watches })
  const after = (step, time) => Effect.zipRight(Effect.zipRight(step, ran(time)), types())
  expect(yield* after(asks.offer("a"))).toEqual(["trigger"])
  expect(yield* after(Effect.void, "1 hour")).toEqual(["resync"])
  expect(yield* after(Effect.zipRight(create("b"), putSecret("any", {})))).toEqual(["mapper-failed"])
  yield* Effect.zipRight(backup.rollBack, ran("1 minute"))
  expect((yield* explain()).runs.flatMap(({ causes }) => causes.map(({ type }) => type))).toContain("rollback")
})

test("a key that waits for its namespace is held, and keeps its causes", function* ({ cluster }) {
  const lists = yield* Queue.unbounded()
  yield* lists.offer([])
  const owns = [Informer.make(Secret, { namespaces: Stream.fromQueue(lists) })]
  const { ran } = yield* control({ owns })
  const hold = yield* cluster.inject(Fault.holdResponse(), { resource: Secret })
  yield* Effect.all([lists.offer(["default"]), hold.reached, create("a"), ran()])
  expect(yield* explain()).toMatchObject({ state: "held", pending: [{ type: "added" }], runs: [] })
  yield* Effect.zipRight(hold.release, ran())
  expect(yield* types()).toEqual(["added", "namespace"])
})

test("after a checkpoint, what was pending and what has changed say so", function* () {
  yield* Effect.all([create("a"), create("b"), create("c")])
  const { pass, checkpoint } = passes()
  yield* pass({ reconcile: ({ metadata }) => (metadata.name === "b" ? Effect.fail("no") : Effect.void) })
  yield* edit("a", 1)
  const { ran } = yield* control({ for: Informer.make(ConfigMap, { namespace: "default" }), checkpoint: checkpoint() })
  yield* ran("1 second")
  expect(yield* causes("a")).toMatchObject([{ text: "configmaps default/a changed since the checkpoint" }])
  expect(yield* types("b")).toEqual(["checkpoint"])
  expect(yield* explain("c")).toMatchObject({ state: "idle", runs: [] })
})

test(
  "a change that wakes nothing is kept with the reason",
  function* () {
    yield* Effect.all([create("a"), create("foreign")])
    const { ran } = yield* control({
      filter: Filter.labelsChanged,
      manages: ({ metadata }) => metadata.name === "a",
      watches: [Controller.watch(Informer.make(Secret), () => ["a"], { filter: Filter.labelsChanged })],
    })
    yield* Effect.all([putSecret("s", { n: "1" }), ran(), edit("a", 1), ran(1), putSecret("s", { n: "2" }), ran(1)])
    yield* Effect.all([edit("a", "hidden"), ran(1), remove("a"), ran()])
    expect((yield* explain()).ignored).toMatchObject([
      { reason: "filter", key: "default/a", paths: ["data.value"] },
      { reason: "filter", key: "default/s", paths: ["data.n"] },
      { reason: "plugin-filter", type: "updated" },
      { reason: "absent", type: "deleted" },
    ])
    expect(yield* explain("foreign")).toMatchObject({ runs: [], ignored: [{ reason: "no-handler", type: "start" }] })
  },
  { plugins: [{ name: "hide", filter: ({ _tag, object }) => _tag !== "Updated" || object.data?.value !== "hidden" }] },
)

test("each run has one debug line, and its span gets the causes once the handler has ended", function* ({ log }) {
  yield* create("a", { data: { size: "small" } })
  const seen = []
  const reconcile = () => Effect.map(Effect.currentSpan, (span) => seen.push([span, span.attributes.get("causes")]))
  const { ran } = yield* Logger.withMinimumLogLevel(control({ reconcile }), LogLevel.Debug)
  yield* Effect.zipRight(patchAs("alice", ConfigMap, "a", { data: { size: "1" } }), ran())
  const change = "configmaps default/a updated by alice (data.size)"
  const line = (causes) =>
    `DEBUG Reconciling configmaps default/a: succeeded after 0 ms. Causes: ${causes}. Writes: 0 sent, 0 skipped, 0 failed`
  expect(log.filter((line) => line.includes("Reconciling"))).toEqual([line("start"), line(change)])
  expect(seen.map(([span, during]) => [during, span.attributes.get("causes")])).toEqual([
    [undefined, "start"],
    [undefined, change],
  ])
})

test("a removal by one manager is not put down to another, whose item has only moved", function* () {
  yield* create("a", { data: { size: "small" } })
  const client = yield* Client
  const hold = (fieldManager, finalizers) =>
    client.apply(ConfigMap, { metadata: { name: "a", finalizers } }, { fieldManager })
  yield* Effect.all([hold("alice", ["a.io/alice"]), hold("bob", ["a.io/bob"])])
  const { ran } = yield* control()
  yield* Effect.zipRight(hold("alice", []), ran())
  const [{ paths, manager }] = yield* causes()
  expect([paths, manager]).toEqual([["metadata.finalizers[0]", "metadata.finalizers[1]"], undefined])
})

test("what is remembered of a key keeps none of its objects alive", function* () {
  setFlagsFromString("--expose-gc")
  const collect = Effect.promise(() => setTimeout().then(runInNewContext("() => gc()")))
  yield* create("a")
  const seen = []
  const reconcile = (owner) => {
    const watched = (object) => seen.push(new WeakRef(object))
    return Effect.map(putSecret("child", { n: `${watched(owner)}` }, { owner }), watched)
  }
  const { ran } = yield* control({ owns: [Informer.make(Secret)], reconcile })
  for (let n = 0; n < 5; n++) yield* Effect.zipRight(edit("a", n), ran())
  yield* collect
  expect((yield* explain()).runs).toHaveLength(6)
  expect(seen.slice(0, 6).map((object) => object.deref())).toEqual(Array(6).fill(undefined))
})

test("a handler cannot ask why it runs", function* () {
  yield* create("a")
  yield* control({ reconcile: () => explain(), onError: () => "terminal" })
  expect((yield* explain()).runs).toMatchObject([
    { outcome: "terminal", error: expect.stringContaining("must not depend") },
  ])
  expect((yield* overview).failing).toMatchObject([{ key: "default/a", state: "idle", failures: 1 }])
})

test("an error repeats no value of a Secret that the run has read", function* () {
  yield* Effect.all([create("a"), putSecret("child", { password: "hunter22" })])
  const reconcile = () => Effect.zipRight(SOURCES.reads.reconcile(), Effect.die(new Error("refused: hunter22")))
  yield* control({ reads: [Secret], reconcile })
  expect(yield* explain()).toMatchObject({ error: "refused: <redacted>", runs: [{ error: "refused: <redacted>" }] })
})

test("an unknown controller, an unknown key and a bad name each get a clear answer", function* () {
  expect((yield* Effect.flip(explain())).message).toContain("None does, as in a replica that waits to lead")
  yield* control()
  expect(yield* Effect.flip(Controller.explain("testr", "a"))).toMatchObject({
    _tag: "UnknownController",
    running: ["tester"],
  })
  expect(yield* explain("typo")).toMatchObject({
    state: "unknown",
    runs: [],
    summary: expect.stringContaining("default/typo is not among the configmaps"),
  })
  for (const ref of [undefined, "", {}])
    expect((yield* Effect.flip(Controller.explain("tester", ref))).field).toBe("ref")
})

test("a key that has failed 16 times shows in health, metrics and the overview, until it succeeds", function* () {
  yield* Effect.all([create("a"), create("fine")])
  const reconcile = ({ metadata, data }) => (metadata.name === "a" && !data ? Effect.fail("no quota") : Effect.void)
  const { ran } = yield* Effect.tagMetrics(control({ reconcile }), "test", "failing")
  const gauges = Effect.map(Prometheus.text, (text) =>
    text.match(/^effect_kube_controller_\w+_keys.*test="failing".*/gm).map((line) => line.at(-1)),
  )
  yield* ran("200 seconds")
  expect((yield* Health.report).controllers).toMatchObject([{ waiting: 0, delayed: 1, failing: 1 }])
  expect(yield* gauges).toEqual(["1", "1"])
  const status = { key: "default/a", state: "delayed", failures: 16, error: "no quota", dueAt: 5 * (2 ** 16 - 1) }
  expect(yield* overview).toMatchObject({ failing: [status], waiting: [status], informers: [{ state: "watching" }] })
  expect((yield* explain()).summary).toBe("default/a has failed 16 times in a row, and runs again in 2m 8s")
  yield* Effect.zipRight(patch("a", { data: { quota: "1" } }), ran())
  expect(yield* overview).toMatchObject({ failing: [], waiting: [], counts: { failing: 0, delayed: 0 } })
  expect(yield* gauges).toEqual(["0", "0"])
})
