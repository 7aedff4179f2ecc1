// One run of one controller, in a process of its own. It loads no library but its own.
import { setTimeout } from "node:timers/promises"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { bareController } from "./bareController.js"
import { readJob, serve } from "./commands.js"
import type { ControllerJob } from "./job.js"
import { startProfile } from "./profile.js"
import { isReady, type Versions, versionsOf } from "./verify.js"

export type ControllerCommands = {
  /** Reconciles until so many objects are at rest, and gives the microseconds of CPU that it took. */
  readonly run: (objects: number) => Promise<number>
  readonly versions: () => Promise<Record<"widgets" | "configMaps" | "secrets", Versions>>
}

/** How long no reconcile must start for the controller to count as being at rest. */
const QUIET_MILLIS = 100
const REST_MILLIS = 30_000

const job = readJob<ControllerJob>()

await serve(async (): Promise<ControllerCommands> => {
  const start = job.library === "baseline" ? bareController : (await import("./sdkController.js")).sdkController
  const controller = await start(job)
  let started = 0
  let ended = 0

  const hasEchoes = async (objects: number): Promise<boolean> => {
    const { widgets, configMaps, secrets } = await controller.caches()
    return configMaps.length === objects && secrets.length === objects && widgets.every(isReady)
  }

  const rest = async (objects: number): Promise<void> => {
    for (let waited = 0; waited < REST_MILLIS; waited += QUIET_MILLIS) {
      const [echoed, before] = [await hasEchoes(objects), started]
      await setTimeout(QUIET_MILLIS)
      if (echoed && started === before && ended === started) return
    }
    throw new Error(`the controller is not at rest after ${started} reconciles of ${objects} objects`)
  }

  return {
    run: async (objects) => {
      const stopProfile = await startProfile(job.profile)
      const began = cpuMicros()
      await new Promise<void>((resolve) =>
        controller.run({
          onStart: () => started++,
          onEnd: () => {
            if (++ended === objects) resolve()
          },
        }),
      )
      await rest(objects)
      const cpu = cpuMicros() - began
      await stopProfile()
      return cpu
    },
    versions: async () => {
      const { widgets, configMaps, secrets } = await controller.caches()
      return { widgets: versionsOf(widgets), configMaps: versionsOf(configMaps), secrets: versionsOf(secrets) }
    },
  }
})
