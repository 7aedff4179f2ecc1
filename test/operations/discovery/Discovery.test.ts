import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, FiberRef, Layer, TestClock } from "effect"
import { Client, Discovery, Informer, Kinds, Kube } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { definition } from "../../testing/contract/discovery.js"

const discovery = { where: ({ resource }) => resource.startsWith("/") }
const at = (path) => ({ where: ({ resource }) => resource === path })
const fullName = ({ plural, version, group }) => `${plural}.${version}.${group}`

/** The body has only what `Kube.layer` provides. */
const test = (name, body, options = {}) =>
  it.scoped(name, () =>
    Effect.gen(function* () {
      const server = yield* Layer.build(TestCluster.layer(options))
      const cluster = yield* Effect.provide(TestCluster, server)
      const kube = (name) => Layer.provide(Kube.layer(), cluster.connect(name))
      const other = yield* Effect.provide(Client, kube("other"))
      const reads = Effect.map(cluster.requests(at("/apis")), (requests) => requests.length)
      const install = (...args) => other.create(Kinds.CustomResourceDefinition, definition(...args))
      const run = Effect.flatMap(Client, (client) => Effect.gen(() => body({ client, cluster, reads, install })))
      yield* Effect.provide(run, kube("default"))
    }),
  )

test("of two resources with one kind, the one that can be read and applied is chosen", function* ({ cluster }) {
  const entry = (resource, verbs) => ({ resource, responseKind: { kind: "Template" }, scope: "Namespaced", verbs })
  const resources = [entry("processedtemplates", ["create"]), entry("templates", ["create", "get", "list", "patch"])]
  const items = [{ metadata: { name: "template.openshift.io" }, versions: [{ version: "v1", resources }] }]
  yield* cluster.inject(Fault.respond(200, JSON.stringify({ kind: "APIGroupDiscoveryList", items })), at("/apis"))
  const names = [{ apiVersion: "template.openshift.io/v1", kind: "Template" }, "Template", "processedtemplates"]
  const found = yield* Effect.forEach(names, (name) => Discovery.resolve(name))
  expect(found.map(({ plural }) => plural)).toEqual(["templates", "templates", "processedtemplates"])
})

