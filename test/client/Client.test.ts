import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Client, Kinds, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, create, names, onCluster } from "../support/watching.js"
import { connect, OBJECT, serve, talkTo } from "./loopback.js"

const test = (name, body, options) => it.effect(name, onCluster(body, options))
const a = { name: "a" }
const get = Effect.flatMap(Client, (client) => client.get(ConfigMap, a))

describe("addresses", () => {
  for (const bad of ["", ".", "..", "a/b", "../secrets/a", "%2e%2e", "\ud800", "x".repeat(1025)]) {
    test(`${JSON.stringify(bad.slice(0, 20))} is refused as a name or namespace, and nothing is sent`, function* ({
      cluster,
    }) {
      const client = yield* Client
      const verbs = (ref) => [
        client.get(ConfigMap, ref),
        client.create(ConfigMap, { metadata: ref }),
        client.update(ConfigMap, { metadata: ref }),
        client.apply(ConfigMap, { metadata: ref }),
        client.patch(ConfigMap, ref, { type: "merge", body: {} }),
        client.delete(ConfigMap, ref),
      ]
      for (const [field, calls] of Object.entries({
        name: verbs({ name: bad }),
        namespace: [...verbs({ ...a, namespace: bad }), client.list(ConfigMap, { namespace: bad })],
        subresource: [client.request({ verb: "get", resource: Kinds.Node, ...a, subresource: bad })],
        plural: [client.list({ ...ConfigMap, plural: bad })],
      })) {
        for (const call of calls) expect(yield* Effect.flip(call)).toMatchObject({ _tag: "InvalidInput", field })
      }
      expect(yield* cluster.requests()).toEqual([])
    })
  }

  test("a delete with no name does not become one of the whole collection", function* ({ cluster }) {
    const error = yield* Effect.flip((yield* Client).delete(ConfigMap, { metadata: {} }))
    expect([error.message, yield* cluster.requests()]).toEqual(["Invalid name: it is missing or empty", []])
  })

  it.scopedLive("text stays text in the path and the query, under the server's path prefix", () =>
    Effect.gen(function* () {
      const { url, requests } = yield* serve()
      const client = yield* connect({ server: `${url}/prefix/` })
      const text = "a b?x=1&watch=true#\\..\r\n日+"
      yield* client.patch(
        Kinds.Role,
        { name: text, namespace: text },
        { type: "json", body: [] },
        { fieldManager: text },
      )
      const sent = new URL(requests[0].url, url)
      expect(sent.pathname.split("/").map(decodeURIComponent).slice(1)).toEqual([
        "prefix",
        "apis",
        "rbac.authorization.k8s.io",
        "v1",
        "namespaces",
        text,
        "roles",
        text,
      ])
      expect([...sent.searchParams]).toEqual([["fieldManager", text]])
    }),
  )

  test(
    "an object goes to its own namespace, else its owner's, else the connection's",
    function* () {
      const client = yield* Client
      const owner = yield* create("owner", { metadata: { namespace: "own" } })
      const child = yield* client.apply(ConfigMap, { metadata: a }, { owner })
      const node = yield* client.create(Kinds.Node, { metadata: { ...a, namespace: "ignored" } })
      const homes = [owner, child, yield* create("b"), node].map(({ metadata }) => metadata.namespace)
      expect(homes).toEqual(["own", "own", "home", undefined])
      expect(child.metadata.ownerReferences).toMatchObject([{ uid: owner.metadata.uid, controller: true }])
    },
    { connection: { namespace: "home" } },
  )
})

describe("refusals before sending", () => {
  test("bad options and bodies name their field", function* ({ cluster }) {
    const client = yield* Client
    const loop = { metadata: a }
    loop.self = loop
    for (const [field, call] of [
      ["labels", client.list(ConfigMap, { labels: { app: "a,admin=true" } })],
      ["fields", client.list(ConfigMap, { fields: "name" })],
      ["pageSize", client.list(ConfigMap, { pageSize: 0 })],
      ["maxObjects", client.list(ConfigMap, { maxObjects: Number.NaN })],
      ["metadata", client.create(ConfigMap, {})],
      ["body", client.create(ConfigMap, loop)],
      ["resource", client.update(Resource.metadataOnly(ConfigMap), { metadata: a })],
    ]) {
      expect(yield* Effect.flip(call)).toMatchObject({ _tag: "InvalidInput", field })
    }
    expect(yield* cluster.requests()).toEqual([])
  })
})

