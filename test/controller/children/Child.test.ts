import { expect, it } from "@effect/vitest"
import { Effect, Stream, SubscriptionRef } from "effect"
import { Child, Controller, Informer, Kinds, Sharding } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, ConfigMap, create, edit, names, onCluster, patch, remove } from "../../support/watching.js"
import { passes, withClient } from "../checkpoint/stage.js"
import { control } from "../stage.js"

const { Secret } = Kinds
const Items = Child.make("items", Secret)
const itemsOf = (owner) => (owner.data?.value ?? "").split(",").filter(Boolean)
const setItems = (owner) =>
  Child.set(
    Items,
    itemsOf(owner).map((name) => ({ metadata: { name } })),
  )
const withItems = { children: [Items], reconcile: setItems }
const open = (value, name = "a", namespace) => create(name, { metadata: { namespace }, data: { value } })
const secrets = withClient((client) => Effect.map(client.list(Secret), ({ items }) => names(items)))
const namespace = (name, labels) =>
  withClient((client) => client.create(Kinds.Namespace, { metadata: { name, labels } }))
const test = (name, body, options) => it.effect(name, onCluster(body, options))

test("applying and pruning wake nobody, and at rest a run sends no request", function* ({ cluster }) {
  yield* open("x,y")
  const [Password, Copy] = [Child.make("password", Secret), Child.make("copy", Secret, { remote: true })]
  yield* withClient((client) => client.create(Secret, { metadata: { name: "tls" } }))
  const reconcile = (owner) =>
    Effect.all([
      Controller.read(Secret, { name: "tls" }),
      Child.once(Password, { metadata: { name: "password" }, stringData: { text: String(Math.random()) } }),
      Child.apply(Copy, { metadata: { name: "copy", namespace: "kube-system" } }),
      setItems(owner),
      Child.ready(Items),
    ])
  const { ran } = yield* control({ children: [Items, Password, Copy], reads: [Secret], reconcile, resync: "1 minute" })
  expect(yield* ran()).toEqual(["a"])
  yield* edit("a", "y")
  expect([yield* ran(), yield* secrets]).toEqual([["a"], ["password", "tls", "y", "copy"].sort()])
  yield* cluster.clearRequests
  expect(yield* ran("70 seconds")).toEqual(["a"])
  expect(yield* cluster.requests({ where: ({ verb }) => verb !== "watch" })).toEqual([])
})

test("only labelled objects are cached, under one watch for each kind", function* ({ cluster }) {
  yield* control({ children: [Items, Child.make("others", Secret)] })
  const watches = yield* cluster.requests({ verb: "watch", resource: Secret })
  expect(watches.map(({ query }) => query.labelSelector)).toEqual(["effect-kube/controller=tester"])
})

test("a set that a run does not reach stays, and waiting is neither logged nor retried", function* ({ log }) {
  const Jobs = Child.make("jobs", Kinds.Job)
  const spec = { template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "a" }] } } }
  const wait = Effect.zipRight(Child.apply(Jobs, { metadata: { name: "job" }, spec }), Child.ready(Jobs))
  yield* open("x")
  const reconcile = (owner) => Effect.zipRight(owner.data.value === "" ? wait : Effect.void, setItems(owner))
  const { ran } = yield* control({ children: [Items, Jobs], reconcile })
  yield* ran()
  yield* edit("a", "")
  expect([yield* ran("1 hour"), yield* secrets, log]).toEqual([["a"], ["x"], []])
})

test("a cleanup that waits for a child keeps its finalizer", function* () {
  const Jobs = Child.make("jobs", Kinds.Job)
  const spec = { template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "a" }] } } }
  const cleanup = () => Effect.zipRight(Child.once(Jobs, { metadata: { name: "last" }, spec }), Child.ready(Jobs))
  yield* open("")
  yield* control({ children: [Jobs], cleanup })
  yield* remove("a")
  yield* advance("1 hour")
  const owners = withClient((client) => Effect.map(client.list(ConfigMap), ({ items }) => names(items)))
  expect(yield* owners).toEqual(["a"])
  const status = { conditions: [{ type: "Complete", status: "True" }] }
  yield* withClient((client) =>
    client.patch(Kinds.Job, { name: "last" }, { type: "merge", body: { status } }, { subresource: "status" }),
  )
  yield* advance()
  expect(yield* owners).toEqual([])
})

