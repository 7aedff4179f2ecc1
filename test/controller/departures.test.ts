import { describe, expect, it } from "@effect/vitest"
import { Effect, Either, Layer, Queue, Stream } from "effect"
import { Client, Controller, Informer, Kinds, Kube, keyOf } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { join, NAMES } from "../sharding/stage.js"
import { advance, always, ConfigMap, create, onCluster, patch, remove } from "../support/watching.js"
import { passes, withClient } from "./checkpoint/stage.js"
import { control } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const finalizers = ["effect-kube/tester"]
const labels = { mine: "yes" }
const selected = Informer.make(ConfigMap, { labels })
const noting = (list) => (object) => Effect.sync(() => void list.push(keyOf(object)))
const unselect = (name) => patch(name, { metadata: { labels: { mine: null } } })
const stray = (name, namespace) => create(name, { metadata: { namespace, finalizers } })
const adopt = (owner) =>
  withClient((client) => client.create(Kinds.Secret, { metadata: { name: owner.metadata.name } }, { owner }))
const finalizersOf = (name) =>
  Effect.map(
    withClient((client) => client.get(ConfigMap, { name })),
    ({ metadata }) => metadata.finalizers ?? [],
  )
const readsOf = (cluster) =>
  Effect.map(cluster.requests({ resource: ConfigMap }), (all) =>
    all.filter(({ verb }) => ["get", "list"].includes(verb)),
  )
const isUnfiltered = ({ query }) => query.labelSelector === undefined
const warnings = (log) => log.filter((line) => line.startsWith("WARN"))

describe("onGone", () => {
  test("does not run for a live object outside the selectors, whatever wakes its key", function* () {
    const gone = []
    yield* Effect.all([Effect.flatMap(create("owner"), adopt), create("mapped"), create("triggered")])
    yield* create("leaver", { metadata: { labels } })
    yield* control({
      for: selected,
      owns: [Informer.make(Kinds.Secret)],
      watches: [Controller.watch(Informer.make(Kinds.Secret), () => ["mapped"])],
      triggers: [Stream.make("triggered", "absent")],
      onGone: noting(gone),
    })
    yield* Effect.all([unselect("leaver"), advance()])
    expect(gone).toEqual(["default/absent"])
  })

  test("does not run in a namespace that is not watched, or has left", function* () {
    const gone = []
    yield* Effect.forEach(["a", "b"], (namespace) => create("x", { metadata: { namespace } }))
    const lists = yield* Queue.unbounded()
    yield* lists.offer(["a"])
    const namespaces = Stream.fromQueue(lists)
    yield* control({
      for: Informer.make(ConfigMap, { namespaces }),
      triggers: [Stream.make("b/x")],
      onGone: noting(gone),
    })
    yield* Effect.all([lists.offer([]), advance()])
    expect(gone).toEqual([])
  })

  test("does not run for an owner that the cache has yet to show", function* ({ cluster }) {
    const gone = []
    const { ran } = yield* control({ owns: [Informer.make(Kinds.Secret)], onGone: noting(gone) })
    const lag = yield* cluster.inject(Fault.holdEvents(), { resource: ConfigMap })
    yield* Effect.all([Effect.flatMap(create("new"), adopt), advance(), lag.release])
    expect([yield* ran(), gone]).toEqual([["new"], []])
  })

  test("does not run for an object that left the selectors since a checkpoint", function* () {
    const gone = []
    yield* Effect.forEach(["left", "deleted"], (name) => create(name, { metadata: { labels } }))
    const { pass } = passes({ for: selected, onGone: noting(gone) })
    yield* Effect.all([pass(), unselect("left"), remove("deleted"), pass()])
    expect(gone).toEqual(["default/deleted"])
  })

  test("does not run if the server may not be asked, and waits if it cannot answer", function* ({ cluster }) {
    const gone = []
    yield* Effect.forEach(["refused", "delayed"], (name) => create(name, { metadata: { labels } }))
    yield* control({ for: selected, onGone: noting(gone) })
    const where = ({ verb }) => verb === "get" || verb === "list"
    yield* cluster.inject(Fault.fail(403), { where, ...always })
    yield* Effect.all([remove("refused"), advance(), cluster.heal])
    yield* cluster.inject(Fault.fail(500), { where, ...always })
    yield* Effect.all([remove("delayed"), advance()])
    expect(gone).toEqual([])
    yield* Effect.all([cluster.heal, advance("1 second")])
    expect(gone).toEqual(["default/delayed"])
  })

  test("does not take the word of another server than the informer's", function* () {
    const gone = []
    const remote = yield* Layer.build(Layer.provide(Kube.layer(), TestCluster.layer()))
    yield* Effect.provide(create("there"), remote)
    yield* control({ for: Effect.provide(selected, remote), triggers: [Stream.make("there")], onGone: noting(gone) })
    expect(gone).toEqual([])
  })

  test("costs no request for a plain deletion, nor for the children that go after it", function* ({ cluster }) {
    const gone = []
    yield* Effect.flatMap(create("a"), adopt)
    yield* control({ owns: [Informer.make(Kinds.Secret)], cleanup: () => Effect.void, onGone: noting(gone) })
    const children = yield* cluster.inject(Fault.holdEvents(), { resource: Kinds.Secret })
    yield* Effect.all([remove("a"), advance()])
    yield* Effect.ignore((yield* Client).delete(Kinds.Secret, { name: "a" }))
    yield* Effect.all([children.release, advance()])
    expect([gone, (yield* readsOf(cluster)).length]).toEqual([["default/a"], 1])
  })
})

