import { expect, it } from "@effect/vitest"
import { Effect, Layer, TestClock } from "effect"
import { Conditions, Crd, Kinds, Kube, LeaderElection } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { controller } from "./controller.js"
import deploy from "./deploy.js"
import { Inventory } from "./inventory.js"
import { ACCEPTS } from "./policy.js"
import { Database } from "./resource.js"

// The operator has the role that its manifests give it. The test itself acts as `admin`.
const inMemory = Layer.provideMerge(Kube.layer(), TestCluster.layer({ permissions: deploy, readyWorkloads: true }))
const orders = { name: "orders" }

/** The operator, a certificate and one Database. `settle` waits until the operator is idle, and fails if it fails. */
const running = Effect.gen(function* () {
  const { admin, asAdmin, settle, start } = yield* TestCluster
  const listed = new Set<string>()
  const inventory = Layer.succeed(Inventory, {
    register: (db) => Effect.sync(() => void listed.add(db.metadata.name)),
    remove: (db) => Effect.sync(() => void listed.delete(db.metadata.name)),
  })
  yield* asAdmin(Crd.install(Database))
  yield* start(controller.pipe(LeaderElection.run({ name: "database" }), Effect.provide(inventory)))
  yield* admin.create(Kinds.Secret, { metadata: { name: "tls" }, stringData: { "tls.crt": "first" } })
  yield* admin.create(Database, { metadata: orders, spec: { image: "postgres:17", storage: "1Gi", tlsSecret: "tls" } })
  yield* settle
  return { admin, settle, listed }
})

it.scoped("runs a Database, and says so", () =>
  Effect.gen(function* () {
    const { admin, listed } = yield* running
    const db = yield* admin.get(Database, orders)
    expect(db.status?.phase).toBe("Running")
    expect(Conditions.get(db, "Ready")?.status).toBe("True")
    expect((yield* admin.get(Kinds.Service, orders)).spec?.ports).toMatchObject([{ port: 5432 }])
    expect([...listed]).toEqual(["orders"])
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("rolls the Pod for a new setting or certificate, and keeps the password", () =>
  Effect.gen(function* () {
    const { admin, settle } = yield* running
    const password = yield* admin.get(Kinds.Secret, { name: "orders-password" })
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { settings: { work_mem: "8MB" } } } })
    yield* settle
    yield* admin.patch(Kinds.Secret, { name: "tls" }, { type: "merge", body: { stringData: { "tls.crt": "second" } } })
    yield* settle
    expect((yield* admin.get(Kinds.StatefulSet, orders)).metadata.generation).toBe(3)
    expect(yield* admin.get(Kinds.Secret, password)).toEqual(password)
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("refuses another size of storage", () =>
  Effect.gen(function* () {
    const { admin } = yield* running
    const edit = admin.patch(Database, orders, { type: "merge", body: { spec: { storage: "2Gi" } } })
    expect((yield* Effect.flip(edit)).message).toMatch(/spec.storage.* immutable/)
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("waits for a certificate that is missing", () =>
  Effect.gen(function* () {
    const { admin, settle } = yield* running
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { tlsSecret: "later" } } })
    yield* settle
    expect(Conditions.get(yield* admin.get(Database, orders), "Ready")?.reason).toBe("SecretMissing")
    yield* admin.create(Kinds.Secret, { metadata: { name: "later" } })
    yield* settle
    expect((yield* admin.get(Database, orders)).status?.phase).toBe("Running")
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("has a budget only while the spec asks for one", () =>
  Effect.gen(function* () {
    const { admin, settle } = yield* running
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { budget: { minAvailable: 1 } } } })
    yield* settle
    expect((yield* admin.list(Kinds.PodDisruptionBudget)).items).toHaveLength(1)
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { budget: null } } })
    yield* settle
    expect((yield* admin.list(Kinds.PodDisruptionBudget)).items).toEqual([])
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("keeps the three latest backups", () =>
  Effect.gen(function* () {
    const { admin, settle } = yield* running
    const backup = { intervalSeconds: 2, target: { type: "volume", claim: "dumps" } } as const
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { backup } } })
    yield* settle
    for (let round = 0; round < 4; round++) {
      yield* TestClock.adjust("2 seconds")
      yield* settle
    }
    const { items } = yield* admin.list(Kinds.Job)
    expect(items.map(({ metadata }) => metadata.name)).toEqual(["orders-4", "orders-6", "orders-8"])
  }).pipe(Effect.provide(inMemory)),
)

it.scoped("shares the password only with a namespace that accepts it, and leaves nothing behind", () =>
  Effect.gen(function* () {
    const { admin, settle, listed } = yield* running
    const shop = yield* admin.create(Kinds.Namespace, { metadata: { name: "shop" } })
    yield* admin.patch(Database, orders, { type: "merge", body: { spec: { shareWith: "shop" } } })
    yield* settle
    expect((yield* admin.list(Kinds.Secret, { namespace: "shop" })).items).toEqual([])

    const annotations = { [ACCEPTS]: "default" }
    yield* admin.patch(Kinds.Namespace, shop, { type: "merge", body: { metadata: { annotations } } })
    yield* settle
    const password = yield* admin.get(Kinds.Secret, { name: "orders-password" })
    const copy = yield* admin.get(Kinds.Secret, { namespace: "shop", name: "default.orders" })
    expect(copy.data?.password).toBe(password.data?.password)

    yield* admin.delete(Database, orders)
    yield* settle
    expect((yield* admin.list(Database)).items).toEqual([])
    expect((yield* admin.list(Kinds.Secret, { namespace: "shop" })).items).toEqual([])
    expect([...listed]).toEqual([])
  }).pipe(Effect.provide(inMemory)),
)
