import { parseArgs } from "node:util"
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads"
import { Effect, Either, Predicate } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario as checkpoints } from "./checkpoints/scenario.js"
import { scenario as children } from "./children/scenario.js"
import { scenario } from "./scenario.js"
import { scenario as shards } from "./shards/scenario.js"

const SCENARIOS = { widgets: scenario, checkpoints, shards, children }
const USAGE =
  "usage: npm run simulate -- [--scenario NAME] [--seeds COUNT] [--from SEED] [--jobs THREADS] [--with JSON] [--trace]"
const MOST_FAILURES = 20

const work = async ({ name, first, end, stride, overrides, trace }) => {
  // No trace shows a stack, and collecting them is a good part of the cost.
  Error.stackTraceLimit = 0
  for (let seed = first; seed < end; seed += stride) {
    const outcome = await Effect.runPromise(Effect.either(Simulation.run(SCENARIOS[name](overrides), { seed })))
    const { faults = {}, message, trace: lines } = Either.merge(outcome)
    parentPort.postMessage({ seed, faults, message, length: lines.length, text: trace ? lines.join("\n") : undefined })
  }
}

const quit = (problem) => {
  console.error(`${problem}\n${USAGE}`)
  process.exit(2)
}

const readOptions = () => {
  const text = (fallback) => ({ type: "string", default: fallback })
  const options = {
    scenario: text("widgets"),
    seeds: text("1000"),
    from: text("1"),
    jobs: text("1"),
    with: text("{}"),
    trace: { type: "boolean" },
  }
  const parsed = Either.try(() => parseArgs({ options }).values)
  const {
    scenario: name,
    seeds,
    from,
    jobs,
    with: json,
    trace,
  } = Either.getOrElse(parsed, (error) => quit(error.message))
  if (!Object.hasOwn(SCENARIOS, name)) quit(`--scenario takes one of: ${Object.keys(SCENARIOS).join(", ")}`)
  if (![seeds, from, jobs].every((count) => /^\d+$/.test(count))) quit("--seeds, --from and --jobs take whole numbers")
  if (seeds < 1 || Number(from) + Number(seeds) > 2 ** 32) quit("there must be at least one seed, and all below 2^32")
  if (jobs < 1 || jobs > 64) quit("--jobs must be from 1 to 64")
  const overrides = Either.getOrUndefined(Either.try(() => JSON.parse(json)))
  if (!Predicate.isRecord(overrides)) quit("--with takes a JSON object")
  return { name, seeds: Number(seeds), from: Number(from), jobs: Number(jobs), overrides, trace }
}

const lead = ({ name, seeds, from, jobs, overrides, trace }) => {
  const fixed = Object.keys(overrides).length > 0 ? ` --with '${JSON.stringify(overrides)}'` : ""
  const total = { seeds: 0, failed: 0, lines: 0, faults: {} }
  const hear = ({ seed, faults, message, length, text }) => {
    if (trace) console.log(text)
    if (message !== undefined) {
      // The first failure comes with the end of its trace.
      console.log(total.failed++ === 0 && !trace ? message : message.split("\n")[0])
      console.log(`Replay it with: npm run simulate -- --scenario ${name} --from ${seed} --seeds 1${fixed} --trace`)
    }
    total.lines += length
    for (const [kind, times] of Object.entries(faults)) total.faults[kind] = (total.faults[kind] ?? 0) + times
    if (++total.seeds % 1000 === 0) console.error(`${total.seeds} of ${seeds} after ${Math.round(process.uptime())} s`)
    if (total.failed === MOST_FAILURES) process.exit()
  }
  for (let job = 0; job < jobs; job++) {
    const share = { name, first: from + job, end: from + seeds, stride: jobs, overrides, trace }
    const resourceLimits = { maxYoungGenerationSizeMb: 192 }
    new Worker(new URL(import.meta.url), { workerData: share, resourceLimits }).on("message", hear)
  }
  process.on("exit", () => {
    const { user, system } = process.cpuUsage()
    const time = `${Math.round(process.uptime())} s (${Math.round((user + system) / 1e6)} s of CPU)`
    console.error(`${total.lines} steps traced. Faults: ${JSON.stringify(total.faults)}`)
    console.error(`${total.seeds} seeds from ${from}, ${total.failed} failed, in ${time}`)
    process.exitCode = total.failed === 0 && total.seeds === seeds ? 0 : 1
  })
}

if (isMainThread) lead(readOptions())
else await work(workerData)