describe("an object that left with the finalizer while the controller was down", () => {
  const never = () => Effect.die("cleanup ran")

  test("is named in a warning, for one list of metadata", function* ({ cluster, log }) {
    yield* Effect.all([stray("a"), remove("a"), create("other"), create("ours", { metadata: { labels, finalizers } })])
    yield* control({ for: selected, cleanup: never })
    expect(log).toEqual([
      expect.stringMatching(/^WARN configmaps default\/a has left the informer's selectors.*tester/),
    ])
    expect((yield* readsOf(cluster)).filter(isUnfiltered)).toMatchObject([{ verb: "list", query: { limit: "500" } }])
    expect(yield* finalizersOf("a")).toEqual(finalizers)
  })

  test('is cleaned up under "cleanup", and goes if it was deleted', function* () {
    const [cleaned, gone] = [[], []]
    yield* Effect.all([stray("deleted"), remove("deleted"), stray("live")])
    yield* control({ for: selected, unselected: "cleanup", cleanup: noting(cleaned), onGone: noting(gone) })
    expect([cleaned, gone]).toEqual([["default/deleted", "default/live"], ["default/deleted"]])
    expect(yield* finalizersOf("live")).toEqual([])
  })

  test("is not looked for without a cleanup, or where nothing can leave", function* ({ cluster }) {
    yield* control({ for: selected })
    yield* control({ cleanup: never })
    yield* control({ for: Informer.make(ConfigMap, { fields: "metadata.name=a" }), cleanup: never })
    expect(yield* readsOf(cluster)).toHaveLength(3)
  })

  test("is found under a field selector", function* ({ log }) {
    const client = yield* Client
    for (const type of ["Opaque", "other"])
      yield* client.create(Kinds.Secret, { metadata: { name: type.toLowerCase(), finalizers }, type })
    yield* control({ for: Informer.make(Kinds.Secret, { fields: "type=Opaque" }), cleanup: never })
    expect(log).toEqual([expect.stringContaining("secrets default/other has left")])
  })

  test("shares one warning with all of another controller's objects, and goes first if it hangs", function* ({ log }) {
    for (let n = 0; n < 600; n++) yield* stray(`theirs-${n}`)
    yield* Effect.all([stray("z"), remove("z")])
    yield* control({ for: selected, cleanup: never })
    expect(log).toEqual([expect.stringMatching(/^WARN configmaps default\/z, .* and 501 more: each has left/)])
  })

  test("is found after the list has failed, which holds up no reconcile", function* ({ cluster, log }) {
    yield* Effect.all([stray("a"), create("ours", { metadata: { labels } })])
    const outage = yield* cluster.inject(Fault.fail(500), { verb: "list", where: isUnfiltered, ...always })
    const { ran } = yield* control({ for: selected, cleanup: never })
    expect([yield* ran("1 minute"), log]).toEqual([["ours"], [expect.stringMatching(/^WARN .*could not look for/)]])
    yield* Effect.all([outage.release, advance("2 minutes")])
    expect(log.slice(1)).toEqual([expect.stringContaining("default/a has left")])
  })

  test("is found in each of several namespaces once that is listed, and in no other", function* ({ cluster }) {
    const cleaned = []
    yield* Effect.forEach(["a", "b", "c"], (namespace) => stray("x", namespace))
    const role = yield* cluster.inject(Fault.fail(403), { verb: "list", namespace: "b", ...always })
    const informer = Informer.make(ConfigMap, { labels, namespaces: ["a", "b"] })
    yield* control({ for: informer, unselected: "cleanup", cleanup: noting(cleaned) })
    expect(cleaned).toEqual(["a/x"])
    yield* Effect.all([role.release, advance("1 minute")])
    expect(cleaned).toEqual(["a/x", "b/x"])
  })

  test("is found in a namespace that has lost its label, if the whole cluster may be listed", function* ({
    cluster,
    log,
  }) {
    yield* (yield* Client).create(Kinds.Namespace, { metadata: { name: "in", labels } })
    yield* Effect.all([stray("x", "in"), stray("x", "out")])
    yield* control({ for: Informer.make(ConfigMap, { namespaces: { labels } }), cleanup: never })
    expect(log.splice(0)).toEqual([expect.stringContaining("configmaps out/x has left the informer's namespaces")])

    yield* cluster.inject(Fault.fail(403), { resource: ConfigMap, where: ({ namespace }) => !namespace, ...always })
    yield* control({ for: Informer.make(ConfigMap, { labels, namespaces: { labels } }), cleanup: never })
    expect(log).toEqual([
      expect.stringMatching(/^INFO .*not looked for/),
      expect.stringContaining("configmaps in/x has left the informer's selectors"),
    ])
  })

  test("is cleaned up by the holder of its shard, and by the next if that one fails to", function* () {
    yield* Effect.forEach(NAMES, (name) => stray(name))
    const cleaned = []
    const options = { for: selected, unselected: "cleanup", gracePeriod: 0 }
    const a = yield* join("a", { ...options, cleanup: () => Effect.fail("not here") })
    yield* advance("10 seconds")
    yield* join("b", { ...options, cleanup: noting(cleaned) })
    yield* advance("10 seconds")
    expect(cleaned).toHaveLength(2)
    yield* Effect.all([a.stop, advance("10 seconds")])
    expect(cleaned.sort()).toEqual(NAMES.map((name) => `default/${name}`).sort())
  })

  test("is named by each pass, which stays free of reconciles and writes", function* ({ cluster, log }) {
    yield* Effect.all([stray("a"), create("ours", { metadata: { labels } })])
    const { pass, sets } = passes({ for: selected, cleanup: never })
    yield* pass()
    const writes = Effect.map(cluster.requests({ verb: "patch" }), ({ length }) => length + sets.length)
    const before = yield* writes
    expect(yield* pass()).toMatchObject({ reconciled: [], failed: [], left: [], nextDue: undefined })
    expect([yield* writes, warnings(log)]).toEqual([before, Array(2).fill(expect.stringContaining("default/a has"))])
  })

  test("is cleaned up within a pass, and a requeue of that is kept by the next", function* () {
    yield* stray("a")
    const results = [Controller.requeueAfter("1 hour"), undefined]
    const { pass } = passes({ for: selected, unselected: "cleanup", cleanup: () => Effect.succeed(results.shift()) })
    expect([(yield* pass()).reconciled, (yield* pass()).reconciled]).toEqual([["default/a"], []])
    yield* Effect.all([advance("1 hour"), pass()])
    expect(yield* finalizersOf("a")).toEqual([])
  })

  test("does not keep a pass from ending if the list fails", function* ({ cluster, log }) {
    yield* cluster.inject(Fault.fail(500), { verb: "list", where: isUnfiltered, ...always })
    yield* passes({ for: selected, cleanup: never }).pass()
    expect(warnings(log)).toEqual([expect.stringContaining("could not look for")])
  })
})

test("an object that has never decoded is named too when it leaves with the finalizer", function* ({ log }) {
  const Broken = { ...ConfigMap, codec: { identity: false, decode: () => Either.left("bad"), encode: Either.right } }
  yield* create("a", { metadata: { labels, finalizers } })
  yield* control({ for: Informer.make(Broken, { labels }), cleanup: () => Effect.void })
  yield* Effect.all([unselect("a"), advance()])
  expect(log.at(-1)).toContain("default/a has left the informer's selectors")
})
