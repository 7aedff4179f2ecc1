import { expect, it } from "@effect/vitest"
import { Cause, Effect, Fiber } from "effect"
import { Client, Controller, Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, create, edit, onCluster, patch, remove } from "../support/watching.js"
import { createAll, holders, join, NAMES, nameIn, namesIn } from "./stage.js"

const SETTLED = "6 seconds"
const { Secret } = Kinds
const list = (resource) => Effect.flatMap(Client, (client) => Effect.map(client.list(resource), ({ items }) => items))

/** Keeps one child for each object that wants one. A cache that lacks the child, or still has it, causes a second write. */
const withChildren = (writes, options) => {
  const informers = {}
  return {
    owns: [Effect.tap(Informer.make(Secret, options), (informer) => (informers.secrets = informer))],
    reconcile: (owner) =>
      Effect.gen(function* () {
        const client = yield* Client
        const child = (yield* informers.secrets.list).find(
          ({ metadata }) => metadata.ownerReferences[0].uid === owner.metadata.uid,
        )
        if ((owner.data?.value === "wanted") === (child !== undefined)) return
        writes.push(child ? "delete" : "create")
        const metadata = { generateName: "child-", labels: { app: "child" } }
        yield* child ? client.delete(Secret, child) : client.create(Secret, { metadata }, { owner })
      }),
  }
}

for (const [title, cluster, informer] of [
  ["ordered versions", {}, { pageSize: 1 }],
  ["opaque versions", { opaqueVersions: true }, {}],
  ["namespaces and a selector", {}, { namespaces: ["default"], labels: { app: "child" } }],
]) {
  it.effect.each(["create", "delete"])(`with ${title}, a new holder waits to see the last one's %s`, (verb) =>
    onCluster(function* ({ cluster }) {
      const writes = []
      yield* create(NAMES[0], { data: { value: verb === "create" ? "no" : "wanted" } })
      yield* create(NAMES[1], { data: { value: "wanted" } })
      const a = yield* join("a", withChildren(writes, informer))
      const b = yield* join("b", withChildren(writes, informer))
      yield* advance(SETTLED)
      writes.length = 0
      yield* cluster.inject(Fault.holdEvents(), { client: "b", resource: Secret })
      yield* edit(NAMES[0], verb === "create" ? "wanted" : "no")
      yield* advance()
      yield* a.stop
      yield* advance("20 seconds")
      expect([yield* b.health, b.ran()]).toMatchObject([{ held: [0, 1, 2, 3], catchingUp: [0, 1] }, []])

      // The shards that it had before go on meanwhile.
      yield* create(NAMES[2])
      yield* advance()
      expect(b.ran()).toEqual(namesIn(2))
      yield* cluster.heal
      yield* advance()
      expect([b.ran(), writes]).toEqual([namesIn(0, 1), [verb]])
    }, cluster)(),
  )
}

it.effect(
  "objects outside an informer's namespace and selector do not hold up a new shard",
  onCluster(function* () {
    const client = yield* Client
    yield* client.create(Kinds.Namespace, { metadata: { name: "other" } })
    const labels = { app: "ours" }
    yield* create(NAMES[0], { metadata: { labels } })
    const options = { for: Informer.make(ConfigMap, { namespace: "default", labels }) }
    const [a, b] = [yield* join("a", options), yield* join("b", options)]
    yield* create("unlabelled")
    yield* create("elsewhere", { metadata: { namespace: "other", labels } })
    yield* a.stop
    yield* advance(SETTLED)
    expect(b.ran()).toEqual(namesIn(0))
  }),
)

it.effect(
  "a replica whose cache never catches up fails with SyncTimeout, and frees its shards",
  onCluster(function* ({ cluster }) {
    yield* createAll
    const [a, b] = [yield* join("a"), yield* join("b", { syncTimeout: "10 seconds" })]
    yield* advance(SETTLED)
    yield* cluster.inject(Fault.holdEvents(), { client: "b", resource: ConfigMap })
    yield* edit(NAMES[0], 1)
    yield* a.stop
    yield* advance("16 seconds")
    const { cause } = yield* Fiber.await(b.fiber)
    expect(Cause.squash(cause)).toMatchObject({ _tag: "SyncTimeout", resource: "configmaps" })
    expect(yield* holders).toEqual(["", "", "", ""])
  }),
)

it.effect.each([
  [500, "wait until that clears"],
  [403, "may see a stale configmaps cache"],
])("a list that gets a %i is a warning, and the keys run in the end", ([code, warning]) =>
  onCluster(function* ({ cluster }) {
    yield* createAll
    yield* join("a")
    const b = yield* join("b")
    yield* cluster.inject(Fault.fail(code), { client: "b", verb: "list", resource: ConfigMap, times: 3 })
    yield* advance("8 seconds")
    expect([b.ran(), b.warnings]).toEqual([namesIn(2, 3), [expect.stringContaining(warning)]])
  })(),
)

