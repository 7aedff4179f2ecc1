import process from "node:process"
import * as Effect from "effect/Effect"
import { counter, gauge, inheritedLabels, type Meter } from "../../edition/effect3/metrics.js"

/** The seconds of CPU that each counter has been given so far. */
const counted = new WeakMap<Meter, number>()

/** Brings the process's metrics up to date. They have the names that Prometheus's own client libraries give them. */
export const measureProcess: Effect.Effect<void> = /* @__PURE__ */ Effect.map(inheritedLabels, (inherited) => {
  const { user, system } = process.cpuUsage()
  const cpu = counter("process_cpu_seconds_total", "User and system CPU time", {}, inherited)
  cpu((user + system) / 1e6 - (counted.get(cpu) ?? 0))
  counted.set(cpu, (user + system) / 1e6)
  const { rss, heapUsed } = process.memoryUsage()
  gauge("process_resident_memory_bytes", "Resident memory", {}, inherited)(rss)
  gauge("nodejs_heap_size_used_bytes", "JavaScript heap in use", {}, inherited)(heapUsed)
  const started = gauge("process_start_time_seconds", "When the process started, in Unix time", {}, inherited)
  started(performance.timeOrigin / 1000)
})
