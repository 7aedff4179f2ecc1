import { expect, it } from "@effect/vitest"
import { Effect, Schema } from "effect"
import {
  Child,
  Collection,
  Controller,
  Crd,
  CustomResource,
  EventRecorder,
  Kinds,
  Pods,
  Scale,
  Status,
} from "effect-kube"
import { ConfigMap, create, onCluster, patch, remove } from "../../support/watching.js"
import { deployment } from "../../testing/contract/stage.js"
import { makeStore, withClient } from "../checkpoint/stage.js"

const { Deployment, Secret } = Kinds
const [Server, Items] = [Child.make("server", Deployment), Child.make("items", Secret)]
const release = (reconcile, more) => ({ name: "tester", for: ConfigMap, children: [Server, Items], reconcile, ...more })
const server = (image, spec) =>
  Child.apply(Server, deployment("web", { replicas: 3, ...spec }, [{ name: "web", image }]))
const items = (data) =>
  Child.set(
    Items,
    Object.entries(data).map(([name, key]) => ({ metadata: { name }, stringData: { key } })),
  )
const told = ({ changes }) =>
  changes.map(({ verb, kind, key, paths }) =>
    verb === "update" ? `update ${kind} ${key} ${paths}` : `${verb} ${kind} ${key}`,
  )
const test = (name, body) => it.effect(name, onCluster(body))

test("a plan names each change, stores nothing, and is empty once the release has run", function* ({ cluster }) {
  yield* create("a")
  yield* Controller.once(release(() => Effect.all([server("web:1"), items({ kept: "old-password", dropped: "x" })])))
  const next = release(() => Effect.all([server("web:2"), items({ kept: "new-password", added: "other-password" })]))
  const before = yield* cluster.version
  const plan = yield* Controller.plan(Controller.run(next))
  expect(yield* cluster.version).toBe(before)
  expect(told(plan)).toEqual([
    "update Deployment default/web spec.template.spec.containers[0].image",
    "create Secret default/added",
    "delete Secret default/dropped",
    "update Secret default/kept data.key",
  ])
  const text = Controller.formatPlan(plan)
  expect(text).toContain(
    '~ update Deployment default/web (3 Pods would roll)\n    spec.template.spec.containers[0].image: "web:1" -> "web:2"\n',
  )
  expect(text).toContain('data.key: "<hidden>" -> "<hidden>"')
  expect(text).toContain("1 to create, 2 to update, 1 to delete. 3 Pods would roll.\nA plan cannot foresee")
  for (const value of ["old-password", "new-password", "other-password"])
    for (const spelling of [value, btoa(value)]) expect(JSON.stringify(plan)).not.toContain(spelling)
  expect(Controller.planExitCode(plan)).toBe(2)

  yield* Controller.once(next)
  const after = yield* Controller.plan(next)
  expect([after, Controller.planExitCode(after)]).toEqual([{ changes: [], waiting: [], failed: [] }, 0])
})

test("it takes no cleanup, Event or checkpoint, and a handler can tell", function* ({ cluster }) {
  const seen = []
  const reconcile = (owner) =>
    Effect.zipRight(
      EventRecorder.record(owner, { reason: "Seen", action: "See" }),
      Effect.map(Controller.isPlanning, (is) => seen.push(is)),
    )
  const options = release(reconcile, { cleanup: () => Effect.sync(() => seen.push("cleanup")) })
  yield* create("going")
  const recorder = EventRecorder.layer({ reporter: "tester" })
  yield* Effect.provide(Controller.once(options), recorder)
  yield* Effect.all([remove("going"), create("new")])
  const [before, { checkpoint, values }] = [yield* cluster.version, makeStore()]
  const plan = yield* Effect.provide(Controller.plan({ ...options, checkpoint: checkpoint() }), recorder)
  expect([yield* cluster.version, values.size, seen]).toEqual([before, 0, [false, true]])
  expect(told(plan)).toEqual(["update ConfigMap default/new metadata.finalizers"])
  expect(plan.waiting).toEqual([{ key: "default/going", message: expect.stringContaining("runs no cleanup") }])
})

test("it says where a run waits or fails, and shows the status that it would write", function* () {
  const Shop = CustomResource.make({
    ...{ group: "example.com", version: "v1", kind: "Shop", plural: "shops" },
    spec: Schema.Struct({}),
    status: Schema.Struct({ phase: Schema.String, conditions: CustomResource.Conditions }),
  })
  yield* Crd.install(Shop)
  for (const name of ["a", "b"]) yield* withClient((client) => client.create(Shop, { metadata: { name }, spec: {} }))
  const conditions = { type: "Stocked", status: "True", reason: "Full" }
  const reconcile = (shop) =>
    shop.metadata.name === "b"
      ? Child.apply(Items, { metadata: { name: "Not a name\u001b[2J" } })
      : Effect.all([
          Status.set(Shop, shop, { phase: "Open", conditions }),
          server("web:1"),
          Child.ready(Server),
          items({ late: "x" }),
        ])
  const plan = yield* Controller.plan(release(reconcile, { for: Shop, condition: "Ready" }))
  expect(plan.changes.map(({ key }) => key)).toEqual(["default/web", "default/a", "default/b"])
  expect(plan.changes[1].paths).toEqual(
    expect.arrayContaining(["status.phase", "status.conditions.Stocked.reason", "status.conditions.Ready.reason"]),
  )
  expect([plan.waiting, plan.failed].map((keys) => keys.map(({ key }) => key))).toEqual([["default/a"], ["default/b"]])
  expect(Controller.formatPlan(plan)).toContain("1 reconcile failed, so this plan is not whole")
  expect(Controller.planExitCode(plan)).toBe(1)
})

