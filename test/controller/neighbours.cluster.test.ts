import { expect, layer } from "@effect/vitest"
import { Effect, Fiber, Schema } from "effect"
import { Client, Controller, CustomResource, EventRecorder, Informer, Kinds, Resource } from "effect-kube"
import {
  define,
  isGone,
  mutateUpdates,
  namesOf,
  observed,
  onRealServer,
  realServer,
  textOf,
} from "../support/realServer.js"
import { until } from "../support/until.js"

const { ConfigMap, Secret } = Kinds
const named = (resource, name, options) => Informer.make(resource, { fields: { "metadata.name": name }, ...options })
const control = (options) =>
  Effect.forkScoped(Controller.run({ gracePeriod: 0, reconcile: () => Effect.void, ...options }))
const soon = (what, holds) => until(what, Effect.sync(holds))
/** Long enough for a loop to show: a round of it takes some tens of milliseconds. */
const aWhile = Effect.sleep("1500 millis")
const collectorIsRunning = (name) =>
  Effect.gen(function* () {
    const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "missing", uid: "missing" }]
    yield* (yield* Client).create(Secret, { metadata: { name: `${name}-garbage`, ownerReferences } })
    yield* until("garbage is collected", isGone(Secret, `${name}-garbage`))
  })
const cleanup = () => Effect.void

