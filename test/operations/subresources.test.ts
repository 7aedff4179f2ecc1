import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Exit, Fiber, Layer, Stream, TestClock } from "effect"
import { Client, Collection, Discovery, Informer, Kinds, Kube, Pods, Scale, ServiceAccounts } from "effect-kube"
import { Fault, TestCluster, TestLogs } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { advance } from "../support/watching.js"
import { definition } from "../testing/contract/discovery.js"
import { deployment } from "../testing/contract/stage.js"
import { pod } from "../testing/contract/subresources.js"

const { ConfigMap, Deployment, Pod } = Kinds

const test = (name, body, plugins = []) =>
  it.scoped(name, () =>
    Effect.gen(function* () {
      const [client, cluster, logs] = yield* Effect.all([Client, TestCluster, TestLogs])
      const web = yield* client.create(Pod, pod("web"))
      yield* cluster.clearRequests
      yield* Effect.gen(() => body({ client, cluster, logs, web }))
    }).pipe(Effect.provide(Layer.provideMerge(Kube.layer({ plugins }), TestCluster.layer()))),
  )

/** Reads a log in the background. */
const read = (ref, options) =>
  Effect.gen(function* () {
    const lines = []
    const fiber = yield* Effect.fork(
      Stream.runForEach(Pods.logs(ref, options), (line) => Effect.sync(() => lines.push(line))),
    )
    yield* advance()
    return { lines, fiber, error: Effect.flip(Fiber.join(fiber)) }
  })
const log = { verb: "get", subresource: "log" }

describe("logs", () => {
  test("lines are whole however the bytes are cut, and the last needs no newline", function* ({ cluster, web }) {
    for (const bytes of [1, 2, 3, 100]) {
      yield* cluster.inject(Fault.raw("ż🙂\r\n\n50%\r100%\nend"), log)
      yield* cluster.inject(Fault.split(bytes), log)
      expect((yield* read(web)).lines).toEqual(["ż🙂", "", "50%\r100%", "end"])
    }
  })

  test("bytes that are not UTF-8 spoil only their own place", function* ({ cluster, web }) {
    yield* cluster.inject(Fault.raw(Uint8Array.of(97, 0xe2, 10, 98, 10)), log)
    expect((yield* read(web)).lines).toEqual(["a\ufffd", "b"])
  })

  test("a line past the limit ends the Stream, after the lines before it", function* ({ cluster, logs, web }) {
    yield* logs.write(web, "1234\n12345\nnever")
    const { lines, error } = yield* read(web, { follow: true, maxLineBytes: 4 })
    expect([lines, (yield* error)._tag, yield* cluster.openRequests()]).toEqual([["1234"], "LimitExceeded", 0])
  })

  test("a followed log may be quiet for any time, and another may not", function* ({ cluster, logs, web }) {
    const followed = yield* read(web, { follow: true })
    yield* logs.write(web, "early")
    yield* cluster.inject(Fault.stall(), { ...log, skipOpen: true })
    const stalled = yield* read(web)
    yield* TestClock.adjust("1 day")
    expect((yield* stalled.error)._tag).toBe("TransportError")
    yield* logs.write(web, "late")
    yield* advance()
    expect(followed.lines).toEqual(["early", "late"])
    yield* Fiber.interrupt(followed.fiber)
    expect(yield* cluster.openRequests()).toBe(0)
  })

  test("without resuming, a broken connection is an error, and a deleted Pod is the end", function* ({
    client,
    cluster,
    web,
  }) {
    const broken = yield* read(web, { follow: true, resume: false })
    yield* cluster.inject(Fault.cut(), log)
    expect((yield* broken.error)._tag).toBe("TransportError")
    const ended = yield* read(web, { follow: true })
    yield* client.delete(Pod, web)
    yield* Fiber.join(ended.fiber)
    expect(yield* cluster.requests({ ...log, where: ({ query }) => "follow" in query })).toHaveLength(2)
  })

  test("since counts back from the clock, rounding up", function* ({ logs, web }) {
    yield* logs.write(web, "old")
    yield* TestClock.adjust("10 seconds")
    yield* logs.write(web, "new")
    yield* TestClock.adjust("1 second")
    expect((yield* read(web, { since: "800 millis", timestamps: true })).lines).toEqual([
      expect.stringMatching(/^1970-01-01T00:00:10\.\d{9}Z new$/),
    ])
  })

  test("writing the log of a Pod or container that does not exist is a defect", function* ({ logs, web }) {
    const exits = yield* Effect.forEach(
      [logs.write({ name: "none" }, "a"), logs.exit(web, { container: "none" })],
      Effect.exit,
    )
    expect(exits.map((exit) => Exit.isFailure(exit) && [...Cause.defects(exit.cause)][0].field)).toEqual([
      "pod",
      "container",
    ])
  })
})

