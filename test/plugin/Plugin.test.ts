import { describe, expect, it } from "@effect/vitest"
import { Effect, Exit, Fiber, Layer, Metric, Option } from "effect"
import { Client, Informer, Kinds, Plugin } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { makeReporter } from "../../src/plugin/reporter.js"
import { advance, ConfigMap, create, edit, names, onCluster, record, told } from "../support/watching.js"

/** The plugins are made afresh for the test, around a list of calls that they fill. */
const test = (name, pluginsOf, body) =>
  it.effect(name, () => {
    const calls = []
    return onCluster((given) => body({ ...given, calls }), { plugins: pluginsOf(calls) })()
  })
const boom = () => {
  throw new Error("boom")
}
const blamed = (hook) => `Plugin "bad" failed in ${hook}: boom`
const cachedValue = (informer) =>
  Effect.map(informer.get({ name: "a" }), (found) => Option.getOrThrow(found).data.value)

describe("transform", () => {
  const append = (name) => ({
    name,
    transform: (object, { kind }) => ({ ...object, data: { value: `${object.data.value} ${name}:${kind}` } }),
  })

  test(
    "runs left to right before the store, on listed and live objects, and not on the client's reads",
    () => [append("one"), append("two")],
    function* () {
      yield* create("a", { data: { value: "listed" } })
      const informer = yield* Informer.make(ConfigMap)
      expect(yield* cachedValue(informer)).toBe("listed one:ConfigMap two:ConfigMap")
      expect((yield* edit("a", "live")).data.value).toBe("live")
      yield* advance()
      expect(yield* cachedValue(informer)).toBe("live one:ConfigMap two:ConfigMap")
    },
  )

  for (const [how, spoil, said] of [
    ["throws", boom, "boom"],
    ["returns nothing", () => {}, "a transform must keep"],
    [
      "changes the uid",
      (object) => ({ ...object, metadata: { ...object.metadata, uid: "x" } }),
      "a transform must keep",
    ],
  ]) {
    test(
      `one that ${how} is named, and the store keeps the last good object`,
      () => [{ name: "bad", transform: (object) => (object.data?.value === "2" ? spoil(object) : object) }],
      function* ({ reported }) {
        yield* create("a", { data: { value: "1" } })
        const informer = yield* Informer.make(ConfigMap)
        yield* Effect.all([edit("a", 2), create("b"), advance()])
        expect([yield* cachedValue(informer), names(yield* informer.list)]).toEqual(["1", ["a", "b"]])
        const detail = expect.stringContaining(`Plugin "bad" failed in transform: ${said}`)
        expect(reported("Undecodable")).toMatchObject([{ key: "default/a", error: { detail } }])
      },
    )
  }
})

describe("filter", () => {
  const rejecting = (calls, name) => ({
    name,
    filter: ({ object }) => calls.push(`${name} ${object.metadata.name}`) && object.metadata.name !== name,
  })

  test(
    "the first false wins, and the store has the object all the same",
    (calls) => [rejecting(calls, "a"), rejecting(calls, "b")],
    function* ({ calls }) {
      const informer = yield* Informer.make(ConfigMap)
      const changes = yield* record(informer.subscribe())
      yield* Effect.all([create("a"), create("b"), create("c"), advance()])
      expect(calls).toEqual(["a a", "a b", "b b", "a c", "b c"])
      expect([told(changes), names(yield* informer.list)]).toEqual([["Added c"], [..."abc"]])
    },
  )

  test(
    "one that throws is named, and the change is delivered",
    (calls) => [{ name: "bad", filter: boom }, rejecting(calls, "a")],
    function* ({ reported, log }) {
      const changes = yield* record((yield* Informer.make(ConfigMap)).subscribe())
      yield* Effect.all([create("a"), advance()])
      expect(told(changes)).toEqual(["Added a"])
      expect(reported("FilterFailed")).toMatchObject([{ key: "default/a", error: { plugin: "bad", hook: "filter" } }])
      expect(log).toEqual([`WARN ${blamed("filter")}`])
    },
  )
})