test("an owner from a stale cache prunes nothing", function* ({ cluster }) {
  yield* open("x")
  const trigger = yield* SubscriptionRef.make("a")
  const { ran } = yield* control({ ...withItems, triggers: [trigger.changes] })
  const held = yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: ConfigMap })
  yield* edit("a", "x,y")
  // Another replica has seen that, and made the child.
  yield* Controller.once({ name: "tester", for: ConfigMap, ...withItems })
  yield* ran("10 seconds")
  expect(yield* cluster.requests({ verb: "delete" })).toEqual([])
  yield* held.release
  yield* ran("10 seconds")
  expect([yield* secrets, yield* cluster.requests({ verb: "delete" })]).toEqual([["x", "y"], []])
})

test("nor does a reference from a stale cache", function* ({ cluster }) {
  const reconcile = () =>
    Effect.flatMap(Controller.read(Kinds.ServiceAccount, { name: "wanted" }), ({ _tag }) =>
      Child.set(Items, _tag === "Some" ? [{ metadata: { name: "x" } }] : []),
    )
  const options = { children: [Items], reads: [Kinds.ServiceAccount], reconcile }
  yield* open("")
  const { ran } = yield* control(options)
  yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: Kinds.ServiceAccount })
  yield* withClient((client) => client.create(Kinds.ServiceAccount, { metadata: { name: "wanted" } }))
  yield* Controller.once({ name: "tester", for: ConfigMap, ...options })
  yield* ran("10 seconds")
  expect(yield* cluster.requests({ verb: "delete" })).toEqual([])
})

test("a member that has been given away since the cache saw it is not pruned", function* ({ cluster }) {
  yield* open("x")
  const { ran } = yield* control(withItems)
  yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: Secret })
  yield* patch("x", { metadata: { ownerReferences: null, labels: null } }, Secret)
  yield* edit("a", "")
  yield* ran("10 seconds")
  expect(yield* secrets).toEqual(["x"])
})

test("a pruned member that lingers, and is wanted again, is made anew once it has gone", function* () {
  yield* open("x")
  const { ran } = yield* control(withItems)
  yield* patch("x", { metadata: { finalizers: ["example.com/hold"] } }, Secret)
  yield* ran()
  yield* edit("a", "")
  expect(yield* ran()).toEqual(["a"])
  yield* edit("a", "x")
  yield* ran()
  yield* patch("x", { metadata: { finalizers: null } }, Secret)
  expect([yield* ran(), yield* secrets]).toEqual([["a"], ["x"]])
})

test("what is made once stays the same through a lost answer and a stale cache", function* ({ cluster }) {
  const given = []
  let count = 0
  const reconcile = () =>
    Effect.map(Child.once(Items, { metadata: { name: "x" }, stringData: { text: `text ${++count}` } }), ({ data }) =>
      given.push(atob(data.text)),
    )
  const { ran } = yield* control({ children: [Items], reconcile })
  yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: Secret })
  yield* cluster.inject(Fault.loseResponse(), { verb: "create", resource: Secret })
  yield* open("")
  expect([yield* ran("1 second"), given]).toEqual([["a", "a"], ["text 1"]])
})

test("the oldest members can be removed, and no other object can", function* () {
  const stranger = yield* withClient((client) => client.create(Secret, { metadata: { name: "stranger" } }))
  const reconcile = (owner) =>
    Effect.gen(function* () {
      yield* Child.once(Items, { metadata: { name: owner.data.value } })
      yield* Child.remove(Items, [stranger, ...(yield* Child.list(Items)).slice(0, -2)])
    })
  yield* open("z")
  const { ran } = yield* control({ children: [Items], reconcile })
  for (const name of ["y", "x", "w"]) {
    yield* ran("1 minute")
    yield* edit("a", name)
  }
  expect([yield* ran(), yield* secrets]).toEqual([["a"], ["stranger", "w", "x"]])
})

