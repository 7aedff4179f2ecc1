import { expect, it } from "@effect/vitest"
import { Clock, Context, Data, Effect, Exit, Fiber, Option, Redacted } from "effect"
import { Client, Controller, Filter, Informer, Kinds, LeaderElection } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, create, edit, onCluster, patch, remove } from "../support/watching.js"
import { control } from "./stage.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const createAll = (...names) => Effect.forEach(names, (name) => create(name))
const failureOf = (fiber) => Effect.flip(Fiber.join(fiber))

test("one edit causes one reconcile, even of a controller that stamps the time on its object", function* () {
  yield* create("a")
  const { ran } = yield* control({
    reconcile: (map) =>
      Effect.flatMap(Effect.all([Client, Clock.currentTimeMillis]), ([client, now]) =>
        client.update(ConfigMap, { ...map, data: { ...map.data, seen: String(now) } }),
      ),
  })
  expect(yield* ran("1 second")).toEqual(["a"])
  yield* edit("a", 1)
  expect(yield* ran("1 second")).toEqual(["a"])
  expect(yield* ran("1 hour")).toEqual([])
})

test("a write to another key's object wakes that key", function* () {
  yield* create("a")
  const { ran } = yield* control({ reconcile: (map) => (map.metadata.name === "a" ? create("b") : Effect.void) })
  expect(yield* ran()).toEqual(["a", "b"])
})

test("a reconcile reads the state when it starts, and one whose object is gone is left to onGone", function* () {
  yield* createAll("a", "b", "c")
  const gate = yield* Effect.makeLatch()
  const seen = []
  yield* control({
    reconcile: (map) =>
      Effect.zipRight(
        Effect.sync(() => seen.push(map.data?.value)),
        gate.await,
      ),
    onGone: (name) => Effect.sync(() => seen.push(name)),
  })
  yield* Effect.all([edit("b", 1), edit("b", 2), remove("c"), advance(), gate.open, advance()])
  expect(seen).toEqual([undefined, "2", { namespace: "default", name: "c" }])
})

test("one worker by default, more if asked, and never two on one key", function* () {
  yield* createAll("a", "b", "c")
  const reconcile = () => Effect.sleep("1 second")
  const [one, two] = [yield* control({ reconcile }), yield* control({ reconcile, concurrency: 2 })]
  expect([yield* one.ran(), yield* two.ran()]).toEqual([["a"], ["a", "b"]])
  yield* advance("5 seconds")
  yield* two.ran()
  yield* Effect.all([edit("a", 1), advance(), edit("a", 2), edit("a", 3)])
  expect(yield* two.ran()).toEqual(["a"])
  expect(yield* two.ran("5 seconds")).toEqual(["a"])
})

test("a change goes ahead of what is left of the initial list", function* () {
  yield* createAll("a", "b", "c")
  const { ran } = yield* control({ reconcile: () => Effect.sleep("1 second") })
  yield* Effect.zipRight(edit("c", 1), advance())
  expect(yield* ran("5 seconds")).toEqual(["a", "c", "b"])
})

for (const [kind, reconcile, line] of [
  [
    "failure",
    () => Effect.fail(new Error("no luck")),
    "WARN Reconciling configmaps default/a failed, and will be retried: no luck",
  ],
  [
    "failure with fields and no message",
    () => new (Data.TaggedError("Quota"))({ name: "db", max: 3, token: Redacted.make("secret") }),
    'will be retried: {"name":"db","max":3,"token":"<redacted>","_tag":"Quota"}',
  ],
  ["defect", () => JSON.parse("{"), "ERROR Reconciling configmaps default/a died, and will be retried"],
  ["self-interruption", () => Effect.interrupt, "ERROR Reconciling configmaps default/a died"],
]) {
  test(`a ${kind} is logged and retried under backoff, and spares the worker`, function* ({ log }) {
    yield* createAll("a", "b")
    const { ran } = yield* control({ reconcile: (map) => (map.metadata.name === "a" ? reconcile() : Effect.void) })
    expect([yield* ran(4), yield* ran(1), yield* ran(9), yield* ran(1)]).toEqual([["a", "b"], ["a"], [], ["a"]])
    expect(log[0]).toContain(line)
  })
}

test("a terminal failure waits for the next change, and a fatal one ends the controller", function* () {
  yield* create("a", { data: { value: "terminal" } })
  const { ran, fiber } = yield* control({ reconcile: (map) => Effect.fail(map.data.value), onError: (error) => error })
  expect(yield* ran("1 hour")).toEqual(["a"])
  yield* edit("a", "fatal")
  expect(yield* ran()).toEqual(["a"])
  expect(yield* failureOf(fiber)).toBe("fatal")
})

test("requeue-after runs again then, even past the range of a 32-bit timer", function* ({ cluster }) {
  yield* create("a")
  // A watch would reconnect thousands of times in 30 days.
  const maps = yield* Informer.make(ConfigMap, { backoff: { initial: "100 days", max: "100 days" } })
  yield* Effect.all([cluster.inject(Fault.refuse(), always), cluster.inject(Fault.cut())])
  const { ran } = yield* control({
    for: Effect.succeed(maps),
    resync: 0,
    reconcile: () => Effect.succeed(Controller.requeueAfter("30 days")),
  })
  expect([yield* ran("29 days"), yield* ran("1 day")]).toEqual([["a"], ["a"]])
})

