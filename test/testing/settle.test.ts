import { describe, expect, it } from "@effect/vitest"
import { Data, Effect, Layer } from "effect"
import { Client, Controller, Informer, Kinds, Kube, LeaderElection, Wait } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { sample } from "./contract/builtIns.js"
import { merge } from "./contract/stage.js"

const { ConfigMap, Secret, Deployment } = Kinds
class Broken extends Data.TaggedError("Broken") {}

const controller = (reconcile, options = {}) =>
  Controller.run({ name: "copier", for: Informer.make(ConfigMap), reconcile, ...options })
const copy = ({ metadata: { name }, data }) =>
  Effect.flatMap(Client, (client) => client.apply(Secret, { metadata: { name }, stringData: data }))
const permissions = { watches: [ConfigMap], applies: [Secret] }

describe.each([
  ["TestClock", it.scoped],
  ["the live clock", it.scopedLive],
])("under %s", (_, run) => {
  const test = (name, body, options = {}) =>
    run(name, () =>
      Effect.gen(function* () {
        const cluster = yield* TestCluster
        const add = (name, data = { k: "1" }) => cluster.admin.apply(ConfigMap, { metadata: { name }, data })
        const why = Effect.map(Effect.flip(cluster.settle), ({ reason, message }) => `${reason}: ${message}`)
        yield* add("a")
        yield* Effect.gen(() => body({ ...cluster, add, why }))
      }).pipe(Effect.scoped, Effect.provide(Layer.provideMerge(Kube.layer(), TestCluster.layer(options)))),
    )

  test("settle waits for a controller that has only been forked, its election, and each later change", function* ({
    admin,
    add,
    settle,
  }) {
    yield* Effect.forkScoped(LeaderElection.run(controller(copy), { name: "copier" }))
    yield* settle
    expect((yield* admin.get(Secret, { name: "a" })).data).toEqual({ k: btoa("1") })
    for (let round = 0; round < 20; round++) {
      yield* add("a", { k: String(round) })
      yield* settle
      expect((yield* admin.get(Secret, { name: "a" })).data).toEqual({ k: btoa(String(round)) })
    }
  })

  test("settle waits for a handler and a mapper that wait on a promise, and for the controller after them", function* ({
    admin,
    start,
    settle,
  }) {
    const later = Effect.promise(() => new Promise((resolve) => setTimeout(resolve, 30)))
    const seen = []
    const watches = [Controller.watch(Informer.make(Secret), () => Effect.as(later, [{ name: "a" }]))]
    yield* start(controller(() => Effect.sync(() => seen.push("run")), { name: "follower", watches }))
    yield* settle
    yield* start(controller((object) => Effect.zipRight(later, copy(object))))
    yield* settle
    expect([seen.length, (yield* admin.list(Secret)).items.length]).toEqual([2, 1])
  })

  test("a requeue is idle, and a debounce and a retry run at once", function* ({ start, settle }) {
    let runs = 0
    const reconcile = () => (++runs < 4 ? new Broken() : Effect.succeed(Controller.requeueAfter("1 hour")))
    yield* start(
      controller(reconcile, {
        debounce: { wait: "1 hour", max: "1 hour" },
        backoff: { initial: "1 hour", max: "1 hour" },
      }),
    )
    yield* settle
    yield* settle
    expect(runs).toBe(4)
  })

  test("a throw fails it, even if the retry succeeds, and is reported once", function* ({ start, settle }) {
    const thrown = new Error("no such field")
    let runs = 0
    yield* start(
      controller(() => {
        if (runs++ === 0) throw thrown
        return Effect.void
      }),
    )
    const failure = yield* Effect.flip(settle)
    expect(failure.message).toBe("Reconciling default/a in the controller copier threw: no such field")
    expect(failure.cause.message).toBe(thrown.message)
    yield* settle
  })

  test("an invalid child fails it with the server's words", function* ({ start, why }) {
    yield* start(controller(() => copy({ metadata: { name: "Not_A_Name" } })))
    expect(yield* why).toMatch(/^ReconcileFailed: .* failed \d+ times: .*metadata\.name/)
  })

  test("a terminal failure fails it, unless a later run has succeeded", function* ({ start, add, why, settle }) {
    yield* start(controller(({ data }) => (data.k === "1" ? new Broken() : Effect.void), { onError: () => "terminal" }))
    expect(yield* why).toMatch(/^ReconcileFailed: Reconciling default\/a in the controller copier failed: .*Broken/)
    yield* add("a", { k: "2" })
    yield* settle
  })

  test("a controller that has died fails it", function* ({ why }) {
    yield* Effect.forkScoped(controller(() => new Broken(), { onError: () => "fatal" }))
    expect(yield* why).toMatch(/^Stopped: The controller copier has stopped: .*Broken/)
  })

  test("so does an operator that fails before it has a controller", function* ({ start, why }) {
    yield* start(Effect.fail(new Error("no configuration")))
    expect(yield* why).toBe("Stopped: The operator has stopped: no configuration")
  })

  test("a controller that never rests fails it, with the fields that keep changing", function* ({ start, admin, why }) {
    let count = 0
    const bump = () => admin.patch(ConfigMap, { name: "a" }, merge({ data: { count: String(++count) } }))
    yield* start(controller(bump, { ownWrites: "off" }))
    expect(yield* why).toMatch(
      /^Restless: .*default\/a in the controller copier.*changed configmaps default\/a: data.count/s,
    )
  })

  test(
    "what never ends fails it once patience is spent",
    function* ({ start, add, inject, why, settle }) {
      yield* start(controller(copy))
      const holds = [
        [
          Fault.holdEvents(),
          { resource: ConfigMap },
          "the informer for configmaps has not seen the latest write to default/b",
        ],
        [Fault.holdRequest(), { resource: Secret }, "a patch of secrets has no answer"],
        [Fault.holdResponse(), { resource: Secret }, "the controller copier is still reconciling"],
      ]
      for (const [fault, target, said] of holds) {
        yield* settle
        const { release } = yield* inject(fault, target)
        yield* add("b", { k: said })
        expect(yield* why).toContain(`Stuck: Nothing happens, yet ${said}`)
        yield* release
      }
    },
    { patience: "50 millis" },
  )

  test(
    "the operator has its permissions, and the test is an administrator",
    function* ({ start, settle, asAdmin }) {
      yield* start(controller(copy))
      yield* settle
      const read = Effect.flatMap(Client, (client) => client.get(Secret, { name: "a" }))
      expect((yield* Effect.flip(read))._tag).toBe("Forbidden")
      expect((yield* asAdmin(read)).metadata.name).toBe("a")
      yield* settle
    },
    { permissions },
  )

  const lacks = (what, operator, granted, said) =>
    test(
      `a missing permission to ${what} fails it`,
      function* ({ start, why }) {
        yield* start(operator)
        expect(yield* why).toMatch(said)
      },
      { permissions: granted },
    )
  lacks("write", controller(copy), { watches: [ConfigMap] }, /^ReconcileFailed: .*cannot patch resource "secrets"/)
  lacks("watch", controller(copy), { lists: [ConfigMap], applies: [Secret] }, /cannot watch resource "configmaps"/)
  lacks("list", controller(copy), {}, /cannot (list|watch) resource "configmaps"/)
  lacks("lead", LeaderElection.run(controller(copy), { name: "a" }), permissions, /^Refused: .*resource "leases"/)
  lacks(
    "write, where the error is ignored,",
    controller((it) => Effect.ignore(copy(it))),
    { watches: [ConfigMap] },
    /^Refused: .*"secrets"/,
  )
})

