import { once } from "node:events"
import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { expect, it } from "@effect/vitest"
import { Effect, Either, Fiber, Layer, Logger, LogLevel } from "effect"
import { Client, Conditions, Deploy, Kinds, Kube, Manifests } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "../../docs/examples/database/controller.js"
import deploy from "../../docs/examples/database/deploy.js"
import { inventoryAt } from "../../docs/examples/database/inventory.js"
import { ACCEPTS } from "../../docs/examples/database/policy.js"
import { Database } from "../../docs/examples/database/resource.js"
import { kubeconfigOf } from "../support/accounts.js"
import { isGone, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { launch } from "./processes.js"

const { ConfigMap, Job, Namespace, PodDisruptionBudget, Secret, Service, StatefulSet } = Kinds
const Live = Layer.merge(
  realServer({ apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"] }),
  Logger.minimumLogLevel(LogLevel.None),
)

const startInventory = Effect.gen(function* () {
  const inventory = { entries: new Map(), calls: 0, isDown: false }
  const server = createServer(async (request, response) => {
    const body = await text(request)
    inventory.calls++
    if (inventory.isDown) return response.writeHead(503).end()
    if (request.method === "PUT") inventory.entries.set(request.url, JSON.parse(body))
    else if (!inventory.entries.delete(request.url)) response.statusCode = 404
    return response.end()
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
    () => Effect.sync(() => server.close().closeAllConnections()),
  )
  return Object.assign(inventory, { url: `http://127.0.0.1:${server.address().port}` })
})

const placement = {
  tolerations: [{ key: "dedicated", operator: "Exists", effect: "NoSchedule" }],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key: "disk", operator: "In", values: ["ssd"] }] }],
      },
    },
  },
}
const spec = {
  image: "postgres:17",
  storage: "1024Mi",
  tlsSecret: "tls",
  resources: { requests: { cpu: "0.5" }, limits: { memory: "1Gi" } },
  budget: { minAvailable: 1 },
  shareWith: "shop",
  ...placement,
}

