import { expect, it } from "@effect/vitest"
import { Cause, Effect, Fiber, Option, Schema, Stream } from "effect"
import { Client, CustomResource, Kinds, Resource, Wait, WatchStream } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, create, edit, onCluster, patch, remove } from "../../support/watching.js"
import { sample } from "../../testing/contract/builtIns.js"
import { conditions } from "./readinessCases.js"

const Timer = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Timer",
  plural: "timers",
  spec: Schema.Struct({ seconds: Schema.NumberFromString }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

const start = (wait) => Effect.tap(Effect.fork(wait), () => advance())
const isWaiting = (fiber) => Effect.zipRight(advance(), Effect.map(Fiber.poll(fiber), Option.isNone))
const hasValue = (value) => Wait.until(ConfigMap, { name: "a" }, ({ data }) => data?.value === value)
const setStatus = (resource, ref, status) =>
  Effect.flatMap(Client, (client) =>
    client.patch(resource, ref, { type: "merge", body: { status } }, { subresource: "status" }),
  )
const createJob = (name) => Effect.flatMap(Client, (client) => client.create(...sample("Job", {}, name)))

it.effect(
  "a state that holds already ends the wait at once",
  onCluster(function* ({ cluster }) {
    const made = yield* create("a", { data: { value: "1" } })
    expect(yield* hasValue("1")).toEqual(made)
    expect(yield* cluster.openRequests()).toBe(0)
  }),
)

it.effect(
  "a wait is one list and one watch of one object, which need not exist yet",
  onCluster(function* ({ cluster }) {
    const waiting = yield* start(hasValue("2"))
    yield* advance("4 minutes")
    const requests = yield* cluster.requests()
    expect(requests.map(({ verb }) => verb)).toEqual(["list", "watch"])
    for (const request of requests)
      expect(request).toMatchObject({ namespace: "default", query: { fieldSelector: "metadata.name=a" } })
    yield* create("b", { data: { value: "2" } })
    yield* create("a")
    expect(yield* isWaiting(waiting)).toBe(true)
    yield* Effect.all([edit("a", 2), edit("a", 3)])
    expect((yield* Fiber.join(waiting)).data).toEqual({ value: "2" })
    expect(yield* cluster.openRequests()).toBe(0)
  }),
)

it.effect(
  "a wait outlasts a refusal and an expired watch, and logs them",
  onCluster(function* ({ cluster, log }) {
    yield* create("a")
    yield* cluster.inject(Fault.fail(403), { verb: "list" })
    const waiting = yield* start(hasValue("1"))
    expect(log).toEqual([expect.stringMatching(/^WARN Still waiting for ConfigMap default\/a: .*403/)])
    yield* advance("2 seconds")
    yield* cluster.inject(Fault.expire({ inStream: true }))
    yield* edit("a", 1)
    expect(yield* isWaiting(waiting)).toBe(true)
    yield* advance("10 seconds")
    expect((yield* Fiber.join(waiting)).data).toEqual({ value: "1" })
  }),
)

it.effect(
  "a refusal that lasts 15 seconds is Forbidden, for the list or only for the watch",
  onCluster(function* ({ cluster }) {
    yield* create("a")
    for (const verb of ["watch", "list"]) {
      yield* cluster.inject(Fault.fail(403), { verb, ...always })
      const waiting = yield* start(
        Effect.flip(Wait.allDeleted([{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }])),
      )
      yield* advance("14 seconds")
      expect(yield* isWaiting(waiting)).toBe(true)
      yield* advance("1 second")
      expect(yield* Fiber.join(waiting)).toMatchObject({ _tag: "Forbidden", operation: { verb } })
    }
  }),
)

it.effect(
  "a wait for deletion outlasts a proxy's 404",
  onCluster(function* ({ cluster }) {
    const made = yield* create("a")
    const proxy = yield* cluster.inject(Fault.respond(404, "no route"), always)
    const waiting = yield* start(Wait.deleted(ConfigMap, made))
    yield* advance("5 seconds")
    expect(yield* isWaiting(waiting)).toBe(true)
    yield* proxy.release
    yield* remove("a")
    yield* advance("1 minute")
    expect(yield* isWaiting(waiting)).toBe(false)
  }),
)

it.effect(
  "the caller's timeout closes the watch",
  onCluster(function* ({ cluster }) {
    const waiting = yield* start(Effect.flip(Effect.timeout(hasValue("1"), "1 minute")))
    expect(yield* cluster.openRequests()).toBe(1)
    yield* advance("1 minute")
    expect(yield* Fiber.join(waiting)).toSatisfy(Cause.isTimeoutException)
    expect(yield* cluster.openRequests()).toBe(0)
  }),
)

it.effect(
  "a wait goes through the WatchStream in context, and fails if that ends",
  onCluster(function* () {
    yield* create("a", { data: { value: "1" } })
    const ended = Effect.provideService(hasValue("1"), WatchStream, { watch: () => Stream.empty })
    expect((yield* Effect.flip(ended)).message).toContain("the WatchStream has ended")
  }),
)

it.effect(
  "bad input is refused",
  onCluster(function* () {
    expect(yield* Effect.flip(Wait.deleted(ConfigMap, { name: "" }))).toMatchObject({ field: "name" })
    expect(yield* Effect.flip(Wait.ready(ConfigMap, { name: "a", namespace: "" }))).toMatchObject({
      field: "namespace",
    })
    const partial = Wait.ready(Resource.metadataOnly(Kinds.Pod), { name: "a" })
    expect(yield* Effect.flip(partial)).toMatchObject({ field: "resource" })
    const unknown = Wait.allReady([{ apiVersion: "v1", kind: "Nothing", metadata: { name: "a" } }])
    expect(yield* Effect.flip(unknown)).toMatchObject({ _tag: "UnknownResource", resource: "v1 Nothing" })
  }),
)

it.effect(
  "a resource with conditions waits for Ready, and gives the decoded object",
  onCluster(
    function* () {
      const client = yield* Client
      const timer = yield* client.create(Timer, { metadata: { name: "a" }, spec: { seconds: "5" } })
      const waiting = yield* start(Wait.ready(Timer, timer))
      expect(yield* isWaiting(waiting)).toBe(true)
      const rest = { reason: "Done", message: "", lastTransitionTime: "2026-01-01T00:00:00Z" }
      yield* setStatus(Timer, timer, conditions("Ready", "True", rest))
      expect((yield* Fiber.join(waiting)).spec).toEqual({ seconds: 5 })

      yield* patch("a", { spec: { seconds: "many" } }, Resource.make(Timer))
      const undecodable = yield* Effect.flip(Wait.until(Timer, timer, () => true))
      expect(undecodable).toMatchObject({ _tag: "DecodeError", key: "default/a" })
    },
    { resources: [Timer] },
  ),
)

it.effect(
  "one failure is NotReady at once, while another object is still awaited",
  onCluster(function* ({ cluster }) {
    const jobs = [yield* createJob("slow"), yield* createJob("bad")]
    const waiting = yield* start(Effect.flip(Wait.allReady(jobs)))
    yield* setStatus(Kinds.Job, jobs[1], conditions("Failed", "True", { reason: "DeadlineExceeded", message: "late" }))
    expect((yield* Fiber.join(waiting)).message).toBe(
      'jobs.batch "default/bad" will not become ready (DeadlineExceeded): late',
    )
    expect(yield* cluster.openRequests()).toBe(0)
  }),
)

it.effect(
  "an object that is deleted is NotReady, while a name waits for the next object",
  onCluster(function* () {
    const job = yield* createJob("a")
    const byObject = yield* start(Effect.flip(Wait.ready(Kinds.Job, job)))
    const byName = yield* start(Wait.ready(Kinds.Job, { name: "a" }))
    yield* (yield* Client).delete(Kinds.Job, job, { propagation: "Background" })
    expect(yield* Fiber.join(byObject)).toMatchObject({ _tag: "NotReady", reason: "Deleted" })
    const next = yield* setStatus(Kinds.Job, yield* createJob("a"), conditions("Complete"))
    expect(yield* Fiber.join(byName)).toEqual(next)
    expect((yield* Effect.flip(Wait.ready(Kinds.Job, job))).detail).toBe("another object has taken its name")
  }),
)

it.effect(
  "a wait for deletion lasts while a finalizer holds the object",
  onCluster(function* () {
    const held = yield* create("a", { metadata: { finalizers: ["example.com/hold"] } })
    yield* remove("a")
    const waiting = yield* start(Wait.deleted(ConfigMap, held))
    expect(yield* isWaiting(waiting)).toBe(true)
    yield* patch("a", { metadata: { finalizers: null } })
    expect(yield* isWaiting(waiting)).toBe(false)
  }),
)

it.effect(
  "a wait for deletion ends when the uid is gone, even if the watch missed it",
  onCluster(function* ({ cluster }) {
    const first = yield* create("a")
    const byName = yield* start(Wait.deleted(ConfigMap, { name: "a" }))
    yield* cluster.inject(Fault.expire({ inStream: true }))
    yield* Effect.all([remove("a"), create("a")])
    expect(yield* isWaiting(byName)).toBe(true)
    yield* advance("2 seconds")
    const others = [Wait.deleted(ConfigMap, first), Wait.deleted(ConfigMap, { name: "b" }), Wait.deleted(Timer, first)]
    expect(yield* Effect.all([Fiber.join(byName), ...others])).toHaveLength(4)
  }),
)