const withReady = (readyWorkloads, body) => () =>
  Effect.provide(
    Effect.flatMap(TestCluster, ({ admin }) => Effect.gen(() => body(admin))),
    TestCluster.layer({ readyWorkloads }),
  )
const stateOf = (admin, resource) =>
  Effect.map(admin.get(resource, { name: "a" }), (it) => Wait.readiness(resource, it).state)

it.effect(
  "a chosen workload is ready again after each change, and its budget counts it",
  withReady(
    ({ spec }) => spec.replicas !== 13,
    function* (admin) {
      const allowed = Effect.map(
        admin.get(Kinds.PodDisruptionBudget, { name: "a" }),
        (it) => it.status.disruptionsAllowed,
      )
      yield* admin.create(...sample("PodDisruptionBudget", { minAvailable: "50%" }))
      for (const [replicas, state, disruptions] of [
        [3, "Ready", 1],
        [13, "InProgress", 0],
        [4, "Ready", 2],
        [0, "Ready", 0],
      ]) {
        yield* admin.apply(...sample("Deployment", { replicas }))
        expect([yield* stateOf(admin, Deployment), yield* allowed]).toEqual([state, disruptions])
      }
    },
  ),
)

it.effect(
  "a status that the test writes stays, and a suspended Job completes once it is resumed",
  withReady(true, function* (admin) {
    const created = yield* admin.create(...sample("Deployment"))
    yield* admin.patch(Deployment, created, merge({ status: { availableReplicas: 0 } }), { subresource: "status" })
    expect(yield* stateOf(admin, Deployment)).toBe("InProgress")
    const job = yield* admin.create(...sample("Job", { suspend: true }))
    expect(yield* stateOf(admin, Kinds.Job)).toBe("InProgress")
    yield* admin.patch(Kinds.Job, job, merge({ spec: { suspend: false } }))
    expect(yield* stateOf(admin, Kinds.Job)).toBe("Ready")
  }),
)

it.effect("permissions that Deploy would refuse are refused", () =>
  Effect.gen(function* () {
    const built = Effect.scoped(Layer.build(TestCluster.layer({ permissions: { watchs: [ConfigMap] } })))
    expect(String(yield* Effect.flip(Effect.sandbox(built)))).toContain("watchs")
  }),
)
