import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Filter, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { matchesApplied } from "../../src/controller/own/matcher.js"
import { control } from "../controller/stage.js"
import { advance, ConfigMap, create, onCluster, patch, record, told } from "../support/watching.js"

// Within the limit on nesting, and far past what a recursive function survives.
const DEPTH = 50_000
const nested = (key, leaf) => `${`{"${key}":`.repeat(DEPTH)}${leaf}${"}".repeat(DEPTH)}`
const deepened = (object, version, leaf) =>
  `{"apiVersion":"v1","kind":"ConfigMap","metadata":${JSON.stringify({ ...object.metadata, resourceVersion: version })},"x":${nested("a", leaf)}}`
const modified = (json) => Fault.raw(`{"type":"MODIFIED","object":${json}}\n`)

it.effect(
  "deep objects are cached and compared by content",
  onCluster(function* ({ cluster }) {
    const a = yield* create("a")
    const informer = yield* Informer.make(ConfigMap)
    const seen = yield* record(informer.subscribe({ filter: Filter.fieldChanged((object) => object.x) }))
    for (const [version, leaf] of Object.entries({ 901: 1, 902: 1, 903: 2 })) {
      yield* cluster.inject(modified(deepened(a, version, leaf)))
      yield* advance()
    }
    expect(told(seen)).toEqual(["Added a", "Updated a", "Updated a"])
  }),
)

it.effect(
  "a controller's write may be answered with a deep object, and the key goes on hearing of changes",
  onCluster(function* ({ cluster, log }) {
    const a = yield* create("a")
    yield* cluster.inject(Fault.respond(200, deepened(a, "901", 1)), { verb: "patch" })
    const { ran } = yield* control({ reconcile: (object) => (object.x ? Effect.void : patch("a", {})) })
    expect(yield* ran("1 second")).toEqual(["a"])
    yield* cluster.inject(modified(deepened(a, "902", 2)))
    expect(yield* ran("1 second")).toEqual(["a"])
    expect(log).toEqual([])
  }),
)

it.effect(
  "a manifest too deep to send is a typed error",
  onCluster(function* () {
    const manifest = { metadata: { name: "a" }, x: JSON.parse(nested("a", 1)) }
    const error = yield* Effect.flip((yield* Client).apply(ConfigMap, manifest))
    expect(error).toMatchObject({ _tag: "InvalidInput", field: "body" })
  }),
)

it("an apply too deep to compare is not skipped", () => {
  const desired = JSON.parse(nested("a", 1))
  const managedFields = [{ manager: "m", operation: "Apply", fieldsV1: JSON.parse(nested("f:a", "{}")) }]
  const live = { ...desired, metadata: { managedFields } }
  expect(matchesApplied(desired, live, { manager: "m", subresource: undefined, ignore: "" })).toBe(false)
})
