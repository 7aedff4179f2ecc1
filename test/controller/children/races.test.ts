// Children whose owner, or who themselves, change between a run's decision and its write.
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { Child, Controller, Kinds, Kube } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { Postponements } from "../../../src/controller/children/postponements.js"
import { advance, ConfigMap, create, edit, names, onCluster, patch, remove } from "../../support/watching.js"
import { withClient } from "../checkpoint/stage.js"
import { control } from "../stage.js"

const { Secret, Deployment, ServiceAccount } = Kinds
const Items = Child.make("items", Secret)
const named = (name, more) => ({ metadata: { name, ...more } })
const setItems = (text = "") =>
  Child.set(
    Items,
    text
      .split(",")
      .filter(Boolean)
      .map((name) => named(name)),
  )
const withItems = { children: [Items], reconcile: (owner) => setItems(owner.data.value) }
const open = (value, name = "a") => create(name, { data: { value } })
const secrets = withClient((client) => Effect.map(client.list(Secret), ({ items }) => names(items)))
const stored = (resource, name, namespace) => withClient((client) => client.get(resource, { name, namespace }))
const deletes = (cluster, resource = Secret) => cluster.requests({ verb: "delete", resource })
const pass = (options) => Controller.once({ name: "tester", for: ConfigMap, gracePeriod: 0, ...options })
/** A pass of another replica, which shares no lock with this one. */
const elsewhere = (cluster, options) =>
  Effect.provide(pass(options), Layer.provide(Kube.layer(), cluster.connect("other")))
const test = (name, body) => it.effect(name, onCluster(body))

test("a label that changes during a run keeps that run from pruning", function* ({ cluster }) {
  const reconcile = ({ metadata }) => Effect.delay(setItems(metadata.labels?.item), "1 second")
  yield* create("a", { metadata: { labels: { item: "x" } } })
  const { ran } = yield* control({ children: [Items], reconcile })
  yield* ran("5 seconds")
  yield* patch("a", { metadata: { labels: null } })
  yield* advance("500 millis")
  yield* patch("a", { metadata: { labels: { item: "x" } } })
  yield* ran("5 seconds")
  expect([yield* secrets, yield* deletes(cluster)]).toEqual([["x"], []])
})

test("an annotation that each run writes by itself does not", function* () {
  let count = 0
  const stamp = ({ resourceVersion }) =>
    patch("a", { metadata: { resourceVersion, annotations: { runs: `${++count}` } } })
  const reconcile = (owner) => Effect.zipRight(stamp(owner.metadata), setItems(owner.data.value))
  yield* open("x")
  const { ran } = yield* control({ children: [Items], reconcile })
  yield* ran()
  yield* edit("a", "")
  expect([yield* ran(), yield* secrets]).toEqual([["a"], []])
})

test("a reference that changes between two reads keeps the run from pruning", function* ({ cluster }) {
  const read = Controller.read(ServiceAccount, { name: "wanted" })
  const reconcile = () =>
    Effect.gen(function* () {
      const first = yield* read
      yield* Effect.delay(read, "1 second")
      yield* setItems(first._tag === "Some" ? "x" : "")
    })
  yield* open("x")
  yield* pass(withItems)
  const { ran } = yield* control({ children: [Items], reads: [ServiceAccount], reconcile })
  yield* advance("500 millis")
  yield* withClient((client) => client.create(ServiceAccount, named("wanted")))
  yield* ran("5 seconds")
  expect(yield* deletes(cluster)).toEqual([])
})

test("a reference that changes during every run holds a prune up for a minute, and no longer", function* () {
  const reconcile = (owner) =>
    Effect.zipRight(Controller.read(ServiceAccount, { name: "busy" }), Effect.delay(setItems(owner.data.value), 3000))
  yield* open("x")
  yield* pass(withItems)
  yield* edit("a", "")
  yield* withClient((client) => client.create(ServiceAccount, named("busy")))
  yield* control({ children: [Items], reads: [ServiceAccount], reconcile })
  for (let seconds = 0; seconds < 76; seconds += 2) {
    if (seconds === 56) expect(yield* secrets).toEqual(["x"])
    yield* patch("busy", { metadata: { annotations: { beat: String(seconds) } } }, ServiceAccount)
    yield* advance("2 seconds")
  }
  expect(yield* secrets).toEqual([])
})

