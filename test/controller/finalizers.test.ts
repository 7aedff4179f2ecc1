import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Controller, Filter, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, ConfigMap, create, onCluster, patch, remove } from "../support/watching.js"
import { control } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const OURS = "effect-kube/tester"
const THEIRS = "example.com/other"
const finalizers = Effect.flatMap(Client, (client) => client.get(ConfigMap, { name: "a" })).pipe(
  Effect.map(({ metadata }) => metadata.finalizers),
  Effect.catchTag("NotFound", () => Effect.succeed("gone")),
)
const cleanup = () => Effect.void

test("no work starts until the finalizer is stored, and then it starts in the same run", function* ({ cluster }) {
  yield* create("a")
  const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "patch" })
  const seen = []
  const { ran } = yield* control({ cleanup, reconcile: (map) => Effect.sync(() => seen.push(map.metadata.finalizers)) })
  expect(yield* ran()).toEqual([])
  yield* hold.release
  expect(yield* ran("1 minute")).toEqual(["a"])
  expect(seen).toEqual([[OURS]])
})

test("it stays until cleanup succeeds, and asking to run again is not success", function* () {
  yield* create("a")
  const results = [Effect.fail("not yet"), Effect.succeed(Controller.requeueAfter("1 second")), Effect.void]
  const { ran } = yield* control({ cleanup: () => results.shift() })
  yield* Effect.all([remove("a"), advance(), advance(5)])
  expect([results.length, yield* finalizers]).toEqual([1, [OURS]])
  expect(yield* ran("1 second")).toEqual(["a"])
  expect(yield* finalizers).toBe("gone")
})

test("edits leave other entries alone, through a conflict and a transform that hides them", function* ({ cluster }) {
  yield* create("a")
  const transform = (map) => ({
    ...map,
    metadata: { ...map.metadata, finalizers: map.metadata.finalizers?.filter((name) => name !== THEIRS) },
  })
  const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "patch" })
  yield* control({ for: Informer.make(ConfigMap, { transform }), cleanup, finalizer: "example.com/mine" })
  yield* Effect.all([patch("a", { metadata: { finalizers: [THEIRS] } }), hold.release, advance(), advance("1 second")])
  expect(yield* finalizers).toEqual([THEIRS, "example.com/mine"])
  yield* Effect.zipRight(remove("a"), advance())
  expect(yield* finalizers).toEqual([THEIRS])
})

test("an object that is being deleted without it is left alone", function* ({ cluster }) {
  yield* Effect.zipRight(create("a", { metadata: { finalizers: [THEIRS] } }), remove("a"))
  const { ran } = yield* control({ cleanup: () => Effect.die("cleanup ran") })
  expect(yield* ran()).toEqual([])
  expect(yield* cluster.requests({ verb: "patch" })).toEqual([])
})

test("an object that vanishes during cleanup is a success", function* ({ log }) {
  yield* create("a")
  yield* control({ cleanup: () => patch("a", { metadata: { finalizers: [] } }) })
  yield* Effect.all([remove("a"), advance(), advance("1 second")])
  expect([yield* finalizers, log]).toEqual(["gone", []])
})

test("without a cleanup there is no finalizer, and an object that is being deleted is still reconciled", function* () {
  yield* create("a", { metadata: { finalizers: [THEIRS] } })
  const { ran } = yield* control()
  yield* remove("a")
  expect(yield* ran()).toEqual(["a", "a"])
  expect(yield* finalizers).toEqual([THEIRS])
})

test("no filter keeps an object from its cleanup", function* () {
  yield* create("a")
  yield* control({ cleanup, filter: Filter.labelsChanged })
  yield* Effect.zipRight(remove("a"), advance())
  expect(yield* finalizers).toBe("gone")
})
