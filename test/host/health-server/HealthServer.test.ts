import { expect, it } from "@effect/vitest"
import { Context, Effect, Layer } from "effect"
import { Informer, Kinds, Kube } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Fault, TestCluster } from "effect-kube/testing"
import { recordingLogger } from "../../webhook/stage.js"

const start = (port) =>
  Effect.map(Layer.build(HealthServer.layer({ host: "127.0.0.1", port })), Context.get(HealthServer.Address))

it.scopedLive("one port serves the probes and the metrics, and nothing else", () =>
  Effect.gen(function* () {
    const { port } = yield* start(0)
    const get = (path, init) => Effect.promise(() => fetch(`http://127.0.0.1:${port}${path}`, init))
    const statuses = (...paths) => Effect.forEach(paths, (path) => Effect.map(get(path), ({ status }) => status))
    expect(yield* statuses("/livez", "/readyz?verbose", "/", "/x/livez")).toEqual([200, 200, 404, 404])
    expect((yield* get("/metrics", { method: "POST" })).status).toBe(405)

    yield* (yield* TestCluster).inject(Fault.holdRequest(), { resource: Kinds.Pod })
    yield* Informer.make(Kinds.Pod, { wait: false })
    expect(yield* statuses("/livez", "/readyz")).toEqual([200, 503])

    const metrics = yield* get("/metrics")
    expect(metrics.headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8")
    expect(yield* Effect.promise(() => metrics.text())).toMatch(/^process_resident_memory_bytes [1-9]\d{6,}$/m)

    expect(yield* Effect.flip(start(port))).toMatchObject({ _tag: "ListenError", port })
    expect(yield* Effect.flip(start(Number.NaN))).toMatchObject({ _tag: "InvalidInput", field: "port" })
  }).pipe(Effect.provide([Layer.provideMerge(Kube.layer(), TestCluster.layer()), recordingLogger().layer])),
)
