import { describe, expect, it } from "@effect/vitest"
import { Context, Effect, Exit, Fiber, Layer, Logger, Metric, Scope } from "effect"
import { Client, EventRecorder, Kinds } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { currentWriter } from "../../src/writes/writer.js"
import { advance } from "../support/watching.js"

const applied = { reason: "Applied", action: "Deploy" }
const always = { verb: "write", times: Number.POSITIVE_INFINITY }
const objectOf = (name) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "default", uid: name, resourceVersion: "1" },
})
const site = objectOf("site")
const record = (object = site, details = applied) => Effect.zipRight(EventRecorder.record(object, details), advance(0))
const stored = Effect.flatMap(Client, (client) => Effect.map(client.list(Kinds.Event), ({ items }) => items))

let recorders = 0

/** Runs a test with a recorder of its own on a new in-memory cluster. */
const test = (name, body) =>
  it.effect(name, () => {
    const warnings = []
    const logger = Logger.make(({ message }) => warnings.push(String(message)))
    const reporter = `website-${recorders++}`
    return Effect.gen(function* () {
      const cluster = yield* TestCluster
      const scope = yield* Scope.make()
      const context = yield* Layer.buildWithScope(EventRecorder.layer({ reporter }), scope)
      const close = Scope.close(scope, Exit.void)
      const writes = Effect.map(cluster.requests({ verb: "write" }), (all) => all.map((r) => `${r.verb} ${r.status}`))
      const dropped = (reason) =>
        Effect.map(Metric.snapshot, (all) => {
          const isIt = ({ name, tags }) =>
            name === "effect_kube_recorder_dropped_total" &&
            [reporter, reason].every((wanted) => tags.some(({ value }) => value === wanted))
          return all.find(({ metricKey }) => isIt(metricKey)).metricState.count
        })
      yield* Effect.gen(() => body({ cluster, close, writes, warnings, dropped })).pipe(
        Effect.provide(context),
        Effect.ensuring(Effect.zipRight(cluster.heal, close)),
      )
    }).pipe(
      Effect.provide(Layer.provideMerge(Client.layer, TestCluster.layer())),
      Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
    )
  })

describe("recording", () => {
  test("a repeat patches the series, and creates the Event again if it has expired", function* ({ writes }) {
    yield* record()
    yield* record()
    const [event] = yield* stored
    expect(event.series.count).toBe(2)
    yield* (yield* Client).delete(Kinds.Event, event)
    yield* record()
    expect(yield* stored).toMatchObject([{ series: { count: 3 } }])
    expect(yield* writes).toEqual(["create 201", "patch 200", "delete 200", "patch 404", "create 201"])
  })

  test("two recorders never choose the same name", function* () {
    yield* record()
    yield* Effect.provide(record(), EventRecorder.layer({ reporter: "other" }))
    expect((yield* stored).map(({ metadata }) => metadata.name.split(".")[0])).toEqual(["site", "site"])
  })

  test("a stuck server blocks nobody: 1000 wait, and more are dropped with one warning", function* (stage) {
    yield* stage.cluster.inject(Fault.holdRequest(), always)
    yield* record()
    for (let i = 0; i < 1005; i++) yield* EventRecorder.record(objectOf(`o${i}`), applied)
    expect(stage.warnings).toEqual([expect.stringContaining("too many are waiting")])
    expect(yield* stage.dropped("overflow")).toBe(5)
    yield* stage.cluster.heal
    yield* stage.close
    expect(yield* stored).toHaveLength(1001)
  })

  test("what the rate limit drops is counted", function* ({ dropped, close }) {
    for (let i = 0; i < 30; i++) yield* EventRecorder.record(site, { ...applied, reason: `R${i}` })
    yield* close
    expect([(yield* stored).length, yield* dropped("rate-limited")]).toEqual([25, 5])
  })

  test("a malformed call is logged and does not fail", function* ({ warnings }) {
    yield* record({})
    expect(warnings).toEqual([expect.stringContaining("An Event was dropped")])
  })

  test("its writes are not those of the reconcile that builds or calls it", function* ({ cluster }) {
    const writer = { name: "controller", intercept: () => Effect.die("seen by the controller") }
    yield* Effect.provide(record(), EventRecorder.layer({ reporter: "inner" })).pipe(
      Effect.locally(currentWriter, writer),
    )
    expect(yield* cluster.requests()).toMatchObject([{ status: 201, query: { fieldManager: "effect-kube" } }])
  })

  for (const options of [{ reporter: "" }, { reporter: "My Operator" }, { reporter: "ok", instance: "" }]) {
    test(`the layer refuses ${JSON.stringify(options)}`, function* () {
      const error = yield* Effect.flip(Effect.provide(Effect.void, EventRecorder.layer(options)))
      expect(error).toMatchObject({ _tag: "InvalidInput", field: Object.keys(options).at(-1) })
    })
  }

  it.effect("another recorder can stand in", () =>
    Effect.gen(function* () {
      const seen = []
      const other = Context.make(EventRecorder, { record: (...args) => Effect.sync(() => seen.push(args)) })
      yield* Effect.provide(EventRecorder.record(site, applied), other)
      expect(seen).toEqual([[site, applied]])
    }),
  )
})

