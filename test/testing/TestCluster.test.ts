import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { Client, Resource, Version } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { advance, ConfigMap, create, edit, names, onCluster, remove } from "../support/watching.js"
import { tap } from "./wire.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const STREAMING = { sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan", allowWatchBookmarks: "true" }

test(
  "the log tells who sent what and when, without credentials",
  function* ({ cluster }) {
    const awaited = yield* Effect.fork(cluster.awaitRequests({ client: "rival", verb: "write" }))
    yield* create("a")
    yield* advance("5 seconds")
    yield* Effect.provide(edit("a", 1), Layer.provide(Layer.fresh(Client.layer), cluster.connect("rival")))
    const [logged] = yield* Fiber.join(awaited)
    expect(logged).toMatchObject({ time: 5000, verb: "patch", resource: "configmaps", name: "a", status: 200 })
    expect(logged.body).toEqual({ data: { value: "1" } })
    expect(JSON.stringify(yield* cluster.requests())).not.toContain("a-secret")
    yield* cluster.clearRequests
    expect(yield* cluster.requests()).toEqual([])
  },
  { connection: { token: "a-secret" } },
)

test("a watch counts as open until its scope closes", function* ({ cluster }) {
  expect(yield* Effect.scoped(Effect.zipRight(tap(), cluster.openRequests({ verb: "watch" })))).toBe(1)
  expect(yield* cluster.openRequests()).toBe(0)
})

test("bookmarks go only to watches that allow them, and open watches outlive a compaction", function* ({ cluster }) {
  const [allowing, plain] = [yield* tap({ allowWatchBookmarks: "true" }), yield* tap()]
  yield* cluster.compact
  yield* create("a")
  yield* cluster.bookmark
  expect([yield* allowing.seen, yield* plain.seen]).toEqual([["a", `BOOKMARK ${yield* cluster.version}`], ["a"]])
})

test("a rollback restores objects, breaks watches, and reuses versions but not uids", function* ({ cluster }) {
  yield* create("a")
  const snapshot = yield* cluster.snapshot
  const lost = yield* create("b")
  yield* remove("a")
  const watch = yield* tap()
  for (const name of ["c", "d"]) {
    yield* snapshot.rollBack
    const { metadata } = yield* create(name)
    expect(metadata.resourceVersion).toBe(lost.metadata.resourceVersion)
    expect(metadata.uid).not.toBe(lost.metadata.uid)
    expect(names((yield* (yield* Client).list(ConfigMap)).items)).toEqual(["a", name])
  }
  expect(yield* watch.seen).toEqual(["b", "TransportError"])
})

test(
  "opaque versions cannot be ordered, and still resume a watch",
  function* () {
    const [a, b] = [yield* create("a"), yield* create("b")].map(({ metadata }) => metadata.resourceVersion)
    expect(Version.compare(a, b)).toBe("incomparable")
    expect(yield* (yield* tap({ resourceVersion: a })).seen).toEqual(["b"])
  },
  { opaqueVersions: true },
)

for (const [streamingLists, expected] of [
  ["serve", ["a", "BOOKMARK 2"]],
  ["silent", ["a"]],
  ["fail", ["ERROR 500", "end"]],
  ["refuse", 422],
]) {
  test(
    `streamingLists: ${streamingLists}`,
    function* () {
      yield* create("a")
      const seen = Effect.flatMap(tap(STREAMING), ({ seen }) => seen)
      expect(yield* Effect.catchAll(seen, ({ code }) => Effect.succeed(code))).toEqual(expected)
    },
    { streamingLists },
  )
}

const Widget = Resource.make({ group: "example.com", version: "v1", kind: "Widget", plural: "widgets" })

test(
  "a declared resource is served without a definition, with a status subresource",
  function* () {
    const client = yield* Client
    const a = yield* client.create(Widget, { metadata: { name: "a" }, spec: { any: [1] } })
    const done = yield* client.update(Widget, { ...a, status: { done: true } }, { subresource: "status" })
    expect(done).toMatchObject({ metadata: { generation: 1 }, spec: { any: [1] }, status: { done: true } })
  },
  { resources: [Widget] },
)

it.effect("each build of the layer is a new cluster, which repeats the same history exactly", () =>
  Effect.gen(function* () {
    const run = Effect.provide(create("a"), Layer.provide(Client.layer, TestCluster.layer()))
    expect(yield* run).toEqual(yield* run)
  }),
)
