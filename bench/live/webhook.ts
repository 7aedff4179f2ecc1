// One admission webhook for Pods, in a process of its own. It loads no library but its own.
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { bareWebhook } from "./bareWebhook.js"
import { readJob, serve } from "./commands.js"
import type { WebhookJob } from "./job.js"
import { startProfile } from "./profile.js"

export type WebhookCommands = {
  readonly begin: () => Promise<void>
  /** The reviews answered since `begin`, and the microseconds of CPU used. */
  readonly end: () => Promise<{ readonly reviews: number; readonly cpu: number }>
}

const job = readJob<WebhookJob>()

await serve(async (): Promise<WebhookCommands> => {
  const start = job.library === "baseline" ? bareWebhook : (await import("./sdkWebhook.js")).sdkWebhook
  let reviews = 0
  let began = 0
  let stopProfile = async (): Promise<void> => {}
  await start(job, () => reviews++)
  return {
    begin: async () => {
      stopProfile = await startProfile(job.profile)
      reviews = 0
      began = cpuMicros()
    },
    end: async () => {
      const cpu = cpuMicros() - began
      await stopProfile()
      return { reviews, cpu }
    },
  }
})
