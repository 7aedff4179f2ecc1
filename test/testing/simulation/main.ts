import { parseArgs } from "node:util"
import { Effect, Either } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

const USAGE = "usage: npm run simulate -- [--seeds COUNT] [--from SEED] [--trace]"
const MOST_FAILURES = 20

const quit = (problem) => {
  console.error(`${problem}\n${USAGE}`)
  process.exit(2)
}

const options = {
  seeds: { type: "string", default: "1000" },
  from: { type: "string", default: "1" },
  trace: { type: "boolean", default: false },
}
const { values } = Either.getOrElse(
  Either.try(() => parseArgs({ options })),
  (error) => quit(error.message),
)
const [count, first] = [Number(values.seeds), Number(values.from)]
if (!/^\d+ \d+$/.test(`${values.seeds} ${values.from}`) || count < 1 || first + count > 2 ** 32) {
  quit("--seeds and --from take whole numbers, for at least one seed below 2^32")
}

// No trace shows a stack, and collecting them is a good part of the cost.
Error.stackTraceLimit = 0

const faults = {}
let [ran, failures] = [0, 0]
for (let seed = first; seed < first + count && failures < MOST_FAILURES; seed++) {
  const outcome = await Effect.runPromise(Effect.either(Simulation.run(scenario(), { seed })))
  if (values.trace) console.log(Either.merge(outcome).trace.join("\n"))
  if (Either.isLeft(outcome)) {
    // The first failure comes with the end of its trace.
    const { message } = outcome.left
    console.log(failures++ === 0 && !values.trace ? message : message.split("\n")[0])
    console.log(`Replay it with: npm run simulate -- --from ${seed} --seeds 1 --trace`)
  } else for (const [kind, times] of Object.entries(outcome.right.faults)) faults[kind] = (faults[kind] ?? 0) + times
  if (++ran % 1000 === 0 && ran < count) console.error(`${ran} of ${count}`)
}

const { user, system } = process.cpuUsage()
console.error(`Faults: ${JSON.stringify(faults)}`)
console.error(
  `${ran} seeds from ${first}, ${failures} failed, in ${Math.round(process.uptime())} s (${Math.round((user + system) / 1e6)} s of CPU)`,
)
process.exitCode = failures === 0 ? 0 : 1