test("a delete has a body only for preconditions, and then repeats its options there", function* ({ cluster }) {
  const client = yield* Client
  const { uid } = (yield* create("a")).metadata
  const options = { propagation: "Orphan", gracePeriodSeconds: 0, dryRun: true }
  yield* client.delete(ConfigMap, a, options)
  yield* client.delete(ConfigMap, a, { ...options, preconditions: { uid } })
  expect(yield* cluster.requests({ verb: "delete" })).toMatchObject([
    { body: undefined, query: { propagationPolicy: "Orphan", gracePeriodSeconds: "0", dryRun: "All" } },
    { body: { preconditions: { uid }, propagationPolicy: "Orphan", gracePeriodSeconds: 0, dryRun: ["All"] } },
  ])
})

describe("errors", () => {
  test("each answer has the tag that says what to do about it", function* ({ cluster }) {
    for (const [fault, _tag] of [
      [Fault.fail(400), "Invalid"],
      [Fault.fail(401), "Unauthorized"],
      [Fault.fail(403), "Forbidden"],
      [Fault.fail(404), "NotFound"],
      [Fault.fail(405), "Rejected"],
      [Fault.fail(409), "Conflict"],
      [Fault.fail(409, { reason: "AlreadyExists" }), "AlreadyExists"],
      [Fault.fail(410), "Expired"],
      [Fault.fail(422), "Invalid"],
      [Fault.fail(429), "Throttled"],
      [Fault.fail(500, { reason: "Gone" }), "Expired"],
      [Fault.respond(503, ""), "ServerError"],
      [Fault.respond(404, '{"details":{"causes":[null,7]},"message":{}}'), "NotFound"],
      [Fault.respond(200, "[]"), "DecodeError"],
      [Fault.respond(200, ""), "DecodeError"],
      [Fault.refuse(), "TransportError"],
    ]) {
      yield* cluster.inject(fault)
      expect(yield* Effect.flip(get)).toMatchObject({ _tag, message: expect.stringContaining("configmaps") })
    }
    expect((yield* cluster.requests()).length).toBe(16)
  })

  test("a body that is not JSON is never quoted, since it may be a Secret's", function* ({ cluster }) {
    yield* cluster.inject(Fault.respond(200, '{"data":{"password":hunter2}}'))
    const error = yield* Effect.flip(get)
    expect(error._tag).toBe("DecodeError")
    expect(JSON.stringify([error, error.message])).not.toContain("hunter2")
  })
})

describe("retries", () => {
  for (const [name, fault] of [
    ["a 429 with Retry-After", Fault.respond(429, "", { "retry-after": "3" })],
    ["a 503 with Retry-After", Fault.respond(503, "", { "retry-after": "3" })],
    ["a wait in the Status alone, as a browser sees it", Fault.respond(429, '{"details":{"retryAfterSeconds":3}}')],
  ]) {
    test(`${name} is retried after that wait, ten times and no more`, function* ({ cluster }) {
      yield* cluster.inject(fault, always)
      const failing = yield* Effect.fork(Effect.flip(get))
      yield* advance("1 hour")
      expect((yield* Fiber.join(failing)).retryAfterSeconds).toBe(3)
      expect((yield* cluster.requests()).map(({ time }) => time)).toEqual(
        Array.from({ length: 11 }, (_, i) => i * 3000),
      )
      expect(yield* cluster.openRequests()).toBe(0)
    })
  }

  test("a read is retried after a reset: at once, then each second, ten times in all", function* ({ cluster }) {
    yield* cluster.inject(Fault.loseResponse(), always)
    const failing = yield* Effect.fork(Effect.flip(get))
    yield* advance("1 hour")
    expect((yield* Fiber.join(failing))._tag).toBe("TransportError")
    expect((yield* cluster.requests()).map(({ time }) => time / 1000)).toEqual([0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9])
    expect(yield* cluster.openRequests()).toBe(0)
  })

  it.scopedLive.each(["destroy", "resetAndDestroy"])("through fetch, a read is retried after a socket's %s", (how) =>
    Effect.gen(function* () {
      const { client, requests } = yield* talkTo((response, { socket }, n) =>
        n === 2 ? response.end(OBJECT) : socket[how](),
      )
      yield* client.get(ConfigMap, a)
      expect((yield* Effect.flip(client.delete(ConfigMap, a)))._tag).toBe("TransportError")
      expect(requests.map(({ method }) => method)).toEqual(["GET", "GET", "DELETE"])
    }),
  )

  test("nothing else is retried", function* ({ cluster }) {
    const once = (yield* Client).request({ verb: "list", resource: ConfigMap }, { retry: false })
    for (const [fault, call] of [
      [Fault.fail(409, { retryAfterSeconds: 0 }), get],
      [Fault.respond(429, "", { "retry-after": "-1" }), get],
      [Fault.throttle({ retryAfterSeconds: 0 }), once],
      [Fault.loseResponse(), create("a")],
      [Fault.loseResponse(), once],
      [Fault.refuse(), get],
    ]) {
      yield* cluster.clearRequests
      yield* cluster.inject(fault)
      yield* Effect.flip(call)
      expect(yield* cluster.requests()).toHaveLength(1)
    }
  })
})

