import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { Client, EndpointReconciler, Kinds, Kube } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, onCluster } from "../support/watching.js"
import { counted, ip, leased, ports, readEndpoints, reconcile, run, seed, sliceIps, subset } from "./fixtures.js"

const test = (name, body) => it.effect(name, onCluster(body))
const { Endpoints } = Kinds
const start = (...args) => Effect.tap(Effect.forkScoped(run(...args)), () => advance())
const stop = (fiber) => Effect.zipRight(Fiber.interruptFork(fiber), advance())
const passTimes = (cluster) =>
  Effect.map(cluster.requests({ verb: "get", resource: Endpoints }), (reads) => reads.map(({ time }) => time))

describe("members that run", () => {
  for (const [form, options] of [
    [counted, { count: 4 }],
    [leased, {}],
  ]) {
    test(`cause three writes and then none, if three ${form.name} ones start one after another`, function* ({
      cluster,
    }) {
      for (const host of [3, 1, 2]) {
        yield* start(form(host, options))
        yield* advance(1000)
      }
      yield* advance(60_000)
      for (const resource of [Endpoints, Kinds.EndpointSlice]) {
        const writes = yield* cluster.requests({ verb: "write", resource })
        expect(writes.map(({ time }) => time)).toEqual([0, 1000, 2000])
      }
      expect(yield* passTimes(cluster)).toHaveLength(21)
      expect((yield* readEndpoints()).subsets).toEqual([subset(1, 2, 3)])
    })
  }

  test("list a crashed member until its successor needs the place, and then settle", function* ({ cluster }) {
    yield* reconcile(counted(1))
    for (const host of [2, 3]) yield* start(counted(host))
    yield* advance(30_000)
    expect(yield* sliceIps()).toEqual([1, 2, 3].map(ip))
    yield* start(counted(25))
    yield* advance(30_000)
    yield* cluster.clearRequests
    yield* advance(30_000)
    expect([yield* sliceIps(), yield* cluster.requests({ verb: "write" })]).toEqual([[2, 25, 3].map(ip), []])
  })
})

describe("running", () => {
  test("passes at once and then every 10 s, leaves when stopped, and passes no more", function* ({ cluster }) {
    const member = yield* start(counted(1))
    yield* advance(25_000)
    yield* Fiber.interrupt(member)
    yield* advance(60_000)
    expect([yield* passTimes(cluster), yield* sliceIps()]).toEqual([[0, 10_000, 20_000, 25_000], []])
  })

  for (const [name, enforcePorts, expected] of [
    ["on the first pass only", undefined, [443, 1]],
    ["on every pass if asked", true, [443, 443]],
    ["never if asked", false, [1, 1]],
  ]) {
    test(`enforces the ports ${name}`, function* () {
      const others = [{ ...subset(1), ports: [{ ...ports[0], port: 1 }] }]
      const port = Effect.map(readEndpoints(), ({ subsets }) => subsets[0].ports[0].port)
      yield* seed(others)
      yield* start(counted(1, { enforcePorts }))
      const first = yield* port
      yield* (yield* Client).update(Endpoints, { ...(yield* readEndpoints()), subsets: others })
      yield* advance(10_000)
      expect([first, yield* port]).toEqual(expected)
    })
  }

  test("warns of a failed pass, and enforces the ports on the next", function* ({ cluster, log }) {
    yield* seed([{ ...subset(1), ports: [{ port: 1 }] }])
    yield* cluster.inject(Fault.fail(403))
    yield* start(counted(1), { interval: "1 second" })
    yield* advance(1000)
    expect(log).toEqual([expect.stringMatching(/^WARN Member 192.0.2.1 of default\/api failed a pass: .*403/)])
    expect((yield* readEndpoints()).subsets).toEqual([subset(1)])
  })

  test("fails when the server finds the member's object invalid", function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(422), { verb: "create" })
    expect((yield* Effect.flip(run(counted(1))))._tag).toBe("Invalid")
  })

  test("lets a pass end before it leaves, however often it is interrupted", function* ({ cluster, log }) {
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "create" })
    const member = yield* start(counted(1))
    yield* stop(member)
    yield* stop(member)
    expect([(yield* passTimes(cluster)).length, yield* cluster.openRequests()]).toEqual([1, 1])
    yield* held.release
    yield* Fiber.await(member)
    const writes = yield* cluster.requests({ verb: "write", resource: Endpoints })
    expect([writes.map(({ status }) => status), yield* sliceIps(), log]).toEqual([[201, 200], [], []])
  })

  test("finishes leaving though it is interrupted again", function* ({ cluster }) {
    const member = yield* start(counted(1))
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "update" })
    yield* stop(member)
    yield* stop(member)
    yield* held.release
    yield* Fiber.await(member)
    expect(yield* sliceIps()).toEqual([])
  })

  test("gives a silent server 10 s for a pass and 10 s for leaving", function* ({ cluster, log }) {
    yield* cluster.inject(Fault.holdRequest(), always)
    const member = yield* start(counted(1))
    yield* stop(member)
    yield* advance(19_999)
    expect(member.unsafePoll()).toBeFalsy()
    yield* advance(1)
    yield* Fiber.await(member)
    expect(log).toEqual([expect.stringMatching(/could not leave: .*gave up after 10 s/)])
    expect(yield* cluster.openRequests()).toBe(0)
  })
})

test("another EndpointReconciler can wrap the bundled one and take its place", function* ({ cluster }) {
  const slicesOnly = Layer.effect(
    EndpointReconciler,
    Effect.map(EndpointReconciler, (inner) => ({
      ...inner,
      run: (member) => inner.run({ ...member, sliceOnly: true }),
    })),
  )
  yield* Effect.provide(start(counted(1)), Layer.provideMerge(slicesOnly, Kube.layer()))
  expect([yield* sliceIps(), yield* cluster.requests({ resource: Endpoints })]).toEqual([[ip(1)], []])
})
