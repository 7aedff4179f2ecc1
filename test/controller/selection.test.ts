import { describe, expect, it } from "@effect/vitest"
import { Effect, Either, Option, Queue, Stream } from "effect"
import { Client, Controller, Filter, Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, ConfigMap, create, edit, onCluster, patch, record, remove, told } from "../support/watching.js"
import { control } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const OURS = ["effect-kube/tester"]
const finalizersOf = (name) =>
  Effect.flatMap(Client, (client) => client.get(ConfigMap, { name })).pipe(
    Effect.map(({ metadata }) => metadata.finalizers ?? []),
    Effect.catchTag("NotFound", () => Effect.succeed("gone")),
  )
const mine = { metadata: { labels: { mine: "yes" } } }
const label = (name, value) => Effect.zipRight(patch(name, { metadata: { labels: { mine: value } } }), advance())
const manages = (map) => map.metadata.labels?.mine === "yes"
const noting = (list) => (object) => Effect.sync(() => void list.push(object.metadata?.name ?? object.name))

describe("manages", () => {
  test("keeps every handler and the finalizer from other objects, whatever wakes them", function* () {
    const client = yield* Client
    yield* create("ours", mine)
    const theirs = yield* create("theirs")
    const triggers = yield* Queue.unbounded()
    const others = []
    const { ran } = yield* control({
      manages,
      cleanup: noting(others),
      onGone: noting(others),
      resync: "1 minute",
      owns: [Informer.make(Kinds.Secret)],
      watches: [Controller.watch(Informer.make(Kinds.Service), () => ["theirs"])],
      triggers: [Stream.fromQueue(triggers)],
    })
    yield* triggers.offer("theirs")
    yield* client.create(Kinds.Service, { metadata: { name: "mapped" }, spec: { ports: [{ port: 80 }] } })
    yield* client.create(Kinds.Secret, { metadata: { name: "child" } }, { owner: theirs })
    yield* edit("theirs", 1)
    expect(yield* ran("1 minute")).toEqual(["ours", "ours"])
    expect([yield* finalizersOf("ours"), yield* finalizersOf("theirs")]).toEqual([OURS, []])
    yield* Effect.all([client.delete(Kinds.Secret, { name: "child" }), advance(), remove("theirs"), advance()])
    yield* Effect.zipRight(triggers.offer("theirs"), advance())
    expect(others).toEqual([])
  })

  test("lets onGone run for an object of ours until it has succeeded", function* () {
    yield* create("ours", mine)
    let calls = 0
    const outcomes = [Effect.fail("not yet"), Effect.succeed(Controller.requeueAfter("1 second")), Effect.void]
    const { ran } = yield* control({ manages, onGone: () => outcomes[calls++] })
    yield* remove("ours")
    yield* ran("1 minute")
    expect(calls).toBe(3)
  })

  test("sees an object become ours through a filter that would reject that change", function* () {
    yield* create("a")
    const { ran } = yield* control({ manages, filter: Filter.annotationsChanged })
    yield* label("a", "yes")
    expect(yield* ran()).toEqual(["a"])
  })

  test("that throws costs the key a retry", function* ({ log }) {
    yield* create("a")
    let calls = 0
    const { ran } = yield* control({ manages: () => calls++ > 0 || JSON.parse("?") })
    expect([yield* ran(5), log]).toEqual([["a"], [expect.stringContaining("died, and will be retried")]])
  })

  test("warns once of an object that it gives up with the finalizer on", function* ({ log }) {
    yield* create("a", mine)
    yield* control({ manages, cleanup: () => Effect.die("cleanup ran") })
    yield* Effect.all([label("a", "no"), edit("a", 1), advance()])
    expect(log).toEqual([
      expect.stringMatching(/^WARN configmaps default\/a is no longer managed.*effect-kube\/tester/),
    ])
    expect(yield* finalizersOf("a")).toEqual(OURS)
  })
})