layer(realServer({ controllerManager: true }), onRealServer)("a controller among others on a real server", (it) => {
  const test = (name, body) => it.effect(name, () => observed(body), { concurrent: true })

  const metadata = { labels: { mine: "yes" } }
  const writes = {
    update: (client, map) =>
      client.update(ConfigMap, {
        ...map,
        metadata: { ...map.metadata, labels: { ...map.metadata.labels, mine: "yes" } },
      }),
    merge: (client, map) =>
      client.patch(ConfigMap, map, {
        type: "merge",
        body: { metadata: { ...metadata, resourceVersion: map.metadata.resourceVersion } },
      }),
    json: (client, map) =>
      client.patch(ConfigMap, map, {
        type: "json",
        body: [
          { op: "test", path: "/metadata/resourceVersion", value: map.metadata.resourceVersion },
          { op: "add", path: "/metadata/labels/mine", value: "yes" },
        ],
      }),
    apply: (client, map) => client.apply(ConfigMap, { metadata: { ...metadata, name: map.metadata.name } }),
  }
  for (const [kind, write] of Object.entries(writes)) {
    test(`what a webhook changes inside our ${kind} of a label is reconciled`, function* ({ client }) {
      const name = `hooked-${kind}`
      yield* client.create(ConfigMap, { metadata: { name, labels: { hook: name } }, data: { size: "1" } })
      yield* mutateUpdates(name, (map) =>
        map.metadata.labels.mine ? [{ op: "replace", path: "/data/size", value: "2" }] : [],
      )
      const seen = []
      yield* control({
        name,
        for: named(ConfigMap, name),
        reconcile: (map) => {
          seen.push(map.data.size)
          return map.metadata.labels.mine ? Effect.void : write(client, map)
        },
      })
      yield* soon("the new size is reconciled", () => seen.length > 1)
      expect(seen).toEqual(["1", "2"])
    })
  }

  test("the defaults that an added container gains wake nobody", function* ({ client }) {
    const name = "defaulted"
    yield* client.create(ConfigMap, { metadata: { name }, data: { containers: "a" } })
    const Template = Resource.make({ group: "", version: "v1", kind: "PodTemplate", plural: "podtemplates" })
    const seen = []
    yield* control({
      name,
      for: named(ConfigMap, name),
      owns: [named(Template, name)],
      reconcile: (owner) => {
        const containers = owner.data.containers
          .split(",")
          .map((name) => ({ name, image: `web:${seen.length}`, ports: [{ containerPort: 80 }] }))
        return Effect.map(
          client.apply(Template, { metadata: { name }, template: { spec: { containers } } }, { owner }),
          () => seen.push(owner.data.containers),
        )
      },
    })
    for (const containers of ["a,b", "b"]) {
      const before = seen.length
      yield* soon("it has run", () => seen.length > 0)
      yield* client.patch(ConfigMap, { name }, { type: "merge", body: { data: { containers } } })
      yield* soon("it has run again", () => seen.length > before && seen.at(-1) === containers)
    }
    yield* aWhile
    expect(seen).toEqual(["a", "a,b", "b"])
  })

  test("a finalizer that a webhook strips is a failure that says so", function* ({ client, log }) {
    const name = "stripped"
    yield* client.create(ConfigMap, { metadata: { name, labels: { hook: name } } })
    yield* mutateUpdates(name, (map) =>
      map.metadata.finalizers ? [{ op: "remove", path: "/metadata/finalizers" }] : [],
    )
    yield* control({ name, for: named(ConfigMap, name), cleanup, reconcile: () => Effect.die("it ran unguarded") })
    yield* soon("it is logged", () => log.length > 0)
    expect(log[0]).toMatch(
      /^WARN .*default\/stripped failed.*lacks effect-kube\/stripped, so a mutating webhook has stripped it/,
    )
  })

  for (const [how, cached] of [
    ["a cache", true],
    ["the server", false],
  ]) {
    test(`of two owners that apply one child, the second is refused, going by ${how}`, function* ({
      client,
      log,
      requests,
    }) {
      const name = `contested-${cached}`
      const labels = { contest: name }
      for (const suffix of ["a", "b"])
        yield* client.create(ConfigMap, { metadata: { name: `${name}-${suffix}`, labels } })
      yield* control({
        name,
        for: Informer.make(ConfigMap, { labels }),
        owns: cached ? [named(Secret, name)] : [],
        concurrency: 2,
        reconcile: (owner) => client.apply(Secret, { metadata: { name } }, { owner }),
      })
      // Without an informer, the winner is also warned that nothing watches its child.
      const refusal = () => log.find((line) => line.includes("cannot control"))
      yield* soon("one is refused", refusal)
      yield* aWhile
      expect(requests.filter(({ verb, resource }) => verb === "patch" && resource.kind === "Secret")).toHaveLength(1)
      const [winner] = (yield* client.get(Secret, { name })).metadata.ownerReferences
      expect(refusal()).toMatch(
        new RegExp(
          `default/${name}-[ab] cannot control Secret default/${name}, which ConfigMap ${winner.name} controls`,
        ),
      )
    })
  }

  for (const verb of ["create", "apply"]) {
    test(`an owner takes over the child that an earlier object of its name made by ${verb}`, function* ({ client }) {
      const name = `heir-${verb}`
      const owner = yield* client.create(ConfigMap, { metadata: { name } })
      // The garbage collector cannot look up a kind that is not served, so it leaves the child alone.
      const ghost = (uid) => ({ ...owner, apiVersion: "gone.example.com/v1", metadata: { ...owner.metadata, uid } })
      yield* client[verb](Secret, { metadata: { name } }, { owner: ghost("first") })
      const child = yield* client.apply(Secret, { metadata: { name } }, { owner: ghost("second") })
      expect(child.metadata.ownerReferences.map(({ uid }) => uid)).toEqual(["second"])
    })
  }

  for (const [name, empty] of [
    ["empty-labels", { metadata: { labels: {} } }],
    ["empty-others", { metadata: { finalizers: [] }, data: {}, binaryData: {} }],
  ]) {
    test(`two controllers that apply different annotations come to rest, with ${JSON.stringify(empty)}`, function* ({
      client,
      requests,
    }) {
      yield* client.create(ConfigMap, { metadata: { name } })
      for (const who of ["one", "two"]) {
        const manifest = { ...empty, metadata: { ...empty.metadata, name, annotations: { [who]: "here" } } }
        // A tick makes each look again, as any other change would.
        const reconcile = () => Effect.as(client.apply(ConfigMap, manifest), Controller.requeueAfter("100 millis"))
        yield* control({ name: `${name}-${who}`, for: named(ConfigMap, name), reconcile })
      }
      yield* until(
        "both have applied",
        Effect.map(
          client.get(ConfigMap, { name }),
          ({ metadata }) => metadata.annotations?.one && metadata.annotations.two,
        ),
      )
      yield* aWhile
      const sent = requests.length
      yield* aWhile
      expect(requests.slice(sent)).toEqual([])
    })
  }

  test("a deletion in the foreground ends, quietly, though the reconcile goes on applying children", function* ({
    client,
    log,
  }) {
    const name = "foreground"
    yield* client.create(ConfigMap, { metadata: { name } })
    const uids = new Set()
    yield* control({
      name,
      for: named(ConfigMap, name),
      owns: [named(Secret, name)],
      reconcile: (owner) =>
        Effect.map(client.apply(Secret, { metadata: { name } }, { owner }), ({ metadata }) => uids.add(metadata.uid)),
    })
    yield* soon("the child exists", () => uids.size > 0)
    // Another finalizer holds the owner, so that the collector cannot win by being quick.
    const blocker = { metadata: { name: "foreground-blocker", finalizers: ["example.com/hold"] } }
    yield* client.create(Secret, blocker, { owner: yield* client.get(ConfigMap, { name }) })
    yield* client.delete(ConfigMap, { name }, { propagation: "Foreground" })
    yield* until("the child is collected", isGone(Secret, name))
    yield* aWhile
    expect([yield* isGone(Secret, name), uids.size, log]).toEqual([true, 1, []])
    yield* client.patch(Secret, blocker, { type: "merge", body: { metadata: { finalizers: null } } })
    yield* until("the owner is gone", isGone(ConfigMap, name))
  })

  for (const [name, finalizers, options] of [
    ["orphan", [], {}],
    ["orphan-held", ["example.com/hold"], {}],
    ["orphan-unfiltered", [], { ownWrites: "off" }],
  ]) {
    test(`a child survives its owner's deletion with Orphan: ${name}`, function* ({ client, log }) {
      yield* client.create(ConfigMap, { metadata: { name, finalizers } })
      // The collector takes an object's dependents from its own cache, so it must be running before the child is made.
      yield* collectorIsRunning(name)
      let applies = 0
      yield* control({
        ...options,
        name,
        for: named(ConfigMap, name),
        owns: [named(Secret, name)],
        reconcile: (owner) => Effect.map(client.apply(Secret, { metadata: { name } }, { owner }), () => applies++),
      })
      yield* soon("the child exists", () => applies > 0)
      yield* aWhile
      yield* client.delete(ConfigMap, { name }, { propagation: "Orphan" })
      yield* aWhile
      yield* Effect.ignore(
        client.patch(ConfigMap, { name }, { type: "merge", body: { metadata: { finalizers: null } } }),
      )
      yield* aWhile
      const { metadata } = yield* client.get(Secret, { name })
      expect([metadata.ownerReferences, yield* isGone(ConfigMap, name), log]).toEqual([undefined, true, []])
    })
  }

  test("an owner adopts a child that has no controller, unless the server says that the owner is gone", function* ({
    client,
  }) {
    const name = "adopter"
    const owner = yield* client.create(ConfigMap, { metadata: { name } })
    yield* named(ConfigMap, name)
    const adopt = (child) =>
      client.create(Secret, { metadata: { name: child }, type: "Opaque" }).pipe(
        Effect.zipRight(client.apply(Secret, { metadata: { name: child } }, { owner })),
        Effect.map(({ metadata }) => metadata.ownerReferences?.[0].uid),
      )
    expect(yield* adopt("adopted")).toBe(owner.metadata.uid)
    yield* client.delete(ConfigMap, owner)
    expect(yield* adopt("not-adopted")).toBeUndefined()
  })

  /** A controller whose cache selects its children by a label, which a child that exists already lacks. */
  const applyUnseenChild = (client, name, asSeen = (owner) => owner) =>
    Effect.gen(function* () {
      const outcomes = []
      const labels = { parent: name }
      yield* control({
        name,
        for: named(ConfigMap, name),
        owns: [Informer.make(Secret, { labels })],
        reconcile: (owner) =>
          client.apply(Secret, { metadata: { name, labels } }, { owner: asSeen(owner) }).pipe(
            Effect.match({ onFailure: ({ message }) => message, onSuccess: () => "applied" }),
            Effect.map((outcome) => outcomes.push(outcome)),
          ),
      })
      yield* soon("it has been reconciled", () => outcomes.length > 0)
      return outcomes[0]
    })

  test("a child outside the cache is taken over from an earlier uid of its owner", function* ({ client }) {
    const name = "unseen-heir"
    const owner = yield* client.create(ConfigMap, { metadata: { name } })
    // A second owner keeps the garbage collector away.
    const keeper = yield* client.create(ConfigMap, { metadata: { name: `${name}-keeper` } })
    const reference = ({ metadata: { name, uid } }) => ({ apiVersion: "v1", kind: "ConfigMap", name, uid })
    const ownerReferences = [reference(keeper), { ...reference(owner), uid: "earlier", controller: true }]
    yield* client.create(Secret, { metadata: { name, ownerReferences }, type: "Opaque" }, { fieldManager: name })
    expect(yield* applyUnseenChild(client, name)).toBe("applied")
    const { metadata } = yield* client.get(Secret, { name })
    expect(metadata.ownerReferences.find(({ controller }) => controller).uid).toBe(owner.metadata.uid)
  })

  test("an owner that is being deleted does not write to a rival's child outside the cache", function* ({ client }) {
    const name = "unseen-rival"
    const rival = yield* client.create(ConfigMap, { metadata: { name: `${name}-other` } })
    const child = yield* client.create(Secret, { metadata: { name } }, { owner: rival })
    yield* client.create(ConfigMap, { metadata: { name } })
    // The collector would remove a real `orphan` finalizer before the reconcile could see it.
    const deleting = { deletionTimestamp: "2030-01-01T00:00:00Z", finalizers: ["orphan"] }
    const orphaning = (owner) => ({ ...owner, metadata: { ...owner.metadata, ...deleting } })
    expect(yield* applyUnseenChild(client, name, orphaning)).toContain(`which ConfigMap ${name}-other controls`)
    expect(yield* client.get(Secret, { name })).toEqual(child)
  })

  test("a new child of any kind takes one apply, which would fail if it existed", function* ({ client, requests }) {
    const name = "only-if-absent"
    const children = [
      [Secret, {}],
      [Kinds.Lease, {}],
      [Kinds.Service, { spec: { ports: [{ port: 80 }] } }],
      [yield* define("Child"), { spec: {} }],
    ]
    yield* client.create(ConfigMap, { metadata: { name } })
    let done = false
    yield* control({
      name,
      for: named(ConfigMap, name),
      owns: children.map(([resource]) => named(resource, name)),
      reconcile: (owner) =>
        Effect.gen(function* () {
          for (const [resource, rest] of children)
            yield* client.apply(resource, { ...rest, metadata: { name } }, { owner })
          done = true
        }),
    })
    yield* soon("all are applied", () => done)
    const sent = requests.filter((request) => request.verb === "patch" && request.name === name)
    expect(sent.map(({ body }) => body.metadata.resourceVersion)).toEqual(["1", "1", "1", "1"])
    for (const { resource, body } of sent)
      expect((yield* Effect.flip(client.apply(resource, body)))._tag).toBe("Conflict")
  })

  for (const unselected of ["keep", "cleanup"]) {
    test(`an object that leaves the selector with our finalizer, under "${unselected}"`, function* ({ client, log }) {
      const name = `unselected-${unselected}`
      yield* client.create(ConfigMap, { metadata: { name, labels: { [name]: "yes" } } })
      const ran = []
      const note = (what) => (map) => Effect.sync(() => ran.push([what, map.metadata.labels]))
      yield* control({
        name,
        unselected,
        for: Informer.make(ConfigMap, { labels: name }),
        reconcile: note("reconcile"),
        cleanup: note("cleanup"),
      })
      yield* soon("it is reconciled", () => ran.length > 0)
      yield* client.patch(ConfigMap, { name }, { type: "merge", body: { metadata: { labels: null } } })
      yield* client.delete(ConfigMap, { name })
      if (unselected === "cleanup") {
        yield* until("it is gone", isGone(ConfigMap, name))
        return expect([ran.slice(1), log]).toEqual([[["cleanup", undefined]], []])
      }
      yield* soon("it is named", () => log.length > 0)
      expect(log).toEqual([
        expect.stringMatching(/^WARN configmaps default\/unselected-keep has left .* the finalizer/),
      ])
      expect([ran.length, yield* isGone(ConfigMap, name)]).toEqual([1, false])
    })
  }

  test("an object that stops decoding is reported and not reconciled, and its deletion ends, also after a restart", function* ({
    client,
  }) {
    // A definition from elsewhere, which has no bounds on its integers.
    const Json = yield* define("Pool")
    const Pool = CustomResource.make({ ...namesOf("Pool"), spec: Schema.Struct({ size: Schema.Int }) })
    const ran = []
    const note =
      (what) =>
      ({ metadata, spec }) =>
        Effect.sync(() => ran.push(`${what} ${metadata.name} ${spec.size}`))
    const start = Controller.run({
      name: "pools",
      for: Informer.make(Pool),
      resync: "1 second",
      reconcile: note("reconcile"),
      cleanup: note("cleanup"),
      cleanupUndecodable: note("json"),
    }).pipe(Effect.scoped, Effect.provide(EventRecorder.layer({ reporter: "pools" })), Effect.forkScoped)
    for (const name of ["before", "after"]) yield* client.create(Json, { metadata: { name }, spec: { size: 1 } })
    const first = yield* start
    yield* soon("both are reconciled", () => new Set(ran).size === 2)
    for (const name of ["before", "after"])
      yield* client.patch(Json, { name }, { type: "merge", body: { spec: { size: 2n ** 62n } } })
    const Event = Resource.make({ group: "events.k8s.io", version: "v1", kind: "Event", plural: "events" })
    const reports = Effect.map(client.list(Event), ({ items }) =>
      items.filter(({ reason }) => reason === "Undecodable"),
    )
    const [event] = yield* until(
      "both have an Event",
      Effect.map(reports, (events) => events.length === 2 && events),
    )
    expect(event).toMatchObject({
      type: "Warning",
      note: expect.stringContaining("spec.size"),
      regarding: { kind: "Pool" },
    })
    ran.length = 0
    yield* aWhile
    yield* client.delete(Json, { name: "before" })
    yield* until("the first is gone", isGone(Json, "before"))
    yield* Fiber.interrupt(first)
    yield* client.delete(Json, { name: "after" })
    yield* start
    yield* until("the second is gone", isGone(Json, "after"))
    expect([...new Set(ran)]).toEqual(["cleanup before 1", `json after ${2 ** 62}`])
  })

  test("an apply of a time that differs only in its spelling is sent", function* ({ client }) {
    yield* define("Alarm")
    const Alarm = CustomResource.make({ ...namesOf("Alarm"), spec: Schema.Struct({ at: Schema.Date }) })
    const name = "spelling"
    yield* client.create(ConfigMap, { metadata: { name }, data: { at: "2030-01-02T03:04:05Z" } })
    const applied = []
    yield* control({
      name,
      for: named(ConfigMap, name),
      owns: [Informer.make(Alarm)],
      reconcile: (owner) =>
        Effect.map(client.apply(Alarm, { metadata: { name }, spec: owner.data }, { owner }), () =>
          applied.push(owner.data.at),
        ),
    })
    yield* soon("it is applied", () => applied.length === 1)
    const at = "2030-01-02T03:04:05.000Z"
    yield* client.patch(ConfigMap, { name }, { type: "merge", body: { data: { at } } })
    yield* soon("it is applied again", () => applied.includes(at))
    expect(JSON.parse(yield* textOf(Alarm, name)).spec).toEqual({ at })
  })
})
