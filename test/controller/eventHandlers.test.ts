import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Option, Queue, Stream } from "effect"
import { Client, Controller, Filter, Informer, Kinds, Owner } from "effect-kube"
import { ownerKey } from "../../src/controller/eventHandlers.js"
import { advance, ConfigMap, create, edit, onCluster, patch } from "../support/watching.js"
import { control } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const { Secret } = Kinds
const secret = (name, { owner, labels } = {}) =>
  Effect.flatMap(Client, (client) => client.create(Secret, { metadata: { name, labels } }, { owner }))
const label = (name, labels) => patch(name, { metadata: { labels } }, Secret)

it.each([
  ["any API version", Kinds.Deployment, { apiVersion: "apps/v1beta9", kind: "Deployment" }, "ns/owner"],
  ["the core group", ConfigMap, { apiVersion: "v1", kind: "ConfigMap" }, "ns/owner"],
  ["a cluster-scoped owner", Kinds.Node, { apiVersion: "v1", kind: "Node" }, "owner"],
  ["another group", Kinds.Deployment, { apiVersion: "example.com/v1", kind: "Deployment" }, undefined],
  ["another kind", Kinds.Deployment, { apiVersion: "apps/v1", kind: "ReplicaSet" }, undefined],
  [
    "an owner that is not the controller",
    ConfigMap,
    { apiVersion: "v1", kind: "ConfigMap", controller: false },
    undefined,
  ],
])("a child's owner: %s", (_, resource, reference, key) => {
  const ownerReferences = [{ name: "owner", controller: true, ...reference }]
  const child = { metadata: { namespace: "ns", ownerReferences } }
  expect(ownerKey(resource, child, Owner.controllerOf(child))).toBe(key)
})

test("a child wakes its owner, and a former owner hears that it has left", function* () {
  const [a, b] = [yield* create("a"), yield* create("b")]
  yield* secret("child", { owner: a })
  const { ran } = yield* control({ owns: [Informer.make(Secret)] })
  expect(yield* ran()).toEqual(["a", "b"])
  yield* Effect.all([label("child", { x: "1" }), secret("orphan")])
  expect(yield* ran()).toEqual(["a"])
  const reference = { apiVersion: "v1", kind: "ConfigMap", name: "b", uid: b.metadata.uid, controller: true }
  yield* patch("child", { metadata: { ownerReferences: [reference] } }, Secret)
  expect(yield* ran()).toEqual(["a", "b"])
  yield* (yield* Client).delete(Secret, { name: "child" })
  expect(yield* ran()).toEqual(["b"])
})

test("predicates gate the queue and never the store", function* () {
  const owner = yield* create("a")
  yield* secret("child", { owner })
  const maps = yield* Informer.make(ConfigMap)
  const { ran } = yield* control({
    for: Effect.succeed(maps),
    filter: Filter.labelsChanged,
    owns: [Controller.owned(Informer.make(Secret), { filter: Filter.annotationsChanged })],
  })
  yield* ran()
  yield* Effect.all([edit("a", 1), label("child", { x: "1" })])
  expect(yield* ran()).toEqual([])
  expect(Option.getOrThrow(yield* maps.get("a")).data.value).toBe("1")
  yield* patch("child", { metadata: { annotations: { x: "1" } } }, Secret)
  expect(yield* ran()).toEqual(["a"])
})

test("a predicate that throws lets the change pass", function* ({ log }) {
  const { ran } = yield* control({ filter: () => JSON.parse("{") })
  yield* create("a")
  expect(yield* ran()).toEqual(["a"])
  expect(log).toEqual([expect.stringContaining("A filter of configmaps failed on default/a")])
})

test("a mapper maps the old and the new object, at its priority, and start-up runs each key once", function* () {
  yield* Effect.all([create("a"), create("b"), create("c"), secret("s", { labels: { site: "a" } })])
  const watch = Controller.watch(Informer.make(Secret), ({ metadata }) => [metadata.labels.site], { priority: 1 })
  const { ran } = yield* control({ watches: [watch], reconcile: () => Effect.sleep(1) })
  expect(yield* ran(10)).toEqual(["a", "b", "c"])
  yield* Effect.all([create("busy"), advance(), edit("c", 1), label("s", { site: "b" }), advance()])
  expect(yield* ran(10)).toEqual(["busy", "a", "b", "c"])
})

test("a mapper can look in an index", function* () {
  yield* Effect.all([create("a", { data: { secret: "s" } }), create("b")])
  const maps = yield* Informer.make(ConfigMap, { indexes: { secret: (map) => (map.data ? [map.data.secret] : []) } })
  const watch = Controller.watch(Informer.make(Secret), ({ metadata }) => maps.byIndex("secret", metadata.name))
  const { ran } = yield* control({ for: Effect.succeed(maps), watches: [watch] })
  yield* ran()
  yield* secret("s")
  expect(yield* ran()).toEqual(["a"])
})

test("a mapper that fails loses nothing, since every object is reconciled", function* ({ log }) {
  yield* Effect.all([create("a"), create("b")])
  const { ran } = yield* control({
    watches: [Controller.watch(Informer.make(Secret), () => Effect.fail(new Error("lost")))],
  })
  yield* ran()
  yield* secret("s")
  expect(yield* ran()).toEqual(["a", "b"])
  expect(log).toEqual(["WARN The mapper of secrets failed, so every object is reconciled: lost"])
})

test("a stream names one object or all of them, and may end, but its failure is the controller's", function* () {
  yield* Effect.all([create("a"), create("b")])
  const outside = yield* Queue.unbounded()
  const stream = Stream.mapEffect(Stream.fromQueue(outside), (step) => step)
  const { ran, fiber } = yield* control({ triggers: [stream, Stream.empty] })
  yield* ran()
  for (const [ref, expected] of [
    ["b", ["b"]],
    [{ namespace: "default", name: "a" }, ["a"]],
    ["absent", []],
    [undefined, ["a", "b"]],
  ]) {
    yield* outside.offer(Effect.succeed(ref))
    expect(yield* ran()).toEqual(expected)
  }
  yield* outside.offer(Effect.fail("broken"))
  expect(yield* Effect.flip(Fiber.join(fiber))).toBe("broken")
})

test("a rollback wakes every key, since it may have undone writes that no informer shows", function* ({ cluster }) {
  yield* Effect.all([create("a"), create("b")])
  const backup = yield* cluster.snapshot
  yield* edit("a", 1)
  const { ran } = yield* control({ filter: Filter.labelsChanged })
  yield* ran()
  yield* backup.rollBack
  expect(yield* ran("1 minute")).toEqual(["a", "b"])
})
