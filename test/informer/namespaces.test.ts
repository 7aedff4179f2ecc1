import { describe, expect, it as once } from "@effect/vitest"
import { Effect, Fiber, Layer, Option, Queue, Stream } from "effect"
import { Client, Controller, Health, Informer, InformerStore, Kinds, Kube, keyOf, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { it } from "../support/paths.js"
import { advance, always, ConfigMap, onCluster, record } from "../support/watching.js"

const { Namespace, Secret } = Kinds
const test = (name, body, options) => it.effect(name, onCluster(body, options))
const nameIn = (key) => ({ namespace: key.split("/")[0], name: key.split("/")[1] })
const put = (key, rest = {}, resource = ConfigMap) =>
  Effect.flatMap(Client, (client) => client.apply(resource, { metadata: nameIn(key), ...rest }))
const live = (key) => Effect.flatMap(Client, (client) => client.get(ConfigMap, nameIn(key)))
const keys = (objects) => objects.map(keyOf).sort()
const told = (changes) => changes.splice(0).map(({ _tag, key }) => `${_tag} ${key}`)
const forbid = (cluster, namespace, resource = ConfigMap) =>
  cluster.inject(Fault.fail(403), { verb: "list", resource, namespace, ...always })

/** What a read gives or fails with, or "waiting". */
const outcomeOf = (read) =>
  Effect.gen(function* () {
    let outcome = "waiting"
    const note = (value) => {
      outcome = value
    }
    yield* Effect.forkScoped(Effect.match(read, { onFailure: note, onSuccess: note }))
    yield* advance()
    return outcome
  })

/** A Stream of lists for one informer, and the way to send the next. */
const changing = (first) =>
  Effect.gen(function* () {
    const queue = yield* Queue.unbounded()
    yield* queue.offer(first)
    return [Stream.fromQueue(queue), (list) => Effect.zipRight(queue.offer(list), advance())]
  })

describe("an informer of several namespaces", () => {
  test("reads as one cache, with one watch for each name", function* ({ cluster, reported }) {
    yield* Effect.forEach(["a/x", "b/x", "c/x"], (key) => put(key))
    const indexes = { name: (map) => [map.metadata.name] }
    const maps = yield* Informer.make(ConfigMap, { namespaces: ["a", "b", "a"], indexes })
    const seen = yield* record(maps.subscribe({ resync: "1 minute" }))
    yield* Effect.all([put("b/y"), put("c/y"), advance("1 minute")])
    expect(told(seen)).toEqual(["Added a/x", "Added b/x", "Added b/y", "Resync a/x", "Resync b/x", "Resync b/y"])
    expect(keys(yield* maps.byIndex("name", "x"))).toEqual(["a/x", "b/x"])
    expect(keys(yield* maps.byIndex("namespace", "b"))).toEqual(["b/x", "b/y"])
    expect([yield* maps.get("b/y"), yield* maps.get("c/x")].map(Option.isSome)).toEqual([true, false])
    expect((yield* cluster.requests({ verb: "watch" })).map(({ namespace }) => namespace).sort()).toEqual(["a", "b"])
    expect(yield* maps.health).toMatchObject({
      state: "watching",
      objects: 3,
      namespaces: [{ objects: 1 }, { objects: 2 }],
    })
    expect(
      reported("Synced")
        .map(({ namespace }) => namespace)
        .sort(),
    ).toEqual(["a", "b"])
  })

  test("gets by name, even the successor of the object that it is given", function* () {
    const first = yield* put("a/x")
    yield* (yield* Client).delete(ConfigMap, nameIn("a/x"))
    const second = yield* put("a/x")
    const maps = yield* Informer.make(ConfigMap, { namespaces: ["a"] })
    expect(Option.getOrThrow(yield* maps.get(first)).metadata.uid).toBe(second.metadata.uid)
  })

  test("with an empty list is synced and empty, and asks for nothing", function* ({ cluster }) {
    yield* put("a/x")
    const maps = yield* Informer.make(ConfigMap, { namespaces: [] })
    yield* (yield* maps.subscription()).synced
    expect([yield* maps.list, yield* cluster.requests({ verb: "list" })]).toEqual([[], []])
    expect((yield* Effect.flip(maps.byIndex("unknown", "x")))._tag).toBe("InvalidInput")
  })

  test("refuses bad input before it sends anything", function* ({ cluster }) {
    for (const [options, words, resource = ConfigMap] of [
      ...["", "A", "a/b", "a.b", "*", " a", "a\n", "a".repeat(64), undefined, 1].map((name) => [
        { namespaces: ["a", name] },
        `${JSON.stringify(name)} is not`,
      ]),
      ...["a", "", null, {}, { labels: undefined }, new Set(["a"])].map((namespaces) => [
        { namespaces },
        "expected a list",
      ]),
      [{ namespaces: { labels: "a b c" } }, "labels"],
      [{ namespaces: ["a"], namespace: "a" }, "together with namespace"],
      [{ namespaces: ["a"] }, "Node is cluster-scoped", Kinds.Node],
      [{ namespaces: Stream.make([""]) }, '"" is not'],
      [{ namespaces: Stream.empty }, "ended without a list"],
      [{ namespaces: Stream.fail(new Error("no file")) }, "no file"],
    ]) {
      const error = yield* Effect.flip(Informer.make(resource, options))
      expect([error._tag, error.message]).toEqual(["InvalidInput", expect.stringContaining(words)])
    }
    expect(yield* cluster.requests()).toEqual([])
  })

  test("keeps the last list of a Stream that ends, and stops every watch when one fails", function* ({ cluster }) {
    const ended = yield* Informer.make(Secret, { namespaces: Stream.make(["b"], ["a"]) })
    const failing = Stream.concat(Stream.make(["a", "b"]), Stream.fromEffect(Effect.delay(Effect.fail("lost"), 1000)))
    const maps = yield* Informer.make(ConfigMap, { namespaces: failing })
    yield* Effect.all([put("a/s", {}, Secret), advance(1000)])
    expect(keys(yield* ended.list)).toEqual(["a/s"])
    expect((yield* Effect.flip(maps.list)).message).toContain("its Stream failed: lost")
    expect(yield* cluster.openRequests({ resource: ConfigMap })).toBe(0)
  })

  test("stops every watch when one cannot go on, or its scope closes", function* ({ cluster }) {
    yield* Effect.scoped(Effect.zipRight(Informer.make(ConfigMap, { namespaces: ["a", "b"] }), advance()))
    expect(yield* cluster.openRequests()).toBe(0)
    yield* cluster.inject(Fault.fail(400), { verb: "watch", namespace: "b" })
    const maps = yield* Informer.make(ConfigMap, { namespaces: ["a", "b"], wait: false })
    yield* advance()
    expect([(yield* maps.health).error._tag, yield* cluster.openRequests()]).toEqual(["Invalid", 0])
  })

  test("announces a namespace that joins, leaves and returns", function* ({ cluster }) {
    yield* Effect.all([put("a/x"), put("b/x")])
    const [namespaces, set] = yield* changing(["a"])
    const maps = yield* Informer.make(ConfigMap, { namespaces })
    yield* maps.addIndex("name", (map) => [map.metadata.name])
    const seen = []
    yield* Informer.listen(maps, (change) => seen.push(change))
    yield* Effect.all([set(["b"]), put("a/y"), advance()])
    expect(seen.splice(0).sort((one, other) => one.key.localeCompare(other.key))).toMatchObject([
      { _tag: "Added", key: "a/x", initial: true },
      { _tag: "Deleted", key: "a/x", finalStateUnknown: true },
      { _tag: "Added", key: "b/x", initial: false },
    ])
    expect(yield* cluster.openRequests({ namespace: "a" })).toBe(0)
    yield* set(["a", "b"])
    expect(told(seen)).toEqual(["Added a/x", "Added a/y"])
    expect([keys(yield* maps.byIndex("name", "x")), (yield* maps.health).objects]).toEqual([["a/x", "b/x"], 3])
  })

  test("does not go back in time for a namespace that returns", function* ({ cluster }) {
    const { metadata } = yield* put("a/x", { data: { state: "old" } })
    yield* put("a/x", { data: { state: "new" } })
    const [namespaces, set] = yield* changing(["a"])
    const maps = yield* Informer.make(ConfigMap, { namespaces })
    const seen = yield* record(maps.subscribe())
    yield* cluster.inject(Fault.staleList(metadata.resourceVersion))
    yield* Effect.all([set([]), set(["a"]), advance("5 seconds")])
    expect(seen.map(({ _tag, object }) => `${_tag} ${object.data.state}`)).toEqual([
      "Added new",
      "Deleted new",
      "Added new",
    ])
  })

  test("relists one namespace without touching another, in stores of the user's", function* ({ cluster }) {
    yield* Effect.all([put("a/x"), put("b/x")])
    const stores = yield* InformerStore
    const make = (...args) =>
      Effect.map(stores.make(...args), (store) => ({ ...store, apply: (event, emit) => store.apply(event, emit) }))
    const maps = yield* Effect.provideService(Informer.make(ConfigMap, { namespaces: ["a", "b"] }), InformerStore, {
      make,
    })
    const seen = yield* record(maps.subscribe())
    yield* cluster.inject(Fault.expire({ inStream: true }), { namespace: "a" })
    yield* Effect.all([advance(), (yield* Client).delete(ConfigMap, nameIn("a/x")), advance("5 seconds")])
    expect(told(seen)).toEqual(["Added a/x", "Added b/x", "Deleted a/x"])
    expect([keys(yield* maps.list), (yield* maps.health).objects]).toEqual([["b/x"], 1])
  })

  test("is synced beside a refused namespace, where a read fails until it syncs or leaves", function* ({ cluster }) {
    yield* Effect.all([put("a/x"), put("b/x")])
    const [role] = yield* Effect.all([forbid(cluster, "b"), forbid(cluster, "c")])
    const [namespaces, set] = yield* changing(["a", "b", "c"])
    const maps = yield* Informer.make(ConfigMap, { namespaces })
    yield* advance("10 seconds")
    expect(keys(yield* maps.list)).toEqual(["a/x"])
    for (const read of [maps.get("b/x"), maps.byIndex("namespace", "b")])
      expect(yield* outcomeOf(read)).toMatchObject({ _tag: "Forbidden", operation: { namespace: "b" } })
    const response = (yield* Health.handler)(new Request("http://localhost/readyz"))
    const refused = (name) => ({ name, synced: false, error: expect.stringContaining(`namespace "${name}"`) })
    expect(yield* Effect.promise(() => response.json())).toMatchObject({
      ready: true,
      informers: [{ state: "failing", namespaces: [{ name: "a", state: "watching" }, refused("b"), refused("c")] }],
    })
    yield* set(["b", "c"])
    expect((yield* Health.report).ready).toBe(false)
    yield* Effect.all([role.release, set(["b"]), advance("1 minute")])
    expect([yield* maps.get("b/x"), yield* maps.get("c/x")].map(Option.isSome)).toEqual([true, false])
    expect((yield* maps.health).state).toBe("watching")
  })

  test("has a read wait for a namespace that is joining, until its list is stored or refused", function* ({ cluster }) {
    yield* put("b/x")
    const [namespaces, set] = yield* changing([])
    const maps = yield* Informer.make(ConfigMap, { namespaces })
    const list = yield* cluster.inject(Fault.holdRequest(), { verb: "list", namespace: "b" })
    yield* set(["b"])
    const found = yield* Effect.fork(maps.byIndex("namespace", "b"))
    expect(yield* outcomeOf(maps.get("b/x"))).toBe("waiting")
    yield* list.release
    expect(keys(yield* Fiber.join(found))).toEqual(["b/x"])

    yield* forbid(cluster, undefined, Secret)
    const secrets = yield* Informer.make(Secret, { namespaces: ["c"], wait: false })
    expect((yield* outcomeOf(secrets.get("c/x")))._tag).toBe("Forbidden")
  })

  test("is not synced by a failure that is no refusal", function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(500), { namespace: "b", ...always })
    const maps = yield* Informer.make(ConfigMap, { namespaces: ["a", "b"], wait: false })
    yield* advance("10 seconds")
    expect(yield* maps.health).toMatchObject({ state: "failing", synced: false })
  })

  test("follows labels, and names a refusal to list Namespaces", function* ({ cluster }) {
    const label = (name, team) =>
      Effect.flatMap(Client, (client) => client.apply(Namespace, { metadata: { name, labels: { team } } }))
    yield* Effect.all([label("a", "red"), label("b", "blue"), put("a/x"), put("b/x")])
    const role = yield* forbid(cluster, undefined, Namespace)
    const maps = yield* Informer.make(ConfigMap, { namespaces: { labels: { team: "red" } }, wait: false })
    yield* advance()
    expect(yield* maps.health).toMatchObject({ synced: false, error: { operation: { resource: "namespaces" } } })
    yield* Effect.all([role.release, advance("5 seconds")])
    expect([keys(yield* maps.list), (yield* maps.health).state]).toEqual([["a/x"], "watching"])
    yield* Effect.all([label("a", "blue"), label("b", "red"), advance()])
    expect(keys(yield* maps.list)).toEqual(["b/x"])
  })

  for (const streamingList of [false, true]) {
    test(`lists, and lists again, eight namespaces at a time (streamingList: ${streamingList})`, function* ({
      cluster,
    }) {
      const namespaces = Array.from({ length: 12 }, (_, i) => `n${i}`)
      const isList = ({ verb, query }) => verb === "list" || "sendInitialEvents" in query
      const holdLists = cluster.inject(Fault.holdRequest(), { where: isList, ...always })
      const first = yield* holdLists
      const maps = yield* Informer.make(ConfigMap, { namespaces, streamingList, wait: false })
      yield* advance()
      expect(yield* cluster.openRequests()).toBe(8)
      yield* Effect.all([first.release, maps.synced, advance("1 second")])
      const second = yield* holdLists
      for (const namespace of namespaces) yield* cluster.inject(Fault.expire({ inStream: true }), { namespace })
      yield* advance("5 seconds")
      expect(yield* cluster.openRequests()).toBe(8)
      yield* Effect.all([second.release, advance("1 second")])
      expect(yield* cluster.openRequests({ verb: "watch" })).toBe(12)
    })
  }
})

