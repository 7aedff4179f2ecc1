import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Stream } from "effect"
import { Client, Kinds, Kube, ServiceEndpoints } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { until } from "../support/until.js"
import { counted, DRAINING, ip, leave, MANAGED_BY, putSlice, readSlice, reconcile } from "./fixtures.js"

/** Gives a function that runs a step, and gives the one list that follows it. */
const follow = (options) =>
  Effect.gen(function* () {
    const seen = []
    const note = (endpoints) => Effect.sync(() => seen.push(endpoints.map(({ address }) => address)))
    yield* Effect.forkScoped(Stream.runForEach(ServiceEndpoints.watch(options), note))
    const arrived = until(
      "a list has come",
      Effect.sync(() => seen.length > 0),
    )
    return (...steps) => Effect.map(Effect.all([...steps, arrived]), () => seen.splice(0))
  })

const Live = Layer.provideMerge(Kube.layer(), ControlPlane.layer())

layer(Live, { excludeTestServices: true, timeout: "2 minutes" })("a Service's endpoints on a real server", (it) => {
  it.effect("are merged over slices of both families, and fall back to terminating ones", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const after = yield* follow({ name: "web", port: "http" })
      const [one, two, six] = [`${ip(1)}:8080`, `${ip(2)}:8080`, "[2001:db8::1]:8080"]
      expect(yield* after()).toEqual([[]])
      expect(yield* after(putSlice("a", [1, 2]))).toEqual([[one, two]])
      const silent = [
        putSlice("b", [2]),
        putSlice("a", [1]),
        putSlice("names", ["example.com"], { addressType: "FQDN" }),
        putSlice("empty", [], { ports: [] }),
      ]
      expect(yield* after(...silent, putSlice("c", ["2001:db8::1"], { addressType: "IPv6" }))).toEqual([
        [one, two, six],
      ])
      expect(yield* after(putSlice("a", [[1, DRAINING]]))).toEqual([[two, six]])
      expect(yield* after(putSlice("b", []))).toEqual([[six]])
      expect(yield* after(client.delete(Kinds.EndpointSlice, { name: "c" }))).toEqual([[one]])
    }).pipe(Effect.scoped),
  )

  it.effect("follow the members of an EndpointReconciler, whose slice names its manager", () =>
    Effect.gen(function* () {
      const member = (host) => counted(host, { ports: [{ port: 80 }] })
      yield* reconcile(member(1))
      const after = yield* follow({ name: "api" })
      expect(yield* after()).toEqual([[`${ip(1)}:80`]])
      expect(yield* after(reconcile(member(2)))).toEqual([[`${ip(1)}:80`, `${ip(2)}:80`]])
      expect(yield* after(leave(member(1)))).toEqual([[`${ip(2)}:80`]])
      expect((yield* readSlice()).metadata.labels[MANAGED_BY]).toBe("effect-kube")
    }).pipe(Effect.scoped),
  )
})
