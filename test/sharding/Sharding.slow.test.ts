import { expect, it } from "@effect/vitest"
import { Clock, Effect, Exit, Fiber, Metric } from "effect"
import { Client, Controller, Informer, Kinds, LeaderElection, Sharding } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, edit, onCluster, patch } from "../support/watching.js"
import { createAll, holders, join, leases, NAMES, namesIn } from "./stage.js"

/** Three retry periods. */
const SETTLED = "6 seconds"
const { Lease } = Kinds
const cutOff = (cluster, client) => cluster.inject(Fault.refuse(), { client, ...always })
const members = Effect.map(leases, (all) => all.filter(({ metadata }) => metadata.name.includes("-member-")).length)

it.effect(
  "replicas divide the shards, run only their own keys, and then move nothing",
  onCluster(function* () {
    yield* createAll
    const a = yield* join("a")
    expect(a.ran()).toEqual(namesIn(0, 1, 2, 3))
    const [b, c] = [yield* join("b"), yield* join("c")]
    yield* advance(SETTLED)
    expect((yield* holders).toSorted()).toEqual(["a", "a", "b", "c"])
    expect([a.ran(), [...b.ran(), ...c.ran()].sort()]).toEqual([[], namesIn(2, 3)])

    const transitions = Effect.map(leases, (all) => all.map(({ spec }) => [spec.holderIdentity, spec.leaseTransitions]))
    const before = yield* transitions
    yield* advance("20 seconds")
    expect(yield* transitions).toEqual(before)
    for (const name of NAMES) yield* edit(name, 1)
    yield* advance()
    for (const replica of [a, b, c]) expect(replica.ran()).toEqual(namesIn(...(yield* replica.held)))
    expect([a, b, c].flatMap(({ warnings }) => warnings)).toEqual([])
  }),
)

it.effect(
  "a replica that stops hands its keys over within three periods, and one that dies within the duration and three more",
  onCluster(function* ({ cluster }) {
    yield* createAll
    const [a, b] = [yield* join("a"), yield* join("b")]
    yield* advance(SETTLED)
    b.ran()
    yield* a.stop
    expect(yield* members).toBe(1)
    yield* advance(SETTLED)
    expect(b.ran()).toEqual(namesIn(0, 1))

    const c = yield* join("c")
    yield* advance(SETTLED)
    const shardsOfB = yield* b.held
    c.ran()
    yield* cutOff(cluster, "b")
    yield* advance("12 seconds")
    expect(c.ran()).toEqual([])
    yield* advance("9 seconds")
    expect(c.ran()).toEqual(namesIn(...shardsOfB))
    expect(yield* members).toBe(1)
  }),
)

it.effect(
  "a shard is given back when its running key has ended or has had its grace, and starts nothing meanwhile",
  onCluster(function* () {
    yield* createAll
    const ends = []
    const reconcile = ({ metadata: { name } }) =>
      Effect.onExit(Effect.sleep(name === NAMES[2] ? "20 seconds" : "1 hour"), (exit) =>
        Effect.sync(() => ends.push([name, Exit.isInterrupted(exit)])),
      )
    const a = yield* join("a", { reconcile })
    const b = yield* join("b")
    yield* advance(SETTLED)
    a.ran()
    yield* edit(NAMES[2], 1)
    yield* advance("13 seconds")
    expect([yield* holders, yield* a.held, b.ran()]).toEqual([["a", "a", "a", "a"], [0, 1], []])
    yield* advance(SETTLED)
    expect([yield* holders, b.ran(), ends]).toEqual([["a", "a", "b", "a"], namesIn(2), [[NAMES[2], false]]])
    yield* advance("12 seconds")
    expect([yield* holders, b.ran(), ends[1]]).toEqual([["a", "a", "b", "b"], namesIn(3), [NAMES[3], true]])
    expect(a.ran()).toEqual([])
  }),
)

it.effect(
  "a stopping replica releases each shard as soon as its own keys have ended",
  onCluster(function* () {
    yield* createAll
    const a = yield* join("a", { reconcile: ({ metadata }) => Effect.sleep(metadata.name === NAMES[1] ? 25_000 : 0) })
    const b = yield* join("b")
    yield* a.stop
    yield* advance("24 seconds")
    expect([yield* holders, b.ran()]).toEqual([["b", "a", "b", "b"], namesIn(0, 2, 3)])
    yield* advance(SETTLED)
    expect(b.ran()).toEqual(namesIn(1))
    expect(Exit.isInterrupted(yield* Fiber.await(a.fiber))).toBe(true)
  }),
)