describe("a controller of several namespaces", () => {
  const test = (name, body, options) => once.effect(name, onCluster(body, options))
  const OURS = ["effect-kube/tester"]
  const touch = (map) => Effect.flatMap(Client, (client) => client.update(ConfigMap, { ...map, data: { seen: "yes" } }))

  for (const [opaqueVersions, ownWrites] of [
    [false, "versions"],
    [true, "annotation"],
  ]) {
    test(
      `reads its writes and hides their echo, whatever other watches do (${ownWrites})`,
      function* ({ cluster }) {
        yield* forbid(cluster, "c")
        yield* put("a/x")
        const maps = yield* Informer.make(ConfigMap, { namespaces: ["a", "b", "c"] })
        yield* advance()
        const lag = yield* cluster.inject(Fault.holdEvents(), { namespace: "a" })
        const read = []
        const { ran } = yield* control({
          for: Effect.succeed(maps),
          ownWrites,
          reconcile: (map) =>
            map.metadata.name === "x"
              ? touch(map)
              : Effect.map(maps.get("a/x"), (x) => read.push(Option.getOrThrow(x).data?.seen)),
        })
        yield* cluster.inject(Fault.expire({ inStream: true }), { namespace: "b" })
        yield* Effect.all([advance("10 seconds"), put("b/y"), advance(), lag.release])
        expect([yield* ran(), read]).toEqual([["x", "y"], ["yes"]])
      },
      { opaqueVersions },
    )
  }

  test("holds a namespace's keys until every source has synced there, and no others", function* ({ cluster }) {
    yield* Effect.all([put("a/x"), put("b/y"), put("b/s", {}, Kinds.ServiceAccount)])
    const role = yield* forbid(cluster, "b", Secret)
    const namespaces = ["a", "b"]
    const secrets = yield* Informer.make(Secret, { namespaces })
    const failsInB = (account) => Effect.as(secrets.get(keyOf(account)), ["a/x"])
    const { ran } = yield* control({
      for: Informer.make(ConfigMap, { namespaces }),
      owns: [Effect.succeed(secrets)],
      watches: [
        Controller.watch(Informer.make(Kinds.ServiceAccount, { namespaces }), failsInB),
        Controller.watch(Informer.make(Kinds.Service, { namespaces: ["elsewhere"] }), () => []),
      ],
      triggers: [Stream.make("b/y")],
    })
    expect(yield* ran("10 seconds")).toEqual(["x"])
    yield* role.release
    expect(yield* ran("1 minute")).toEqual(["y"])
  })

  for (const [name, read] of Object.entries({
    get: (secrets, map) => secrets.get(map),
    list: (secrets) => secrets.list,
    byIndex: (secrets) => secrets.byIndex("name", "x"),
  })) {
    test(`retries a key whose ${name} is refused in its namespace, and goes on with the others`, function* ({
      cluster,
      log,
    }) {
      yield* Effect.all([put("a/x"), put("b/y")])
      const role = yield* forbid(cluster, "a", Secret)
      const namespaces = ["a", "b"]
      const secrets = yield* Informer.make(Secret, { namespaces, indexes: { name: (one) => [one.metadata.name] } })
      const done = []
      yield* control({
        for: Informer.make(ConfigMap, { namespaces }),
        reconcile: (map) => Effect.map(read(secrets, map), () => done.push(keyOf(map))),
      })
      expect([done, log.at(-1)]).toEqual([["b/y"], expect.stringMatching(/a\/x failed.*secrets in namespace "a"/)])
      yield* Effect.all([role.release, advance("1 minute")])
      expect(done).toEqual(["b/y", "a/x"])
    })
  }

  test("fails a handler's read of an informer that is refused altogether", function* ({ cluster, log }) {
    yield* Effect.all([put("a/x"), put("a/y"), forbid(cluster, undefined, Secret)])
    const secrets = yield* Informer.make(Secret, { wait: false })
    const { ran } = yield* control({ reconcile: (map) => (map.metadata.name === "x" ? secrets.list : Effect.void) })
    expect(yield* ran()).toEqual(["x", "y"])
    expect(log).toContainEqual(expect.stringMatching(/a\/x failed.*Cannot list secrets/))
    expect(yield* outcomeOf(secrets.list)).toBe("waiting")
  })

  test("is not ready while a handler waits for an informer of another connection", function* ({ cluster }) {
    yield* Effect.all([put("a/x"), cluster.inject(Fault.fail(500), { client: "other", ...always })])
    const other = yield* Layer.build(Layer.provide(Kube.layer(), cluster.connect("other")))
    const secrets = yield* Effect.provide(Informer.make(Secret, { wait: false }), other)
    yield* control({ reconcile: () => secrets.list })
    expect((yield* Health.report).ready).toBe(false)
    yield* Effect.all([cluster.heal, advance("1 minute")])
    expect((yield* Health.report).ready).toBe(true)
  })

  test("maps on past a mapper's read of a refused namespace, and logs that once", function* ({ cluster, log }) {
    yield* Effect.all([put("a/x"), forbid(cluster, "b", Secret)])
    const secrets = yield* Informer.make(Secret, { namespaces: ["a", "b"] })
    const { ran } = yield* control({
      watches: [Controller.watch(Informer.make(Kinds.ServiceAccount), () => Effect.as(secrets.get("b/s"), []))],
    })
    yield* ran()
    for (const key of ["a/one", "a/two"]) {
      yield* put(key, {}, Kinds.ServiceAccount)
      expect(yield* ran()).toEqual(["x"])
    }
    expect(log.filter((line) => line.includes("mapper"))).toHaveLength(1)
  })

  test("waits for the informer of its children to gain a namespace too", function* () {
    yield* put("b/y")
    const [[forOwners, setOwners], [forChildren, setChildren]] = yield* Effect.all([changing([]), changing([])])
    const { ran } = yield* control({
      for: Informer.make(ConfigMap, { namespaces: forOwners }),
      owns: [Informer.make(Secret, { namespaces: forChildren })],
    })
    yield* setOwners(["b"])
    expect(yield* ran()).toEqual([])
    yield* setChildren(["b"])
    expect(yield* ran()).toEqual(["y"])
  })

  test("warns of its finalizer in a namespace that has left", function* ({ log }) {
    yield* put("a/x")
    const [namespaces, set] = yield* changing(["a"])
    yield* control({ for: Informer.make(ConfigMap, { namespaces }), cleanup: () => Effect.die("cleaned up") })
    yield* set([])
    expect(log).toEqual([expect.stringContaining("a/x has left the informer's namespaces")])
    expect((yield* live("a/x")).metadata.finalizers).toEqual(OURS)
  })

  for (const [when, fault, verb] of [
    ["is stored"],
    ["has not been echoed", Fault.holdEvents(), "watch"],
    ["has not been answered", Fault.holdResponse(), "patch"],
  ]) {
    test(`cleans up in a namespace that leaves when the finalizer ${when}`, function* ({ cluster }) {
      yield* put("a/x")
      if (fault) yield* Effect.all([cluster.inject(Fault.holdEvents()), cluster.inject(fault, { verb })])
      const [namespaces, set] = yield* changing(["a"])
      const maps = yield* Informer.make(ConfigMap, { namespaces })
      const cached = []
      yield* control({
        for: Effect.succeed(maps),
        filter: ({ _tag }) => _tag === "Added",
        unselected: "cleanup",
        cleanup: () => Effect.map(maps.list, (all) => cached.push(all)),
        ...(verb === "patch" && { reconcile: () => Effect.die("reconciled") }),
      })
      expect((yield* live("a/x")).metadata.finalizers).toEqual(OURS)
      yield* Effect.all([set([]), cluster.heal, advance()])
      expect([cached, (yield* live("a/x")).metadata.finalizers ?? []]).toEqual([[[]], []])
    })
  }
})

