import { expect, it } from "@effect/vitest"
import { Deferred, Effect, Layer, Metric, TestClock } from "effect"
import { Client, Controller, Informer, Kinds, Kube, Prometheus } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { admissionReview, post, send, validating } from "../webhook/stage.js"

const linesWith = (part) =>
  Effect.map(Prometheus.text, (text) => text.split("\n").filter((line) => line.includes(part)))

it.scoped("a controller's counters start at zero, and its running reconciles are measured at each scrape", () =>
  Effect.gen(function* () {
    const client = yield* Client
    const finish = yield* Deferred.make()
    const maps = Informer.make(Kinds.ConfigMap)
    yield* Effect.forkScoped(Controller.run({ name: "scraped", for: maps, concurrency: 2, reconcile: () => finish }))
    yield* TestClock.adjust(0)
    const lines = linesWith('controller="scraped"')
    const queue = '{controller="scraped",name="scraped"}'
    expect(yield* lines).toEqual(
      expect.arrayContaining([
        'controller_runtime_reconcile_errors_total{controller="scraped"} 0',
        'controller_runtime_reconcile_total{controller="scraped",result="error"} 0',
        `workqueue_retries_total${queue} 0`,
        `workqueue_unfinished_work_seconds${queue} 0`,
      ]),
    )
    expect(yield* linesWith('effect_kube_rollbacks_total{resource="configmaps"}')).toHaveLength(1)

    for (const name of ["a", "b"]) {
      yield* client.create(Kinds.ConfigMap, { metadata: { name } })
      yield* TestClock.adjust("2 seconds")
    }
    expect(yield* lines).toContain(`workqueue_unfinished_work_seconds${queue} 6`)
    expect(yield* lines).toContain(`workqueue_longest_running_processor_seconds${queue} 4`)
    yield* Deferred.succeed(finish, undefined)
    yield* TestClock.adjust(0)
    expect(yield* lines).toContain(`workqueue_longest_running_processor_seconds${queue} 0`)
    expect(yield* lines).toContain(`workqueue_work_duration_seconds_sum${queue} 6`)
  }).pipe(Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer()))),
)

it.effect("reviews are counted by status", () =>
  Effect.gen(function* () {
    const handle = yield* Webhook.handler([validating(() => Effect.void, { name: "counted.example.com" })])
    for (const body of [admissionReview(), "nonsense"]) yield* send(handle, post("counted.example.com", body))
    const own = 'webhook="/counted.example.com"'
    expect((yield* linesWith(own)).filter((line) => !line.includes("_bucket")).sort()).toEqual([
      `controller_runtime_webhook_latency_seconds_count{${own}} 2`,
      `controller_runtime_webhook_latency_seconds_sum{${own}} 0`,
      `controller_runtime_webhook_requests_in_flight{${own}} 0`,
      `controller_runtime_webhook_requests_total{code="200",${own}} 1`,
      `controller_runtime_webhook_requests_total{code="400",${own}} 1`,
      `controller_runtime_webhook_requests_total{code="500",${own}} 0`,
    ])
  }),
)

it.effect("names are made valid, and values and help are escaped", () =>
  Effect.gen(function* () {
    const counter = Metric.counter("9 odd.name", { incremental: true, description: "one\ntwo\\" })
    yield* Metric.increment(Metric.tagged(counter, "a-b", 'x"y\\z\n'))
    expect(yield* linesWith("odd_name")).toEqual([
      "# HELP _9_odd_name_total one\\ntwo\\\\",
      "# TYPE _9_odd_name_total counter",
      '_9_odd_name_total{a_b="x\\"y\\\\z\\n"} 1',
    ])
  }),
)
