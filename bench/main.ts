import { execFileSync } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { cpus, loadavg, totalmem, type } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { describeThrown } from "../src/internal/thrown.js"
import { build, makeBuildFolder, ROOT } from "./build.js"
import { chartOf } from "./chart.js"
import type { Sample } from "./job.js"
import { installPeers, PEERS, peersRefuse } from "./peers.js"
import { type Row, type Runtime, SUITES, type Suite } from "./plan.js"
import { fillIn, type Result, summarise, tableOf } from "./report.js"
import { programOf, runSuite } from "./run.js"

const USAGE = `Usage: npm run bench -- [suite...] [options]

Suites: ${SUITES.map((suite) => suite.id).join(", ")}. Defaults to all, which takes several minutes.

  --node PATH     the Node to measure on; defaults to this one
  --rounds N      runs of each row, in place of each suite's own number
  --rows PATTERN  only the rows whose label matches, and the baselines
  --profile DIR   write a CPU profile of each run on Node
  --write         put the figures into docs/performance.md and its chart`

const versionOf = (runtime: Runtime, node: string): string =>
  /\d+\.\d+\.\d+/.exec(execFileSync(programOf(runtime, node), ["--version"], { encoding: "utf8" }))?.[0] ?? "unknown"

const isPeer = (row: Row): boolean => row.id === "client-node" || row.id === "fluent-client"

const narrow = <S extends Suite>(suite: S, rounds: number | undefined, keep: (row: Row) => boolean): S => ({
  ...suite,
  rounds: rounds ?? suite.rounds,
  rows: suite.rows.filter(keep),
})

const writeDocs = (suite: Suite, rows: ReadonlyArray<Result>, machine: string, method: string): void => {
  const path = join(ROOT, "docs/performance.md")
  const page = fillIn(readFileSync(path, "utf8"), "machine", machine)
  writeFileSync(path, fillIn(page, suite.id, `${tableOf(suite, rows)}\n\n${method}`))
  if (suite.id === "watch") writeFileSync(join(ROOT, "docs/performance.svg"), chartOf(suite.title, rows))
}

const main = async (): Promise<void> => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      node: { type: "string" },
      rounds: { type: "string" },
      rows: { type: "string" },
      profile: { type: "string" },
      write: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  })
  if (values.help) return console.log(USAGE)
  const unknown = positionals.find((id) => !SUITES.some((suite) => suite.id === id))
  if (unknown !== undefined) throw new Error(`There is no suite "${unknown}".\n\n${USAGE}`)
  if (values.rounds !== undefined && !/^[1-9]\d*$/.test(values.rounds))
    throw new Error("--rounds takes a positive whole number")
  const node = values.node ?? process.execPath
  const refusal = peersRefuse(versionOf("node", node))
  if (values.write && (refusal || values.rows || values.profile))
    throw new Error(`--write needs whole suites, with the peers and without --profile.\n${refusal ?? ""}`)

  const pattern = new RegExp(values.rows ?? "", "i")
  const keep = (row: Row): boolean =>
    row.id.startsWith("baseline") || (pattern.test(row.label) && !(refusal && isPeer(row)))
  const asked = SUITES.filter((suite) => positionals.length === 0 || positionals.includes(suite.id))
  const suites = asked.map((suite) => narrow(suite, values.rounds ? Number(values.rounds) : undefined, keep))
  if (suites.some((suite) => suite.rows.some(isPeer))) installPeers()
  if (refusal) console.error(refusal)

  const machine =
    `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}. ` +
    `Node ${versionOf("node", node)}, ` +
    `Bun ${versionOf("bun", node)}, Deno ${versionOf("deno", node)}.${refusal ? "" : ` The peers are ${PEERS}.`}`
  console.log(machine)

  const folder = makeBuildFolder()
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  process.on("SIGINT", () => process.exit(130))
  console.error("Building")
  await build(folder)

  const total = suites.reduce((sum, suite) => sum + suite.rounds * suite.rows.length, 0)
  let done = 0
  for (const suite of suites) {
    const samples = new Map<string, ReadonlyArray<Sample>>()
    const onSample = (id: string, sample: Sample): void => {
      samples.set(id, [...(samples.get(id) ?? []), sample])
      const progress = `[${++done}/${total}, ${process.uptime().toFixed(0)} s] ${suite.id}: ${id}`
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${progress}`)
      else console.error(progress)
    }
    await runSuite({ folder, node, profile: values.profile && resolve(values.profile), onSample }, suite)
    const rows = summarise(suite.rows, samples)
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K")
    const method = `Median of ${suite.rounds}, at a load average of ${loadavg()[0]?.toFixed(1)}.`
    console.log(`\n${suite.title}\n\n${tableOf(suite, rows)}\n\n${method}\n`)
    if (values.write) writeDocs(suite, rows, machine, method)
  }
}

await main().catch((thrown: unknown) => {
  console.error(describeThrown(thrown))
  process.exitCode = 1
})
