import { HttpClient } from "@effect/platform/HttpClient"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Redacted } from "effect"
import { Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { until } from "../support/until.js"
import { counted, ip, leased, leave, readEndpoints, readSlice, reconcile, sliceIps } from "./fixtures.js"

// The server only writes this address into default/kubernetes. Nothing connects to it.
const apiServerFlags = [
  "--endpoint-reconciler-type=master-count",
  "--apiserver-count=3",
  `--advertise-address=${ip(1)}`,
]

/** What we have sent to Endpoints and slices. The server drops a write that changes nothing, so versions would not show it. */
const sent = []
const spy = {
  name: "spy",
  aroundRequest: (request, next) => {
    if (request.verb !== "get" && request.resource.kind !== Kinds.Lease.kind) sent.push(request.verb)
    return next(request)
  },
}
const writesOf = (effect) =>
  Effect.suspend(() => Effect.map(Effect.zipLeft(Effect.succeed(sent.length), effect), (from) => sent.slice(from)))

/** How often anybody has read a slice. A pass of the server's own reconciler ends with one such read. */
const sliceReads = Effect.gen(function* () {
  const { server, token } = yield* ControlPlane
  const headers = { authorization: `Bearer ${Redacted.value(token)}` }
  const metrics = yield* (yield* (yield* HttpClient).get(`${server}/metrics`, { headers })).text
  return Number(/^apiserver_request_total\{code="200".*"endpointslices".*verb="GET".*\} (\d+)$/m.exec(metrics)[1])
})

const Live = Layer.provideMerge(Kube.layer({ plugins: [spy] }), ControlPlane.layer({ apiServerFlags }))

layer(Live, { excludeTestServices: true, timeout: "2 minutes" })("endpoints on a real server", (it) => {
  it.effect("our members share default/kubernetes with the server's own reconciler, and neither rewrites it", () =>
    Effect.gen(function* () {
      const name = "kubernetes"
      const both = Effect.all([readEndpoints(name), readSlice(name)])
      const [{ subsets }] = yield* until("the server has published itself", both)
      const member = (host) => counted(host, { name, ports: subsets[0].ports })
      const ourPasses = writesOf(Effect.forEach([member(2), member(10)], reconcile))
      const all = [1, 10, 2].map(ip)

      yield* ourPasses
      expect(yield* sliceIps(name)).toEqual(all)
      const asWeLeftThem = yield* both
      yield* Effect.sleep(200)
      const reads = yield* sliceReads
      yield* until(
        "the server has passed",
        Effect.delay(
          Effect.map(sliceReads, (now) => now > reads),
          500,
        ),
      )
      yield* Effect.sleep(500)
      expect(yield* both).toEqual(asWeLeftThem)

      yield* leave(member(1))
      yield* until(
        "the server has put itself back",
        Effect.map(sliceIps(name), (ips) => ips.includes(ip(1))),
      )
      expect([yield* ourPasses, yield* sliceIps(name)]).toEqual([[], all])
    }),
  )

  const V6 = ["2001:DB8::3", "2001:db8:0::1", "2001:db8::2"]
  const several = [
    { name: "web", port: 80, appProtocol: "http" },
    { name: "dns", port: 53, protocol: "UDP" },
  ]
  for (const form of [counted, leased]) {
    for (const [label, hosts, options] of [
      ["unnamed-port", [3, 1, 2], { ports: [{ port: 80 }] }],
      ["no-ports", [3, 1, 2], { ports: [] }],
      ["ipv6", V6, { ports: several }],
      ["slice-only", [3, 1, 2], { ports: [{ port: 80 }], sliceOnly: true }],
    ]) {
      const name = `${form.name}-${label}`
      it.effect(`three members write once each, go quiet and leave: ${name}`, () =>
        Effect.gen(function* () {
          const members = hosts.map((host) => form(host, { name, ...(form === counted && { count: 4 }), ...options }))
          const all = (step) => writesOf(Effect.forEach(members, step))
          expect(yield* all(reconcile)).toHaveLength(options.sliceOnly ? 3 : 6)
          expect(yield* sliceIps(name)).toEqual([1, 2, 3].map((n) => (hosts === V6 ? `2001:db8::${n}` : ip(n))))
          expect(yield* all(reconcile)).toEqual([])
          yield* all(leave)
          expect([yield* sliceIps(name), yield* all(leave)]).toEqual([[], []])
        }),
      )
    }
  }

  it.effect("a slice changes its address family by being created again", () =>
    Effect.gen(function* () {
      yield* reconcile(counted(V6[0]))
      expect(yield* writesOf(reconcile(counted(1)))).toEqual(["update", "delete", "create"])
      expect([(yield* readSlice()).addressType, yield* writesOf(reconcile(counted(V6[0])))]).toEqual(["IPv4", []])
    }),
  )
})