describe("eviction", () => {
  const eviction = { subresource: "eviction" }

  test("a 429 with Retry-After is EvictionBlocked at once", function* ({ cluster, web }) {
    yield* cluster.inject(Fault.throttle({ retryAfterSeconds: 5 }), eviction)
    const { _tag, retryAfterSeconds } = yield* Effect.flip(Pods.evict(web))
    expect([_tag, retryAfterSeconds, (yield* cluster.requests()).length]).toEqual(["EvictionBlocked", 5, 1])
  })

  for (const [name, body] of Object.entries({
    "a stopping server": "The apiserver is shutting down, please try again later.\n",
    "a starting server": "The apiserver hasn't been fully initialized, please try again later.\n",
    "a cache that is being filled": '{"reason":"TooManyRequests","message":"storage is (re)initializing"}',
    "a proxy, with no body": "",
    "a gateway, in JSON of its own": '{"message":"API rate limit exceeded"}',
  })) {
    test(`a 429 from ${name} blocks nothing`, function* ({ cluster, web }) {
      yield* cluster.inject(Fault.respond(429, body), eviction)
      expect((yield* Effect.flip(Pods.evict(web)))._tag).toBe("Throttled")
      yield* cluster.inject(Fault.respond(429, body, { "retry-after": "0" }), eviction)
      yield* Pods.evict(web)
    })
  }

  test("a webhook's 429 is EvictionBlocked, whatever its words", function* ({ cluster, web }) {
    const message = 'admission webhook "drain.example.com" denied the request: too many requests to move this Pod'
    yield* cluster.inject(Fault.respond(429, JSON.stringify({ kind: "Status", code: 429, message })), eviction)
    expect((yield* Effect.flip(Pods.evict(web)))._tag).toBe("EvictionBlocked")
  })

  test("a server that sheds load is asked again, ten times at most", function* ({ cluster, web }) {
    const shed = Fault.respond(429, "Too many requests, please try again later.\n", { "retry-after": "1" })
    yield* cluster.inject(shed, { ...eviction, times: 13 })
    const fiber = yield* Effect.fork(Effect.zipLeft(Effect.flip(Pods.evict(web)), Pods.evict(web)))
    yield* advance("1 minute")
    expect([(yield* Fiber.join(fiber))._tag, (yield* cluster.requests()).length]).toEqual(["Throttled", 14])
  })
})