test("writes by other means are held back and shown too, but not the handler's own dry runs", function* ({ cluster }) {
  yield* create("a")
  const pod = (name) => ({ metadata: { name, labels: { name } }, spec: { containers: [{ name: "main", image: "a" }] } })
  yield* withClient((client) =>
    Effect.all([
      client.create(Deployment, deployment("web", { replicas: 1 })),
      ...["one", "two"].map((name) => client.create(Kinds.Pod, pod(name))),
    ]),
  )
  const reconcile = () =>
    Effect.all([
      Scale.set(Deployment, { name: "web" }, 2),
      Pods.evict({ name: "one" }),
      Collection.delete(Kinds.Pod, { namespace: "default", labels: { name: "two" } }),
      withClient((client) => client.create(Secret, { metadata: { name: "tried" } }, { dryRun: true })),
    ])
  const before = yield* cluster.version
  const plan = yield* Controller.plan(release(reconcile))
  expect([plan.failed, yield* cluster.version]).toEqual([[], before])
  expect(told(plan)).toEqual([
    "update Deployment default/web spec.replicas",
    "delete Pod default/one",
    "delete Pod default/two",
  ])
})

test("a request that has no dry run is refused before it is sent", function* ({ cluster }) {
  yield* create("a")
  const refusal = (verb, subresource) =>
    Controller.plan(
      release(() =>
        withClient((client) =>
          client.request({ verb, resource: Kinds.Pod, namespace: "default", name: "a", subresource }),
        ),
      ),
    ).pipe(Effect.map(({ failed }) => failed[0].message))
  for (const [verb, subresource] of [
    ["get", "exec"],
    ["create", "attach"],
    ["get", "portforward"],
    ["create", "proxy"],
  ])
    expect(yield* refusal(verb, subresource)).toContain("it has no dry run")
  expect(yield* cluster.requests({ resource: Kinds.Pod })).toEqual([])
})

test("a Secret's value is hidden in another object too, and text from the cluster cannot forge a line", function* () {
  yield* create("a")
  yield* withClient((client) =>
    client.create(Secret, { metadata: { name: "login" }, stringData: { password: "hunter2\n" } }),
  )
  const reconcile = (owner) =>
    Effect.flatMap(Effect.flatten(Controller.read(Secret, { name: "login" })), ({ data }) =>
      patch(owner.metadata.name, {
        data: { url: `pg://admin:${atob(data.password).trim()}@db`, note: "\u009b2J\n- delete" },
      }),
    )
  const text = Controller.formatPlan(yield* Controller.plan(release(reconcile, { reads: [Secret] })))
  expect(text).toContain('data.url: (none) -> "<hidden>"')
  expect(text).toContain(String.raw`data.note: (none) -> "\u009b2J\n- delete"`)
})

test("a controller that has been piped is refused by name", function* () {
  const piped = Controller.run(release(() => Effect.void)).pipe(Effect.asVoid)
  expect((yield* Effect.flip(Controller.plan(piped))).message).toContain("before any pipe")
})

it.effect.each([
  ["JSON", JSON.stringify],
  ["a URL", encodeURIComponent],
  ["base64", (value) => `Basic ${btoa(`user:${value}`)}`],
  ["an indented block", (value) => value.replaceAll("\n", "\n  ")],
])("a Secret's value is hidden in %s", ([, spell]) =>
  onCluster(function* () {
    const password = 'p@ss"w/ord\\\nsecond line'
    yield* create("a")
    yield* withClient((client) => client.create(Secret, { metadata: { name: "login" }, stringData: { password } }))
    const reconcile = () =>
      Effect.zipRight(Controller.read(Secret, { name: "login" }), patch("a", { data: { text: spell(password) } }))
    const { changes } = yield* Controller.plan(release(reconcile, { reads: [Secret] }))
    expect(changes[0].fields).toEqual([{ path: "data.text", old: undefined, new: "<hidden>" }])
  })(),
)

test("it tells a member that moves to another set from one that is deleted and made again", function* ({ cluster }) {
  const Renamed = Child.make("renamed", Secret)
  const [move, drop] = [Child.once(Renamed, { metadata: { name: "x" } }), Child.set(Items, [])]
  const planned = (steps) =>
    Effect.map(Controller.plan(release(() => Effect.all(steps), { children: [Items, Renamed] })), told)
  yield* create("a")
  yield* Controller.once(release(() => items({ x: "a-password" })))
  expect(yield* planned([move, drop])).toEqual(['update Secret default/x metadata.labels["effect-kube/set"]'])
  expect(yield* planned([drop, move])).toEqual(["delete Secret default/x", "create Secret default/x"])
  // A pass that is over is no controller that has stopped.
  yield* cluster.settle
})
