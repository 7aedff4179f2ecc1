import { expect, it } from "@effect/vitest"
import { Effect, Queue, Stream } from "effect"
import { Client, Controller, Informer } from "effect-kube"
import { SourceKey } from "../../src/informer/service.js"
import { advance, ConfigMap, create, names, onCluster } from "../support/watching.js"

const namespaces = Array.from({ length: 50 }, (_, n) => `n${n}`)
const createIn = (namespace, value) => create(`in-${namespace}`, { metadata: { namespace }, data: { value } })

/** Gives the set that gains a namespace whenever anything of its watch is read. */
const touchedIn = (informer) => {
  const touched = new Set()
  for (const [namespace, member] of informer[SourceKey].members) {
    const { parts } = member
    Object.defineProperty(member, "parts", { get: () => touched.add(namespace) && parts })
  }
  return touched
}

it.effect(
  "a read by index touches only the namespaces that have its objects, and follows their changes",
  onCluster(function* () {
    const client = yield* Client
    for (const namespace of namespaces) yield* createIn(namespace, namespace)
    const wanted = yield* Queue.unbounded()
    yield* Queue.offer(wanted, namespaces)
    const informer = yield* Informer.make(ConfigMap, {
      namespaces: Stream.fromQueue(wanted),
      indexes: { value: (map) => [map.data.value] },
    })
    const under = (index, value) => Effect.map(informer.byIndex(index, value), names)
    expect(yield* under("value", "n1")).toEqual(["in-n1"])
    const touched = touchedIn(informer)
    expect(yield* under("namespace", "n3")).toEqual(["in-n3"])
    expect(yield* under("namespace", "elsewhere")).toEqual([])
    expect(yield* under("value", "n4")).toEqual(["in-n4"])
    expect([...touched]).toEqual(["n3", "n4"])

    yield* client.patch(
      ConfigMap,
      { namespace: "n5", name: "in-n5" },
      { type: "merge", body: { data: { value: "n4" } } },
    )
    yield* client.delete(ConfigMap, { namespace: "n6", name: "in-n6" })
    yield* createIn("new", "n4")
    yield* Queue.offer(wanted, [...namespaces.filter((namespace) => namespace !== "n4"), "new"])
    yield* advance()
    expect(yield* under("value", "n4")).toEqual(["in-n5", "in-new"])
    expect([yield* under("value", "n5"), yield* under("value", "n6")]).toEqual([[], []])
    expect((yield* Effect.flip(informer.byIndex("absent", ""))).field).toBe("index")
  }),
)

it.effect(
  "a reconcile touches no namespace but its own",
  onCluster(function* () {
    const informer = yield* Informer.make(ConfigMap, { namespaces })
    const ran = []
    const reconcile = (map) => Effect.sync(() => void ran.push(map.metadata.name))
    yield* Effect.forkScoped(Controller.run({ name: "tester", for: Effect.succeed(informer), reconcile }))
    yield* advance()
    const touched = touchedIn(informer)
    yield* createIn("n7", "")
    yield* advance()
    expect(ran).toEqual(["in-n7"])
    expect([...touched]).toEqual(["n7"])
  }),
)
