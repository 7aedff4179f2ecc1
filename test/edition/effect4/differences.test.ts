// What a rename does not mend. Each test is written as a user of Effect 4 would write it.
import { describe, expect, it } from "@effect/vitest"
import { DateTime, Deferred, Effect, Fiber, Layer, Option, Result, Scheduler, Schema, Stream } from "effect"
import { Client, Conditions, Controller, Crd, CustomResource, Informer, Kinds, Kube, WatchStream } from "effect-kube"
import { TestCluster } from "effect-kube/testing"

const { ConfigMap } = Kinds
const names = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets" }
const declare = (fields) => CustomResource.make({ ...names, spec: Schema.Struct(fields) })
const cluster = (options) => Layer.provideMerge(Kube.layer(), TestCluster.layer(options))
const create = (name) => Client.use((client) => client.create(ConfigMap, { metadata: { name } }))
const specOf = (fields) =>
  Result.getOrThrow(Crd.manifest(declare(fields))).spec.versions[0].schema.openAPIV3Schema.properties.spec

it.live("a read and a write keep the fields that the Schema does not mention", () =>
  Effect.gen(function* () {
    class Owner extends Schema.Class("Owner")({ name: Schema.String }) {}
    const Known = declare({
      size: Schema.Int,
      ports: Schema.Array(Schema.Struct({ port: Schema.Int })),
      owner: Schema.OptionFromOptionalKey(Owner),
    })
    const client = yield* Client
    const spec = { size: 1, later: { a: 1 }, ports: [{ port: 80, name: "web" }], owner: { name: "a", team: "b" } }
    const made = yield* client.create(Known, { metadata: { name: "a" }, spec })
    yield* client.update(Known, { ...made, spec: { ...made.spec, size: 2 } })
    const Whole = CustomResource.make({ ...names, spec: CustomResource.PreserveUnknown })
    expect((yield* client.get(Whole, made)).spec).toEqual({ ...spec, size: 2 })
  }).pipe(
    Effect.provide(cluster({ resources: [CustomResource.make({ ...names, spec: CustomResource.PreserveUnknown })] })),
  ),
)

describe("a nested provide", () => {
  class Maps extends Informer.Tag()("Maps", ConfigMap) {}
  const cached = Maps.use((maps) => Effect.map(maps.list, (all) => all.map(({ metadata }) => metadata.name)))

  it.live("keeps two clusters apart, though both use one informer's layer", () =>
    Effect.gen(function* () {
      const on = (name) => (inner) =>
        Effect.provide(Effect.andThen(create(name), Effect.provide(inner, Maps.layer)), cluster())
      expect(yield* on("outer")(Effect.all([cached, on("inner")(cached), cached]))).toEqual([
        ["outer"],
        ["inner"],
        ["outer"],
      ])
    }),
  )

  it.live("keeps apart the layers of single services too", () =>
    Effect.gen(function* () {
      const alone = () => WatchStream.layer.pipe(Layer.provideMerge(Client.layer), Layer.provide(TestCluster.layer()))
      const listed = WatchStream.use((watches) => Stream.runCollect(Stream.take(watches.watch(ConfigMap), 2)))
      const inner = yield* Effect.andThen(create("outer"), Effect.provide(listed, alone())).pipe(
        Effect.provide(alone()),
      )
      expect(inner.map(({ _tag }) => _tag)).toEqual(["SnapshotStart", "SnapshotEnd"])
    }),
  )

  it.live("shares a watch on one cluster", () =>
    Effect.gen(function* () {
      const [outer, inner] = yield* Effect.provide(Effect.all([Maps, Effect.provide(Maps, Maps.layer)]), Maps.layer)
      expect(inner).toBe(outer)
    }).pipe(Effect.provide(cluster())),
  )
})

it.live("a refusal is a failure and no defect, and a pure function gives a Result", () =>
  Effect.gen(function* () {
    const client = yield* Client
    const refused = yield* Effect.forEach(
      [
        client.list(ConfigMap, { labels: "a in (" }),
        Informer.make(ConfigMap, { batchWindow: { second: 1 } }),
        Controller.run({ name: "", for: Informer.make(ConfigMap), reconcile: () => Effect.void }),
        Crd.install(declare({ pair: Schema.Tuple([Schema.Int, Schema.String]) })),
      ],
      Effect.flip,
    )
    expect(refused.map(({ _tag }) => _tag)).toEqual(Array(4).fill("InvalidInput"))
    expect(Result.isSuccess(Conditions.merge(Conditions.diff([], []), []))).toBe(true)
    expect(Option.isNone(yield* (yield* Informer.make(ConfigMap)).get("default/none"))).toBe(true)
  }).pipe(Effect.provide(cluster())),
)

it.live("a time in a spec is decoded from its text, and keeps its spelling through a write", () => {
  const Timed = declare({ at: Schema.Date, until: Schema.optional(Schema.DateTimeUtc), size: Schema.Int })
  return Effect.gen(function* () {
    const client = yield* Client
    const spec = { at: "2025-01-02T03:04:05.123456Z", until: "2026-01-01T00:00:00Z", size: 1 }
    const made = yield* client.create(Timed, { metadata: { name: "a" }, spec })
    expect([made.spec.at, DateTime.formatIso(made.spec.until)]).toEqual([new Date(spec.at), "2026-01-01T00:00:00.000Z"])
    yield* client.update(Timed, { ...made, spec: { ...made.spec, size: 2 } })
    expect((yield* client.get(declare({}), made)).spec).toEqual({ ...spec, size: 2 })
  }).pipe(Effect.provide(cluster({ resources: [Timed] })))
})

