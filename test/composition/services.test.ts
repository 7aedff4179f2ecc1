import { HttpClient, HttpClientRequest } from "@effect/platform"
import { describe, expect, it } from "@effect/vitest"
import { Context, Effect, Fiber, Layer, Option, Redacted, Stream } from "effect"
import {
  Client,
  ConditionMerge,
  Conditions,
  Connection,
  Controller,
  EndpointReconciler,
  Health,
  Informer,
  InformerStore,
  Kube,
  ResyncScheduler,
  WatchStream,
} from "effect-kube"
import { Site } from "../conditions/fixtures.js"
import { control } from "../controller/stage.js"
import { counted, ip, reconcile as publish, sliceIps } from "../endpoints/fixtures.js"
import { advance, ConfigMap, create, edit, names, onCluster, record, told } from "../support/watching.js"
import { editAsOf, restless, scenario, spyOn, startCluster, WRAPPERS } from "./stage.js"

const ready = (reason) => ({ type: "Ready", status: "True", reason })
const createSite = Effect.flatMap(Client, (client) => client.create(Site, { metadata: { name: "site" } }))
const reasonOfSite = Effect.flatMap(Client, (client) => client.get(Site, { name: "site" })).pipe(
  Effect.map(({ status }) => status?.conditions[0].reason),
)

/** Runs a controller, and checks that it wakes for the writes of others and not for its own. */
const controls = (name, options) =>
  Effect.gen(function* () {
    yield* create(name)
    const { ran } = yield* restless(options)
    expect(yield* ran("1 second")).toEqual([name])
    yield* edit(name, "theirs")
    expect(yield* ran("1 second")).toEqual([name])
    expect(yield* Health.report).toMatchObject({ ready: true, informers: [{ objects: 1 }], controllers: [{}] })
  })

/** For each service: a method to wrap, and a use of the service that leaves `name` on its cluster. */
const USES = [
  [WatchStream, "watch", controls],
  [InformerStore, "make", controls],
  [Client, "patch", controls],
  [
    ResyncScheduler,
    "run",
    (name) =>
      Effect.gen(function* () {
        yield* create(name)
        const seen = yield* record((yield* Informer.make(ConfigMap)).subscribe({ resync: "1 minute" }))
        yield* advance("1 minute")
        expect(told(seen)).toEqual([`Added ${name}`, `Resync ${name}`])
      }),
  ],
  [
    ConditionMerge,
    "write",
    (name) =>
      Effect.gen(function* () {
        yield* Conditions.set(Site, yield* createSite, ready(name))
        expect(yield* reasonOfSite).toBe(name)
      }),
  ],
  [
    EndpointReconciler,
    "reconcile",
    (name) =>
      Effect.gen(function* () {
        const host = name.charCodeAt(0)
        yield* publish(counted(host))
        expect(yield* sliceIps()).toEqual([ip(host)])
      }),
  ],
]

/** Two clusters in one program. Each use stays running while the other starts. */
const twoClusters = (kube) => Effect.forEach([1, 2], () => startCluster(kube, { resources: [Site] }))

describe.each(WRAPPERS)("wrapped %s, on two clusters at once", (_, wrap) => {
  for (const [tag, method, use] of USES) {
    it.effect(
      tag.key,
      scenario(function* () {
        const [east, west] = yield* twoClusters()
        for (const [name, { run }] of Object.entries({ east, west })) {
          const calls = []
          yield* run(Effect.updateService(use(name), tag, (service) => wrap(service, spyOn(service, method, calls))))
          expect(calls).toContain(method)
        }
      }),
    )
  }

  it.effect(
    "a Client below the other services",
    scenario(function* () {
      for (const { run, client } of yield* twoClusters()) {
        const calls = []
        const wrapped = Layer.succeed(Client, wrap(client, spyOn(client, "request", calls)))
        yield* run(Effect.provide(controls("a"), Layer.provideMerge(WatchStream.layer, wrapped)))
        expect(calls).toHaveLength(2)
      }
    }),
  )

  it.effect(
    "a Connection",
    scenario(function* () {
      const token = Effect.sync(() => Redacted.make(`token-${++tokens}`))
      let tokens = 0
      const connection = Layer.effect(
        Connection,
        Effect.map(Connection, (service) => wrap(service, { token })),
      )
      for (const { run } of yield* twoClusters(Layer.provide(Kube.layer(), connection))) yield* run(controls("a"))
      expect(tokens).toBeGreaterThan(4)
    }),
  )

  it.effect(
    "an informer",
    scenario(function* () {
      for (const { run } of yield* twoClusters()) {
        const calls = []
        const informer = Effect.map(Informer.make(ConfigMap), (made) => wrap(made, spyOn(made, "get", calls)))
        yield* run(controls("a", { for: informer }))
        expect(calls).toHaveLength(2)
      }
    }),
  )
})

describe("an HttpClient, on two clusters at once", () => {
  const stamp = HttpClientRequest.setHeader("x-wrapped", "yes")
  for (const [how, wrap] of [
    ["wrapped with the platform's operators", HttpClient.mapRequest(stamp)],
    ["wrapped by spread", (http) => ({ ...http, execute: (request) => http.execute(stamp(request)) })],
    ["replaced", (http) => HttpClient.make((request) => http.execute(stamp(request)))],
  ]) {
    it.effect(
      how,
      scenario(function* () {
        const http = Layer.effect(HttpClient.HttpClient, Effect.map(HttpClient.HttpClient, wrap))
        for (const { run, cluster } of yield* twoClusters(Layer.provide(Kube.layer(), http))) {
          yield* run(controls("a"))
          expect(new Set((yield* cluster.requests()).map(({ headers }) => headers["x-wrapped"]))).toEqual(
            new Set(["yes"]),
          )
        }
      }),
    )
  }
})

