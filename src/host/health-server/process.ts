import process from "node:process"
import { counter, gauge } from "../../plugin/metrics.js"

/** Brings the process's metrics up to date. They have the names that Prometheus's own client libraries give them. */
export const measureProcess = (): void => {
  const { user, system } = process.cpuUsage()
  const cpu = counter("process_cpu_seconds_total", "User and system CPU time", {})
  cpu.unsafeUpdate((user + system) / 1e6 - cpu.unsafeValue([]).count, [])
  const { rss, heapUsed } = process.memoryUsage()
  gauge("process_resident_memory_bytes", "Resident memory", {}).unsafeUpdate(rss, [])
  gauge("nodejs_heap_size_used_bytes", "JavaScript heap in use", {}).unsafeUpdate(heapUsed, [])
  const started = gauge("process_start_time_seconds", "When the process started, in seconds since the epoch", {})
  started.unsafeUpdate(performance.timeOrigin / 1000, [])
}