test("a timeout interrupts a reconcile, closes its scope and counts as a failure", function* () {
  yield* create("a")
  const seen = []
  const { ran } = yield* control({
    timeout: "1 second",
    reconcile: () =>
      Effect.zipRight(
        Effect.addFinalizer(() => Effect.sync(() => seen.push("closed"))),
        Effect.never,
      ),
    onError: (error) => seen.push(error.message) && "retry",
  })
  expect(yield* ran(1005)).toEqual(["a", "a"])
  expect(seen).toEqual(["closed", "Controller tester gave up on default/a after 1s"])
})

test("a debounce turns a burst into one reconcile", function* () {
  const { ran } = yield* control({ debounce: { wait: 100, max: 1000 } })
  yield* create("a")
  expect(yield* ran(60)).toEqual([])
  yield* edit("a", 1)
  expect([yield* ran(), yield* ran(99), yield* ran(1)]).toEqual([[], [], ["a"]])
})

test("everything is resynced after 9 to 11 hours, or exactly when asked", function* () {
  yield* create("a")
  const maps = Effect.succeed(yield* Informer.make(ConfigMap))
  const [usual, hourly] = [yield* control({ for: maps }), yield* control({ for: maps, resync: "1 hour" })]
  expect([yield* hourly.ran("3599 seconds"), yield* hourly.ran("1 second")]).toEqual([["a"], ["a"]])
  expect([yield* usual.ran("479 minutes"), yield* usual.ran("121 minutes")]).toEqual([["a"], ["a"]])
})

test("no worker starts until every informer has synced, and two minutes of that is a failure", function* ({ cluster }) {
  yield* create("a")
  yield* cluster.inject(Fault.fail(403, { message: "no rule allows it" }), { resource: Kinds.Secret, ...always })
  const { ran, fiber } = yield* control({ owns: [Informer.make(Kinds.Secret, { wait: false })] })
  expect(yield* ran("119 seconds")).toEqual([])
  expect(yield* Fiber.poll(fiber)).toEqual(Option.none())
  yield* advance("1 second")
  expect((yield* failureOf(fiber)).message).toMatch(/tester waited 2m for secrets to sync: .*list.*no rule allows it/)
})

for (const [what, options] of Object.entries({
  "an informer that is still being made": () => ({ for: Informer.make(Kinds.Secret) }),
  "one that only a mapper reads": (secrets) => ({
    watches: [Controller.watch(Informer.make(ConfigMap), () => secrets.list)],
  }),
})) {
  test(`the two minutes also cover ${what}`, function* ({ cluster }) {
    yield* create("a")
    yield* cluster.inject(Fault.fail(403), { resource: Kinds.Secret, ...always })
    const { fiber } = yield* control(options(yield* Informer.make(Kinds.Secret, { wait: false })))
    yield* advance("2 minutes")
    expect(yield* failureOf(fiber)).toMatchObject({ _tag: "SyncTimeout", resource: "secrets" })
  })
}

test("a stand-in for an informer is refused in plain words", function* () {
  const { fiber } = yield* control({ for: Effect.succeed({ list: Effect.succeed([]) }) })
  expect((yield* Effect.flip(Fiber.join(fiber))).message).toContain("needs informers made by Informer.make")
})

test("a write by a fiber that outlives its reconcile wakes the key", function* () {
  yield* create("a")
  const later = (map) => Effect.flatMap(Client, (client) => client.update(ConfigMap, { ...map, data: { done: "yes" } }))
  const { ran } = yield* control({
    reconcile: (map) => (map.data ? Effect.void : Effect.forkDaemon(Effect.delay(later(map), "1 minute"))),
  })
  expect([yield* ran(), yield* ran("1 minute")]).toEqual([["a"], ["a"]])
})

test("the list of resources that get no stamp can be replaced", function* () {
  yield* create("a")
  const stamps = []
  const reconcile = () => Effect.map(edit("a", stamps.length), ({ metadata }) => stamps.push(metadata.annotations))
  const { fiber } = yield* control({
    ownWrites: "annotation",
    unstamped: [ConfigMap],
    filter: Filter.labelsChanged,
    reconcile,
  })
  yield* Fiber.interrupt(fiber)
  yield* control({ ownWrites: "annotation", reconcile })
  expect(stamps).toEqual([undefined, { "effect-kube/previous": expect.stringMatching(/^[\da-f-]{36},\d+$/) }])
})

it.live(
  "a handler that never waits does not keep timers from running",
  onCluster(function* () {
    yield* create("a")
    const gaps = []
    let runs = 0
    const reconcile = () => {
      if (++runs === 1) setTimeout(() => gaps.push(runs))
      return runs > 500 ? Effect.fail("enough") : Effect.succeed(Controller.requeueAfter(0))
    }
    yield* Effect.flip(
      Controller.run({ name: "busy", for: Informer.make(ConfigMap), reconcile, onError: () => "fatal" }),
    )
    expect(gaps[0]).toBeLessThan(200)
  }),
)