const withoutManagers = {
  name: "trim",
  transform: ({ metadata: { managedFields, ...metadata }, ...rest }) => ({ ...rest, metadata }),
}
test(
  "under a transform that cuts the field managers, members are still told from copies",
  function* () {
    yield* open("x")
    const { ran } = yield* control(withItems)
    yield* withClient((client) =>
      Effect.flatMap(client.get(Secret, { name: "x" }), ({ metadata: { labels, ownerReferences } }) =>
        client.create(Secret, { metadata: { name: "copy", labels, ownerReferences } }),
      ),
    )
    yield* edit("a", "")
    yield* ran()
    expect(yield* secrets).toEqual(["copy"])
  },
  { plugins: [withoutManagers] },
)

test("a stale owner gets no remote child that nothing would delete", function* ({ cluster }) {
  const Copy = Child.make("copy", Secret, { remote: true })
  const options = {
    children: [Copy],
    reconcile: () => Child.apply(Copy, { metadata: { name: "x", namespace: "kube-system" } }),
  }
  yield* open("")
  const { ran } = yield* control(options)
  yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: ConfigMap })
  yield* remove("a")
  yield* Controller.once({ name: "tester", for: ConfigMap, ...options })
  yield* ran("10 seconds")
  expect(yield* secrets).toEqual([])
})

for (const [how, namespaces] of [
  ["a list", () => ["one", "two"]],
  ["labels", () => ({ labels: { team: "a" } })],
  [
    "a Stream that has one consumer",
    () => {
      let runs = 0
      return Stream.suspend(() => (runs++ === 0 ? Stream.make(["one", "two"]) : Stream.never))
    },
  ],
]) {
  test(`children and references are watched in the owners' namespaces alone: ${how}`, function* ({ cluster }) {
    yield* namespace("one", { team: "a" })
    yield* open("x", "a", "one")
    const reconcile = (owner) => Effect.zipRight(Controller.read(Secret, { name: "tls" }), setItems(owner))
    const { ran } = yield* control({
      for: Informer.make(ConfigMap, { namespaces: namespaces() }),
      children: [Items],
      reads: [Secret],
      reconcile,
    })
    yield* namespace("two", { team: "a" })
    yield* open("y", "b", "two")
    expect(yield* ran()).toEqual(["a", "b"])
    const watches = yield* cluster.requests({ verb: "watch", resource: Secret })
    expect(watches.map(({ namespace }) => namespace).sort()).toEqual(["one", "one", "two", "two"])
    yield* withClient((client) => client.delete(Secret, { name: "y", namespace: "two" }))
    expect([yield* ran(), yield* secrets]).toEqual([["b"], ["x", "y"]])
  })
}

test("under sharding, each replica keeps the children of its own keys", function* ({ cluster }) {
  const owners = ["a", "b", "c", "d", "e", "f"]
  for (const name of owners) yield* open(`${name}1`, name)
  for (const identity of ["one", "two"]) {
    const controller = Controller.run({ name: "tester", for: ConfigMap, ...withItems })
    yield* Effect.forkScoped(Sharding.run(controller, { name: "tester", shards: 4, identity }))
  }
  yield* advance("1 minute")
  yield* cluster.clearRequests
  for (const name of owners) yield* edit(name, `${name}2`)
  yield* advance("1 second")
  expect(yield* secrets).toEqual(owners.map((name) => `${name}2`))
  expect(yield* cluster.requests({ verb: "write", resource: Secret })).toHaveLength(2 * owners.length)
})

test("a pass that follows one which pruned runs nothing, and one after a child's deletion runs its owner", function* ({
  cluster,
}) {
  const { ran } = passes(withItems)
  yield* open("x,y")
  expect(yield* ran()).toEqual(["a"])
  yield* edit("a", "y")
  // The pass ends before it has seen the deletion.
  const held = yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: Secret })
  expect(yield* ran()).toEqual(["a"])
  yield* held.release
  expect(yield* ran()).toEqual([])
  yield* withClient((client) => client.delete(Secret, { name: "y" }))
  expect([yield* ran(), yield* secrets]).toEqual([["a"], ["y"]])
})

