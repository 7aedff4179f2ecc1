import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, onCluster } from "../support/watching.js"
import {
  addresses,
  counted,
  ip,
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
const { Endpoints } = Kinds
const http = { name: "http", port: 80, protocol: "TCP" }
const withPort = (change) => [{ ...subset(1), ports: [{ ...ports[0], ...change }] }]

describe("a pass in the count form", () => {
  test("creates a missing Endpoints with its own address and the ports", function* () {
    expect(yield* reconcile(counted(1))).toEqual([ip(1)])
    const { metadata, subsets } = yield* readEndpoints()
    expect([metadata.labels, subsets]).toEqual([{ [SKIP_MIRROR]: "true" }, [subset(1)]])
  })

  for (const [name, found, expected, options] of [
    ["fills an Endpoints that has no subset", [], subset(1), { enforcePorts: false }],
    ["replaces two subsets with its own address", [subset(1, 2), { ...subset(3), ports: [http] }], subset(1)],
    ["adds its own address, removes duplicates and sorts", [subset(2, 10, 2)], subset(1, 10, 2)],
    ["makes room for its own address", [subset(2, 3, 4)], subset(1, 3, 4)],
    ["trims addresses beyond the count", [subset(1, 2, 3, 4, 5)], subset(1, 4, 5)],
    ["replaces a port of another name", withPort({ name: "tls" }), subset(1)],
    ["replaces a port of another number", withPort({ port: 8443 }), subset(1)],
    ["replaces a port of another protocol", withPort({ protocol: "UDP" }), subset(1)],
    ["replaces a port of another appProtocol", withPort({ appProtocol: "h2" }), subset(1)],
    ["makes its own address ready", [{ ...subset(2), notReadyAddresses: addresses(1) }], subset(1, 2)],
    [
      "joins without touching ports that it does not enforce",
      [{ ...subset(2), ports: [http] }],
      { ...subset(1, 2), ports: [http] },
      { enforcePorts: false },
    ],
  ]) {
    test(`${name}, and then has nothing to write`, function* ({ cluster }) {
      yield* seed(found)
      const pass = writesOf(cluster, reconcile(counted(1, options)))
      expect(yield* pass).toEqual(["update endpoints", "create endpointslices"])
      expect((yield* readEndpoints()).subsets).toEqual([expected])
      expect(yield* pass).toEqual([])
    })
  }

  for (const labels of [{}, { [SKIP_MIRROR]: "false" }]) {
    test(`sets the label that stops mirroring over ${JSON.stringify(labels)}`, function* () {
      yield* seed([subset(2, 1)], { labels })
      yield* reconcile(counted(1))
      const { metadata, subsets } = yield* readEndpoints()
      expect([metadata.labels, subsets]).toEqual([{ [SKIP_MIRROR]: "true" }, [subset(2, 1)]])
    })
  }

  test("mends addresses, ports and label in one write that has the version read and keeps the rest", function* ({
    cluster,
  }) {
    const marks = { labels: { team: "web" }, annotations: { a: "b" } }
    const { resourceVersion } = (yield* seed([{ ...subset(2), ports: [http] }], marks)).metadata
    yield* reconcile(counted(1))
    expect(yield* cluster.requests({ verb: "update" })).toMatchObject([{ body: { metadata: { resourceVersion } } }])
    expect(yield* readEndpoints()).toMatchObject({
      metadata: { ...marks, labels: { team: "web", [SKIP_MIRROR]: "true" } },
      subsets: [subset(1, 2)],
    })
  })

  for (const [name, found, options] of [
    ["fewer addresses than the count", [subset(1, 2)]],
    ["as many as the count, unsorted", [subset(3, 1, 2)]],
    ["other ports that it does not enforce", withPort({ port: 1 }), { enforcePorts: false }],
    ["the protocol that the server filled in", [subset(1)], { ports: [{ name: "https", port: 443 }] }],
    ["its ports in another order", [{ ...subset(1), ports: [http, ...ports] }], { ports: [...ports, http] }],
    ["its IPv6 address spelled another way", [subset("2001:db8:0::1")], { ip: "2001:DB8::0:1" }],
    ["the IPv4 address that its own maps", [subset(1)], { ip: "::ffff:192.0.2.1" }],
  ]) {
    test(`leaves the Endpoints alone for ${name}, and still sees to the slice`, function* ({ cluster }) {
      yield* seed(found)
      expect(yield* writesOf(cluster, reconcile(counted(1, options)))).toEqual(["create endpointslices"])
    })
  }
})

describe("a pass that meets trouble", () => {
  for (const resource of [Endpoints, Kinds.EndpointSlice]) {
    test(`writes nothing if it cannot read the ${resource.kind}`, function* ({ cluster }) {
      yield* cluster.inject(Fault.fail(500), { verb: "get", resource })
      expect((yield* Effect.flip(reconcile(counted(1))))._tag).toBe("ServerError")
      expect(yield* cluster.requests({ verb: "write" })).toEqual([])
    })
  }

  for (const verb of ["create", "update"]) {
    test(`decides again when another member is first to ${verb}`, function* ({ cluster }) {
      if (verb === "update") yield* seed([])
      const held = yield* cluster.inject(Fault.holdRequest(), { verb, resource: Endpoints })
      const slow = yield* Effect.fork(reconcile(counted(1)))
      yield* held.reached
      yield* reconcile(counted(2))
      yield* held.release
      yield* advance(11)
      expect([yield* Fiber.join(slow), yield* sliceIps()]).toEqual(Array(2).fill([ip(1), ip(2)]))
    })
  }

  for (const [name, step] of [
    ["joining", reconcile(counted(2))],
    ["leaving", leave(counted(1))],
  ]) {
    test(`gives up ${name} after 4 conflicts, 10, 50 and 250 ms apart plus up to a tenth`, function* ({ cluster }) {
      yield* seed([subset(1)])
      yield* cluster.inject(Fault.fail(409), { verb: "update", ...always })
      const fiber = yield* Effect.fork(Effect.flip(step))
      yield* advance(10_000)
      expect((yield* Fiber.join(fiber))._tag).toBe("Conflict")
      const times = (yield* cluster.requests({ verb: "update" })).map(({ time }) => time)
      const stretches = times.slice(1).map((time, i) => (time - times[i]) / (10 * 5 ** i))
      expect(stretches.map((stretch) => stretch >= 1 && stretch <= 1.1)).toEqual([true, true, true])
    })
  }
})

describe("leaving", () => {
  test("takes out its own address alone, from both objects", function* () {
    yield* seed([subset(1, 2, 3)])
    yield* leave(counted(2))
    expect([(yield* readEndpoints()).subsets, yield* sliceIps()]).toEqual([[subset(1, 3)], [ip(1), ip(3)]])
  })

  test("as the last member leaves no subset, and does it once", function* ({ cluster }) {
    yield* reconcile(counted(1))
    yield* leave(counted(1))
    expect([(yield* readEndpoints()).subsets ?? [], yield* sliceIps()]).toEqual([[], []])
    expect(yield* writesOf(cluster, leave(counted(1)))).toEqual([])
  })

  test("creates nothing where there is no Endpoints", function* ({ cluster }) {
    expect(yield* writesOf(cluster, leave(counted(1)))).toEqual([])
  })

  test("writes nothing when it is not listed", function* ({ cluster }) {
    yield* reconcile(counted(2))
    expect(yield* writesOf(cluster, leave(counted(1)))).toEqual([])
  })

  test("does not bring back an Endpoints that is deleted meanwhile", function* ({ cluster }) {
    yield* seed([subset(1, 2)])
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "update" })
    const leaving = yield* Effect.fork(leave(counted(1)))
    yield* held.reached
    yield* (yield* Client).delete(Endpoints, { name: "api" })
    yield* held.release
    yield* advance(11)
    yield* Fiber.join(leaving)
    expect((yield* Effect.flip(readEndpoints()))._tag).toBe("NotFound")
  })
})