it.each([
  ["stands still", ["11", "11", "11"], "20"],
  ["has not reached what the server held at first", ["7", "8", "9"], "20"],
  ["shows an object that is gone", ["7", "11", "12"], undefined],
])("a prune is put off for as long as a cache %s", (_, versions, last) => {
  const postponements = new Postponements()
  const isOver = (given, at) =>
    postponements.isOver("a", [{ what: "x", given, latest: at ? last : "10" }], at * 100_000)
  expect(versions.map(isOver)).toEqual([false, false, false])
})

test("a member that changes while its delete is on its way is kept if it is wanted again", function* ({ cluster }) {
  yield* open("x")
  const { ran } = yield* control(withItems)
  const { uid } = (yield* stored(Secret, "x")).metadata
  const held = yield* cluster.inject(Fault.holdRequest(), { verb: "delete" })
  yield* edit("a", "")
  yield* held.reached
  yield* edit("a", "x")
  yield* patch("x", { stringData: { by: "another replica" } }, Secret)
  yield* held.release
  yield* ran("5 seconds")
  expect((yield* stored(Secret, "x")).metadata.uid).toBe(uid)
})

const Password = Child.make("password", Secret)
const password = Child.once(Password, { ...named("password"), stringData: { text: "the first" } })

test("a member that somebody moves to another set is not pruned by that", function* ({ cluster }) {
  yield* open("")
  const { ran } = yield* control({ children: [Items, Password], reconcile: () => Effect.all([setItems(), password]) })
  yield* patch("password", { metadata: { labels: { "effect-kube/set": "items" } } }, Secret)
  yield* ran()
  const { labels } = (yield* stored(Secret, "password")).metadata
  expect([labels["effect-kube/set"], yield* deletes(cluster)]).toEqual(["password", []])
})

test("what is made once becomes a member though somebody else has written its labels", function* () {
  yield* open("")
  const options = { children: [Password], reconcile: () => password }
  yield* pass(options)
  const { labels } = (yield* stored(Secret, "password")).metadata
  for (const now of [null, labels]) yield* patch("password", { metadata: { labels: now } }, Secret)
  yield* pass(options)
  const listed = []
  yield* pass({ ...options, reconcile: () => Effect.map(Child.list(Password), (all) => listed.push(...names(all))) })
  expect(listed).toEqual(["password"])
})

const Server = Child.make("server", Deployment, { recreate: true })
const server = (app) => ({
  ...named("server"),
  spec: {
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers: [{ name: "main", image: "a" }] } },
  },
})
const withServer = { children: [Server], reconcile: (owner) => Child.apply(Server, server(owner.data.value)) }

test("a child that another replica has made again is not made a third time", function* ({ cluster }) {
  yield* open("old")
  yield* pass(withServer)
  yield* edit("a", "new")
  const held = yield* cluster.inject(Fault.holdResponse(), { verb: "patch", resource: Deployment })
  const slow = yield* Effect.fork(elsewhere(cluster, withServer))
  yield* held.reached
  yield* pass(withServer)
  yield* held.release
  yield* Fiber.join(slow)
  expect(yield* deletes(cluster, Deployment)).toHaveLength(1)
})

test("nor is one deleted that gets another controller before it has joined the set", function* ({ cluster }) {
  yield* open("new")
  const owner = yield* stored(ConfigMap, "a")
  yield* withClient((client) => client.apply(Deployment, server("old"), { owner }))
  const held = yield* cluster.inject(Fault.holdRequest(), { verb: "delete" })
  const running = yield* Effect.fork(pass(withServer))
  yield* held.reached
  const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Tenant", name: "t", uid: "t", controller: true }]
  yield* patch("server", { metadata: { ownerReferences } }, Deployment)
  yield* held.release
  yield* advance("2 seconds")
  yield* Fiber.join(running)
  expect((yield* stored(Deployment, "server")).metadata.ownerReferences).toEqual(ownerReferences)
})

