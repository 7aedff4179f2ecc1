import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { type Change, Client, Conditions, EndpointReconciler, Informer, Kinds } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { Website } from "../website/Website.js"
import { eventually, heading, say, seen } from "./stage.js"

const valuesIn = (changes: ReadonlyArray<Change<Kinds.ConfigMap>>): string =>
  changes.map(({ object }) => object.data?.value).join(", ")

/** WatchStream, InformerStore and ResyncScheduler. Faults are injected only on the in-memory server. */
export const watching = (namespace: string) =>
  Effect.gen(function* () {
    const client = yield* Client
    const cluster = Option.getOrUndefined(yield* Effect.serviceOption(TestCluster))
    const labels = { demo: "yes" }
    const set = (name: string, value: string) =>
      client.apply(Kinds.ConfigMap, { metadata: { namespace, name, labels }, data: { value } })
    yield* Effect.forEach(["red", "green", "blue"], (name) => set(name, "0"))
    const maps = yield* Informer.make(Kinds.ConfigMap, { namespace, labels, backoff: { initial: "50 millis" } })
    const told: Array<Change<Kinds.ConfigMap>> = []
    const { changes, synced } = yield* maps.subscription()
    yield* Effect.forkScoped(Stream.runForEach(changes, (change) => Effect.sync(() => told.push(change))))
    yield* synced

    yield* heading("WatchStream: the cache never goes back in time")
    told.length = 0
    if (cluster) {
      yield* cluster.awaitRequests({ verb: "watch" })
      yield* cluster.inject(Fault.reorder([2, 0, 1]))
    }
    yield* Effect.forEach(["1", "2", "3"], (value) => set("red", value))
    yield* eventually(Effect.succeed(told), (told) => valuesIn(told).endsWith("3") && (!cluster || seen.dropped > 0))
    yield* say(`Wrote 1, 2, 3${cluster ? ", and had the server send them as 3, 1, 2" : ""}.`)
    yield* say(`The subscriber saw ${valuesIn(told)}. Old events dropped: ${seen.dropped}.`)

    yield* heading("InformerStore: nothing fires without a reason")
    told.length = 0
    if (cluster) {
      const before = seen.relists
      yield* cluster.inject(Fault.expire({ inStream: true }))
      yield* eventually(Effect.succeed(seen), ({ relists }) => relists > before)
      yield* say(`The watch expired, and ${(yield* maps.list).length} objects were listed again.`)
    } else {
      yield* set("red", "3")
      yield* Effect.sleep("200 millis")
      yield* say(`Wrote 3 again. The store holds ${(yield* maps.list).length} objects.`)
    }
    yield* say(`Changes announced: ${told.length}.`)

    yield* heading("ResyncScheduler: each subscriber has its own period")
    const resyncs = yield* maps.subscribe({ resync: "1 second" }).pipe(
      Stream.filter((change) => change._tag === "Resync"),
      Stream.take(3),
      Stream.runCollect,
    )
    yield* say(
      `After 1 s, one subscriber was resynced: ${Array.from(resyncs, ({ object }) => object.metadata.name).join(", ")}.`,
    )
    yield* say(`The other, with no period, heard of ${told.length} changes.`)
  }).pipe(Effect.scoped)

export const conditions = (namespace: string) =>
  Effect.gen(function* () {
    yield* heading("ConditionMerge: no change is lost")
    const client = yield* Client
    const site = yield* client.create(Website, { metadata: { namespace, name: "shared" }, spec: { image: "nginx" } })
    yield* Effect.forEach(
      ["DnsReady", "CertificateReady"],
      (type) => Conditions.set(Website, site, { type, status: "True", reason: "Done" }),
      { concurrency: "unbounded" },
    )
    const { status } = yield* client.get(Website, site)
    yield* say("Two writers each set a condition, at once, from the same stale copy.")
    yield* say(`The server holds: ${status?.conditions?.map(({ type }) => type).join(", ")}.`)
    yield* client.delete(Website, site)
  })

export const endpoints = (namespace: string) =>
  Effect.gen(function* () {
    yield* heading("EndpointReconciler: nothing is written twice")
    const reconciler = yield* EndpointReconciler
    for (const round of [1, 2]) {
      seen.writes.clear()
      const passes = yield* Effect.forEach(["192.0.2.1", "192.0.2.2", "192.0.2.3"], (ip) =>
        reconciler.reconcile({ namespace, name: "members", ip, ports: [{ port: 443 }], count: 4 }),
      )
      const writes = seen.writes.get("endpoints") ?? 0
      yield* say(
        `Pass ${round} of three members: ${writes} writes to the Endpoints, which lists ${passes.at(-1)?.join(", ")}.`,
      )
    }
  })
