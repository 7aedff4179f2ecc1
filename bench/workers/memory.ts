// Bytes in memory to verdict, on any runtime. Prints the Samples of each case.
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Connection, Filter, Informer, Kinds, Kube } from "effect-kube"
import { cpuMicros } from "../../src/host/bench/measure.js"
import { makeReplay, offline, type Recording } from "../../src/host/bench/replay.js"
import { chunksOf, lineOf } from "../../src/host/bench/wire.js"
import { historyOf, listVersionOf, type PodState, podOf } from "../../src/host/bench/workload.js"
import type { Reader, Sample } from "../job.js"
import type { InProcessJob, MemoryCase } from "../plan.js"
import { Baseline } from "./baseline.js"
import { verify } from "./verify.js"

const { objects, events, rounds, only }: InProcessJob = JSON.parse(process.argv[2] ?? "")
const history = historyOf(objects, events)

const bytesOf = (states: ReadonlyArray<PodState>): Array<Uint8Array> =>
  chunksOf(states.map((state) => lineOf("MODIFIED", podOf(state))))
const listOf = (states: ReadonlyArray<PodState>, resourceVersion: string): Uint8Array =>
  new TextEncoder().encode(JSON.stringify({ metadata: { resourceVersion }, items: states.map(podOf) }))

const live: Recording = { list: listOf(history.initial, listVersionOf(history)), watch: bytesOf(history.updates) }
const latest = history.updates.slice(-1)
const caughtUp = listOf(history.final, String(latest[0]?.version))
// Only the newest event can come again without being old.
const repeats = bytesOf(history.updates.flatMap(() => latest))

const baseline = async (): Promise<number> => {
  const cache = new Baseline()
  for (const pod of JSON.parse(new TextDecoder().decode(live.list)).items) cache.set(pod)
  const began = cpuMicros()
  for (const bytes of live.watch) cache.push(bytes, () => {})
  const cpu = cpuMicros() - began
  verify([...cache.pods.values()], history.final, {})
  return cpu
}

const informer = (recording: Recording, reader: Omit<Reader, "library">, expected: number) => (): Promise<number> =>
  Effect.gen(function* () {
    const replay = yield* makeReplay(recording)
    const connection = Layer.merge(Connection.layer({ server: "http://replay.invalid" }), offline)
    const kube = yield* Layer.build(Layer.provide(Kube.layer({ plugins: [replay.plugin] }), connection))
    const { decode, managedFields } = reader
    const pods = yield* Effect.provide(Informer.make(Kinds.Pod, { decode, managedFields }), kube)
    const filter = reader.generationChanged ? Filter.generationChanged : undefined
    const { changes, synced } = yield* pods.subscription({ filter })
    let delivered = 0
    yield* Effect.forkScoped(
      Stream.runForEachChunk(changes, (chunk) => {
        for (const change of chunk) if (change._tag === "Updated") delivered++
        return Effect.void
      }),
    )
    yield* synced
    const began = cpuMicros()
    yield* replay.play
    const cpu = cpuMicros() - began
    yield* Effect.yieldNow()
    if (delivered !== expected) throw new Error(`${delivered} updates were delivered, and not ${expected}`)
    verify(yield* pods.list, history.final, reader)
    return cpu
  }).pipe(Effect.scoped, Effect.runPromise)

const cases: Record<MemoryCase, () => Promise<number>> = {
  baseline,
  defaults: informer(live, {}, events),
  drop: informer(live, { managedFields: "drop" }, events),
  lazy: informer(live, { decode: "lazy", generationChanged: true }, events / 20),
  old: informer({ list: caughtUp, watch: live.watch }, {}, 0),
  repeated: informer({ list: caughtUp, watch: repeats }, {}, 0),
}

for (let round = 0; round <= rounds; round++) {
  for (const [id, run] of Object.entries(cases)) {
    if (!only.includes(id)) continue
    const sample: Sample = { cpu: (await run()) / events }
    // The first round warms the compiler up.
    if (round > 0) console.log(JSON.stringify({ id, sample }))
  }
}