describe("a write that fails", () => {
  test("in transport gets 12 tries about 10 s apart", function* ({ cluster, dropped, warnings }) {
    yield* cluster.inject(Fault.refuse(), always)
    yield* record()
    yield* advance(200_000)
    const times = (yield* cluster.requests()).map(({ time }) => time)
    expect(times).toHaveLength(12)
    expect(times.slice(1).filter((time, i) => Math.abs(time - times[i] - 10_000) > 1000)).toEqual([])
    expect([yield* dropped("failed"), warnings.length]).toEqual([1, 1])
  })

  test("after it was stored makes no second Event", function* ({ cluster, writes }) {
    yield* cluster.inject(Fault.loseResponse(), { verb: "create" })
    yield* record()
    yield* advance(11_000)
    yield* record()
    expect(yield* writes).toEqual(["create 201", "create 409", "patch 200"])
    expect(yield* stored).toMatchObject([{ series: { count: 2 } }])
  })

  test("by rejection is not tried again, and warns once until writes work", function* (stage) {
    const forbid = (times) => stage.cluster.inject(Fault.fail(403, { message: "no such role" }), { times })
    yield* forbid(2)
    yield* record()
    yield* record()
    yield* advance(60_000)
    expect(stage.warnings).toEqual([expect.stringMatching(/Cannot create events.events.k8s.io .*no such role/)])
    yield* record()
    expect(yield* stage.writes).toEqual(["create 403", "create 403", "create 201"])
    yield* forbid(1)
    yield* record()
    expect(stage.warnings).toHaveLength(2)
  })

  test("because the namespace is being deleted is no warning", function* ({ cluster, warnings, dropped }) {
    yield* cluster.inject(Fault.fail(403, { causes: [{ reason: "NamespaceTerminating" }] }))
    yield* record()
    expect([warnings, yield* dropped("failed")]).toEqual([[], 1])
  })
})

describe("closing the layer", () => {
  test("writes what waits, without sitting out a retry's delay", function* ({ cluster, close }) {
    yield* cluster.inject(Fault.refuse())
    yield* record()
    yield* record(objectOf("other"))
    yield* close
    expect(yield* stored).toHaveLength(2)
  })

  test("does not keep trying a server that is down", function* ({ cluster, close, writes }) {
    yield* cluster.inject(Fault.refuse(), always)
    yield* record()
    yield* close
    expect(yield* writes).toHaveLength(2)
  })

  test("gives a stuck server two seconds, and leaves no request open", function* ({ cluster, close, warnings }) {
    yield* cluster.inject(Fault.holdRequest(), always)
    yield* record()
    const closing = yield* Effect.fork(close)
    yield* advance(1999)
    expect(closing.unsafePoll()).toBeFalsy()
    yield* advance(1)
    yield* Fiber.join(closing)
    expect([yield* cluster.openRequests(), warnings]).toEqual([0, [expect.stringContaining("at shutdown")]])
  })
})
