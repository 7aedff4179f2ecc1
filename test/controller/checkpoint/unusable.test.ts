import { readFileSync } from "node:fs"
import { KeyValueStore } from "@effect/platform"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer, Stream } from "effect"
import { Connection, Controller, Informer, Kube } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { currentMakeGate } from "../../../src/controller/gate.js"
import { advance, create, edit, onCluster, remove } from "../../support/watching.js"
import { control } from "../stage.js"
import { applyChild, ConfigMap, KEY, makeStore, passes, Secret, Service, withClient } from "./stage.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const createAll = (...names) => Effect.forEach(names, (name) => create(name))
const noOnGone = { onGone: () => Effect.die("onGone ran") }

/** Expects one full pass and one log line, and then neither. */
const expectFullPass = (pass, log, line, names = ["a", "b"]) =>
  Effect.gen(function* () {
    log.length = 0
    expect(yield* pass).toMatchObject({ ran: names, failed: [] })
    expect((yield* pass).ran).toEqual([])
    expect(log).toEqual([expect.stringMatching(line)])
  })

for (const [what, damage, line] of [
  ["missing", () => undefined, /^INFO The checkpoint of controller tester is missing, so every object is reconciled$/],
  ["empty", () => "", /^WARN .* is damaged/],
  ["cut short", (text) => text.slice(0, -1), /^WARN .* is damaged/],
  ["cut in its header", (text) => text.slice(0, 26), /^WARN .* is damaged/],
  ["changed in one character", (text) => text.replace("default/a", "default/c"), /^WARN .* is damaged/],
  ["something else", () => '{"objects":[]}', /^WARN .* is damaged/],
  ["of a later format", (text) => text.replace("checkpoint 1", "checkpoint 2"), /^WARN .* is of a later format/],
])
  test(`a checkpoint that is ${what} costs one full pass and a log line`, function* ({ log }) {
    yield* createAll("a", "b")
    const { pass, values } = passes(noOnGone)
    yield* pass()
    values.set(KEY, damage(values.get(KEY)))
    yield* expectFullPass(pass(), log, line)
  })

for (const [what, other] of Object.entries({
  "one more source": { owns: [Informer.make(Secret), Informer.make(Service)] },
  "another resource": { owns: [Informer.make(Service)] },
  "another role": { owns: [], watches: [Controller.watch(Informer.make(Secret), () => [])] },
  "other selectors": { owns: [Informer.make(Secret, { labels: "app" })] },
  "another namespace": { for: Informer.make(ConfigMap) },
}))
  test(`so does ${what}`, function* ({ log }) {
    yield* createAll("a", "b")
    const { pass } = passes({ owns: [Informer.make(Secret)] })
    yield* pass()
    yield* expectFullPass(pass(other), log, /^WARN .* is of another set of sources/)
  })

test("so does another revision", function* ({ log }) {
  yield* createAll("a", "b")
  const { pass, checkpoint } = passes()
  yield* pass()
  yield* expectFullPass(
    pass({ checkpoint: checkpoint({ revision: "2 é" }) }),
    log,
    /^INFO .* revision "1", and not "2 é"/,
  )
})

test("so does another cluster, even one with the same objects and versions", function* ({ log }) {
  const { pass } = passes(noOnGone)
  yield* Effect.provide(Effect.zipRight(createAll("a", "b"), pass()), Layer.provide(Kube.layer(), TestCluster.layer()))
  yield* createAll("a", "b")
  yield* expectFullPass(pass(), log, /^WARN .* is of another cluster/)
})

const moveOn = Effect.forEach([1, 2, 3], (n) =>
  withClient((client) => client.create(Secret, { metadata: { name: `s${n}` } })),
)

