import process from "node:process"
import type { Sample } from "../job.js"
import type { InProcessJob } from "../plan.js"

/** What this worker was asked to do. */
export const job: InProcessJob = JSON.parse(process.argv[2] ?? "")

/** Runs the cases in turn, round after round, and prints what each says one operation cost, or else its Sample. */
export const runRounds = async <Id extends string>(
  cases: Record<Id, () => Promise<number | Sample>>,
): Promise<void> => {
  for (let round = 0; round <= job.rounds; round++) {
    for (const [id, run] of Object.entries<() => Promise<number | Sample>>(cases)) {
      if (!job.only.includes(id)) continue
      const measured = await run()
      const sample: Sample = typeof measured === "number" ? { cpu: measured } : measured
      // The first round warms the compiler up.
      if (round > 0) console.log(JSON.stringify({ id, sample }))
    }
  }
}
