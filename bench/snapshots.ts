// The CPU time of one snapshot for each change, which is the worst case: changes that come close together share one.
//   npx tsx bench/snapshots.ts
import process from "node:process"
import { Effect, Layer, Stream } from "effect"
import { Informer, InformerStore, Kinds, ResyncScheduler, type WatchEvent, WatchStream } from "effect-kube"
import { SourceKey } from "../src/informer/service.js"
import { openSnapshots } from "../src/informer/snapshots.js"
import { InformerSource } from "../src/informer/source.js"

const CHANGES = 4000
let version = 0

const eventOf = (_tag: "Added" | "Modified" | "Deleted", index: number, inSnapshot = false): WatchEvent => {
  const metadata = { namespace: "default", name: `map-${index}`, uid: `${index}`, resourceVersion: `${++version}` }
  const object = { apiVersion: "v1", kind: "ConfigMap", metadata }
  return { _tag, inSnapshot, item: { key: `default/map-${index}`, uid: metadata.uid, version: `${version}`, object } }
}

const cpuMicros = (): number => {
  const { user, system } = process.cpuUsage()
  return user + system
}

const measure = (size: number, kind: "update" | "delete or add", withSnapshots: boolean) =>
  Effect.gen(function* () {
    const informer = yield* Informer.make(Kinds.ConfigMap, { wait: false })
    const source = informer[SourceKey]
    if (!(source instanceof InformerSource)) return yield* Effect.die("The informer has no source")
    source.main.apply([
      { _tag: "SnapshotStart", cause: "start", suspect: false },
      ...Array.from({ length: size }, (_, index) => eventOf("Added", index, true)),
      { _tag: "SnapshotEnd", version: `${version}`, rollback: false },
    ])
    const take = withSnapshots ? yield* openSnapshots(informer, 0) : Effect.void
    yield* take
    const started = cpuMicros()
    for (let change = 0; change < CHANGES; change++) {
      const tag = kind === "update" ? "Modified" : change % 2 === 0 ? "Deleted" : "Added"
      source.main.apply([eventOf(tag, ((change >> 1) * 7919) % size)])
      yield* take
    }
    return (cpuMicros() - started) / CHANGES
  }).pipe(Effect.scoped)

const main = Effect.gen(function* () {
  for (const size of [1000, 20_000])
    for (const kind of ["update", "delete or add"] as const) {
      const costs: Array<number> = []
      while (costs.length < 5) costs.push((yield* measure(size, kind, true)) - (yield* measure(size, kind, false)))
      console.log(`${size} objects, ${kind}: ${costs.sort((a, b) => a - b)[2]?.toFixed(0)} µs`)
    }
})

const silentWatch = Layer.succeed(WatchStream, { watch: () => Stream.never })
await Effect.runPromise(Effect.provide(main, Layer.mergeAll(silentWatch, InformerStore.layer, ResyncScheduler.layer)))
