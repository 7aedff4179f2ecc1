import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Metric, MetricBoundaries } from "effect"
import { Client, Controller, Informer, Kinds, Kube, Prometheus } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { TestCluster } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { onTestFinished } from "vitest"
import { until } from "../../support/until.js"
import { admissionReview, post, recordingLogger, send, validating } from "../../webhook/stage.js"
import { listen } from "../kubeconfig/servers.js"

/** Starts a Prometheus server that scrapes a port, and gives a function that queries it. */
const startPrometheus = async (target) => {
  const folder = mkdtempSync(join(tmpdir(), "effect-kube-prometheus-"))
  const job = { job_name: "operator", scrape_interval: "250ms", static_configs: [{ targets: [`127.0.0.1:${target}`] }] }
  writeFileSync(join(folder, "prometheus.yml"), JSON.stringify({ scrape_configs: [job] }))
  const { port, close } = await listen(createServer())
  await close()
  const child = spawn("prometheus", [`--web.listen-address=127.0.0.1:${port}`], { cwd: folder })
  await once(child, "spawn")
  const closed = once(child, "close")
  onTestFinished(async () => {
    child.kill("SIGKILL")
    await closed
    rmSync(folder, { recursive: true })
  })
  let log = ""
  child.stderr.on("data", (text) => (log += text))
  await expect.poll(() => log, { timeout: 60_000 }).toContain("Server is ready to receive web requests")
  return async (query) => {
    const response = await fetch(`http://127.0.0.1:${port}/api/v1/query?${new URLSearchParams({ query })}`)
    return (await response.json()).data.result
  }
}

const ODD = 'a"b\\c\nd {é}, # 🟢'

/** Metrics that an application may have, each of which could spoil a whole scrape. */
const awkward = Effect.all([
  Metric.increment(Metric.tagged(Metric.counter("odd.name", { description: ODD }), "odd key", ODD)),
  Metric.set(Metric.gauge("clash"), Number.NEGATIVE_INFINITY),
  Metric.set(Metric.gauge("clash_count"), Number.NaN),
  Metric.update(Metric.tagged(Metric.histogram("clash", MetricBoundaries.fromIterable([1])), "le", "mine"), 2),
  Metric.update(Metric.frequency("words"), ODD),
  Metric.update(Metric.tagged(Metric.counter("big", { bigint: true }), "__name__", "other"), 1n),
  Metric.update(Metric.summary({ name: "sum", maxAge: "1 hour", maxSize: 9, error: 0.1, quantiles: [0.5] }), 3),
])

it.scopedLive("Prometheus takes every sample, and answers the queries of controller-runtime's dashboards", () =>
  Effect.gen(function* () {
    yield* awkward
    yield* (yield* Client).create(Kinds.ConfigMap, { metadata: { name: "a" } })
    const maps = Informer.make(Kinds.ConfigMap)
    yield* Effect.forkScoped(Controller.run({ name: "board", for: maps, reconcile: () => Effect.void }))
    yield* send(yield* Webhook.handler([validating(() => Effect.void)]), post("rules.example.com", admissionReview()))
    const { port } = yield* HealthServer.Address
    const ask = yield* Effect.promise(() => startPrometheus(port))
    const query = (text) => Effect.promise(() => ask(text))
    const valueFor = (text) => Effect.map(query(text), ([first]) => first && Number(first.value[1]))
    yield* until("it has scraped twice", valueFor("sum_over_time(up[1m]) >= 2"))

    const samples = (yield* Prometheus.text).split("\n").filter((line) => /^[^#]/.test(line))
    expect(yield* valueFor('count({__name__=~".+", __name__!~"up|scrape_.*"})')).toBe(samples.length)
    expect((yield* query("odd_name"))[0].metric.odd_key).toBe(ODD)
    expect(yield* valueFor('controller_runtime_reconcile_total{controller="board", result="success"}')).toBe(1)
    for (const text of [
      "rate(controller_runtime_reconcile_errors_total[1m])",
      "controller_runtime_active_workers",
      "controller_runtime_max_concurrent_reconciles",
      "histogram_quantile(0.5, sum by (name, le) (workqueue_queue_duration_seconds_bucket))",
      "histogram_quantile(0.5, sum by (name, le) (workqueue_work_duration_seconds_bucket))",
      "sum by (name) (rate(workqueue_adds_total[1m]))",
      "sum by (name) (rate(workqueue_retries_total[1m]))",
      "workqueue_depth",
      "rate(workqueue_unfinished_work_seconds[1m])",
      "workqueue_longest_running_processor_seconds",
      "rate(controller_runtime_webhook_requests_total[1m])",
      "rate(process_cpu_seconds_total[1m])",
      "process_resident_memory_bytes",
    ]) {
      expect(yield* query(text), text).not.toEqual([])
    }
  }).pipe(
    Effect.provide(HealthServer.layer({ host: "127.0.0.1", port: 0 })),
    Effect.provide([Layer.provide(Kube.layer(), TestCluster.layer()), recordingLogger().layer]),
  ),
)