test("an informer that stops for good ends the controller", function* ({ cluster }) {
  const { fiber } = yield* control()
  yield* cluster.inject(Fault.fail(400), always)
  yield* cluster.inject(Fault.cut({ clean: true }))
  yield* advance("1 minute")
  expect((yield* failureOf(fiber))._tag).toBe("InformerStopped")
})

test("stopping starts nothing new, lets a reconcile finish, and leaves no request open", function* ({ cluster }) {
  yield* createAll("a", "b")
  const { ran, fiber } = yield* control({
    gracePeriod: undefined,
    reconcile: () => Effect.zipRight(Effect.sleep("10 seconds"), edit("a", "finished")),
  })
  const stopping = yield* Effect.fork(Fiber.interrupt(fiber))
  yield* advance()
  yield* Effect.fork(Fiber.interrupt(fiber))
  expect(yield* ran("10 seconds")).toEqual(["a"])
  expect(Exit.isInterrupted(yield* Fiber.join(stopping))).toBe(true)
  expect(yield* cluster.requests({ verb: "patch" })).toHaveLength(1)
  expect(yield* cluster.openRequests()).toBe(0)
})

const endless = (ended) => () =>
  Effect.onInterrupt(Effect.never, () => Effect.map(Clock.currentTimeMillis, (now) => ended.push(now)))

test("a reconcile that goes on is interrupted after 30 seconds, quietly", function* ({ log }) {
  yield* create("a")
  const ended = []
  const { fiber } = yield* control({ gracePeriod: undefined, reconcile: endless(ended) })
  yield* Effect.fork(Fiber.interrupt(fiber))
  yield* Effect.zipRight(advance(), advance("1 minute"))
  expect(ended).toEqual([30_000])
  expect(log).toEqual([])
})

test("a lost election allows no grace", function* () {
  yield* create("a")
  const ended = []
  const controller = Controller.run({ name: "tester", for: Informer.make(ConfigMap), reconcile: endless(ended) })
  const fiber = yield* Effect.fork(LeaderElection.run(controller, { name: "tester" }))
  yield* advance()
  yield* patch("tester", { spec: { holderIdentity: "rival" } }, Kinds.Lease)
  yield* advance("2 seconds")
  expect(ended).toEqual([2000])
  expect((yield* failureOf(fiber))._tag).toBe("LeadershipLost")
})

const calls = []
const Tenant = Context.GenericTag("Tenant")
const around = (name) => ({
  name,
  aroundReconcile: (info, next) =>
    Effect.suspend(() => {
      calls.push(`${name} ${info.controller} ${info.key} ${info.failures}`)
      return name === "inner" && info.failures === 0
        ? Effect.fail("not yet")
        : Effect.provideService(next, Tenant, name)
    }),
})

test(
  "plugins wrap each reconcile, the first outermost, and one that fails is named",
  function* ({ log }) {
    yield* create("a")
    const { ran } = yield* control({ reconcile: () => Effect.map(Tenant, (tenant) => calls.push(tenant)) })
    expect(yield* ran(5)).toEqual(["a"])
    expect(calls).toEqual([
      ...[0, 1].flatMap((n) => [`outer tester default/a ${n}`, `inner tester default/a ${n}`]),
      "inner",
    ])
    expect(log).toEqual([expect.stringMatching(/"inner".*aroundReconcile.*not yet/)])
  },
  { plugins: [around("outer"), around("inner")] },
)

test("each reconcile has a trace of its own, and its logs name the controller and the key", function* () {
  yield* create("a")
  const seen = []
  const reconcile = () =>
    Effect.map(Effect.all([Effect.currentSpan, Effect.logAnnotations]), (both) => seen.push(...both))
  yield* Effect.withSpan(control({ reconcile }), "outer")
  expect(seen[0]).toMatchObject({ name: "reconcile", parent: Option.none() })
  expect(Object.fromEntries(seen[0].attributes)).toEqual({
    causes: "start",
    controller: "tester",
    resource: "configmaps",
    key: "default/a",
  })
  expect(Object.fromEntries(seen[1])).toEqual({ controller: "tester", key: "default/a" })
})

for (const [field, options] of [
  ["name", { name: "no spaces" }],
  ["name", { name: "" }],
  ["finalizer", { finalizer: "unqualified" }],
  ["concurrency", { concurrency: 0 }],
  ["timeout", { timeout: "soon" }],
  ["backoff.initial", { backoff: { initial: 0 } }],
  ["debounce.max", { debounce: { wait: 10 } }],
  ["debounce.max", { debounce: { wait: 10, max: Number.POSITIVE_INFINITY } }],
  ["ownWrites", { ownWrites: true }],
]) {
  test(`refuses ${JSON.stringify(options)} before any request`, function* ({ cluster }) {
    expect(yield* failureOf((yield* control(options)).fiber)).toMatchObject({ _tag: "InvalidInput", field })
    expect(yield* cluster.requests()).toEqual([])
  })
}