it.scopedLive("the database operator takes a Database from creation to deletion with only its generated role", () =>
  Effect.gen(function* () {
    const client = yield* Client
    const inventory = yield* startInventory
    yield* Manifests.apply(Either.getOrThrow(Deploy.manifests(deploy)))
    const KUBECONFIG = yield* kubeconfigOf({ namespace: "database-system", name: "database" })
    const seen = { requests: [], refusals: [], reconciles: 0 }
    const spy = {
      name: "spy",
      aroundReconcile: (_, next) => Effect.tap(next, () => seen.reconciles++),
      aroundRequest: (request, next) => {
        if (request.verb !== "watch") seen.requests.push(`${request.verb} ${request.resource.plural}`)
        return Effect.tapErrorTag(next(request), "Forbidden", ({ message }) =>
          Effect.sync(() => seen.refusals.push(message)),
        )
      },
    }
    const asAccount = Layer.provide(Kube.layer({ plugins: [spy] }), Kubeconfig.layer({ path: KUBECONFIG }))
    const operator = yield* Effect.forkScoped(
      Effect.provide(controller, Layer.merge(asAccount, inventoryAt(inventory.url))),
    )

    const ref = { name: "orders" }
    const copy = { namespace: "shop", name: "default.orders" }
    const merge = (resource, ref, body, options) => client.patch(resource, ref, { type: "merge", body }, options)
    const edit = (spec) => merge(Database, ref, { spec })
    const read = (what, resource, ref, test = () => true) =>
      until(what, Effect.filterOrFail(client.get(resource, ref), test))
    const reports = (type, reason) =>
      read(`${type} has the reason ${reason}`, Database, ref, (db) => {
        const condition = Conditions.get(db, type)
        return condition?.reason === reason && condition.observedGeneration === db.metadata.generation
      })
    const accept = (sources) =>
      merge(Namespace, { name: "shop" }, { metadata: { annotations: { [ACCEPTS]: sources } } })
    // No StatefulSet controller runs, so the test reports each generation as rolled out.
    const rollOut = (generation) =>
      Effect.gen(function* () {
        yield* read(`generation ${generation}`, StatefulSet, ref, ({ metadata }) => metadata.generation === generation)
        const starting = yield* read("it is starting", Database, ref, ({ status }) => status.phase === "Starting")
        const counts = { replicas: 1, readyReplicas: 1, availableReplicas: 1, currentReplicas: 1, updatedReplicas: 1 }
        const status = { ...counts, observedGeneration: generation, currentRevision: "a", updateRevision: "a" }
        yield* merge(StatefulSet, ref, { status }, { subresource: "status" })
        yield* read("it is running", Database, ref, ({ status }) => status.phase === "Running")
        yield* reports("Ready", "Reconciled")
        return starting
      })

    // It waits for the Secret that it refers to.
    yield* client.create(Namespace, { metadata: { name: "shop" } })
    const { metadata } = yield* client.create(Database, { metadata: ref, spec })
    expect((yield* reports("Ready", "SecretMissing")).status.phase).toBe("Pending")
    expect(yield* isGone(StatefulSet, "orders")).toBe(true)
    const password = yield* client.get(Secret, { name: "orders-password" })
    yield* client.create(Secret, { metadata: { name: "tls" }, stringData: { "tls.crt": "one", "tls.key": "key" } })
    expect(Conditions.get(yield* rollOut(1), "Ready").status).toBe("False")
    expect((yield* client.get(StatefulSet, ref)).spec.template.spec).toMatchObject({
      ...placement,
      containers: [{ resources: { requests: { cpu: "500m" }, limits: { memory: "1Gi" } } }],
    })
    expect((yield* client.get(PodDisruptionBudget, ref)).spec.minAvailable).toBe(1)
    expect([...inventory.entries]).toEqual([[`/databases/${metadata.uid}`, { host: "orders.default.svc" }]])

    // A namespace has a copy only while it accepts one.
    yield* reports("Shared", "NotAccepted")
    expect((yield* client.list(Secret, { namespace: "shop" })).items).toEqual([])
    yield* accept("other, default")
    yield* reports("Shared", "Copied")
    expect((yield* client.get(Secret, copy)).data.password).toBe(password.data.password)
    yield* accept("other")
    yield* reports("Shared", "NotAccepted")
    expect((yield* client.list(Secret, { namespace: "shop" })).items).toEqual([])
    yield* accept("default")
    yield* reports("Shared", "Copied")

    // A setting and a new certificate each roll the Pod.
    yield* edit({ settings: { max_connections: "50" } })
    yield* rollOut(2)
    const config = yield* client.get(ConfigMap, { name: "orders-config" })
    expect(config.data["postgresql.conf"]).toContain("max_connections = '50'")
    yield* merge(Secret, { name: "tls" }, { stringData: { "tls.crt": "two" } })
    yield* rollOut(3)

    // A deleted child comes back, and one that is no longer wanted goes.
    for (const [resource, ref] of [
      [Service, { name: "orders" }],
      [Secret, copy],
    ]) {
      yield* client.delete(resource, ref)
      yield* read(`the ${resource.kind} is back`, resource, ref)
    }
    yield* edit({ budget: null })
    yield* until("the budget is gone", isGone(PodDisruptionBudget, "orders"))

    // The server enforces the immutable field, the union and the rule on the name.
    const refusal = (write) => Effect.map(Effect.flip(write), ({ message }) => message)
    expect(yield* refusal(edit({ storage: "2Gi" }))).toMatch(/spec.storage.*immutable/)
    const mixed = { intervalSeconds: 1, target: { type: "s3", claim: "dumps" } }
    expect(yield* refusal(edit({ backup: mixed }))).toContain("bucket")
    expect(yield* refusal(client.create(Database, { metadata: { name: "1st" }, spec }))).toContain("with a letter")

    // Backups run by the clock, and the three latest stay.
    const jobs = Effect.map(client.list(Job), ({ items }) => items.map(({ metadata }) => metadata.name))
    const made = new Set()
    yield* edit({ backup: { intervalSeconds: 1, target: { type: "volume", claim: "dumps" } } })
    yield* until(
      "there have been five backups",
      Effect.map(jobs, (names) => names.reduce((all, name) => all.add(name), made).size >= 5),
    )
    yield* edit({ backup: null })
    yield* reports("Ready", "Reconciled")
    const kept = yield* jobs
    expect(kept).toEqual([...new Set([...made, ...kept])].sort().slice(-3))
    const target = { type: "s3", bucket: "dumps", credentials: "aws" }
    yield* edit({ budget: { minAvailable: "100%" }, backup: { intervalSeconds: 86_400, target } })
    yield* reports("Ready", "Reconciled")
    const { items } = yield* client.list(Job)
    expect(items.map(({ spec }) => spec.template.spec.containers[0].name).sort()).toEqual(["dump", "dump", "upload"])

    // At rest, with every feature in use, a run sends nothing.
    const poke = (value) =>
      Effect.gen(function* () {
        const before = seen.reconciles
        yield* merge(Database, ref, { metadata: { labels: { poked: value } } })
        yield* until(
          "it has run",
          Effect.sync(() => seen.reconciles > before),
        )
      })
    // The run that reported the last edit may not have ended yet.
    yield* poke("1")
    seen.requests.length = 0
    for (const value of ["2", "3", "4"]) yield* poke(value)
    expect(seen.requests).toEqual([])
    expect(inventory.calls).toBe(1)
    expect(seen.refusals).toEqual([])

    // The program itself takes over, and changes only what is wrong.
    yield* Fiber.interrupt(operator)
    yield* client.delete(Service, ref)
    const env = { KUBECONFIG, INVENTORY_URL: inventory.url, HEALTH_HOST: "127.0.0.1", HEALTH_PORT: "0" }
    const { printed } = yield* launch("docs/examples/database/main.ts", env)
    yield* read("the Service is back", Service, ref)
    expect(yield* client.get(Secret, { name: "orders-password" })).toEqual(password)
    expect((yield* client.get(StatefulSet, ref)).metadata.generation).toBe(3)
    expect((yield* client.list(Job)).items).toEqual(items)
    expect(printed.join("")).not.toMatch(/WARN|ERROR/)

    // The deletion waits for the inventory and says so, and then nothing is left.
    yield* (yield* ControlPlane).startControllerManager
    inventory.isDown = true
    yield* client.delete(Database, ref)
    expect(Conditions.get(yield* reports("Ready", "InventoryError"), "Ready").message).toMatch(/Cleanup failed.*503/)
    inventory.isDown = false
    yield* until("the Database is gone", isGone(Database, "orders"))
    expect(inventory.entries.size).toBe(0)
    for (const resource of [Secret, ConfigMap, StatefulSet, Service, PodDisruptionBudget, Job])
      for (const namespace of ["default", "shop"])
        yield* until(
          `no ${resource.kind} is left in ${namespace}`,
          Effect.map(client.list(resource, { namespace }), ({ items }) =>
            items.every(({ metadata }) => !metadata.name.includes("orders")),
          ),
        )
    expect(yield* isGone(Secret, "tls")).toBe(false)
    expect(printed.join("")).not.toMatch(/forbidden/i)
  }).pipe(Effect.scoped, Effect.provide(Live)),
)