for (const [how, resource, name, options] of [
  ["made again", Deployment, "server", withServer],
  ["made once", Secret, "password", { children: [Password], reconcile: () => password }],
])
  test(`a child is ${how} when the lingering orphan of an earlier owner has gone`, function* () {
    yield* open("old")
    yield* pass(options)
    yield* patch(name, { metadata: { finalizers: ["example.com/hold"] } }, resource)
    yield* withClient((client) => client.delete(ConfigMap, { name: "a" }, { propagation: "Orphan" }))
    yield* withClient((client) => client.delete(resource, { name }))
    const owner = yield* open("new")
    const { ran } = yield* control(options)
    yield* patch(name, { metadata: { finalizers: null } }, resource)
    yield* ran("10 seconds")
    expect((yield* stored(resource, name)).metadata.ownerReferences[0].uid).toBe(owner.metadata.uid)
  })

const Copy = Child.make("copy", Secret, { remote: true })
const far = { ...named("x", { namespace: "kube-system" }), data: { text: btoa("copied") } }
const withCopy = { children: [Copy], reconcile: (owner) => Child.set(Copy, owner.data.value === "" ? [] : [far]) }

/** Another replica's create is on its way while the owner is deleted and cleaned up. */
function* createLate(cluster, propagation, beforeItLands = Effect.void) {
  yield* open("x")
  const held = yield* cluster.inject(Fault.holdRequest(), { verb: "patch", resource: Secret })
  const other = yield* Effect.fork(elsewhere(cluster, { ...withCopy, budget: { count: 1 } }))
  yield* held.reached
  yield* control({ children: [Copy] })
  yield* withClient((client) => client.delete(ConfigMap, { name: "a" }, { propagation }))
  yield* advance()
  yield* beforeItLands
  yield* held.release
  yield* advance("2 seconds")
  yield* Fiber.join(other)
  yield* advance("10 seconds")
}

test("a remote child that lands after its owner's cleanup is deleted, through a failure too", function* ({ cluster }) {
  yield* createLate(cluster, "Background", cluster.inject(Fault.fail(403), { verb: "delete" }))
  expect([yield* secrets, (yield* deletes(cluster)).map(({ status }) => status)]).toEqual([[], [403, 200]])
})

test("or released, if that deletion orphaned", function* ({ cluster }) {
  yield* createLate(cluster, "Orphan")
  expect((yield* stored(Secret, "x", "kube-system")).metadata.labels ?? {}).toEqual({})
})

test("but one that comes back from a backup stays", function* () {
  yield* open("x")
  yield* control(withCopy)
  yield* advance("1 hour")
  const { labels, annotations, managedFields } = (yield* stored(Secret, "x", "kube-system")).metadata
  yield* remove("a")
  yield* advance()
  expect(yield* secrets).toEqual([])
  yield* withClient((client) => client.create(Secret, { metadata: { ...far.metadata, labels, annotations } }))
  yield* withClient((client) => client.patch(Secret, far, { type: "merge", body: { metadata: { managedFields } } }))
  yield* advance("10 seconds")
  expect(yield* secrets).toEqual(["x"])
})

test("a released child that another replica has given to a new owner is pruned like any other", function* () {
  yield* open("x")
  const reconcile = (owner) => (owner.data.value === "elsewhere" ? Effect.void : withCopy.reconcile(owner))
  const { ran } = yield* control({ children: [Copy], reconcile })
  yield* withClient((client) => client.delete(ConfigMap, { name: "a" }, { propagation: "Orphan" }))
  yield* ran()
  yield* open("elsewhere")
  yield* ran()
  yield* pass(withCopy)
  yield* edit("a", "")
  yield* ran()
  expect(yield* secrets).toEqual([])
})
