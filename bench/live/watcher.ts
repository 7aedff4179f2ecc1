// One cache of all Pods, in a process of its own. It loads no library but its own.
import process from "node:process"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { bareCache } from "./bareCache.js"
import { readJob, serve } from "./commands.js"
import type { StartWatcher, WatcherJob } from "./job.js"
import { startProfile } from "./profile.js"
import { type Versions, versionsOf } from "./verify.js"

/** What a process has used so far. */
export interface Usage {
  /** Microseconds. */
  readonly cpu: number
  /** Bytes. */
  readonly rss: number
}

export type WatcherCommands = {
  /** Waits until so many updates have been delivered in all, or until it is clear that they will not be. */
  readonly catchUp: (updates: number) => Promise<Usage & { readonly updates: number }>
  readonly startProfile: () => Promise<void>
  readonly finish: () => Promise<{ readonly updates: number; readonly versions: Versions }>
}

const CATCH_UP_MILLIS = 30_000

const job = readJob<WatcherJob>()

const baseline: StartWatcher = async (access, onUpdate) => {
  const pods = await bareCache(access, "/api/v1/pods", onUpdate)
  return { list: async () => [...pods.values()] }
}

const load = async (): Promise<StartWatcher> => {
  if (job.watcher.library === "effect-kube") return (await import("./sdkWatcher.js")).sdkWatcher
  if (job.watcher.library === "client-node") return (await import("../workers/peers.js")).clientNode()
  return baseline
}

await serve(async (): Promise<WatcherCommands> => {
  let updates = 0
  let awaited = 0
  let onCaughtUp = (): void => {}
  let stopProfile = async (): Promise<void> => {}
  const cache = await (await load())(job, () => {
    if (++updates === awaited) onCaughtUp()
  })
  return {
    catchUp: async (expected) => {
      awaited = expected
      if (updates < expected) {
        let timer: NodeJS.Timeout | undefined
        await new Promise<void>((resolve) => {
          onCaughtUp = resolve
          timer = setTimeout(resolve, CATCH_UP_MILLIS)
        })
        clearTimeout(timer)
      }
      return { cpu: cpuMicros(), rss: process.memoryUsage().rss, updates }
    },
    startProfile: async () => {
      stopProfile = await startProfile(job.profile)
    },
    finish: async () => {
      await stopProfile()
      return { updates, versions: versionsOf(await cache.list()) }
    },
  }
})
