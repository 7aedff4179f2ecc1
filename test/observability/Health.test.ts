import { expect, it } from "@effect/vitest"
import { Duration, Effect, Fiber, Metric } from "effect"
import { Controller, Health, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { advance, always, ConfigMap, create, onCluster } from "../support/watching.js"

const test = (name, body) => it.effect(name, onCluster(body))
const probe = (path) => Effect.map(Health.handler, (handle) => handle(new Request(`http://operator.test${path}`)))
const statuses = Effect.forEach(["/livez", "/readyz"], (path) => Effect.map(probe(path), ({ status }) => status))

test("ready once synced, not while the watch fails, and not live once it has stopped", function* ({ cluster }) {
  const denied = yield* cluster.inject(Fault.fail(403, { message: "no rule allows it" }), always)
  yield* Informer.make(ConfigMap, { wait: false, name: "maps" })
  yield* advance()
  expect(yield* statuses).toEqual([200, 503])
  const response = yield* probe("/operator/readyz?verbose")
  expect((yield* Effect.promise(() => response.json())).informers).toMatchObject([
    {
      name: "maps",
      state: "failing",
      synced: false,
      error: expect.stringMatching(/list configmaps.*no rule allows it/),
    },
  ])
  yield* Effect.zipRight(denied.release, advance("1 minute"))
  expect(yield* statuses).toEqual([200, 200])

  const down = yield* cluster.inject(Fault.refuse(), always)
  yield* Effect.zipRight(cluster.inject(Fault.cut()), advance())
  expect(yield* statuses).toEqual([200, 503])
  yield* Effect.all([cluster.inject(Fault.fail(400), always), down.release, advance("2 minutes")])
  expect(yield* statuses).toEqual([503, 503])
  expect([(yield* probe("/healthz")).status, (yield* probe("/")).status]).toEqual([503, 404])
})

test("the report shows a controller's work, and forgets what has been closed", function* () {
  yield* Effect.all([create("a"), create("b"), create("c")])
  const { fiber } = yield* control({ reconcile: () => Effect.never })
  yield* advance("7 seconds")
  expect((yield* Health.report).controllers).toEqual([
    {
      name: "tester",
      state: "running",
      waiting: 2,
      delayed: 0,
      failing: 0,
      running: 1,
      longestRunning: Duration.seconds(7),
      longestRunningKey: "default/a",
    },
  ])
  yield* Fiber.interrupt(fiber)
  expect(yield* Health.report).toEqual({ live: true, ready: true, informers: [], controllers: [], webhookServers: [] })
})

test("metrics have controller-runtime's names", function* () {
  const results = {
    a: [Effect.fail("retry"), Effect.die("bug"), Effect.void],
    b: [Effect.succeed(Controller.requeueAfter(1)), Effect.fail("terminal")],
    c: [Effect.never, Effect.void],
  }
  yield* Effect.forEach(Object.keys(results), (name) => create(name))
  const { ran } = yield* control({
    name: "measured",
    timeout: 50,
    reconcile: (map) => results[map.metadata.name].shift(),
    onError: (error) => (error === "terminal" ? error : "retry"),
  })
  const read = Effect.map(Metric.snapshot, (pairs) =>
    Object.fromEntries(
      pairs
        .filter(({ metricKey }) => metricKey.tags.some(({ value }) => value === "measured"))
        .map(({ metricKey: { name, tags }, metricState }) => [
          [name, ...tags.filter(({ key }) => key === "result").map(({ value }) => value)].join(" "),
          metricState.count ?? metricState.value,
        ]),
    ),
  )
  yield* ran(10)
  expect(yield* read).toMatchObject({ workqueue_depth: 2, controller_runtime_active_workers: 1 })
  yield* ran("1 second")
  expect(yield* read).toEqual({
    "controller_runtime_reconcile_total success": 2,
    "controller_runtime_reconcile_total requeue_after": 1,
    "controller_runtime_reconcile_total error": 4,
    controller_runtime_reconcile_errors_total: 4,
    controller_runtime_terminal_reconcile_errors_total: 1,
    controller_runtime_reconcile_panics_total: 1,
    controller_runtime_reconcile_timeouts_total: 1,
    controller_runtime_reconcile_time_seconds: 7,
    controller_runtime_active_workers: 0,
    controller_runtime_max_concurrent_reconciles: 1,
    workqueue_depth: 0,
    effect_kube_controller_delayed_keys: 0,
    effect_kube_controller_failing_keys: 0,
    workqueue_adds_total: 3,
    workqueue_retries_total: 3,
    workqueue_queue_duration_seconds: 7,
    workqueue_work_duration_seconds: 7,
  })
})
