import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Schema } from "effect"
import { Controller, CustomResource, Filter, Informer, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, create, edit, onCluster, patch, remove } from "../../support/watching.js"
import { control } from "../stage.js"
import { applyChild, ConfigMap, KEY, makeStore, passes, Secret, Service, withClient } from "./stage.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const createAll = (...names) => Effect.forEach(names, (name) => create(name))
const annotate = (name, annotations) => patch(name, { metadata: { annotations } }, Service)
const createService = (name, annotations) =>
  withClient((client) => client.create(Service, { metadata: { name, annotations }, spec: { clusterIP: "None" } }))
const byAnnotation = Controller.watch(
  Informer.make(Service),
  ({ metadata }) => metadata.annotations?.for.split(",") ?? [],
)
const stamp = (map) =>
  withClient((client) => client.update(ConfigMap, { ...map, data: { ...map.data, seen: `${map.data?.seen}.` } }))

test("a start runs the keys of what is new, changed, replaced or gone, and no others", function* () {
  yield* createAll("changed", "gone", "replaced", "same")
  const gone = []
  const onGone = ({ name }) => Effect.sync(() => gone.push(name))
  const { ran } = passes({ for: Informer.make(ConfigMap), onGone })
  expect(yield* ran()).toHaveLength(4)
  expect(yield* ran()).toEqual([])
  yield* Effect.all([edit("changed", 1), remove("gone"), remove("replaced"), create("replaced"), create("new")])
  expect([yield* ran(), gone]).toEqual([["changed", "new", "replaced"], ["gone"]])
  expect([yield* ran(), gone]).toEqual([[], ["gone"]])
})

test("a child that changes, goes or changes hands wakes its owners, old and new", function* () {
  const [, , , d] = yield* createAll("a", "b", "c", "d", "e")
  const { ran } = passes({ owns: [Informer.make(Secret)] })
  yield* ran({ reconcile: applyChild })
  yield* patch("a", { data: { size: "AA==" } }, Secret)
  yield* withClient((client) => client.delete(Secret, { name: "b" }))
  const owner = { apiVersion: "v1", kind: "ConfigMap", name: "d", uid: d.metadata.uid, controller: true }
  yield* patch("c", { metadata: { ownerReferences: [owner] } }, Secret)
  expect((yield* ran()).sort()).toEqual(["a", "b", "c", "d"])
})

test("a watched object wakes what it mapped to and what it maps to, even if a filter would reject the change", function* () {
  yield* Effect.all([createAll("a", "b", "c"), createService("theme", { for: "a" })])
  const { ran } = passes({ watches: [byAnnotation], filter: () => false })
  yield* ran()
  yield* annotate("theme", { for: "b" })
  expect((yield* ran()).sort()).toEqual(["a", "b"])
  yield* Effect.all([withClient((client) => client.delete(Service, { name: "theme" })), edit("c", 1)])
  expect((yield* ran()).sort()).toEqual(["b", "c"])
})

test("a watched object that is gone wakes an object that came to depend on it after its last change", function* () {
  yield* Effect.all([createAll("a", "b"), createService("theme")])
  const { checkpoint } = makeStore()
  const options = Effect.map(
    Informer.make(ConfigMap, { indexes: { uses: (map) => [map.data?.value ?? ""] } }),
    (maps) => ({
      for: Effect.succeed(maps),
      watches: [Controller.watch(Informer.make(Service), ({ metadata }) => maps.byIndex("uses", metadata.name))],
      checkpoint: checkpoint(),
    }),
  )
  const first = yield* control(yield* options)
  yield* Effect.all([edit("b", "theme"), advance(), Fiber.interrupt(first.fiber)])
  yield* withClient((client) => client.delete(Service, { name: "theme" }))
  expect(yield* (yield* control(yield* options)).ran()).toEqual(["b"])
})

test("an object whose mapper fails wakes every key when it goes", function* () {
  yield* Effect.all([createAll("a", "b"), createService("theme")])
  const { ran } = passes({ watches: [Controller.watch(Informer.make(Service), () => Effect.fail("no"))] })
  yield* ran()
  expect(yield* ran()).toEqual([])
  yield* withClient((client) => client.delete(Service, { name: "theme" }))
  expect(yield* ran()).toEqual(["a", "b"])
})

test("claimed writes count as seen before their events have come", function* ({ cluster }) {
  yield* createAll("a", "b")
  const reconcile = (map) => Effect.flatMap(Effect.tap(stamp(map), applyChild), stamp)
  const { ran } = passes({ owns: [Informer.make(Secret)], reconcile, cleanup: () => Effect.void })
  yield* cluster.inject(Fault.holdEvents())
  expect(yield* ran()).toEqual(["a", "b"])
  expect(yield* ran()).toEqual([])
})

