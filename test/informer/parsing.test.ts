import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { afterEach, expect, vi } from "@effect/vitest"
import { Effect, Either } from "effect"
import { Informer, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, onCluster, record } from "../support/watching.js"
import { brokenLine, line, object, page } from "../support/wire.js"

afterEach(() => vi.restoreAllMocks())

/** Runs a script where it can force collections, and gives what it prints. */
const measure = (script) =>
  JSON.parse(
    execFileSync(process.execPath, ["--expose-gc", "--import", "tsx", fileURLToPath(new URL(script, import.meta.url))]),
  )

/** Gives a reader of which bodies, marked `body-…`, have gone through `JSON.parse`. */
const spyOnParsing = () => {
  const spy = vi.spyOn(JSON, "parse")
  return () => spy.mock.calls.flatMap(([text]) => text.match(/body-\w+/g) ?? [])
}
const marked = (version, metadata = {}) =>
  object("a", version, { metadata: { generation: 1, ...metadata }, data: { mark: `body-${version}` } })
const send = (cluster, ...lines) => Effect.zipRight(cluster.inject(Fault.raw(lines.join(""))), advance())
const modified = (version, metadata) => line("MODIFIED", marked(version, metadata))

it.effect(
  "old and repeated events are never parsed",
  onCluster(function* ({ cluster }) {
    yield* Informer.make(ConfigMap)
    const parsed = spyOnParsing()
    yield* send(cluster, ...[903, 901, 902, 903].map((version) => modified(version)))
    expect(parsed()).toEqual(["body-903"])
  }),
)

it.effect(
  "a relist decodes and transforms only what changed",
  onCluster(function* ({ cluster }) {
    const other = (version) => object("b", version, { data: { mark: `body-b${version}` } })
    for (const body of [page(900, [marked(1), other(2)]), page(901, [marked(1), other(901)])])
      yield* cluster.inject(Fault.respond(200, body), { verb: "list" })
    const decode = vi.fn(Either.right)
    const transform = vi.fn((json) => json)
    yield* Informer.make({ ...ConfigMap, codec: { ...ConfigMap.codec, identity: false, decode } }, { transform })
    yield* Effect.all([cluster.inject(Fault.expire({ inStream: true })), advance("2 seconds")])
    expect([decode.mock.calls.length, transform.mock.calls.length]).toEqual([3, 3])
  }),
)

it.effect(
  "dropped managedFields never reach the parser",
  onCluster(function* ({ cluster }) {
    const managedFields = [{ manager: "body-managed" }]
    yield* cluster.inject(Fault.respond(200, page(900, [marked(900, { managedFields })])), { verb: "list" })
    const parsed = spyOnParsing()
    const seen = yield* record((yield* Informer.make(ConfigMap, { managedFields: "drop" })).subscribe())
    yield* send(cluster, modified(901, { managedFields }))
    expect(parsed()).toEqual(["body-900", "body-901"])
    expect(seen.map(({ object }) => object)).toEqual([marked(900), marked(901)])
  }),
)

it.effect(
  "a metadata-only informer holds metadata and nothing else",
  onCluster(function* () {
    const listed = yield* create("a", { data: { value: "0" } })
    const seen = yield* record((yield* Informer.make(Resource.metadataOnly(ConfigMap))).subscribe())
    const watched = yield* edit("a", 1)
    yield* advance()
    expect(seen.map(({ object }) => object)).toEqual(
      [listed, watched].map(({ metadata }) => ({
        apiVersion: "meta.k8s.io/v1",
        kind: "PartialObjectMetadata",
        metadata,
      })),
    )
  }),
)

it.effect(
  "a broken body leaves the last good object, is reported, and causes a relist",
  onCluster(function* ({ cluster, reported }) {
    const good = yield* create("a")
    const informer = yield* Informer.make(ConfigMap)
    yield* cluster.inject(Fault.reorder([1]))
    const lost = yield* edit("a", 1)
    yield* send(cluster, brokenLine("MODIFIED", lost))
    expect(yield* informer.list).toEqual([good])
    yield* advance("2 seconds")
    expect(reported("WatchFailed")).toMatchObject([{ error: { _tag: "DecodeError", key: "default/a" } }])
    expect(yield* informer.list).toEqual([lost])
  }),
)

it("what is kept of an object does not keep its chunk or page alive", () => {
  const { kept, fed, retained } = measure("retention.ts")
  expect(kept).toBe(80)
  expect(retained).toBeLessThan(fed / 10)
})

it("a quiet informer does not keep its last burst alive, as bytes, text or objects", () => {
  const { delivered, fed, retained } = measure("burst.ts")
  expect(delivered).toBe(400)
  expect(retained).toBeLessThan(fed / 5)
})