const Other = Child.make("other", Secret)
const named = (name, more) => ({ metadata: { name, ...more } })
it.effect.each([
  [
    'Child "unlisted" (Secret) is not among the children of controller tester',
    Child.set(Child.make("unlisted", Secret), []),
  ],
  ['Child "items" (Service) is not among', Child.list(Child.make("items", Kinds.Service))],
  ["needs a metadata.name", Child.apply(Items, { metadata: { generateName: "x-" } })],
  ["needs the option remote for y to be in far", Child.apply(Items, named("y", { namespace: "far" }))],
  ["two manifests for default/y", Child.set(Items, [named("y"), named("y")])],
  ["would lose default/y", Effect.all([Child.apply(Items, named("x")), Child.apply(Items, named("y"))])],
  ["would lose default/x", Effect.all([Child.once(Items, named("x")), Child.set(Items, [])])],
  ["would lose default/y", Effect.all([Child.apply(Items, named("x")), Child.once(Items, named("y"))])],
  ["would lose default/x", Effect.flatMap(Child.once(Items, named("x")), (x) => Child.remove(Items, [x]))],
  [
    'Child "other" and Child "items" both want',
    Effect.all([Child.apply(Items, named("x")), Child.apply(Other, named("x"))]),
  ],
])("a mistake in a handler fails by name, and deletes nothing: %s", ([said, mistake]) =>
  onCluster(function* () {
    yield* open("x")
    const { pass } = passes({ children: [Items, Other], checkpoint: undefined })
    yield* pass({ reconcile: setItems })
    const { failed } = yield* pass({ reconcile: () => mistake })
    expect(failed[0].error.message).toContain(said)
    expect(yield* secrets).toEqual(["x"])
  })(),
)

it.effect.each([
  ['Child "items" has the name of another set', { children: [Items, Child.make("items", Kinds.Service)] }],
  ['Child "a b" needs a name', { children: [Child.make("a b", Secret)] }],
  ["only with remote: true", { children: [Child.make("role", Kinds.ClusterRole)] }],
  ["what Child.make gives", { children: [Secret] }],
  ["expected resources", { reads: ["Secret"] }],
  ["the type of a condition", { condition: true }],
  ["expected a resource", { for: "ConfigMap" }],
])("a controller does not start with a mistake in its options: %s", ([said, options]) =>
  onCluster(function* () {
    const error = yield* Effect.flip(
      Controller.run({ name: "tester", for: ConfigMap, reconcile: setItems, ...options }),
    )
    expect([error._tag, error.message]).toEqual(["InvalidInput", expect.stringContaining(said)])
  })(),
)

it.effect("outside a handler, a child fails by name", () =>
  Effect.map(Effect.flip(Child.list(Items)), ({ message }) =>
    expect(message).toContain('Child "items" works only inside'),
  ),
)

test("whileWaiting runs only in a run that ends there", function* () {
  const Claims = Child.make("claims", Kinds.PersistentVolumeClaim)
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
  const phases = []
  const note = (phase) => Effect.sync(() => phases.push(phase))
  const ready = Child.ready(Claims, { whileWaiting: note("Starting") })
  yield* open("")
  const reconcile = () =>
    Effect.all([Child.apply(Claims, { metadata: { name: "data" }, spec }), ready, note("Running")])
  const { ran } = yield* control({ children: [Claims], reconcile })
  const bound = { type: "merge", body: { status: { phase: "Bound" } } }
  yield* withClient((client) => client.patch(Claims.resource, { name: "data" }, bound, { subresource: "status" }))
  yield* ran()
  expect(phases).toEqual(["Starting", "Running"])
})

test("a listed Secret's value does not reach the log of a failure", function* ({ log }) {
  yield* open("")
  const { pass } = passes({ children: [Items], checkpoint: undefined })
  yield* pass({ reconcile: () => Child.once(Items, { ...named("x"), stringData: { text: "hunter2" } }) })
  yield* pass({
    reconcile: () => Effect.flatMap(Child.list(Items), ([{ data }]) => Effect.fail(`bad ${atob(data.text)}`)),
  })
  expect(log).toEqual([expect.stringMatching(/bad <redacted>$/)])
})