describe("aroundRequest", () => {
  const tracing = (calls, name) => ({
    name,
    aroundRequest: (request, next) => {
      calls.push(`${name} in`)
      const headers = { ...request.headers, via: (request.headers?.via ?? "") + name }
      return Effect.onExit(next({ ...request, headers }), () => Effect.sync(() => calls.push(`${name} out`)))
    },
  })

  test(
    "the first is outermost, wraps each attempt, and may change the request",
    (calls) => [tracing(calls, "a"), tracing(calls, "b")],
    function* ({ cluster, calls }) {
      yield* cluster.inject(Fault.throttle({ retryAfterSeconds: 0 }))
      yield* Fiber.join(yield* Effect.zipLeft(Effect.fork(create("a")), advance()))
      expect(calls).toEqual(Array(2).fill(["a in", "b in", "b out", "a out"]).flat())
      expect((yield* cluster.requests()).map(({ headers }) => headers.via)).toEqual(["ab", "ab"])
    },
  )

  for (const [how, misbehave] of Object.entries({
    throws: boom,
    fails: () => Effect.fail("boom"),
    dies: () => Effect.sync(boom),
  })) {
    test(
      `one that ${how} fails that request alone, and no other plugin is blamed`,
      (calls) => [
        tracing(calls, "outer"),
        { name: "bad", aroundRequest: (request, next) => (request.name === "a" ? misbehave() : next(request)) },
      ],
      function* ({ cluster }) {
        expect(yield* Effect.flip(create("a"))).toMatchObject({ _tag: "PluginError", message: blamed("aroundRequest") })
        yield* create("b")
        expect(yield* cluster.requests()).toMatchObject([{ name: "b" }])
      },
    )
  }

  test(
    "the server's errors and interruption pass through as they are",
    (calls) => [tracing(calls, "a")],
    function* ({ cluster }) {
      expect((yield* Effect.flip(edit("missing", 1)))._tag).toBe("NotFound")
      const hold = yield* cluster.inject(Fault.holdRequest())
      const writing = yield* Effect.zipLeft(Effect.fork(create("a")), hold.reached)
      expect(Exit.isInterrupted(yield* Fiber.interrupt(writing))).toBe(true)
    },
  )

  test(
    "Plugin.layer installs hooks for a client that is composed by hand",
    () => [],
    function* ({ calls }) {
      const client = Layer.provide(Layer.fresh(Client.layer), Plugin.layer([tracing(calls, "a")]))
      yield* Effect.provide(create("a"), client)
      expect(calls).toEqual(["a in", "a out"])
    },
  )

  test(
    "the SDK's own hook counts requests by status code",
    () => [],
    function* () {
      const client = yield* Client
      yield* Effect.replicateEffect(Effect.flip(client.get(Kinds.LimitRange, { name: "a" })), 2)
      const counted = (yield* Metric.snapshot).filter(
        ({ metricKey }) =>
          metricKey.name === "rest_client_requests_total" &&
          metricKey.tags.some(({ value }) => value === "limitranges"),
      )
      expect(counted.map(({ metricState }) => metricState.count)).toEqual([2])
      expect(counted[0].metricKey.tags.map(({ value }) => value).sort()).toEqual(["404", "get", "limitranges"])
    },
  )
})

describe("onLifecycle", () => {
  const listening = (calls, name) => ({
    name,
    onLifecycle: ({ _tag }) => Effect.sync(() => calls.push(`${name} ${_tag}`)),
  })

  test(
    "plugins hear events in order, and one that fails is logged and stops nobody",
    (calls) => [listening(calls, "a"), { name: "bad", onLifecycle: boom }, listening(calls, "b")],
    function* ({ cluster, calls, log }) {
      yield* Informer.make(ConfigMap)
      yield* advance("5 seconds")
      yield* cluster.inject(Fault.expire({ inStream: true }))
      yield* advance("5 seconds")
      const heard = ["Synced", "WatchFailed", "Relisted"].flatMap((tag) => [`a ${tag}`, `b ${tag}`])
      expect(calls.filter((call) => heard.includes(call))).toEqual(heard)
      expect(log.filter((line) => line === `ERROR ${blamed("onLifecycle")}`)).toHaveLength(calls.length / 2)
    },
  )

  test(
    "one that hangs does not hold up the informer",
    () => [{ name: "stuck", onLifecycle: () => Effect.never }],
    function* () {
      const changes = yield* record((yield* Informer.make(ConfigMap)).subscribe())
      yield* Effect.all([create("a"), advance()])
      expect(told(changes)).toEqual(["Added a"])
    },
  )

  test(
    "waiting drop counts add up, and events beyond the backlog are counted in the log",
    () => [],
    function* ({ reported, log }) {
      const report = yield* makeReporter
      for (let i = 0; i < 5000; i++)
        report({ _tag: "Dropped", resource: "x", reason: i % 2 ? "old" : "repeated", count: 1 })
      for (let i = 0; i < 4100; i++) report({ _tag: "Synced", resource: "x", version: "1", objects: 0 })
      while (log.length === 0) yield* advance()
      expect(reported("Dropped").map(({ count }) => count)).toEqual([2500, 2500])
      expect([reported("Synced").length, log]).toEqual([
        4094,
        ["WARN 6 lifecycle events were lost to a slow onLifecycle hook"],
      ])
    },
  )
})