for (const [what, undone, since] of [
  ["is still behind the checkpoint", Effect.all([create("c"), moveOn]), Effect.void],
  ["has overtaken it, with an object that is older", edit("a", 1), moveOn],
  ["has overtaken it, with an object that had been deleted", remove("a"), moveOn],
])
  test(`so does a restored server that ${what}`, function* ({ cluster, log }) {
    yield* createAll("a", "b")
    const { pass } = passes(noOnGone)
    const backup = yield* cluster.snapshot
    yield* Effect.all([undone, pass(), backup.rollBack, since])
    yield* expectFullPass(pass(), log, /^WARN .* is ahead of the server's configmaps/)
  })

test("an informer that listed before the checkpoint was taken is not mistaken for a restore", function* ({
  cluster,
  log,
}) {
  yield* createAll("a", "b")
  const { ran } = passes()
  const lag = yield* cluster.inject(Fault.holdEvents())
  const standby = yield* Informer.make(ConfigMap, { namespace: "default" })
  yield* Effect.all([edit("a", 1), moveOn, ran()])
  const taking = yield* Effect.fork(ran({ for: Effect.succeed(standby) }))
  yield* Effect.all([advance("1 second"), lag.release])
  expect([yield* Fiber.join(taking), log.length]).toEqual([[], 1])
})

for (const [what, trouble] of [
  ["fails", Effect.fail(new Error("the disk is full"))],
  ["dies", Effect.die(new Error("the disk is full"))],
  ["never answers", Effect.never],
])
  test(`a store that ${what} is a warning, and the save is tried again`, function* ({ log }) {
    yield* create("a")
    let isBroken = true
    const { checkpoint, sets } = makeStore(() => (isBroken ? trouble : Effect.void))
    const { ran } = yield* control({ checkpoint: checkpoint() })
    expect(yield* ran("5 minutes")).toEqual(["a"])
    const why = "(the disk is full|the store did not answer in time)"
    expect(log).toEqual(["read", "saved"].map((verb) => expect.stringMatching(`^WARN .* could not be ${verb}.*${why}`)))
    isBroken = false
    yield* advance("1 minute")
    expect(sets).toEqual([KEY])
  })

test("bad options are refused, each by name", function* () {
  const { pass, checkpoint } = passes()
  const wrapped = Effect.map(Informer.make(Secret), (informer) => ({
    ...informer,
    subscribe: (options) => Stream.tap(informer.subscribe(options), () => Effect.void),
  }))
  const sharded = Effect.locally(currentMakeGate, () => Effect.die("refused before the gate is made"))
  const running = Controller.run({
    name: "tester",
    for: Informer.make(ConfigMap),
    reconcile: applyChild,
    checkpoint: checkpoint(),
  })
  for (const [field, refused] of [
    ["checkpoint.revision", pass({ checkpoint: checkpoint({ revision: 1 }) })],
    ["checkpoint.revision", Controller.checkpoint()],
    ["checkpoint.key", pass({ checkpoint: checkpoint({ key: "" }) })],
    ["checkpoint.maxValueBytes", pass({ checkpoint: checkpoint({ maxValueBytes: 10 }) })],
    ["checkpoint", pass({ checkpoint: { revision: "1" } })],
    ["budget", pass({ budget: "5 seconds" })],
    ["budget", pass({ budget: { seconds: 5 } })],
    ["budget.count", pass({ budget: { count: 0 } })],
    ["budget.time", pass({ budget: { time: "soon" } })],
    ["owns", pass({ owns: [wrapped] })],
    ["sharding", sharded(pass())],
    ["checkpoint", sharded(running)],
  ])
    expect(yield* Effect.flip(refused)).toMatchObject({ _tag: "InvalidInput", field })
})

test("the store comes from the context, and `key` keeps two checkpoints of one name apart", function* () {
  yield* create("a")
  const ran = (key) => passes().ran({ checkpoint: Controller.checkpoint({ revision: "1", key }) })
  const all = Effect.forEach(["one", "two", "one"], ran)
  expect(yield* Effect.provide(all, KeyValueStore.layerMemory)).toEqual([["a"], ["a"], []])
})

// The fixture was recorded from `history`, and stands for the checkpoints in users' stores. Never record it again.
const RECORDED = new URL("fixtures/format-1.txt", import.meta.url)
const recorded = {
  owns: [Informer.make(Secret, { labels: "!skip" })],
  watches: [Controller.watch(Informer.make(Service), () => ["watching", "ünï"])],
  resync: "1 hour",
  backoff: { initial: "1 minute" },
}
const history = (pass) =>
  Effect.all([
    Effect.forEach(["failing", "plain", "timed", "watching"], (name) =>
      create(name, { data: { value: "not stored" } }),
    ),
    withClient((client) => client.create(Service, { metadata: { name: "theme" }, spec: { clusterIP: "None" } })),
    pass({
      reconcile: (map) =>
        ({ failing: Effect.fail("no"), timed: Effect.succeed(Controller.requeueAfter("5 minutes")) })[
          map.metadata.name
        ] ?? applyChild(map),
    }),
  ])
const atFixedAddress = Effect.provide(
  Layer.provide(Kube.layer(), Connection.layer({ server: "https://test-cluster.invalid" })),
)

test("format 1 is written as it was recorded, with its mark, and holds no object's content", function* () {
  const { pass, values } = passes(recorded)
  yield* atFixedAddress(history(pass))
  const contentOf = (value) => JSON.parse(value.split("\n")[1])
  expect([...values.keys()]).toEqual([`${KEY}.mark`, KEY])
  expect(values.get(KEY)).toMatch(/^effect-kube-checkpoint 1 \d+ \w+\n/)
  expect(contentOf(values.get(KEY))).toEqual({
    ...contentOf(readFileSync(RECORDED, "utf8")),
    mark: values.get(`${KEY}.mark`),
  })
  expect(values.get(KEY)).not.toContain("not stored")
})

test("a recorded checkpoint of format 1 is resumed", function* () {
  yield* atFixedAddress(history(passes(recorded).pass))
  const { pass, ran, values } = passes(recorded)
  values.set(KEY, readFileSync(RECORDED, "utf8"))
  expect(yield* atFixedAddress(pass())).toMatchObject({ ran: [], nextDue: 60_000 })
  yield* Effect.all([withClient((client) => client.delete(Service, { name: "theme" })), advance("5 minutes")])
  expect(yield* atFixedAddress(ran())).toEqual(["failing", "timed", "watching"])
})

test("a checkpoint of a release that wrote no marks is not trusted once the store has one", function* () {
  yield* atFixedAddress(history(passes(recorded).pass))
  const { ran, values } = passes(recorded)
  values.set(KEY, readFileSync(RECORDED, "utf8")).set(`${KEY}.mark`, "later.1")
  expect(yield* atFixedAddress(ran())).toEqual(expect.arrayContaining(["timed", "watching"]))
})