// A replaced WatchStream is in seams.test.ts, and a replaced InformerStore in store/replaced.test.ts.
describe("replaced", () => {
  it.effect(
    "a ResyncScheduler times a controller's resyncs",
    onCluster(function* () {
      yield* create("a")
      const due = yield* Effect.makeLatch()
      const scheduler = { run: (_, resync) => Effect.zipRight(due.whenOpen(resync), Effect.never) }
      const { ran } = yield* Effect.provideService(control({ resync: "1 second" }), ResyncScheduler, scheduler)
      expect(yield* ran("5 seconds")).toEqual(["a"])
      yield* due.open
      expect(yield* ran()).toEqual(["a"])
    }),
  )

  it.effect(
    "a ConditionMerge and an EndpointReconciler take a reconcile's writes",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      const calls = []
      const note = (name) => () => Effect.sync(() => calls.push(name) && [])
      const reconcile = (object) =>
        Effect.asVoid(Effect.all([Conditions.set(ConfigMap, object, ready("Done")), publish(counted(1))]))
      yield* control({ reconcile }).pipe(
        Effect.provideService(ConditionMerge, { write: note("write"), save: note("save") }),
        Effect.provideService(EndpointReconciler, {
          reconcile: note("publish"),
          leave: note("leave"),
          run: note("run"),
        }),
      )
      expect(calls).toEqual(["write", "publish"])
      expect(yield* cluster.requests({ verb: "write" })).toHaveLength(1)
    }),
  )

  it.effect(
    "a Client that is nothing but canned responses feeds an informer",
    onCluster(function* () {
      const list = new TextEncoder().encode(JSON.stringify({ metadata: { resourceVersion: "1" }, items: [] }))
      const request = ({ verb }) =>
        Effect.succeed({ status: 200, headers: {}, body: verb === "list" ? Stream.make(list) : Stream.never })
      const client = { connection: { ...(yield* Connection), server: "https://canned.invalid" }, request }
      const canned = Layer.provideMerge(WatchStream.layer, Layer.succeed(Client, client))
      const report = yield* Effect.provide(Effect.zipRight(Informer.make(ConfigMap), Health.report), canned)
      expect(report).toMatchObject({ ready: true, informers: [{ version: "1" }] })
      expect((yield* Health.report).informers).toEqual([])
    }),
  )

  for (const [what, finish] of [
    ["a Connection", (connection) => connection],
    ["a frozen Connection", Object.freeze],
  ]) {
    it.effect(
      `${what} that is written out in full`,
      scenario(function* () {
        const connection = finish({
          server: "https://by-hand.invalid",
          namespace: "default",
          token: Effect.succeed(undefined),
          onUnauthorized: undefined,
          headers: Redacted.make({}),
          propagateTrace: false,
          silenceTimeout: "1 minute",
          maxResponseBytes: 2 ** 20,
        })
        const { run } = yield* startCluster(Layer.provide(Kube.layer(), Layer.succeed(Connection, connection)))
        yield* run(controls("a"))
      }),
    )
  }

  it.effect(
    "an informer that has no watch behind it is refused by a controller, which says what to do",
    onCluster(function* () {
      const fake = {
        ...Object.fromEntries(Object.entries(yield* Informer.make(ConfigMap))),
        subscribe: () => Stream.never,
      }
      const { fiber } = yield* control({ for: Effect.succeed(fake) })
      const error = yield* Effect.flip(Fiber.join(fiber))
      expect(error).toMatchObject({ _tag: "InvalidInput", field: "for" })
      expect(error.message).toContain("{ ...informer }")
    }),
  )
})

describe("one controller on two clusters", () => {
  /** Checks that a write to `west` shows in its informer at once, and never in that of `east`. */
  const keepsApart = (east, west) =>
    Effect.gen(function* () {
      yield* Effect.all([east.run(create("a")), west.run(create("a"))])
      const [local, remote] = yield* Effect.forEach([east, west], ({ run }) => run(Informer.make(ConfigMap)))
      const seen = []
      const reconcile = () =>
        Effect.gen(function* () {
          if (seen.length > 0) return
          yield* west.run(editAsOf(Option.getOrThrow(yield* remote.get("a")), 0))
          for (const informer of [local, remote]) seen.push(Option.getOrThrow(yield* informer.get("a")).data?.value)
        })
      const watches = [Controller.watch(Effect.succeed(remote), ({ metadata }) => [metadata.name])]
      const { ran } = yield* east.run(control({ for: Effect.succeed(local), watches, reconcile }))
      expect(yield* ran("1 second")).toEqual(["a"])
      expect(seen).toEqual([undefined, "0"])
      yield* west.run(edit("a", "theirs"))
      expect(yield* ran("1 second")).toEqual(["a"])
      expect(names(yield* local.list)).toEqual(["a"])
    })

  it.effect(
    "keeps its writes to each apart",
    scenario(function* () {
      yield* keepsApart(...(yield* twoClusters()))
    }),
  )

  for (const [what, change] of [
    ["server", { server: "https://west.invalid" }],
    ["headers, as for a gateway", { headers: Redacted.make({ "x-cluster": "west" }) }],
  ]) {
    it.effect(
      `keeps them apart if one connection is a copy of the other with its own ${what}`,
      scenario(function* () {
        const east = yield* startCluster()
        const copy = Layer.succeed(Connection, { ...Context.get(east.context, Connection), ...change })
        yield* keepsApart(east, yield* startCluster(Layer.provide(Kube.layer(), copy)))
      }),
    )
  }
})
