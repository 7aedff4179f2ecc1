import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { connect, createServer } from "node:net"
import { dirname, join } from "node:path"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Logger, Redacted, Stream, SubscriptionRef } from "effect"
import { Client, Controller, Health, Informer, Kinds, Kube, keyOf, Resource } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"

const { ConfigMap, Namespace, Role, RoleBinding, Secret, ServiceAccount } = Kinds
const backoff = { initial: 50, max: 400 }
const soon = (what, holds) => until(what, Effect.sync(holds))
const create = (resource, object) => Effect.flatMap(Client, (client) => client.create(resource, object))
const makeNamespace = (name, labels) => create(Namespace, { metadata: { name, labels } })
const makeMap = (namespace, name = "site") => create(ConfigMap, { metadata: { namespace, name } })
const finalizersIn = (namespace) =>
  Effect.map(
    Effect.flatMap(Client, (client) => client.get(ConfigMap, { namespace, name: "site" })),
    ({ metadata }) => metadata.finalizers ?? [],
  )
const hasFinalizers = (namespace, count) =>
  until(
    `${namespace}/site has ${count} finalizers`,
    Effect.map(finalizersIn(namespace), ({ length }) => length === count),
  )

const grant = (namespace, account) =>
  Effect.all([
    create(Role, {
      metadata: { namespace, name: account },
      rules: [{ apiGroups: [""], resources: ["configmaps", "secrets"], verbs: ["*"] }],
    }),
    create(RoleBinding, {
      metadata: { namespace, name: account },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: account },
      subjects: [{ kind: "ServiceAccount", namespace: "default", name: account }],
    }),
  ])

