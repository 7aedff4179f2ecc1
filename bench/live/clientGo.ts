import { spawn } from "node:child_process"
import { readFileSync } from "node:fs"
import { createInterface } from "node:readline"
import * as Effect from "effect/Effect"
import { locate } from "../../src/host/control-plane/program.js"
import type { Cluster } from "./cluster.js"
import type { Usage } from "./watcher.js"

/** Linux reports CPU time in ticks of 10 ms, whatever its own clock's rate. */
const TICK_MICROS = 10_000
const SYNC_MILLIS = 120_000

const usageOf = (pid: number | undefined): Usage => {
  // The fields after the program's name, of which utime and stime are the 12th and the 13th.
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ")
  const resident = /^VmRSS:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))
  return { cpu: (Number(fields[11]) + Number(fields[12])) * TICK_MICROS, rss: Number(resident?.[1]) * 1024 }
}

/**
 * Starts client-go's Pod informer, on protobuf, inside a kube-controller-manager that listens on no port. Its one
 * controller has no event handler, and looks through the cache every 20 seconds. That cache cannot be read from
 * outside, so it is not verified. Gives the way to read the process's usage.
 */
export const startClientGo = async (cluster: Cluster): Promise<() => Usage> => {
  const flags = [
    `--kubeconfig=${cluster.access.kubeconfig}`,
    "--controllers=pod-garbage-collector-controller",
    "--leader-elect=false",
    "--secure-port=0",
  ]
  const program = await Effect.runPromise(locate("kube-controller-manager"))
  const child = spawn(program, flags, { env: {}, stdio: ["ignore", "ignore", "pipe"] })
  const timer = setTimeout(cluster.adopt(child), SYNC_MILLIS)
  const log: Array<string> = []
  const failure = (): Error => new Error(`kube-controller-manager has ended:\n${log.slice(-10).join("\n")}`)
  await new Promise<void>((resolve, reject) => {
    child.once("error", reject).once("close", () => reject(failure()))
    createInterface(child.stderr).on("line", (line) => {
      log.push(line)
      if (/Caches are synced.*GC/.test(line)) resolve()
    })
  }).finally(() => clearTimeout(timer))
  return () => {
    if (child.exitCode !== null || child.signalCode !== null) throw failure()
    return usageOf(child.pid)
  }
}