it.effect(
  "losing a shard interrupts its key at once, the others go on, and it is taken again when it can be",
  onCluster(function* ({ cluster }) {
    yield* createAll
    const interrupted = []
    const note = (name) => Effect.map(Clock.currentTimeMillis, (now) => interrupted.push([name, now]))
    const a = yield* join("a", {
      reconcile: ({ metadata }) => Effect.onInterrupt(Effect.never, () => note(metadata.name)),
    })
    a.ran()
    yield* patch("work-shard-0", { spec: { holderIdentity: "intruder", leaseDurationSeconds: 20 } }, Lease)
    yield* cluster.inject(Fault.fail(500), { client: "a", name: "work-shard-1", ...always })
    yield* advance("12 seconds")
    expect(interrupted).toEqual([
      [NAMES[0], 2000],
      [NAMES[1], 10_000],
    ])
    expect(yield* a.held).toEqual([2, 3])
    expect(a.warnings).toContain(
      'Lost Lease default/work-shard-0, so the keys of shard 0 are interrupted: "intruder" holds it now',
    )
    yield* cluster.heal
    yield* advance(SETTLED)
    expect(a.ran()).toEqual(namesIn(1))
    yield* advance("8 seconds")
    expect(a.ran()).toEqual(namesIn(0))
    expect(a.events.filter((event) => event.endsWith("shard-0")).map((event) => event.split(" ")[0])).toEqual([
      "acquired",
      "lost",
      "observed",
      "acquired",
    ])
  }),
)

it.effect.each([
  [4, 2],
  [2, 4],
])("replicas with %i shards keep out one with %i until they have gone", ([before, after]) =>
  onCluster(function* () {
    yield* createAll
    const a = yield* join("a", { sharding: { shards: before } })
    const b = yield* join("b", { sharding: { shards: after } })
    yield* advance("20 seconds")
    expect([(yield* a.held).length, yield* b.held, b.ran()]).toEqual([before, [], []])
    expect(b.warnings).toEqual([expect.stringContaining(`is in use with ${before} shards by "a_`)])
    yield* a.stop
    yield* advance(SETTLED)
    expect([yield* holders, b.ran()]).toEqual([Array(after).fill("b"), namesIn(0, 1, 2, 3)])
  })(),
)

it.effect(
  "of two counts that claim different shards at the same time, only one runs keys",
  onCluster(function* ({ cluster }) {
    yield* createAll
    const where = ({ verb, body }) => verb === "create" && body.metadata.name.includes("-shard-")
    yield* cluster.inject(Fault.holdRequest(), { client: "b", where, ...always })
    const b = yield* join("b", { sharding: { shards: 4 } })
    const a = yield* join("a", { sharding: { shards: 2 } })
    yield* cluster.heal
    yield* advance(SETTLED)
    expect([yield* holders, a.ran(), b.ran()]).toEqual([["a", "a"], namesIn(0, 1, 2, 3), []])
  }),
)

it.effect(
  "a Lease of a later format keeps a replica out, one without the label is adopted, and a stranger's is left alone",
  onCluster(function* () {
    const client = yield* Client
    const labels = { "effect-kube/sharding": "work" }
    const annotations = { "effect-kube/shards": "4", "effect-kube/sharding-format": "2" }
    const spec = { holderIdentity: "newer", leaseDurationSeconds: 10 }
    yield* client.create(Lease, { metadata: { name: "work-shard-0", labels, annotations }, spec })
    yield* client.create(Lease, { metadata: { name: "work-shard-1", labels: { team: "web" } } })
    yield* client.create(Lease, { metadata: { name: "other", labels } })
    const a = yield* join("a")
    yield* advance("9 seconds")
    expect([yield* a.held, a.warnings]).toEqual([[], [expect.stringContaining("in use with format 2")]])
    yield* advance(SETTLED)
    expect(yield* a.held).toEqual([0, 1, 2, 3])
    expect((yield* client.get(Lease, { name: "work-shard-1" })).metadata.labels).toEqual({ ...labels, team: "web" })
    yield* client.get(Lease, { name: "other" })
  }),
)