/** Services of their own, as a new service account or else as the administrator, through a relay that counts connections. */
const connectAs = (account, plugins = []) =>
  Effect.gen(function* () {
    const plane = yield* ControlPlane
    const sockets = []
    const relay = createServer((socket) => {
      const upstream = connect(Number(new URL(plane.server).port), "127.0.0.1")
      sockets.push(socket)
      socket.on("error", () => {}).on("close", () => upstream.destroy())
      socket.pipe(upstream.on("error", () => {}).on("close", () => socket.destroy())).pipe(socket)
    })
    yield* Effect.acquireRelease(
      Effect.promise(() => once(relay.listen(0, "127.0.0.1"), "listening")),
      () => Effect.sync(() => relay.close()),
    )
    let token = Redacted.value(plane.token)
    if (account) {
      yield* create(ServiceAccount, { metadata: { name: account } })
      const target = { resource: ServiceAccount, namespace: "default", name: account, subresource: "token" }
      const { body } = yield* (yield* Client).request({ ...target, verb: "create", body: { spec: {} } })
      token = JSON.parse(yield* Stream.mkString(Stream.decodeText(body))).status.token
    }
    const { port } = relay.address()
    const path = join(dirname(plane.kubeconfig), `kubeconfig-${port}`)
    const config = {
      "current-context": "it",
      contexts: [{ name: "it", context: { cluster: "it", user: "it" } }],
      clusters: [
        { name: "it", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": plane.caFile } },
      ],
      users: [{ name: "it", user: { token } }],
    }
    writeFileSync(path, JSON.stringify(config))
    const services = yield* Layer.build(Layer.provide(Kube.layer({ plugins }), Kubeconfig.layer({ path })))
    return { as: Effect.provide(services), sockets }
  })

layer(realServer({ controllerManager: true }), onRealServer)("several namespaces on a real server", (it) => {
  const test = (name, body) =>
    it.effect(name, () => Effect.gen(body).pipe(Effect.scoped, Effect.provide(Logger.remove(Logger.defaultLogger))))

  test("an operator with Roles in three namespaces works, and takes up a fourth once it gets a Role", function* () {
    const client = yield* Client
    const namespaces = ["one", "two", "three", "four"]
    for (const namespace of namespaces) yield* Effect.all([makeNamespace(namespace), makeMap(namespace)])
    for (const namespace of namespaces.slice(0, 3)) yield* grant(namespace, "operator")
    const { as } = yield* connectAs("operator")
    expect((yield* Effect.flip(as(Effect.flatMap(Client, (own) => own.list(ConfigMap)))))._tag).toBe("Forbidden")

    class Maps extends Informer.Tag()("Maps", ConfigMap, { namespaces, backoff }) {}
    class Secrets extends Informer.Tag()("Secrets", Secret, { namespaces, backoff }) {}
    const [runs, cleaned] = [[], []]
    const operator = Controller.run({
      name: "roles",
      for: Maps,
      owns: [Secrets],
      gracePeriod: 0,
      reconcile: (map) =>
        Effect.gen(function* () {
          const child = yield* (yield* Client).apply(Secret, { metadata: { name: "child" } }, { owner: map })
          runs.push(keyOf(yield* yield* (yield* Secrets).get(child)))
        }),
      cleanup: (map) => Effect.sync(() => cleaned.push(keyOf(map))),
    })
    yield* Effect.forkScoped(as(Effect.provide(operator, Layer.merge(Maps.layer, Secrets.layer))))
    yield* soon("three are reconciled", () => runs.length >= 3)
    const { ready, informers } = yield* as(Health.report)
    const failing = informers.flatMap(({ namespaces }) => namespaces.filter(({ error }) => error))
    expect([ready, ...failing]).toMatchObject([true, ...Array(2).fill({ name: "four", error: { _tag: "Forbidden" } })])

    yield* grant("four", "operator")
    yield* soon("the fourth is reconciled", () => runs.includes("four/child"))
    expect(runs.splice(0).sort()).toEqual(["four/child", "one/child", "three/child", "two/child"])
    yield* client.delete(Secret, { namespace: "two", name: "child" })
    yield* client.delete(ConfigMap, { namespace: "one", name: "site" })
    yield* soon("the child is back and the owner cleaned up", () => runs.length > 0 && cleaned.length > 0)
    expect([runs, cleaned]).toEqual([["two/child"], ["one/site"]])
  })

  test("namespaces of a Stream join, leave with a cleanup, and return", function* () {
    for (const name of ["left", "right"]) yield* Effect.all([makeNamespace(name), makeMap(name), grant(name, "mover")])
    const { as } = yield* connectAs("mover")
    const wanted = yield* SubscriptionRef.make(["left"])
    const operator = Controller.run({
      name: "mover",
      for: Informer.make(ConfigMap, { namespaces: wanted.changes, backoff }),
      owns: [Informer.make(Secret, { namespaces: wanted.changes, backoff })],
      unselected: "cleanup",
      gracePeriod: 0,
      reconcile: () => Effect.void,
      cleanup: () => Effect.void,
    })
    yield* Effect.forkScoped(as(operator))
    yield* hasFinalizers("left", 1)
    expect(yield* finalizersIn("right")).toEqual([])
    yield* SubscriptionRef.set(wanted, ["right"])
    yield* Effect.all([hasFinalizers("left", 0), hasFinalizers("right", 1)])
    yield* SubscriptionRef.set(wanted, ["left", "right"])
    yield* hasFinalizers("left", 1)
  })

  test("namespaces join and leave by label, and a terminating one stays until it is gone", function* () {
    const client = yield* Client
    const label = (name, tenant) =>
      client.patch(Namespace, { name }, { type: "merge", body: { metadata: { labels: { tenant } } } })
    yield* Effect.all([makeNamespace("red", { tenant: "yes" }), makeNamespace("blue"), makeMap("red"), makeMap("blue")])
    const maps = yield* Informer.make(ConfigMap, { namespaces: { labels: { tenant: "yes" } } })
    const members = Effect.map(maps.health, ({ namespaces }) => namespaces.map(({ name }) => name).join())
    const seen = []
    yield* Informer.listen(maps, ({ _tag, key, finalStateUnknown }) => {
      if (_tag !== "Updated") seen.push(`${_tag} ${key}${finalStateUnknown ? "?" : ""}`)
    })
    yield* label("blue", "yes")
    yield* soon("blue joins", () => seen.length === 2)
    yield* label("red", null)
    yield* soon("red leaves", () => seen.length === 3)

    const mayFinish = yield* Effect.makeLatch()
    const cleanup = () => mayFinish.await
    yield* Effect.forkScoped(
      Controller.run({
        name: "tenants",
        for: Effect.succeed(maps),
        gracePeriod: 0,
        reconcile: () => Effect.void,
        cleanup,
      }),
    )
    yield* hasFinalizers("blue", 1)
    yield* client.delete(Namespace, { name: "blue" })
    yield* Effect.all([label("blue", null), makeNamespace("green", { tenant: "yes" })])
    yield* until(
      "green joins",
      Effect.map(members, (names) => names.includes("green")),
    )
    expect(yield* members).toBe("blue,green")
    yield* mayFinish.open
    yield* until(
      "blue is gone",
      Effect.map(members, (names) => names === "green"),
    )
    expect(seen).toEqual(["Added red/site", "Added blue/site", "Deleted red/site?", "Deleted blue/site"])
  })

  test("an informer of ComponentStatuses fails, since they cannot be watched", function* () {
    const names = { group: "", version: "v1", kind: "ComponentStatus", plural: "componentstatuses", scope: "Cluster" }
    // Listing them makes the server dial fixed ports for the scheduler's health, so only the watch reaches it.
    const list = '{"kind":"ComponentStatusList","apiVersion":"v1","metadata":{},"items":[]}'
    const canned = {
      name: "list",
      aroundRequest: (request, next) =>
        request.verb === "list"
          ? Effect.succeed({ status: 200, headers: {}, body: Stream.make(Buffer.from(list)) })
          : next(request),
    }
    const { as } = yield* connectAs(undefined, [canned])
    const error = yield* Effect.flip(as(Informer.make(Resource.make(names))))
    expect(error).toMatchObject({
      _tag: "Rejected",
      code: 405,
      message: expect.stringContaining("Cannot watch componentstatuses"),
    })
  })

  test("200 namespaces share connections, and list eight at a time, also after a crash of the server", function* () {
    const plane = yield* ControlPlane
    const namespaces = Array.from({ length: 200 }, (_, i) => `many-${i}`)
    yield* Effect.forEach(namespaces, (name) => Effect.all([makeNamespace(name), makeMap(name)]), { concurrency: 16 })
    let [listing, most, watching] = [0, 0, 0]
    const counter = {
      name: "counter",
      aroundRequest: (request, next) =>
        request.verb === "watch"
          ? Effect.tap(next(request), () => watching++)
          : Effect.acquireUseRelease(
              Effect.sync(() => {
                most = Math.max(most, ++listing)
              }),
              () => next(request),
              () => Effect.sync(() => listing--),
            ),
    }
    const { as, sockets } = yield* connectAs(undefined, [counter])
    const maps = yield* as(Informer.make(ConfigMap, { namespaces, backoff: { initial: 500, max: 2000 } }))
    yield* soon("all are watched", () => watching >= 200)
    expect([(yield* maps.list).length, most]).toEqual([200, 8])
    // The server allows 100 streams on a connection.
    expect(sockets.length).toBeLessThanOrEqual(4)

    yield* Effect.all([plane.stopApiServer, plane.startApiServer])
    yield* until("a write succeeds", makeMap("many-199", "late"))
    const caughtUp = Effect.map(maps.health, ({ state, objects }) => state === "watching" && objects === 201)
    yield* until("every watch is back", caughtUp)
    expect(most).toBe(8)
  })
})
