import { expect, layer } from "@effect/vitest"
import { Effect, Fiber, Layer, Logger, Schedule, Schema, Stream } from "effect"
import { Client, Crd, CustomResource, Filter, Informer, Kube, keyOf, Resource, Version } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { ConfigMap, create, edit, patch, remove, told } from "../support/watching.js"

const backoff = { initial: 50, max: 400 }
const namespace = "default"

/** Repeats an assertion until it holds. */
const eventually = (check) =>
  check.pipe(Effect.sandbox, Effect.retry(Schedule.upTo(Schedule.spaced(100), "60 seconds")), Effect.unsandbox)

const byKey = (objects) => Object.fromEntries(objects.map((object) => [keyOf(object), object]))

/** Starts an informer with a subscriber, and keeps what it was told, what it reported and what it sent. */
const follow = (resource, { gate = Effect.void, filter, ...options } = {}) =>
  Effect.gen(function* () {
    const follower = { seen: [], lifecycle: [], requests: [] }
    const spy = {
      name: "spy",
      onLifecycle: (event) => Effect.sync(() => follower.lifecycle.push(event)),
      aroundRequest: (request, next) => {
        follower.requests.push(request.query.sendInitialEvents ? "stream" : request.verb)
        return request.verb === "watch" ? Effect.zipRight(gate, next(request)) : next(request)
      },
    }
    const services = yield* Layer.build(Kube.layer({ plugins: [spy] }))
    const informer = yield* Effect.provide(Informer.make(resource, { namespace, backoff, ...options }), services)
    const { changes } = yield* informer.subscription({ filter })
    yield* Effect.forkScoped(Stream.runForEach(changes, (change) => Effect.sync(() => follower.seen.push(change))))

    /** Waits until the cache equals a fresh list, and so does what an unfiltered subscriber was told. */
    const agrees = Effect.gen(function* () {
      const { items } = yield* (yield* Client).list(resource, { namespace })
      if (options.managedFields === "drop") for (const { metadata } of items) delete metadata.managedFields
      expect(byKey(yield* informer.list)).toEqual(byKey(items))
      const latest = [...new Map(follower.seen.map((change) => [change.key, change])).values()]
      const mirror = latest.filter(({ _tag }) => _tag !== "Deleted").map(({ object }) => object)
      if (filter === undefined) expect(byKey(mirror)).toEqual(byKey(items))
    })
    const errors = () => follower.lifecycle.filter(({ _tag }) => _tag === "WatchFailed").map(({ error }) => error)
    return { ...follower, informer, errors, agrees: eventually(agrees) }
  })

const onControlPlane = (apiServerFlags) =>
  layer(
    Layer.provideMerge(Client.layer, ControlPlane.layer({ apiServerFlags })).pipe(
      Layer.merge(Logger.remove(Logger.defaultLogger)),
    ),
    { excludeTestServices: true, timeout: "3 minutes" },
  )

const Widget = CustomResource.make({
  group: "informer.example.com",
  version: "v1",
  kind: "Widget",
  plural: "widgets",
  spec: CustomResource.PreserveUnknown,
  status: Schema.Struct({ beats: Schema.Int }),
})
const PlainWidget = Resource.make(Widget)