it.effect(
  "controllers under one sharding share its Leases, and one under an election inside it has every key",
  onCluster(function* () {
    yield* createAll
    const seen = { second: [], elected: [] }
    const recording = (name, replica) =>
      Controller.run({
        name,
        for: Informer.make(ConfigMap),
        reconcile: ({ metadata }) => Effect.sync(() => seen[name].push(`${replica} ${metadata.name}`)),
      })
    const around = (replica) => (first) =>
      Effect.all(
        [first, recording("second", replica), LeaderElection.run(recording("elected", replica), { name: "one" })],
        {
          concurrency: "unbounded",
        },
      )
    yield* join("a", { around: around("a") })
    yield* join("b", { around: around("b") })
    yield* advance(SETTLED)
    seen.second = []
    seen.elected = []
    for (const name of NAMES) yield* edit(name, 1)
    yield* advance()
    expect(yield* holders).toEqual(["a", "a", "b", "b"])
    expect(seen.second.sort()).toEqual(NAMES.map((name, shard) => `${"aabb"[shard]} ${name}`).sort())
    expect(seen.elected).toEqual(NAMES.map((name) => `a ${name}`))
  }),
)

it.effect(
  "a replica joins only once its informers have synced",
  onCluster(function* ({ cluster }) {
    const a = yield* join("a")
    yield* cluster.inject(Fault.holdRequest(), { client: "b", resource: ConfigMap, ...always })
    yield* join("b")
    yield* advance(SETTLED)
    expect([yield* a.held, yield* members]).toEqual([[0, 1, 2, 3], 1])
    yield* cluster.heal
    yield* advance(SETTLED)
    expect(yield* holders).toEqual(["a", "a", "b", "b"])
  }),
)

it.effect(
  "health and metrics say which shards are held, and a replica that holds none is ready",
  onCluster(function* () {
    const sharding = { name: "seen", shards: 2 }
    const [a, , c] = [yield* join("a", { sharding }), yield* join("b", { sharding }), yield* join("c", { sharding })]
    yield* advance(SETTLED)
    expect(yield* a.health).toEqual({ name: "seen", shards: 2, members: 3, held: [0], catchingUp: [] })
    const response = (yield* c.probe)(new Request("http://localhost/readyz"))
    const { controllers } = yield* Effect.promise(() => response.json())
    expect([response.status, controllers[0].sharding.held]).toEqual([200, []])

    const gauges = Effect.map(Metric.snapshot, (pairs) =>
      pairs
        .map(({ metricKey, metricState }) => [
          metricKey.name,
          metricKey.tags.map(({ value }) => value).sort(),
          metricState.value,
        ])
        .filter(([, tags]) => tags.includes("default/seen") && tags.includes("a"))
        .map(([name, tags, value]) => `${name} ${tags.join(" ")} = ${value}`)
        .sort(),
    )
    expect(yield* gauges).toEqual([
      "effect_kube_shard_held 0 a default/seen = 1",
      "effect_kube_shard_held 1 a default/seen = 0",
      "effect_kube_sharding_members a default/seen = 3",
    ])
    yield* a.stop
    expect((yield* gauges).filter((line) => !line.endsWith("= 0"))).toEqual([])
  }),
)

it.effect(
  "missing rights are named once, and the work's own result or failure is passed on",
  onCluster(function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(403), { client: "a", verb: "list", resource: Lease, ...always })
    const a = yield* join("a")
    yield* advance(SETTLED)
    expect(a.warnings).toEqual([expect.stringContaining("It needs get, list, create, update and delete on leases")])

    const options = { name: "work", shards: 2 }
    expect(yield* Sharding.run(Effect.succeed(7), options)).toBe(7)
    const controller = Controller.run({ name: "tester", for: Informer.make(ConfigMap), reconcile: () => Effect.void })
    const work = Effect.zipRight(Effect.forkScoped(controller), Effect.delay(Effect.fail("broken"), 1000))
    const failing = yield* Effect.fork(Sharding.run(work, options))
    yield* advance(1000)
    expect(yield* Fiber.await(failing)).toEqual(Exit.fail("broken"))
    expect([yield* holders, yield* members]).toEqual([["", ""], 0])
  }),
)

it.effect.each([
  ...[0, -1, 1.5, 1025, Number.NaN, "16", undefined].map((shards) => ["shards", { shards }]),
  ["name", { name: "a".repeat(64) }],
  ["name", { name: "Upper" }],
  ["leaseDuration", { leaseDuration: "5 seconds" }],
])("a bad %s is refused: %j", ([field, options]) =>
  onCluster(function* () {
    const error = yield* Effect.flip(Sharding.run(Effect.never, { name: "work", shards: 4, ...options }))
    expect(error).toMatchObject({ _tag: "InvalidInput", field })
  })(),
)