describe("a definition", () => {
  const text = { type: "string" }
  const time = { type: "string", format: "date-time", allOf: [{ minItems: 1, maxItems: 0 }] }
  const orOne = Schema.withDecodingDefaultKey(Effect.succeed(1))
  const inner = Schema.Struct({ n: Schema.Finite.pipe(orOne), at: Schema.optionalKey(Schema.DateFromString) })
  const innerJson = { type: "object", properties: { n: { type: "number", default: 1 }, at: time } }

  it.each([
    ["an optional field is not nullable", Schema.optional(Schema.String), text],
    ["a number is no string", Schema.Number, { type: "number" }],
    ["a time is text", Schema.Date, time],
    ["any JSON is preserved", Schema.Json, { "x-kubernetes-preserve-unknown-fields": true, nullable: true }],
    ["literals are an enum", Schema.Literals(["a", "b"]), { ...text, enum: ["a", "b"] }],
    [
      "a check may follow a default",
      Schema.Finite.pipe(orOne).check(Schema.isLessThan(9)),
      { type: "number", default: 1, maximum: 9, exclusiveMaximum: true },
    ],
    [
      "a default keeps those inside it",
      inner.pipe(Schema.withDecodingDefault(Effect.succeed({}))),
      { ...innerJson, default: { n: 1 } },
    ],
    [
      "renamed keys keep theirs",
      inner.pipe(Schema.encodeKeys({ n: "count" })),
      { type: "object", properties: { count: innerJson.properties.n, at: time } },
    ],
    [
      "a group of checks is taken apart",
      Schema.Number.check(Schema.isInt32()),
      { type: "integer", minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
    ],
  ])("is structural: %s", (_, field, expected) => {
    expect(specOf({ field }).properties.field).toEqual(expected)
  })

  it("holds a template literal's parts to their checks, or refuses it", () => {
    const template = (part) => ({ field: Schema.TemplateLiteral(["v", part]) })
    expect(specOf(template(Schema.Int)).properties.field.pattern).toBe("^v-?\\d{1,15}$")
    expect(specOf(template(Schema.NonEmptyString)).properties.field.pattern).toBe("^v[\\s\\S]{1,}$")
    const bounded = declare(template(Schema.Number.check(Schema.isLessThan(9))))
    expect(Crd.manifest(bounded).failure).toMatchObject({ field: "spec.field" })
  })

  it("requires a key that may hold undefined, as the decoder does", () => {
    expect(specOf({ a: Schema.UndefinedOr(Schema.String), b: Schema.optionalKey(Schema.String) }).required).toEqual([
      "a",
    ])
  })

  it("takes a status with renamed keys in pieces", () => {
    const status = Schema.Struct({ readyCount: Schema.Int, url: Schema.String }).pipe(
      Schema.encodeKeys({ readyCount: "ready" }),
    )
    const resource = CustomResource.make({ ...names, spec: Schema.Struct({}), status })
    expect(Result.isSuccess(Crd.manifest(resource))).toBe(true)
    const decoded = resource.codec.decode({ metadata: { name: "a" }, spec: {}, status: { ready: 1 } })
    expect(decoded.success.status).toEqual({ readyCount: 1 })
  })
})

it.live("from an event to its reconcile, nothing waits for the event loop", () =>
  Effect.gen(function* () {
    let turns = 0
    const counting = new Scheduler.MixedScheduler("async", (run) => {
      turns++
      const timer = setImmediate(run)
      return () => clearImmediate(timer)
    })
    const ran = new Map()
    for (let i = 0; i <= 20; i++) ran.set(`map-${i}`, yield* Deferred.make())
    const reconcile = ({ metadata }) => Deferred.succeed(ran.get(metadata.name), turns)
    yield* Controller.run({ name: "quick", for: Informer.make(ConfigMap), reconcile }).pipe(
      Effect.provideService(Scheduler.Scheduler, counting),
      Effect.forkScoped,
    )
    const seen = yield* Effect.forEach(ran, ([name, done]) => Effect.andThen(create(name), Deferred.await(done)))
    // A busy controller does give the event loop a turn every 10 ms.
    expect(seen.at(-1) - seen[0]).toBeLessThan(10)
  }).pipe(Effect.provide(cluster())),
)

it.live("a subscriber does not run in the middle of the delivery of a change", () =>
  Effect.gen(function* () {
    const order = []
    const maps = yield* Informer.make(ConfigMap)
    const done = yield* Effect.forkScoped(
      Stream.runForEach(Stream.take(maps.subscribe(), 1), () => Effect.sync(() => order.push("subscriber"))),
      { startImmediately: true },
    )
    yield* Effect.sleep(10)
    yield* Informer.listen(maps, () => order.push("listener"))
    yield* create("a")
    yield* Fiber.join(done)
    expect(order).toEqual(["listener", "subscriber"])
  }).pipe(Effect.provide(cluster())),
)
