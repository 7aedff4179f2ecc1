// One run of one cache against the server, in a fresh process. Prints a Sample.
import process from "node:process"
import { setTimeout } from "node:timers/promises"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import type { Job, Reader, Sample, Start } from "../job.js"
import { baseline } from "./baseline.js"
import { heldBytes } from "./gc.js"
import { clientNode } from "./peers.js"
import { verify } from "./verify.js"

const LIBRARIES: Record<Reader["library"], () => Promise<Start>> = {
  // Loading a library grows V8's young generation, without which the baseline's one big parse would be at a disadvantage.
  baseline: () => import("./sdk.js").then(() => baseline),
  "effect-kube": async () => (await import("./sdk.js")).sdk,
  "client-node": clientNode,
}

const job: Job = JSON.parse(process.argv[2] ?? "")
const { reader, workload } = job
const start = await LIBRARIES[reader.library]()
const signal = async (path: string): Promise<string> => (await fetch(job.server + path)).text()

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
const sync = (cpuMicros() - began) / workload.objects
const stall = await stopWatchingLoop()

await signal("/watching")
const rest = ((await heldBytes()) - empty) / workload.objects
const done = new Promise<void>((resolve) => {
  onDelivered = resolve
})
began = cpuMicros()
await Promise.all([signal("/release"), done])
const cpu = (cpuMicros() - began) / workload.events

const heap = ((await heldBytes()) - empty) / workload.objects
if (delivered !== expected) throw new Error(`${delivered} updates were delivered, and not ${expected}`)
verify(await cache.list(), JSON.parse(await signal("/final")), reader)
const sample: Sample = { sync, stall, rest, cpu, heap }
process.stdout.write(`${JSON.stringify(sample)}\n`, () => process.exit(0))