it.effect(
  "a timed requeue and a retry move with their keys, and fire on the old holder no more",
  onCluster(function* () {
    yield* Effect.all([create(NAMES[2]), create(NAMES[3])])
    const options = {
      backoff: { initial: "20 seconds" },
      reconcile: ({ metadata }) =>
        metadata.name === NAMES[2] ? Effect.succeed(Controller.requeueAfter("20 seconds")) : Effect.fail("not yet"),
    }
    const [a, b] = [yield* join("a", options), yield* join("b", options)]
    a.ran()
    yield* advance("26 seconds")
    expect([a.ran(), b.ran()]).toEqual([[], namesIn(2, 2, 3, 3)])
  }),
)

it.effect(
  "what happens while a shard has no working holder is done by the next: a cleanup, a departure and an onGone",
  onCluster(function* ({ cluster }) {
    const labels = { app: "ours" }
    const [deleted, unselected, stripped] = ["deleted", "unselected", "stripped"].map((prefix) => nameIn(0, prefix))
    for (const name of [deleted, unselected, stripped]) yield* create(name, { metadata: { labels } })
    const done = []
    const options = (replica) => ({
      for: Informer.make(ConfigMap, { labels }),
      unselected: "cleanup",
      cleanup: ({ metadata }) => Effect.sync(() => done.push(`${replica} cleanup ${metadata.name}`)),
      onGone: ({ name }) => Effect.sync(() => done.push(`${replica} gone ${name}`)),
    })
    yield* join("a", options("a"))
    yield* join("b", options("b"))
    yield* advance(SETTLED)
    yield* cluster.inject(Fault.holdEvents(), { client: "a", resource: ConfigMap })
    yield* cluster.inject(Fault.refuse(), { client: "a", ...always })
    yield* remove(deleted)
    yield* patch(unselected, { metadata: { labels: { app: null } } })
    yield* patch(stripped, { metadata: { finalizers: null } })
    yield* remove(stripped)
    yield* advance("21 seconds")
    expect(done.sort()).toEqual([
      ...[deleted, unselected].map((name) => `b cleanup ${name}`),
      ...[deleted, stripped].map((name) => `b gone ${name}`),
    ])
    expect((yield* list(ConfigMap)).map(({ metadata }) => [metadata.name, metadata.finalizers ?? []])).toEqual([
      [unselected, []],
    ])
  }),
)

it.effect(
  "another replica's deletion is forgotten once a handover would be over",
  onCluster(function* () {
    yield* createAll
    const gone = []
    const options = { gracePeriod: 0, syncTimeout: 5000, onGone: ({ name }) => Effect.sync(() => gone.push(name)) }
    const a = yield* join("a")
    yield* join("b", options)
    yield* advance(SETTLED)
    yield* remove(NAMES[0])
    yield* advance("21 seconds")
    yield* remove(NAMES[1])
    yield* a.stop
    yield* advance(SETTLED)
    expect(gone).toEqual([NAMES[1]])
  }),
)

it.effect(
  "a gained shard's keys wait behind a change in one that was held already",
  onCluster(function* () {
    yield* createAll
    const a = yield* join("a")
    const busy = yield* Effect.makeLatch(true)
    const b = yield* join("b", { concurrency: 1, reconcile: () => busy.await })
    yield* advance(SETTLED)
    yield* Effect.all([busy.close, edit(NAMES[2], 1), a.stop, advance(SETTLED), edit(NAMES[3], 1), advance()])
    b.ran()
    yield* Effect.zipRight(busy.open, advance())
    expect(b.runs).toEqual([NAMES[3], NAMES[0], NAMES[1]])
  }),
)

it.effect(
  "a replica that has been paused past its deadline starts no key, even before its timers fire",
  onCluster(function* () {
    const clock = yield* Effect.clock
    let paused = 0n
    const lateTimers: typeof clock = Object.create(clock)
    lateTimers.unsafeCurrentTimeNanos = () => clock.unsafeCurrentTimeNanos() + paused
    yield* createAll
    const a = yield* Effect.withClock(join("a"), lateTimers)
    yield* advance(SETTLED)
    expect(a.ran()).toEqual(namesIn(0, 1, 2, 3))
    paused = 60_000_000_000n
    yield* edit(NAMES[0], "changed")
    yield* advance()
    expect(a.ran()).toEqual([])
  }),
)
