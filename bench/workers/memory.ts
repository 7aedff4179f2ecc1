// Bytes in memory to verdict, on any runtime. Prints the Samples of each case.
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { Informer, Kinds, Kube } from "effect-kube"
import { makeFleet } from "../../src/cli/bench/fleet.js"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { makeReplay, offline, type Recording } from "../../src/cli/bench/replay.js"
import { backlogOf, lineOf } from "../../src/cli/bench/wire.js"
import { digestsOf } from "../job.js"
import type { MemoryCase } from "../plan.js"
import { Baseline } from "./baseline.js"
import { collectYoung } from "./gc.js"
import { job, runRounds } from "./rounds.js"
import { verify } from "./verify.js"

const { objects, events } = job
const fleet = makeFleet({ size: objects })
const listOf = (resourceVersion: string): Uint8Array =>
  Buffer.from(JSON.stringify({ metadata: { resourceVersion }, items: fleet.pods() }))

/** Events that change nothing are so cheap that they are played many times over, to give a time worth measuring. */
const LAPS = 10
const laps = (lines: ReadonlyArray<string>): Recording["watch"] => Array(LAPS).fill(backlogOf(lines)).flat()

const recordings = () => {
  const version = fleet.version()
  const first = listOf(version)
  const lines = Array.from({ length: events }, () => lineOf("MODIFIED", fleet.update()))
  const live: Recording = { list: first, watch: backlogOf(lines) }
  // The store has every update already. The newest event goes first, and so raises the mark above all the others.
  const list = listOf(version)
  const newest = lines.slice(-1)
  return {
    live,
    old: { list, watch: laps([...newest, ...lines.slice(0, -1)]) },
    // Only the newest event can come again without being old.
    repeated: { list, watch: laps(lines.flatMap(() => newest)) },
  }
}
const { live, old, repeated } = recordings()
const final = digestsOf(fleet.pods())

const baseline = async (): Promise<number> => {
  const cache = new Baseline()
  for (const pod of JSON.parse(new TextDecoder().decode(live.list)).items) cache.set(pod)
  await collectYoung()
  const began = cpuMicros()
  for (const bytes of live.watch.flat()) cache.push(bytes, () => {})
  const cpu = cpuMicros() - began
  verify([...cache.pods.values()], final, {})
  return cpu / events
}

const informer = (recording: Recording, expected: number) => (): Promise<number> =>
  Effect.gen(function* () {
    const replay = yield* makeReplay(recording)
    const kube = yield* Layer.build(Layer.provide(Kube.layer({ plugins: [replay.plugin] }), offline))
    const running = yield* Scope.make()
    const pods = yield* Informer.make(Kinds.Pod).pipe(Effect.provide(kube), Scope.extend(running))
    const { changes, synced } = yield* pods.subscription()
    let delivered = 0
    const subscriber = yield* Effect.forkScoped(
      Stream.runForEachChunk(changes, (chunk) => {
        for (const change of chunk) if (change._tag === "Updated") delivered++
        return Effect.void
      }),
    )
    yield* synced
    yield* Effect.promise(collectYoung)
    const began = cpuMicros()
    yield* replay.play
    const cpu = cpuMicros() - began
    verify(yield* pods.list, final, {})
    yield* Scope.close(running, Exit.void)
    yield* Fiber.join(subscriber)
    if (delivered !== expected) throw new Error(`${delivered} updates were delivered, and not ${expected}`)
    return cpu / events
  }).pipe(Effect.scoped, Effect.runPromise)

await runRounds<MemoryCase>({
  baseline,
  defaults: informer(live, events),
  old: async () => (await informer(old, 0)()) / LAPS,
  repeated: async () => (await informer(repeated, 0)()) / LAPS,
})