describe("a server that serves less than was asked", () => {
  const noWatch = Fault.fail(405, { message: "watch is not supported" })

  test("stops an informer whose resource cannot be watched", function* ({ cluster }) {
    yield* cluster.inject(noWatch, { verb: "watch", ...always })
    for (const streamingList of [false, true]) {
      const maps = yield* Informer.make(ConfigMap, { streamingList, wait: false })
      yield* advance("1 second")
      expect((yield* Effect.flip(maps.list)).cause).toMatchObject({ _tag: "Rejected", code: 405 })
    }
    yield* cluster.inject(Fault.respond(200, '{"kind":"ConfigMapList","metadata":{},"items":[]}'), { verb: "list" })
    expect((yield* Effect.flip(Informer.make(ConfigMap))).message).toContain("Cannot watch configmaps: watch is not")
  })

  test("outlasts a proxy's 405", function* ({ cluster }) {
    yield* cluster.inject(Fault.respond(405, "Not allowed"), { verb: "watch" })
    const maps = yield* Informer.make(ConfigMap)
    yield* advance("5 seconds")
    expect((yield* maps.health).state).toBe("watching")
  })

  const whole = { name: "whole", aroundRequest: (request, next) => next({ ...request, resource: Secret }) }
  test(
    "has its whole objects trimmed to their metadata",
    function* () {
      const Partial = Resource.metadataOnly(Secret)
      const client = yield* Client
      const data = { key: "c2VjcmV0" }
      yield* put("a/listed", { data }, Secret)
      const informers = yield* Effect.forEach(["keep", "drop"], (managedFields) =>
        Informer.make(Partial, { managedFields }),
      )
      yield* Effect.all([put("a/watched", { data }, Secret), advance()])
      const read = [yield* client.get(Partial, nameIn("a/listed")), ...(yield* client.list(Partial)).items]
      for (const informer of informers) read.push(...(yield* informer.list))
      const trimmed = { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata", metadata: expect.any(Object) }
      expect(read).toEqual(Array(7).fill(trimmed))
    },
    { plugins: [whole] },
  )
})