it.scopedLive("metadata alone can be read from a server that offers only whole objects", () =>
  Effect.gen(function* () {
    const whole = { apiVersion: "v1", kind: "ConfigMap", metadata: a, data: { big: "value" } }
    const { client } = yield* talkTo((response, { url, headers }) =>
      headers.accept.split(",").includes("application/json")
        ? response.end(
            JSON.stringify(url.endsWith("/a") ? whole : { metadata: { resourceVersion: "1" }, items: [whole] }),
          )
        : response.writeHead(406).end(),
    )
    const resource = Resource.metadataOnly(ConfigMap)
    const partial = { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata: a }
    expect(yield* client.get(resource, a)).toEqual(partial)
    expect((yield* client.list(resource)).items).toEqual([partial])
  }),
)

describe("lists", () => {
  test("an expired page voids the list, which is made again in one piece", function* ({ cluster }) {
    const client = yield* Client
    yield* Effect.forEach([..."abc"], (name) => create(name))
    const hold = yield* cluster.inject(Fault.holdRequest(), { where: ({ query }) => "continue" in query })
    const listing = yield* Effect.fork(client.list(ConfigMap, { pageSize: 1 }))
    yield* hold.reached
    yield* Effect.all([client.delete(ConfigMap, a), cluster.compact, hold.release])
    expect(names((yield* Fiber.join(listing)).items)).toEqual(["b", "c"])
    const sent = (yield* cluster.requests({ verb: "list" })).map(({ query }) => Object.keys(query))
    expect(sent).toEqual([["limit"], ["limit", "continue"], []])
  })

  test("an empty page does not end a list, and every page carries the selectors", function* ({ cluster }) {
    yield* cluster.inject(Fault.respond(200, '{"items":[],"metadata":{"continue":"t"}}'))
    yield* cluster.inject(Fault.respond(200, '{"items":[{"metadata":{"name":"a"}}],"metadata":{}}'))
    const { items } = yield* (yield* Client).list(ConfigMap, { labels: "x" })
    expect(items).toEqual([{ kind: "ConfigMap", apiVersion: "v1", metadata: a }])
    expect((yield* cluster.requests())[1].query).toEqual({ labelSelector: "x", limit: "500", continue: "t" })
  })
})

describe("connections", () => {
  it.scopedLive("requests share connections, after failures too", () =>
    Effect.gen(function* () {
      const { client, requests } = yield* talkTo((response, _, n) => response.writeHead(n % 2 ? 200 : 404).end("{}"))
      yield* Effect.replicateEffect(Effect.either(client.delete(ConfigMap, a)), 30)
      expect(requests).toHaveLength(30)
      expect(new Set(requests.map(({ socket }) => socket)).size).toBeLessThanOrEqual(3)
    }),
  )

  it.scopedLive("a raw request streams its body, and closing its scope hangs up", () =>
    Effect.gen(function* () {
      const closed = Effect.unsafeMakeLatch()
      const { client } = yield* talkTo((response) => response.on("close", () => closed.unsafeOpen()).write("line\n"))
      const log = client.request({ verb: "get", resource: Kinds.Pod, namespace: "x", ...a, subresource: "log" })
      const first = Effect.flatMap(log, ({ body }) => Stream.runHead(Stream.splitLines(Stream.decodeText(body))))
      expect(yield* Effect.flatten(Effect.scoped(first))).toBe("line")
      yield* closed.await
    }),
  )
})
