import { expect, it } from "@effect/vitest"
import { Effect, Layer, Metric } from "effect"
import { HttpClient, HttpClientResponse } from "effect/http"
import { Otlp, PrometheusMetrics } from "effect/observability"
import { Client, Controller, Informer, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"

const pass = Effect.gen(function* () {
  yield* Client.use((client) => client.create(Kinds.ConfigMap, { metadata: { name: "a" } }))
  const reconcile = () => Effect.fail("no")
  yield* Controller.once({ name: "exported", for: Informer.make(Kinds.ConfigMap), reconcile, budget: { count: 1 } })
}).pipe(Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer())))

it.live("metrics go to the fiber's registry, with its attributes, and so to Effect's Prometheus format", () =>
  Effect.gen(function* () {
    const text = yield* Effect.andThen(pass, PrometheusMetrics.format()).pipe(
      Effect.provideService(Metric.MetricRegistry, new Map()),
      Effect.provideService(Metric.CurrentMetricAttributes, { cluster: "one" }),
    )
    expect(text).toContain('controller_runtime_reconcile_errors_total{cluster="one",controller="exported"} 1')
    expect(yield* PrometheusMetrics.format()).not.toContain('cluster="one"')
  }),
)

it.live("metrics, logs and spans reach Effect's OTLP exporter", () =>
  Effect.gen(function* () {
    const sent = {}
    const collector = HttpClient.make((request, { pathname }) => {
      sent[pathname] = (sent[pathname] ?? "") + new TextDecoder().decode(request.body.body)
      return Effect.succeed(HttpClientResponse.fromWeb(request, Response.json({})))
    })
    const otlp = Otlp.layerJson({ baseUrl: "https://collector.invalid", resource: { serviceName: "test" } })
    yield* Effect.provide(pass, Layer.provide(otlp, Layer.succeed(HttpClient.HttpClient, collector)))
    expect(sent["/v1/metrics"]).toContain('"name":"controller_runtime_reconcile_total"')
    expect(sent["/v1/logs"]).toMatch(/Reconciling configmaps default\/a failed/)
    expect(sent["/v1/traces"]).toContain('"name":"reconcile"')
    expect(sent["/v1/traces"]).toContain('"name":"kube list configmaps"')
  }),
)
