import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Exit, Fiber, FiberRef, Layer } from "effect"
import { Client, Informer, Kinds, Kube, LeaderElection } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { currentForcedStop } from "../../src/internal/stopping.js"
import { advance, always } from "../support/watching.js"
import { editLease, lock, onCluster, readLease, stand } from "./stage.js"

const test = (name, body) => it.effect(name, onCluster(body))
const failureOf = ({ fiber }) => Effect.flip(Fiber.join(fiber))
const stop = ({ fiber }) => Effect.zipRight(Fiber.interruptFork(fiber), advance(0))
const holder = Effect.map(readLease, ({ spec }) => spec.holderIdentity.split("_")[0])
const usurp = { spec: { holderIdentity: "rival" } }

/** Work that, like a controller, takes 30 s over a stop unless it is evicted. */
const graceful = Effect.onInterrupt(Effect.never, () =>
  Effect.flatMap(FiberRef.get(currentForcedStop), (eviction) =>
    Effect.interruptible(Effect.race(Effect.sleep("30 seconds"), eviction)).pipe(
      Effect.forkDaemon,
      Effect.flatMap(Fiber.await),
    ),
  ),
)

describe("standing for election", () => {
  test("bad options fail before anything is sent", function* (cluster) {
    const error = yield* Effect.flip(LeaderElection.run(Effect.void, { ...lock, leaseDuration: "5 seconds" }))
    expect(error.message).toBe("Invalid leaseDuration: 5000 ms must be longer than renewDeadline (10000 ms)")
    expect(yield* cluster.requests()).toEqual([])
  })

  test("a standby reads past caches at once and then every 1 to 2.2 periods, and runs nothing", function* (cluster) {
    yield* stand("a")
    const b = yield* stand("b")
    yield* advance(60_000)
    const requests = yield* cluster.requests({ client: "b" })
    const gaps = requests.slice(1).map(({ time }, i) => time - requests[i].time)
    expect(requests[0].time).toBe(0)
    expect(requests.filter(({ verb, query }) => verb !== "get" || "resourceVersion" in query)).toEqual([])
    expect(gaps.filter((gap) => gap < 2000 || gap > 4400)).toEqual([])
    expect(new Set(gaps).size).toBeGreaterThan(10)
    expect([b.began, b.events]).toEqual([undefined, ["observed a"]])
  })

  test("an informer outside the election is warm on a standby, and serves its work after the takeover", function* (cluster) {
    const a = yield* stand("a")
    const leases = yield* Informer.make(Kinds.Lease).pipe(Effect.provide(yield* Layer.build(Kube.layer())))
    const b = yield* stand("b", leases.list)
    expect([b.began, yield* cluster.openRequests({ verb: "watch" })]).toEqual([undefined, 1])
    yield* stop(a)
    yield* advance(4400)
    expect(yield* Fiber.join(b.fiber)).toMatchObject([{ metadata: lock }])
  })

  for (const verb of ["create", "update"]) {
    test(`the slower of two candidates to ${verb} the Lease quietly loses the round`, function* (cluster) {
      if (verb === "update") yield* LeaderElection.run(Effect.void, lock)
      const held = yield* cluster.inject(Fault.holdRequest(), { client: "a", verb })
      const a = yield* stand("a")
      const b = yield* stand("b")
      yield* held.release
      yield* advance(5000)
      expect(yield* cluster.requests({ client: "a", verb })).toMatchObject([{ status: 409 }])
      expect([a.began, a.warnings, b.began]).toEqual([undefined, [], 0])
    })
  }

  test("an acquisition whose answer is lost is confirmed in the next round", function* (cluster) {
    yield* cluster.inject(Fault.loseResponse(), { verb: "create" })
    const a = yield* stand("a")
    expect(a.began).toBeUndefined()
    yield* advance(4400)
    expect(a.events).toEqual(["acquired a"])
    expect((yield* readLease).spec.leaseTransitions).toBe(0)
  })

  test("an acquisition that is interrupted is given back", function* (cluster) {
    yield* cluster.inject(Fault.holdResponse(), { verb: "create" })
    const a = yield* stand("a")
    expect(yield* holder).toBe("a")
    yield* stop(a)
    expect([yield* holder, a.began, a.events]).toEqual(["", undefined, []])
  })

  for (const verb of ["get", "create"]) {
    test(`a candidate that may not ${verb} the Lease says so once, and leads when it may`, function* (cluster) {
      const fault = yield* cluster.inject(Fault.fail(403, { message: "no such role" }), { verb, ...always })
      const a = yield* stand("a")
      yield* advance(20_000)
      expect(a.warnings).toEqual([
        `Cannot ${verb} leases.coordination.k8s.io "lock" in namespace "default": no such role (403 Forbidden). This process cannot hold Lease default/lock until that clears. It needs get, create and update on leases.coordination.k8s.io.`,
      ])
      yield* fault.release
      yield* advance(4400)
      expect(a.events).toEqual(["acquired a"])
    })
  }
})