test("bad input is refused by name, without a request", function* ({ cluster, web }) {
  const logs = (options, ref = web) => Stream.runDrain(Pods.logs(ref, options))
  const remove = (options, resource = ConfigMap) => Collection.delete(resource, options)
  const calls = {
    tail: [logs({ tail: -1 }), logs({ tail: 1.5 })],
    since: [logs({ since: new Date("never") }), logs({ since: 0 }), logs({ since: "2026-01-01" })],
    maxLineBytes: [logs({ maxLineBytes: 0 })],
    name: [logs({}, { name: "a/exec" }), Pods.evict({ name: "" }), Scale.get(Deployment, { name: ".." })],
    gracePeriodSeconds: [Pods.evict(web, { gracePeriodSeconds: -1 })],
    replicas: [-1, 0.5, Number.NaN, 2 ** 31, undefined, "1"].map((count) => Scale.set(Deployment, web, count)),
    duration: ["9 minutes", Number.POSITIVE_INFINITY].map((duration) => ServiceAccounts.token(web, { duration })),
    selector: [undefined, {}, { all: false }, { all: "false" }, { labels: undefined }].map((it) => remove(it)),
    labels: ["", " \t", ",", {}, null, { app: undefined }, { selector: {} }, { selector: { matchLabels: {} } }].flatMap(
      (labels) => [remove({ labels }), remove({ labels, fields: "metadata.name=a" })],
    ),
    fields: ["", " ", ",", {}].flatMap((fields) => [remove({ fields }), remove({ fields, labels: "a" })]),
    all: [remove({ all: true, labels: "a" })],
    namespace: [remove({ all: true, namespace: "" }), remove({ all: true, namespace: "a" }, Kinds.Node)],
  }
  for (const [field, effects] of Object.entries(calls)) {
    const errors = yield* Effect.forEach(effects, Effect.flip)
    expect(errors.map((error) => `${error._tag} ${error.field}`)).toEqual(effects.map(() => `InvalidInput ${field}`))
  }
  expect(yield* cluster.requests()).toEqual([])
})

test("an answer that cannot be read is an error that does not quote it", function* ({ cluster, web }) {
  for (const body of ['{"status":{"token":"s3cret"', '{"status":{"token":"s3cret"}}']) {
    yield* cluster.inject(Fault.respond(201, body), { times: 2 })
    for (const call of [ServiceAccounts.token(web), Scale.get(Deployment, web)]) {
      const error = yield* Effect.flip(call)
      expect([error._tag, `${JSON.stringify(error)}${error.stack}`.includes("s3cret")]).toEqual(["DecodeError", false])
    }
  }
})

test("deleting a collection of definitions renews discovery", function* ({ client }) {
  yield* client.create(Kinds.CustomResourceDefinition, definition("example.com", "Widget"))
  yield* Discovery.resolve("widgets")
  yield* Collection.delete(Kinds.CustomResourceDefinition, { all: true })
  expect((yield* Effect.flip(Discovery.resolve("widgets")))._tag).toBe("UnknownResource")
})

describe("in a reconcile", () => {
  const changes = {
    "a scale": Scale.set(Deployment, { name: "web" }, 5),
    "the deletion of a collection": Collection.delete(Deployment, { all: true }),
  }
  for (const [name, change] of Object.entries(changes)) {
    test(`an apply after ${name} is not skipped on the word of the cache`, function* ({ client, cluster }) {
      const owner = yield* client.create(ConfigMap, { metadata: { name: "a" } })
      const apply = client.apply(Deployment, deployment("web", { replicas: 1 }), { owner })
      const steps = [apply, apply, Effect.zipRight(change, apply)]
      const { ran } = yield* control({
        owns: [Informer.make(Deployment)],
        reconcile: () => Effect.asVoid(steps.shift()),
      })
      const writesAfterEdit = (step) =>
        Effect.gen(function* () {
          yield* cluster.clearRequests
          yield* client.patch(ConfigMap, owner, { type: "merge", body: { data: { step } } })
          yield* ran("1 second")
          return (yield* cluster.requests({ verb: "write", resource: Deployment })).length
        })
      expect(yield* writesAfterEdit("unchanged")).toBe(0)
      yield* cluster.inject(Fault.holdEvents(), { resource: Deployment })
      expect(yield* writesAfterEdit("changed")).toBeGreaterThan(1)
      expect((yield* client.get(Deployment, { name: "web" })).spec.replicas).toBe(1)
    })
  }
})
