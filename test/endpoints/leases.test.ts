import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, onCluster } from "../support/watching.js"
import {
  ip,
  leased,
  leave,
  ports,
  readEndpoints,
  reconcile,
  SKIP_MIRROR,
  seed,
  sliceIps,
  subset,
  writesOf,
} from "./fixtures.js"

const test = (name, body) => it.effect(name, onCluster(body))
const { Lease } = Kinds
const leases = Effect.flatMap(Client, (client) => Effect.map(client.list(Lease), ({ items }) => items))
const holders = Effect.map(leases, (items) => items.map(({ spec }) => spec.holderIdentity))

describe("a pass in the lease form", () => {
  test("first renews a Lease of its own, for 15 s", function* ({ cluster }) {
    const pass = writesOf(cluster, reconcile(leased(1)))
    expect(yield* pass).toEqual(["patch leases", "create endpoints", "create endpointslices"])
    yield* advance(10_000)
    expect(yield* pass).toEqual(["patch leases"])
    expect(yield* leases).toMatchObject([
      {
        metadata: { name: "api.member.192-0-2-1", labels: { "effect-kube/member-of": "api" } },
        spec: { holderIdentity: ip(1), leaseDurationSeconds: 15, renewTime: "1970-01-01T00:00:10.000000Z" },
      },
    ])
  })

  test("spells out an IPv6 address in the Lease's name", function* () {
    yield* reconcile(leased("2001:db8::"))
    expect(yield* leases).toMatchObject([{ metadata: { name: "api.member.2001-db8-0-0-0-0-0-0" } }])
  })

  test("lists exactly the live members of its own Service, sorted", function* () {
    yield* seed([subset(9)])
    yield* reconcile(leased(7, { name: "other" }))
    yield* reconcile(leased(2))
    yield* reconcile(leased(3, { lease: { duration: "1 minute" } }))
    yield* advance(14_999)
    expect(yield* reconcile(leased(10))).toEqual([10, 2, 3].map(ip))
    yield* advance(1)
    yield* reconcile(leased(10))
    expect([(yield* readEndpoints()).subsets, yield* sliceIps()]).toEqual([[subset(10, 3)], [ip(10), ip(3)]])
  })

  test("does not write the same set in another order", function* ({ cluster }) {
    for (const host of [1, 2]) yield* reconcile(leased(host))
    yield* (yield* Client).update(Kinds.Endpoints, { ...(yield* readEndpoints()), subsets: [subset(2, 1)] })
    expect(yield* writesOf(cluster, reconcile(leased(1)))).toEqual(["patch leases"])
  })

  for (const [name, found] of [
    ["two subsets", [subset(1), subset(2)]],
    ["other ports", [{ ...subset(1), ports: [{ ...ports[0], port: 1 }] }]],
  ]) {
    test(`mends ${name} and the label`, function* () {
      yield* seed(found, {})
      yield* reconcile(leased(1))
      const mended = { metadata: { labels: { [SKIP_MIRROR]: "true" } }, subsets: [subset(1)] }
      expect(yield* readEndpoints()).toMatchObject(mended)
    })
  }

  test("passes over a Lease that holds no usable address", function* () {
    yield* reconcile(leased(2))
    const [lease] = yield* leases
    for (const holderIdentity of ["nonsense", "127.0.0.1"]) {
      yield* (yield* Client).patch(Lease, lease, { type: "merge", body: { spec: { holderIdentity } } })
      expect(yield* reconcile(leased(1))).toEqual([ip(1)])
    }
  })

  test("fails and erases nothing when it finds no live Lease", function* ({ cluster }) {
    const before = yield* seed([subset(1, 2)])
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
    const fiber = yield* Effect.fork(Effect.flip(reconcile(leased(1))))
    yield* held.reached
    yield* advance(15_000)
    yield* held.release
    expect(yield* Fiber.join(fiber)).toMatchObject({ _tag: "NoLiveMembers", namespace: "default", name: "api" })
    expect(yield* readEndpoints()).toEqual(before)
  })

  test("does not undo a newer view with its own older one", function* ({ cluster }) {
    yield* seed([])
    const held = yield* cluster.inject(Fault.holdResponse(), { verb: "list" })
    const slow = yield* Effect.fork(reconcile(leased(1)))
    yield* held.reached
    yield* reconcile(leased(2))
    yield* held.release
    yield* advance(11)
    expect(yield* Fiber.join(slow)).toEqual([ip(1), ip(2)])
  })

  test("deletes a crashed member's Lease an hour after it lapsed", function* () {
    yield* reconcile(leased(2))
    yield* advance(3_614_999)
    yield* reconcile(leased(1))
    expect(yield* holders).toEqual([ip(1), ip(2)])
    yield* advance(1)
    yield* reconcile(leased(1))
    expect(yield* holders).toEqual([ip(1)])
  })
})

test("leaving deletes the own Lease and passes once more, and the last member leaves no subset", function* () {
  for (const host of [1, 2]) yield* reconcile(leased(host))
  yield* leave(leased(1, { ports: [{ port: 1 }] }))
  expect([yield* holders, (yield* readEndpoints()).subsets]).toEqual([[ip(2)], [subset(2)]])
  yield* leave(leased(2))
  yield* leave(leased(2))
  expect([yield* holders, (yield* readEndpoints()).subsets ?? [], yield* sliceIps()]).toEqual([[], [], []])
})