const stopAfterOneRun = (options) =>
  Effect.flatMap(control(options), ({ ran, fiber }) => Effect.zipLeft(ran(), Fiber.interrupt(fiber)))

test("a write that is not claimed, or follows an unseen foreign one, is not taken for seen", function* ({ cluster }) {
  yield* createAll("blind", "after-foreign", "claimed")
  const { ran, checkpoint } = passes()
  yield* cluster.inject(Fault.holdEvents())
  const writes = {
    blind: () => edit("blind", 1),
    "after-foreign": () => Effect.flatMap(edit("after-foreign", 1), stamp),
    claimed: stamp,
  }
  const options = { for: Informer.make(ConfigMap, { namespace: "default" }), checkpoint: checkpoint() }
  yield* stopAfterOneRun({ ...options, reconcile: (map) => writes[map.metadata.name](map) })
  expect((yield* ran()).sort()).toEqual(["after-foreign", "blind"])
})

test("an own write whose event has not come still wakes the other keys that it concerns", function* ({ cluster }) {
  yield* createAll("a", "b")
  const { ran, checkpoint } = passes({ watches: [byAnnotation] })
  yield* cluster.inject(Fault.holdEvents())
  yield* stopAfterOneRun({
    for: Informer.make(ConfigMap, { namespace: "default" }),
    watches: [byAnnotation],
    checkpoint: checkpoint(),
    reconcile: ({ metadata }) => (metadata.name === "b" ? createService("theme", { for: "a,b" }) : Effect.void),
  })
  expect(yield* ran()).toEqual(["a"])
})

for (const ownWrites of ["versions", "annotation", "off"])
  test(`a child that is made and deleted before any watch shows it is made again (${ownWrites})`, function* ({
    cluster,
  }) {
    yield* create("a")
    const options = {
      owns: [Informer.make(Secret)],
      reconcile: applyChild,
      ownWrites,
      checkpoint: makeStore().checkpoint(),
    }
    yield* cluster.inject(Fault.holdEvents())
    yield* stopAfterOneRun(options)
    yield* withClient((client) => client.delete(Secret, { name: "a" }))
    expect(yield* stopAfterOneRun(options)).toEqual(["a"])
  })

test("a change that waits for a mapper, or comes during the grace period, is not lost by a stop", function* () {
  yield* Effect.all([createAll("a", "b", "c", "d"), createService("theme")])
  let isSlow = false
  const slowOnce = () =>
    isSlow
      ? Effect.zipRight(
          Effect.sync(() => {
            isSlow = false
          }),
          Effect.never,
        )
      : Effect.succeed(["b"])
  const options = {
    watches: [Controller.watch(Informer.make(Service), slowOnce)],
    checkpoint: makeStore().checkpoint(),
  }
  const reconcile = (map) => (map.data?.value ? Effect.sleep("1 second") : Effect.void)
  const { fiber } = yield* control({ ...options, reconcile, gracePeriod: "5 seconds" })
  isSlow = true
  yield* Effect.all([annotate("theme", { a: "b" }), edit("a", 1), advance(), Fiber.interruptFork(fiber), advance()])
  yield* Effect.all([edit("c", 1), advance("1 second"), Fiber.await(fiber)])
  expect((yield* stopAfterOneRun(options)).sort()).toEqual(["b", "c"])
})

test("a key that a stop interrupts, or that fails fatally, runs at the next start", function* () {
  yield* createAll("a", "b")
  const { ran, pass, checkpoint } = passes()
  const hang = ({ metadata }) => (metadata.name === "b" ? Effect.never : Effect.void)
  yield* stopAfterOneRun({
    for: Informer.make(ConfigMap, { namespace: "default" }),
    checkpoint: checkpoint(),
    reconcile: hang,
  })
  yield* advance("1 second")
  expect(yield* Effect.flip(pass({ reconcile: () => Effect.fail("boom"), onError: () => "fatal" }))).toBe("boom")
  yield* advance("1 second")
  expect(yield* ran()).toEqual(["b"])
})

test("timers and backoff carry on across starts", function* () {
  yield* createAll("fails", "timed")
  const reconcile = ({ metadata }) =>
    metadata.name === "fails" ? Effect.fail("no") : Effect.succeed(Controller.requeueAfter("1 hour"))
  const options = { reconcile, backoff: { initial: "1 minute", max: "1 day" }, checkpoint: makeStore().checkpoint() }
  expect(yield* stopAfterOneRun(options)).toEqual(["fails", "timed"])
  yield* advance("1 minute")
  expect(yield* stopAfterOneRun(options)).toEqual(["fails"])
  const { ran } = yield* control(options)
  expect([yield* ran("119 seconds"), yield* ran("1 second")]).toEqual([[], ["fails"]])
  expect([yield* ran("3419 seconds"), yield* ran("1 second")]).toEqual([["fails", "fails", "fails"], ["timed"]])
})

