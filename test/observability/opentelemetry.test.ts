import { readdirSync, readFileSync } from "node:fs"
import * as NodeSdk from "@effect/opentelemetry/NodeSdk"
import { expect, it } from "@effect/vitest"
import { SpanKind, SpanStatusCode } from "@opentelemetry/api"
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics"
import { InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base"
import { Effect, Metric } from "effect"
import { Fault } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { advance, create, onCluster, patch } from "../support/watching.js"

/** One reconcile that fails and one that writes, and then a relist. */
const scenario = (whileRunning) =>
  onCluster(function* ({ cluster }) {
    yield* create("a")
    yield* cluster.inject(Fault.fail(403), { verb: "patch" })
    const { ran } = yield* control({
      reconcile: ({ metadata: { resourceVersion } }) => patch("a", { metadata: { resourceVersion }, data: { a: "b" } }),
    })
    expect(yield* ran("1 second")).toEqual(["a", "a"])
    yield* cluster.inject(Fault.expire({ inStream: true }))
    yield* advance()
    yield* advance("5 seconds")
    yield* whileRunning
  })()

it.effect("OpenTelemetry exports the metrics and spans unchanged", () => {
  const spanExporter = new InMemorySpanExporter()
  const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE)
  const metricReader = new PeriodicExportingMetricReader({ exporter })
  const spanProcessor = new SimpleSpanProcessor(spanExporter)
  return Effect.gen(function* () {
    // Metrics belong to the process, and other tests leave series with the same labels. The tag tells ours apart.
    const ours = { test: "opentelemetry" }
    const flush = Effect.promise(() => Promise.all([metricReader.forceFlush(), spanProcessor.forceFlush()]))
    let snapshot = []
    const whileRunning = Effect.map(Effect.zipRight(flush, Metric.snapshot), (pairs) => (snapshot = pairs))
    yield* Effect.tagMetrics(scenario(whileRunning), ours)

    const exported = exporter
      .getMetrics()
      .at(-1)
      .scopeMetrics.flatMap((scope) => scope.metrics)
    const value = (name, labels) => {
      const points = exported.find(({ descriptor }) => descriptor.name === name)?.dataPoints ?? []
      const [point] = points
        .filter(({ attributes }) => Object.entries(labels).every(([k, v]) => attributes[k] === v))
        .sort((a, b) => Object.keys(a.attributes).length - Object.keys(b.attributes).length)
      return point?.value.count ?? point?.value
    }
    for (const { metricKey, metricState } of snapshot) {
      if (metricKey.name.startsWith("effect_fiber")) continue
      const labels = Object.fromEntries(metricKey.tags.map(({ key, value }) => [key, value]))
      expect(value(metricKey.name, labels), metricKey.name).toBe(metricState.count ?? metricState.value)
    }
    const [controller, resource] = ["tester", "configmaps"]
    for (const [name, labels, expected] of [
      ["controller_runtime_reconcile_total", { controller, result: "success" }, 1],
      ["controller_runtime_reconcile_total", { controller, result: "error" }, 1],
      ["controller_runtime_reconcile_time_seconds", { controller }, 2],
      ["controller_runtime_max_concurrent_reconciles", { controller }, 1],
      ["workqueue_retries_total", { name: controller }, 1],
      ["workqueue_depth", { name: controller }, 0],
      ["rest_client_requests_total", { verb: "patch", resource, code: "403" }, 1],
      ["rest_client_request_duration_seconds", { verb: "patch", resource }, 2],
      ["effect_kube_events_dropped_total", { resource, reason: "own-write" }, 1],
      ["effect_kube_relists_total", { resource, cause: "expired" }, 1],
      ["effect_kube_relists_total", { resource, cause: "bad-event" }, 0],
      ["effect_kube_rollbacks_total", { resource }, 0],
      ["effect_kube_watch_errors_total", { resource, error: "Expired" }, 1],
    ]) {
      expect(value(name, { ...labels, ...ours }), name).toBe(expected)
    }
    expect(value("effect_kube_last_heard_timestamp_seconds", { resource, ...ours })).toBeGreaterThan(1)

    const named = (name) => spanExporter.getFinishedSpans().filter((span) => span.name === name)
    const reconciles = named("reconcile")
    expect(reconciles).toMatchObject(
      [SpanStatusCode.ERROR, SpanStatusCode.OK].map((code) => ({
        status: { code },
        attributes: { controller, resource, key: "default/a" },
        parentSpanContext: undefined,
      })),
    )
    expect(named("kube patch configmaps")).toMatchObject(
      [403, 200].map((code, i) => ({
        kind: SpanKind.CLIENT,
        parentSpanContext: { spanId: reconciles[i].spanContext().spanId },
        attributes: { "http.response.status_code": code, "k8s.resource": resource, "k8s.object.name": "a" },
      })),
    )
  }).pipe(Effect.provide(NodeSdk.layer(() => ({ resource: { serviceName: "test" }, metricReader, spanProcessor }))))
})

it("the manual lists exactly the metrics in the source", () => {
  const source = readdirSync("src", { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => readFileSync(`src/${file}`, "utf8"))
    .join("\n")
  const namesIn = (text, pattern) => new Set(Array.from(text.matchAll(pattern), (match) => match[1]))
  const made = namesIn(source, /(?:\b(?:count|counter|countersBy|gauge|seconds)\(\s*| = (?="effect_kube_))"(\w+_\w+)"/g)
  expect(
    namesIn(readFileSync("docs/observability.md", "utf8"), /^\| `(\w+_\w+)` +\| (?:counter|gauge|histogram)/gm),
  ).toEqual(made)
})
