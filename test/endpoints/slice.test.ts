import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, onCluster } from "../support/watching.js"
import {
  addresses,
  counted,
  ip,
  leased,
  leave,
  MANAGED_BY,
  ports,
  readSlice,
  reconcile,
  SERVICE_NAME,
  seed,
  sliceIps,
  writesOf,
} from "./fixtures.js"

const test = (name, body) => it.effect(name, onCluster(body))
const { EndpointSlice } = Kinds
const V6 = "2001:db8::1"
const editSlice = (body) =>
  Effect.flatMap(Client, (client) => client.patch(EndpointSlice, { name: "api" }, { type: "merge", body }))

/** Runs one member's pass while another's write of the slice is held up. */
const race = (cluster, verb, slow, quick) =>
  Effect.gen(function* () {
    const held = yield* cluster.inject(Fault.holdRequest(), { verb, resource: EndpointSlice })
    const fiber = yield* Effect.fork(reconcile(slow))
    yield* held.reached
    yield* reconcile(quick)
    yield* held.release
    yield* advance(11)
    yield* Fiber.join(fiber)
  })

describe("the slice", () => {
  test("has the Service's label, the ports, and one endpoint for each address", function* () {
    const place = { nodeName: "n", targetRef: { kind: "Pod", name: "p" } }
    yield* seed([{ addresses: [{ ip: ip(2), ...place }], notReadyAddresses: addresses(3), ports }])
    yield* reconcile(counted(1))
    const slice = yield* readSlice()
    expect([slice.metadata.labels, slice.addressType, slice.ports]).toEqual([
      { [SERVICE_NAME]: "api", [MANAGED_BY]: "effect-kube" },
      "IPv4",
      ports,
    ])
    expect(slice.endpoints).toEqual([
      { addresses: [ip(1)], conditions: { ready: true } },
      { addresses: [ip(2)], conditions: { ready: true }, ...place },
      { addresses: [ip(3)], conditions: { ready: false } },
    ])
  })

  for (const [name, damage] of [
    ["endpoints", { endpoints: [] }],
    ["readiness", { endpoints: [{ addresses: [ip(1)], conditions: { ready: false } }] }],
    ["ports", { ports: [{ port: 1 }] }],
    ["label", { metadata: { labels: { [SERVICE_NAME]: null } } }],
    ["manager", { metadata: { labels: { [MANAGED_BY]: null } } }],
  ]) {
    test(`has its ${name} mended by a pass that leaves the Endpoints alone`, function* ({ cluster }) {
      yield* reconcile(counted(1))
      const good = yield* editSlice({ metadata: { labels: { team: "web" } } })
      yield* editSlice(damage)
      expect(yield* writesOf(cluster, reconcile(counted(1)))).toEqual(["update endpointslices"])
      expect(yield* readSlice()).toMatchObject({ ...good, metadata: { labels: good.metadata.labels } })
    })
  }

  test("keeps the name of a manager that somebody has given it", function* ({ cluster }) {
    yield* reconcile(counted(1))
    yield* editSlice({ metadata: { labels: { [MANAGED_BY]: "example.com" } } })
    expect(yield* writesOf(cluster, reconcile(counted(1)))).toEqual([])
    yield* reconcile(counted(2))
    expect((yield* readSlice()).metadata.labels[MANAGED_BY]).toBe("example.com")
  })

  test("of the API server's own Service names no manager", function* () {
    yield* reconcile(counted(1, { name: "kubernetes" }))
    expect((yield* readSlice("kubernetes")).metadata.labels).toEqual({ [SERVICE_NAME]: "kubernetes" })
  })

  for (const given of [[], [{ port: 80 }]]) {
    test(`is not written again for the way that the server returns ports ${JSON.stringify(given)}`, function* ({
      cluster,
    }) {
      const pass = reconcile(counted(1, { ports: given }))
      yield* pass
      expect(yield* writesOf(cluster, pass)).toEqual([])
    })
  }

  test("is IPv6 while all addresses are, and is created anew when an IPv4 one comes", function* ({ cluster }) {
    yield* reconcile(counted(V6))
    expect([(yield* readSlice()).addressType, yield* sliceIps()]).toEqual(["IPv6", [V6]])
    expect(yield* writesOf(cluster, reconcile(counted(1)))).toEqual([
      "update endpoints",
      "delete endpointslices",
      "create endpointslices",
    ])
    expect([(yield* readSlice()).addressType, yield* sliceIps()]).toEqual(["IPv4", [ip(1)]])
    expect(yield* writesOf(cluster, reconcile(counted(V6)))).toEqual([])
  })

  test("is IPv4 when it is empty", function* () {
    yield* reconcile(counted(V6))
    yield* leave(counted(V6))
    expect((yield* readSlice()).addressType).toBe("IPv4")
  })

  test("that another member creates first is no failure", function* ({ cluster }) {
    yield* race(cluster, "create", counted(1), counted(2))
    expect(yield* sliceIps()).toEqual([ip(1), ip(2)])
    expect(yield* cluster.requests({ verb: "get", resource: Kinds.Endpoints })).toHaveLength(2)
  })

  test("is not set back by a slow member", function* ({ cluster }) {
    yield* reconcile(counted(1))
    yield* race(cluster, "update", counted(2), counted(3))
    expect(yield* sliceIps()).toEqual([1, 2, 3].map(ip))
  })
})

describe("a slice alone", () => {
  const sliceOnly = true

  for (const form of [counted, leased]) {
    test(`serves ${form.name} members, who go quiet and never touch the Endpoints`, function* ({ cluster }) {
      for (const host of [2, 1, 2, 1]) yield* reconcile(form(host, { sliceOnly }))
      expect(yield* sliceIps()).toEqual([ip(1), ip(2)])
      yield* leave(form(1, { sliceOnly }))
      expect(yield* sliceIps()).toEqual([ip(2)])
      expect(yield* cluster.requests({ verb: "write", resource: EndpointSlice })).toHaveLength(3)
      expect(yield* cluster.requests({ resource: Kinds.Endpoints })).toEqual([])
    })
  }

  test("takes in the member that lost the race to create it", function* ({ cluster }) {
    yield* race(cluster, "create", counted(1, { sliceOnly }), counted(2, { sliceOnly }))
    expect(yield* sliceIps()).toEqual([ip(1), ip(2)])
  })

  test("refuses a counted member of the other family, and keeps its own", function* () {
    yield* reconcile(counted(1, { sliceOnly }))
    expect((yield* Effect.flip(reconcile(counted(V6, { sliceOnly })))).field).toBe("ip")
    expect(yield* sliceIps()).toEqual([ip(1)])
  })
})