describe("leading", () => {
  test("the leader renews every period without reading, and reads when its copy is stale", function* (cluster) {
    const a = yield* stand("a")
    yield* advance(5000)
    yield* editLease({ metadata: { labels: { team: "web" } } })
    yield* advance(3000)
    const log = (yield* cluster.requests({ client: "a" })).map(({ time, verb, status }) => `${time} ${verb} ${status}`)
    expect(log).toEqual([
      "0 get 404",
      "0 create 201",
      "2000 update 200",
      "4000 update 200",
      "6000 update 409",
      "6000 get 200",
      "6000 update 200",
      "8000 update 200",
    ])
    expect([(yield* readLease).metadata.labels, a.warnings]).toEqual([{ team: "web" }, []])
  })

  test("a renewal that gets no answer is given up after half the deadline, and the term goes on", function* (cluster) {
    const a = yield* stand("a")
    yield* cluster.inject(Fault.holdResponse(), { verb: "update" })
    yield* advance(20_000)
    expect((yield* cluster.requests({ client: "a", verb: "get" })).map(({ time }) => time)).toEqual([0, 7000])
    expect(a.ended).toBeUndefined()
  })

  test("a deleted Lease comes back without the standby ever starting", function* (cluster) {
    const a = yield* stand("a")
    const b = yield* stand("b")
    const slow = yield* cluster.inject(Fault.refuse(), { client: "a", ...always })
    yield* (yield* Client).delete(Kinds.Lease, lock)
    yield* advance(5000)
    yield* slow.release
    yield* advance(30_000)
    expect([yield* holder, a.ended, b.began, b.events]).toEqual(["a", undefined, undefined, ["observed a"]])
  })
})

describe("losing", () => {
  test("a leader that is cut off stops at its deadline, well before the standby starts", function* (cluster) {
    const a = yield* stand("a", graceful)
    const b = yield* stand("b")
    yield* advance(2000)
    yield* cluster.inject(Fault.refuse(), { client: "a", ...always })
    yield* advance(30_000)
    const error = yield* failureOf(a)
    expect(error).toMatchObject({ _tag: "LeadershipLost", lease: "default/lock", cause: { _tag: "TransportError" } })
    expect(error.message).toMatch(/^Lost Lease default\/lock: it was not renewed in time. Cannot get leases/)
    expect(a).toMatchObject({ ended: 12_000, events: ["acquired a", "lost a"] })
    expect(b.began).toBeGreaterThanOrEqual(17_000)
    expect(b.events).toEqual(["observed a", "acquired b"])
  })

  test("the deadline runs from sending the last good renewal, even while a request hangs", function* (cluster) {
    const a = yield* stand("a")
    const slow = yield* cluster.inject(Fault.holdResponse(), { verb: "update" })
    yield* advance(5000)
    yield* cluster.inject(Fault.holdRequest(), always)
    yield* slow.release
    yield* advance(20_000)
    expect(a.ended).toBe(12_000)
    expect(yield* cluster.openRequests()).toBe(0)
  })

  test("seeing another holder ends the term at once, and leaves the Lease alone", function* () {
    const a = yield* stand("a", graceful)
    const taken = yield* editLease(usurp)
    yield* advance(2000)
    expect((yield* failureOf(a)).message).toBe('Lost Lease default/lock: "rival" holds it now')
    expect(a).toMatchObject({ ended: 2000, events: ["acquired a", "lost a", "observed rival"] })
    expect(yield* readLease).toEqual(taken)
  })

  test("a loss cuts short a graceful stop that has begun", function* () {
    const a = yield* stand("a", graceful)
    yield* stop(a)
    yield* advance(5000)
    yield* editLease(usurp)
    yield* advance(1000)
    expect(a.ended).toBe(6000)
  })

  for (const name of ["lock", "inner"]) {
    test(`work inside two elections is evicted when Lease ${name} is lost`, function* () {
      const a = yield* stand("a", LeaderElection.run(graceful, { name: "inner" }))
      yield* editLease(usurp, { name })
      yield* advance(2000)
      expect(a.ended).toBe(2000)
      expect((yield* failureOf(a)).lease).toBe(`default/${name}`)
    })
  }

  test("work that cannot be interrupted outlives its term, and the failure waits for it", function* (cluster) {
    const a = yield* stand("a", Effect.uninterruptible(Effect.sleep("40 seconds")))
    const b = yield* stand("b")
    yield* cluster.inject(Fault.refuse(), { client: "a", ...always })
    yield* advance(30_000)
    expect([a.events, a.fiber.unsafePoll() ?? null, b.events.at(-1)]).toEqual([
      ["acquired a", "lost a"],
      null,
      "acquired b",
    ])
    yield* advance(10_000)
    expect((yield* failureOf(a))._tag).toBe("LeadershipLost")
  })

  test("work that winds down cleanly leaves the loss as the whole cause, with no interruption", function* () {
    const a = yield* stand("a")
    yield* editLease(usurp)
    yield* advance(2000)
    const { cause } = yield* Fiber.await(a.fiber)
    expect([...Cause.failures(cause), ...Cause.interruptors(cause)]).toMatchObject([{ holder: "rival" }])
  })

  test("a defect while the work winds down is kept beside the loss", function* () {
    const a = yield* stand("a", Effect.ensuring(Effect.never, Effect.die("broken")))
    yield* editLease(usurp)
    yield* advance(2000)
    const { cause } = yield* Fiber.await(a.fiber)
    expect([...Cause.failures(cause), ...Cause.defects(cause)]).toMatchObject([{ holder: "rival" }, "broken"])
  })
})