describe("the cache", () => {
  test("aggregated discovery takes two requests, once", function* ({ cluster }) {
    const { resources, failed } = yield* Discovery.list
    yield* Discovery.resolve("deploy")
    expect(yield* Discovery.list).toEqual({ resources, failed: [] })
    expect(failed).toEqual([])
    expect(resources.map(fullName).sort()).toEqual(Object.values(Kinds).map(fullName).sort())
    expect((yield* cluster.requests()).map(({ resource }) => resource).sort()).toEqual(["/api", "/apis"])
  })

  test("a miss reads again once", function* ({ reads, install }) {
    expect((yield* Effect.flip(Discovery.resolve("widgets")))._tag).toBe("UnknownResource")
    expect(yield* reads).toBe(1)
    yield* Effect.flip(Discovery.resolve("widgets"))
    expect(yield* reads).toBe(2)
    yield* install("example.com", "Widget")
    expect((yield* Discovery.resolve("widgets")).kind).toBe("Widget")
    expect(yield* reads).toBe(3)
  })

  test("a miss is not answered by a read that started before the call", function* ({ cluster, install }) {
    const hold = yield* cluster.inject(Fault.holdResponse(), at("/apis"))
    yield* Effect.fork(Discovery.list)
    yield* hold.reached
    yield* install("example.com", "Widget")
    const late = yield* Effect.fork(Discovery.resolve("widgets"))
    yield* Effect.yieldNow()
    yield* hold.release
    expect((yield* Fiber.join(late)).kind).toBe("Widget")
  })

  test("age, a refresh and our own definitions renew it", function* ({ client, reads, install }) {
    const count = Effect.map(Discovery.list, ({ resources }) => resources.length)
    const first = yield* count
    yield* install("example.com", "Widget")
    expect(yield* count).toBe(first)
    yield* TestClock.adjust("10 minutes")
    expect(yield* count).toBe(first + 1)
    yield* install("example.com", "Gadget")
    expect((yield* Discovery.refresh).resources).toHaveLength(first + 2)
    yield* client.delete(Kinds.CustomResourceDefinition, { name: "gadgets.example.com" })
    expect((yield* Effect.flip(Discovery.resolve("gadgets")))._tag).toBe("UnknownResource")
    expect(yield* reads).toBe(4)
  })

  test("concurrent callers share a read, and keep their own FiberRefs", function* ({ reads }) {
    const ref = FiberRef.unsafeMake(-1)
    const caller = (i) => Effect.all([FiberRef.set(ref, i), Discovery.resolve("pods"), FiberRef.get(ref)])
    const results = yield* Effect.forEach([0, 1, 2, 3], caller, { concurrency: "unbounded" })
    expect(results.map(([, , seen]) => seen)).toEqual([0, 1, 2, 3])
    expect(yield* reads).toBe(1)
    const misses = Array.from({ length: 20 }, () => Effect.flip(Discovery.resolve("nothing")))
    yield* Effect.all(misses, { concurrency: "unbounded" })
    expect(yield* reads).toBeLessThanOrEqual(3)
  })

  test("a waiter takes over from a reader that is interrupted", function* ({ cluster }) {
    const hold = yield* cluster.inject(Fault.holdRequest(), at("/apis"))
    const first = yield* Effect.fork(Discovery.list)
    yield* hold.reached
    const second = yield* Effect.fork(Discovery.resolve("po"))
    yield* Effect.yieldNow()
    yield* Fiber.interrupt(first)
    expect((yield* Fiber.join(second)).kind).toBe("Pod")
    expect(yield* cluster.openRequests()).toBe(0)
  })

  test("a failure is shared, and not kept", function* ({ cluster, reads }) {
    yield* cluster.inject(Fault.fail(403), at("/apis"))
    // The failure interrupts this request, which must not look like an interrupted reader.
    yield* cluster.inject(Fault.holdRequest(), at("/api"))
    const failure = Effect.match(Discovery.list, {
      onFailure: (error) => error,
      onSuccess: () => ({ message: "none" }),
    })
    const errors = yield* Effect.all([failure, failure], { concurrency: 2 })
    expect(errors.map(({ message }) => message)).toEqual(Array(2).fill(expect.stringMatching(/^Cannot get \/apis: /)))
    expect(yield* reads).toBe(1)
    expect((yield* Discovery.resolve("po")).kind).toBe("Pod")
  })

  test("a wrapped client is used and shares the cache, and another cluster does not", function* (stage) {
    yield* stage.install("example.com", "Widget")
    const paths = []
    const request = (request, options) => paths.push(request.path) && stage.client.request(request, options)
    yield* Effect.provideService(Discovery.resolve("widgets"), Client, { ...stage.client, request })
    yield* Discovery.resolve("widgets")
    expect([paths.sort(), yield* stage.reads]).toEqual([[["api"], ["apis"]], 1])
    const elsewhere = Effect.provide(Discovery.resolve("widgets"), Layer.provide(Kube.layer(), TestCluster.layer()))
    expect((yield* Effect.flip(elsewhere))._tag).toBe("UnknownResource")
  })
})

