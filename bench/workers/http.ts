// One run of one cache against the server, in a fresh process. Prints a Sample.
import { setTimeout } from "node:timers/promises"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { historyOf } from "../../src/cli/bench/workload.js"
import type { Job, Reader, Sample, Start } from "../job.js"
import { baseline } from "./baseline.js"
import { collectAll } from "./gc.js"
import { clientNode, fluentClient } from "./peers.js"
import { verify } from "./verify.js"

const LIBRARIES: Record<Reader["library"], () => Promise<Start>> = {
  // Loading a library grows V8's young generation, without which the baseline's one big parse would be at a disadvantage.
  baseline: () => import("./sdk.js").then(() => baseline),
  "effect-kube": async () => (await import("./sdk.js")).sdk,
  "client-node": clientNode,
  "fluent-client": fluentClient,
}

const job: Job = JSON.parse(process.argv[2] ?? "")
const { reader, workload } = job
const start = await LIBRARIES[reader.library]()
const signal = async (path: string): Promise<string> => (await fetch(job.server + path)).text()

const heldBytes = async (): Promise<number> => {
  await collectAll()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

/** Starts timing the event loop, and gives the way to stop and learn of its longest pause. */
const watchLoop = (): (() => Promise<number>) => {
  let last = performance.now()
  let longest = 0
  const timer = setInterval(() => {
    const now = performance.now()
    longest = Math.max(longest, now - last)
    last = now
  }, 1)
  return async () => {
    await setTimeout(5)
    clearInterval(timer)
    return longest
  }
}

const expected = (workload.events / (reader.generationChanged ? 20 : 1)) * (reader.subscribers ?? 1)
let delivered = 0
let onDelivered = (): void => {}
const onUpdate = (): void => {
  if (++delivered === expected) onDelivered()
}

// Loads fetch, so that no library pays for that.
await signal("/")
const empty = await heldBytes()
const stopWatchingLoop = watchLoop()
let began = cpuMicros()
const cache = await start(job, onUpdate)
let cpu = (cpuMicros() - began) / workload.objects
const stall = await stopWatchingLoop()

if (workload.events > 0) {
  await signal("/watching")
  await heldBytes()
  const done = new Promise<void>((resolve) => {
    onDelivered = resolve
  })
  began = cpuMicros()
  await Promise.all([signal("/release"), done])
  cpu = (cpuMicros() - began) / workload.events
}

const heap = ((await heldBytes()) - empty) / workload.objects
if (delivered !== expected) throw new Error(`${delivered} updates were delivered, and not ${expected}`)
verify(await cache.list(), historyOf(workload.objects, workload.events).final, reader, workload.custom)
const sample: Sample = workload.events > 0 ? { cpu, heap } : { cpu, heap, stall }
process.stdout.write(`${JSON.stringify(sample)}\n`, () => process.exit(0))