test("a resync comes on time, however often the controller starts", function* () {
  yield* create("a")
  const options = { resync: "1 hour", checkpoint: makeStore().checkpoint() }
  yield* stopAfterOneRun(options)
  yield* advance("59 minutes")
  expect(yield* stopAfterOneRun(options)).toEqual([])
  yield* advance("2 minutes")
  expect(yield* stopAfterOneRun(options)).toEqual(["a"])
  yield* advance("30 minutes")
  const { ran } = yield* control(options)
  expect(yield* Effect.forEach(["29 minutes", "1 minute", "59 minutes", "1 minute"], ran)).toEqual([
    [],
    ["a"],
    [],
    ["a"],
  ])
})

test("it saves at most once in 10 s while there are changes, not at all without, and on a stop", function* () {
  yield* create("a")
  const { checkpoint, sets } = makeStore()
  const { fiber } = yield* control({ checkpoint: checkpoint(), filter: Filter.labelsChanged })
  for (let second = 0; second < 25; second++) yield* Effect.zipRight(edit("a", second), advance("1 second"))
  expect(sets).toEqual([KEY, KEY])
  yield* advance("1 hour")
  expect(sets).toHaveLength(3)
  yield* Effect.all([edit("a", "last"), advance(), Fiber.interrupt(fiber)])
  expect(sets).toHaveLength(4)
  expect([yield* stopAfterOneRun({ checkpoint: checkpoint() }), sets.length]).toEqual([[], 4])
})

test("an older checkpoint that is put back costs one full pass", function* () {
  yield* createAll("a", "b", "c")
  const { ran, values } = passes()
  yield* ran()
  const older = values.get(KEY)
  yield* Effect.all([edit("a", 1), ran(), edit("b", 1)])
  values.set(KEY, older)
  expect([yield* ran(), yield* ran()]).toEqual([["a", "b", "c"], []])
})

test("onGone runs for a managed object that went while the controller was down, until it succeeds", function* () {
  yield* Effect.all([create("ours", { data: { value: "1" } }), create("theirs")])
  const gone = []
  const onGone = ({ name }) => (gone.push(name) === 1 ? Effect.fail("not yet") : Effect.void)
  const { pass } = passes({ manages: (map) => map.data !== undefined, onGone })
  yield* Effect.all([
    pass(),
    remove("ours"),
    remove("theirs"),
    pass(),
    advance("1 second"),
    pass(),
    advance("1 second"),
    pass(),
  ])
  expect(gone).toEqual(["ours", "ours"])
})

test("an object that left the selectors while the controller was down gets its cleanup", function* () {
  yield* create("a", { metadata: { labels: { app: "web" } } })
  const cleaned = []
  const cleanup = ({ metadata }) => Effect.sync(() => cleaned.push(metadata.name))
  const { pass } = passes({ for: Informer.make(ConfigMap, { labels: "app=web" }), cleanup, unselected: "cleanup" })
  yield* Effect.all([pass(), patch("a", { metadata: { labels: null } }), pass()])
  const { metadata } = yield* withClient((client) => client.get(ConfigMap, { name: "a" }))
  expect([cleaned, metadata.finalizers ?? []]).toEqual([["a"], []])
})

const ID = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets" }
const widgetOf = (size) => CustomResource.make({ ...ID, spec: Schema.Struct({ size }) })

test(
  "an object that does not decode is run once, and again when it does",
  function* () {
    yield* withClient((client) => client.create(Resource.make(ID), { metadata: { name: "a" }, spec: { size: "big" } }))
    const { pass, ran } = passes({ for: Informer.make(widgetOf(Schema.Number)) })
    expect([(yield* pass()).reconciled, (yield* pass()).reconciled]).toEqual([["default/a"], []])
    expect(yield* ran({ for: Informer.make(widgetOf(Schema.String)) })).toEqual(["a"])
  },
  { resources: [Resource.make(ID)] },
)

test("the keys of a namespace that is refused wait from one pass to the next", function* ({ cluster }) {
  yield* create("a")
  const { pass } = passes({ owns: [Informer.make(Secret, { namespaces: ["default"] })] })
  const refusal = yield* cluster.inject(Fault.fail(403), { resource: Secret, ...always })
  for (const _ of [1, 2]) expect(yield* pass()).toMatchObject({ ran: [], left: ["default/a"], nextDue: undefined })
  yield* refusal.release
  expect([(yield* pass()).ran, (yield* pass()).ran]).toEqual([["a"], []])
})