onControlPlane([])("with the watch cache", (it) => {
  it.scoped("informers end equal to a fresh list after the API server is killed under writes", () =>
    Effect.gen(function* () {
      const plane = yield* ControlPlane
      const followers = yield* Effect.forEach([{ pageSize: 3 }, { managedFields: "drop" }], (options) =>
        follow(ConfigMap, options),
      )
      let written = 0
      let turn = 0
      const write = Effect.suspend(() => {
        const name = `churn-${++turn % 7}`
        return turn % 5 === 0 ? remove(name) : Effect.orElse(edit(name, turn), () => create(name))
      }).pipe(
        Effect.map(() => written++),
        Effect.ignore,
        Effect.delay(10),
      )
      const writers = yield* Effect.forEach([1, 2], () => Effect.forkScoped(Effect.forever(write)))
      const afterWrites = (count) => eventually(Effect.sync(() => expect(written).toBeGreaterThan(count)))
      yield* afterWrites(40)
      yield* Effect.all([plane.stopApiServer, plane.startApiServer])
      yield* afterWrites(written + 40)
      yield* Fiber.interruptAll(writers)

      for (const { agrees, errors, seen } of followers) {
        yield* agrees
        expect(errors().map(({ _tag }) => _tag)).toContain("TransportError")
        const order = seen
          .filter(({ old }) => old)
          .map(({ old, object }) => Version.compare(object.metadata.resourceVersion, old.metadata.resourceVersion))
        expect(new Set(order)).toEqual(new Set(["newer"]))
      }
    }),
  )

  it.scoped("a streaming list that the server cannot serve falls back to pages", () =>
    Effect.gen(function* () {
      const { agrees, requests, errors } = yield* follow(ConfigMap, { streamingList: true })
      yield* Effect.all([create("after-fallback"), agrees])
      expect(requests).toEqual(["stream", "list", "watch"])
      expect(errors()).toMatchObject([{ _tag: "ServerError", code: 500 }])
    }),
  )

  it.scoped("every mode agrees with a list, for built-in and custom resources full of decoys", () =>
    Effect.gen(function* () {
      const client = yield* Client
      yield* Crd.install(Widget)
      const decoys = { resourceVersion: "1", managedFields: "x", metadata: "x", name: "x" }
      const metadata = { labels: decoys, annotations: { note: '"managedFields":[],"name":"é😀<>\\' } }
      const make = (name) =>
        Effect.all([
          create(name, { metadata, data: decoys }),
          client.create(Widget, { metadata: { name, ...metadata }, spec: { metadata: decoys } }),
        ])
      yield* make("listed")
      const resources = [
        ConfigMap,
        Widget,
        PlainWidget,
        Resource.metadataOnly(ConfigMap),
        Resource.metadataOnly(Widget),
      ]
      const modes = [{}, { managedFields: "drop" }]
      const followers = yield* Effect.all(resources.flatMap((resource) => modes.map((mode) => follow(resource, mode))))
      const picky = yield* follow(PlainWidget, { filter: Filter.generationChanged })

      yield* Effect.all([make("watched"), make("gone"), edit("watched", 1), remove("gone")])
      yield* client.delete(Widget, { name: "gone" })
      yield* client.patch(
        Widget,
        { name: "watched" },
        { type: "merge", body: { status: { beats: 1 } } },
        { subresource: "status" },
      )
      yield* patch("watched", { spec: { size: 2 } }, Widget)
      for (const { agrees, errors } of [...followers, picky]) {
        yield* agrees
        // The server throttles watches while a new resource's cache starts.
        expect(errors().filter(({ _tag }) => _tag !== "Throttled")).toEqual([])
      }
      yield* eventually(Effect.sync(() => expect(picky.seen.at(-1).object.spec.size).toBe(2)))
      expect(told(picky.seen).join()).toBe("Added listed,Added watched,Added gone,Deleted gone,Updated watched")
      for (const partial of yield* followers.at(-1).informer.list)
        expect(Object.keys(partial).sort()).toEqual(["apiVersion", "kind", "metadata"])
    }),
  )
})

onControlPlane(["--watch-cache=false", "--etcd-compaction-interval=1s"])("without the watch cache", (it) => {
  it.scoped("a streaming list syncs and goes live on one request", () =>
    Effect.gen(function* () {
      for (const name of ["c", "a", "b"]) yield* create(name)
      const followers = yield* Effect.all([
        follow(ConfigMap, { streamingList: true }),
        follow(ConfigMap, { streamingList: true, managedFields: "drop" }),
        follow(Resource.metadataOnly(ConfigMap), { streamingList: true }),
      ])
      yield* Effect.all([edit("a", 1), remove("b")])
      for (const { agrees, requests } of followers) {
        yield* agrees
        expect(requests).toEqual(["stream"])
      }
    }),
  )

  it.scoped("after a real 410 the informer ends equal to a fresh list, and tells only what changed", () =>
    Effect.gen(function* () {
      const client = yield* Client
      for (const name of ["edited", "gone", "kept"]) yield* create(name)
      const gate = yield* Effect.makeLatch()
      const { agrees, errors, seen } = yield* follow(ConfigMap, { gate: gate.await })
      yield* Effect.all([edit("edited", 1), remove("gone")])
      const { metadata } = yield* create("new")
      const query = { resourceVersion: metadata.resourceVersion, resourceVersionMatch: "Exact" }
      const past = Effect.scoped(client.request({ verb: "list", resource: ConfigMap, namespace, query }))
      yield* eventually(Effect.map(Effect.flip(past), ({ _tag }) => expect(_tag).toBe("Expired")))
      yield* Effect.all([gate.open, agrees])
      expect(errors()[0]).toMatchObject({ _tag: "Expired", code: 410 })
      expect(told(seen.filter(({ initial }) => !initial))).toEqual(["Deleted gone", "Updated edited", "Added new"])
    }),
  )
})