describe.each([
  ["manages", { manages }],
  ["the selector", { for: Informer.make(ConfigMap, { labels: "mine=yes" }), filter: () => false }],
])('with unselected: "cleanup", an object that leaves %s', (_, { filter, ...options }) => {
  const settings = { ...options, unselected: "cleanup", filter: filter && (({ _tag }) => _tag === "Added") }

  test("is cleaned up until that succeeds, loses the finalizer, and can come back", function* () {
    yield* create("a", mine)
    const results = [Effect.fail("not yet"), Effect.succeed(Controller.requeueAfter("1 second")), Effect.void]
    const { ran } = yield* control({ ...settings, cleanup: () => results.shift() })
    yield* Effect.zipRight(label("a", "no"), advance(5))
    expect([results.length, yield* finalizersOf("a")]).toEqual([1, OURS])
    yield* advance("1 second")
    expect([results.length, yield* finalizersOf("a")]).toEqual([0, []])
    yield* label("a", "yes")
    expect([yield* ran(), yield* finalizersOf("a")]).toEqual([["a", "a"], OURS])
  })

  test("is not confused with one that was deleted", function* ({ log }) {
    yield* create("a", mine)
    const cleaned = []
    yield* control({ ...settings, cleanup: noting(cleaned) })
    yield* Effect.all([remove("a"), advance(), advance("1 minute")])
    expect([cleaned, yield* finalizersOf("a"), log]).toEqual([["a"], "gone", []])
  })
})

describe("an object that does not decode", () => {
  const decode = (json) => (json.data?.value === "bad" ? Either.left("data.value is bad") : Either.right(json))
  const Checked = { ...ConfigMap, codec: { identity: false, decode, encode: Either.right } }
  const relist = (cluster) => Effect.zipRight(cluster.inject(Fault.expire({ inStream: true })), advance("5 seconds"))

  test("ends the one that it has replaced in a gap of the watch", function* ({ cluster }) {
    yield* create("a")
    const informer = yield* Informer.make(Checked)
    const seen = yield* record(informer.subscribe())
    yield* cluster.inject(Fault.holdEvents())
    yield* Effect.all([remove("a"), create("a", { data: { value: "bad" } }), relist(cluster)])
    expect([told(seen), yield* informer.get("a")]).toEqual([["Added a", "Deleted a"], Option.none()])
    expect(seen[1].finalStateUnknown).toBe(true)
  })

  test("is not reconciled from its last good copy, through a relist, until it is mended", function* ({ cluster }) {
    yield* create("a")
    const { ran } = yield* control({ for: Informer.make(Checked), resync: "1 minute" })
    yield* Effect.all([ran(), edit("a", "bad"), advance(), relist(cluster)])
    expect(yield* ran("1 minute")).toEqual([])
    yield* edit("a", "good")
    expect(yield* ran()).toEqual(["a"])
  })

  test("is not gone, and with no copy and no handler its deletion waits for it to be mended", function* ({ log }) {
    yield* create("a", { metadata: { finalizers: OURS }, data: { value: "bad" } })
    const ran = []
    yield* control({
      for: Informer.make(Checked),
      cleanup: noting(ran),
      onGone: () => Effect.sync(() => ran.push("gone")),
    })
    yield* Effect.zipRight(remove("a"), advance())
    expect([ran, log.at(-1)]).toEqual([[], expect.stringContaining("cleanupUndecodable")])
    yield* Effect.all([edit("a", "good"), advance()])
    expect([ran, yield* finalizersOf("a")]).toEqual([["a", "gone"], "gone"])
  })
})

test("a cluster-scoped child wakes no namespaced owner, whose bare name would be a second key", function* () {
  const client = yield* Client
  const { apiVersion, kind, metadata } = yield* create("a")
  const { ran } = yield* control({ owns: [Informer.make(Kinds.Namespace)] })
  yield* ran()
  const ownerReferences = [{ apiVersion, kind, name: "a", uid: metadata.uid, controller: true }]
  yield* client.create(Kinds.Namespace, { metadata: { name: "child", ownerReferences } })
  expect(yield* ran()).toEqual([])
})