describe("stopping", () => {
  for (const exit of [Exit.succeed(42), Exit.fail("no"), Exit.die("bug")]) {
    test(`work that ends in ${exit.cause?._tag ?? "success"} gives that result and frees the Lease`, function* () {
      const a = yield* stand("a", exit)
      expect(yield* Fiber.await(a.fiber)).toEqual(exit)
      expect((yield* readLease).spec).toMatchObject({
        holderIdentity: "",
        leaseDurationSeconds: 1,
        leaseTransitions: 0,
      })
      expect(a.events).toEqual(["acquired a", "released a"])
    })
  }

  test("the Lease is renewed while the work winds down, and handed over only then", function* () {
    const a = yield* stand("a", graceful)
    const b = yield* stand("b")
    yield* stop(a)
    yield* advance(34_400)
    expect(a).toMatchObject({ ended: 30_000, events: ["acquired a", "released a"] })
    expect(Exit.isInterrupted(yield* Fiber.await(a.fiber))).toBe(true)
    expect(b.began).toBeGreaterThanOrEqual(30_000)
    expect((yield* readLease).spec.leaseTransitions).toBe(1)
  })

  test("what the work forked or put in its scope ends before the release", function* () {
    const client = yield* Client
    const seen = []
    const look = Effect.map(Effect.provideService(holder, Client, client), (name) => seen.push(name))
    const lingering = Effect.ensuring(Effect.never, Effect.zipRight(Effect.sleep(1000), look))
    yield* stand("a", Effect.all([Effect.fork(lingering), Effect.forkScoped(lingering), Effect.sleep(1)]))
    yield* advance(3000)
    expect([seen, yield* holder]).toEqual([["a", "a"], ""])
  })

  test("a Lease that a fresh read shows to be another's is not released", function* () {
    const a = yield* stand("a")
    const taken = yield* editLease(usurp)
    yield* stop(a)
    expect([yield* readLease, a.events]).toEqual([taken, ["acquired a", "lost a"]])
  })

  test("a release survives a conflict and a second interruption", function* (cluster) {
    const a = yield* stand("a")
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "update" })
    yield* stop(a)
    yield* editLease({ metadata: { labels: { team: "web" } } })
    yield* stop(a)
    yield* held.release
    yield* Fiber.await(a.fiber)
    expect(yield* holder).toBe("")
  })

  test("a release that gets no answer holds up the stop for one request's time, and nothing is left open", function* (cluster) {
    const a = yield* stand("a")
    yield* cluster.inject(Fault.holdRequest(), always)
    yield* stop(a)
    yield* advance(4999)
    expect(a.fiber.unsafePoll()).toBeFalsy()
    yield* advance(1)
    yield* Fiber.await(a.fiber)
    expect(a.warnings).toEqual([expect.stringContaining("left to expire")])
    expect(yield* cluster.openRequests()).toBe(0)
  })

  test("a standby that never wrote stops without a request", function* (cluster) {
    yield* stand("a")
    const b = yield* stand("b")
    yield* cluster.clearRequests
    yield* Fiber.interrupt(b.fiber)
    expect(yield* cluster.requests()).toEqual([])
  })
})