describe("a server without aggregated discovery", () => {
  const old = { aggregatedDiscovery: false }

  test(
    "gives the same resources",
    function* ({ cluster }) {
      const aggregated = yield* Effect.provide(Discovery.list, Layer.provide(Kube.layer(), TestCluster.layer()))
      expect(yield* Discovery.list).toEqual(aggregated)
      const versions = new Set(aggregated.resources.map(({ apiVersion }) => apiVersion))
      expect(yield* cluster.requests(discovery)).toHaveLength(2 + versions.size)
    },
    old,
  )

  test(
    "a group that fails hides nothing else, and its names give its failure",
    function* ({ cluster }) {
      yield* cluster.inject(Fault.fail(500), { ...at("/apis/apps/v1"), times: 100 })
      expect((yield* Discovery.list).failed).toMatchObject([{ apiVersion: "apps/v1", error: { code: 500 } }])
      expect((yield* Discovery.resolve("jobs")).kind).toBe("Job")
      for (const name of ["deploy", "deploy.apps", Kinds.Deployment]) {
        expect((yield* Effect.flip(Discovery.resolve(name))).message).toMatch(/^Cannot get \/apis\/apps\/v1: /)
      }
      yield* cluster.heal
      expect((yield* Discovery.resolve("deploy")).kind).toBe("Deployment")
    },
    old,
  )
})

describe("odd answers", () => {
  const answer = (cluster, path, json) =>
    cluster.inject(Fault.respond(200, typeof json === "string" ? json : JSON.stringify(json)), {
      ...at(path),
      times: 9,
    })

  for (const body of ["<html>Sign in</html>", "{}", "null"]) {
    test(`${body} is a DecodeError`, function* ({ cluster }) {
      yield* answer(cluster, "/apis", body)
      expect(yield* Effect.flip(Discovery.resolve("deploy"))).toMatchObject({ _tag: "DecodeError", resource: "/apis" })
    })
  }

  test("a group's name cannot address another path", function* ({ cluster }) {
    const groups = [{ name: "../api", versions: [{ version: "v1" }] }]
    yield* answer(cluster, "/apis", { kind: "APIGroupList", groups })
    expect((yield* Discovery.list).failed).toMatchObject([{ error: { _tag: "InvalidInput" } }])
    expect(yield* cluster.requests()).toHaveLength(2)
  })

  test("too many groups are refused before any is asked for", function* ({ cluster }) {
    const versions = Array.from({ length: 10_001 }, (_, i) => ({ version: `v${i}` }))
    yield* answer(cluster, "/apis", { kind: "APIGroupList", groups: [{ name: "a.io", versions }] })
    expect((yield* Effect.flip(Discovery.list))._tag).toBe("LimitExceeded")
  })

  test("a name that was last seen in a stale group gives that group's failure", function* ({ cluster }) {
    const resources = [{ resource: "gauges", responseKind: { kind: "Gauge" } }, { resource: "kindless" }]
    const items = [{ metadata: { name: "a.io" }, versions: [{ version: "v1", freshness: "Stale", resources }] }]
    yield* answer(cluster, "/apis", { kind: "APIGroupDiscoveryList", items })
    expect((yield* Effect.flip(Discovery.resolve("gauge"))).message).toContain("Check the APIService v1.a.io")
    expect((yield* Effect.flip(Discovery.resolve("kindless"))).message).toContain("It may be in a.io/v1")
  })
})

test("a missing or oversized name is refused without a request", function* ({ cluster }) {
  const names = ["", "x".repeat(2000), { kind: "Pod" }, { apiVersion: "v1", kind: "" }, undefined]
  const errors = yield* Effect.forEach(names, (name) => Effect.flip(Discovery.resolve(name)))
  expect(errors.map(({ field }) => field)).toEqual(["name", "name", "apiVersion", "kind", "apiVersion"])
  expect(yield* cluster.requests()).toEqual([])
})

test("a resolved resource can be applied, read and watched", function* ({ install }) {
  yield* install("example.com", "Widget")
  const client = yield* Client
  const Widget = yield* Discovery.resolve({ apiVersion: "example.com/v1", kind: "Widget" })
  const applied = yield* client.apply(Widget, { metadata: { name: "a" }, spec: { size: 1 } })
  expect((yield* client.get(Widget, applied)).spec).toEqual({ size: 1 })
  expect(yield* (yield* Informer.make(Widget)).list).toEqual([applied])
})
