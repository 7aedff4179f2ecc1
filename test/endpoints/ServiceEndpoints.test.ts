import { describe, expect, it } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Client, Kinds, ServiceEndpoints } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { usableEndpoints } from "../../src/endpoints/usable.js"
import { advance, always, onCluster, record } from "../support/watching.js"
import { counted, DRAINING, ip, leave, putSlice, reconcile, slice } from "./fixtures.js"

const at = (...hosts) => hosts.map((host) => `${ip(host)}:8080`)
const addressesOf = (endpoints) => endpoints.map(({ address }) => address)
const v6 = { addressType: "IPv6" }

describe("the usable endpoints", () => {
  it.each([
    ["are ready unless they say not", [slice("a", [[1, {}], [2, { ready: false }], 3])], at(1, 3)],
    ["leave out a terminating one while another is ready", [slice("a", [[1, DRAINING]]), slice("b", [2])], at(2)],
    [
      "are the terminating ones that serve when none is ready",
      [
        slice("a", [
          [1, DRAINING],
          [2, { ...DRAINING, serving: false }],
          [3, { ready: false, serving: true }],
          [4, { ready: false, terminating: true }],
        ]),
      ],
      at(1, 4),
    ],
    ["come once each, sorted", [slice("a", [3, 2]), slice("b", [2, 1])], at(1, 2, 3)],
    ["count a ready copy beside one that is not", [slice("a", [[1, DRAINING], 2]), slice("b", [1])], at(1, 2)],
    ["take only the first address", [slice("a", [[1, {}, { addresses: [ip(1), ip(2)] }]])], at(1)],
    [
      "have the port of their own slice",
      [
        slice("a", [1]),
        slice("b", [1], {
          ports: [
            { name: "metrics", port: 1 },
            { name: "http", port: 2 },
          ],
        }),
      ],
      [`${ip(1)}:2`, ...at(1)],
    ],
    [
      "are not in slices that lack the port or its number",
      [slice("a", [1], { ports: null }), slice("b", [2], { ports: [{ name: "http" }] }), slice("c", [[3, DRAINING]])],
      at(3),
    ],
    ["are not names", [slice("a", ["example.com", 1], { addressType: "FQDN" })], []],
    ["are not in a slice whose endpoints are null", [{ ...slice("a", []), endpoints: null }], []],
    [
      "have one spelling of an IPv6 address",
      [slice("a", ["2001:DB8:0::1"], v6), slice("b", ["2001:db8::1"], v6), slice("c", [1])],
      [...at(1), "[2001:db8::1]:8080"],
    ],
  ])("%s", (_, slices, expected) => expect(addressesOf(usableEndpoints(slices, "http"))).toEqual(expected))

  it("of one family fall back to its own terminating ones", () => {
    const slices = [slice("a", [[1, DRAINING]]), slice("b", ["2001:db8::1"], v6)]
    expect(usableEndpoints(slices, "http", "IPv4")).toMatchObject([{ ip: ip(1), terminating: true }])
  })
})

describe("watching a Service's endpoints", () => {
  const watch = (options) => ServiceEndpoints.watch({ name: "web", port: "http", ...options })
  const put = (...args) => Effect.zipRight(putSlice(...args), advance())
  const test = (name, body) => it.effect(name, onCluster(body))

  test("begins with an empty list, and gives another only when the list changes", function* () {
    const seen = yield* record(watch())
    yield* put("other", [9], { service: "other" })
    yield* put("a", [1, 2])
    yield* put("a", [2, 1, [3, { ready: false }]])
    yield* put("b", [2])
    yield* put("a", [1])
    yield* put("a", [[1, DRAINING]])
    yield* Effect.zipRight((yield* Client).delete(Kinds.EndpointSlice, { name: "b" }), advance())
    expect(seen.map(addressesOf)).toEqual([[], at(1, 2), at(2), at(1)])
  })

  test("tells of a new zone or node", function* () {
    yield* put("a", [1])
    const seen = yield* record(watch())
    yield* put("a", [[1, {}, { zone: "east", nodeName: "n" }]])
    const endpoint = { ip: ip(1), port: 8080, address: at(1)[0], family: "IPv4", terminating: false }
    expect(seen).toEqual([[endpoint], [{ ...endpoint, zone: "east", nodeName: "n" }]])
  })

  test("gives no list while the first is refused, and none for an outage", function* ({ cluster }) {
    yield* put("a", [1])
    yield* cluster.inject(Fault.fail(403), { verb: "list", ...always })
    const seen = yield* record(watch())
    yield* advance("5 seconds")
    expect(seen).toEqual([])
    yield* Effect.zipRight(cluster.heal, advance("1 minute"))
    yield* cluster.inject(Fault.refuse(), { times: 2 })
    yield* Effect.zipRight(cluster.inject(Fault.cut()), advance("2 minutes"))
    expect(seen.map(addressesOf)).toEqual([at(1)])
  })

  test("never brings back an endpoint from a replayed event or a stale list", function* ({ cluster }) {
    yield* put("a", [1, 2])
    const old = yield* cluster.version
    const seen = yield* record(watch())
    yield* put("a", [1, 2, 3])
    yield* put("a", [1])
    yield* cluster.inject(Fault.replay(2))
    yield* cluster.inject(Fault.staleList(old), { verb: "list" })
    yield* cluster.inject(Fault.expire(), { verb: "watch" })
    yield* Effect.zipRight(cluster.inject(Fault.cut()), advance("2 minutes"))
    expect((yield* cluster.requests({ verb: "list" })).length).toBeGreaterThan(2)
    expect(seen.map(addressesOf)).toEqual([at(1, 2), at(1, 2, 3), at(1)])
  })

  test("follows the members of an EndpointReconciler on an unnamed port", function* () {
    const member = (host) => counted(host, { name: "web", ports: [{ port: 8080 }] })
    const seen = yield* record(watch({ port: undefined }))
    for (const step of [reconcile(member(1)), reconcile(member(2)), leave(member(1))])
      yield* Effect.zipRight(step, advance())
    expect(seen.map(addressesOf)).toEqual([[], at(1), at(1, 2), at(2)])
  })

  test("warns once of a port that the slices lack, and closes its watch at the end", function* ({ cluster, log }) {
    yield* put("a", [1])
    yield* Effect.scoped(Effect.zipRight(record(watch({ port: "htp" })), put("a", [2])))
    expect(log).toEqual(['WARN Nothing to route to: the endpoints of default/web have no port "htp", only "http"'])
    yield* advance()
    expect(yield* cluster.openRequests({ verb: "watch" })).toBe(0)
  })

  for (const [field, value] of [
    ["name", ""],
    ["namespace", ""],
    ["port", 80],
    ["port", undefined],
    ["family", "ipv4"],
  ])
    test(`refuses the ${field} ${JSON.stringify(value)}`, function* () {
      yield* put("a", [1])
      const error = yield* Effect.flip(Stream.runHead(watch({ [field]: value })))
      expect(error).toMatchObject({ _tag: "InvalidInput", field })
    })
})
