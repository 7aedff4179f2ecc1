import { execFileSync } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { cpus, loadavg, totalmem, type } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { describeThrown } from "../src/model/thrown.js"
import { build, makeBuildFolder, ROOT } from "./build.js"
import { chartOf } from "./chart.js"
import type { Sample } from "./job.js"
import { installPeers, PEERS, peersRefuse } from "./peers.js"
import { type Row, type Runtime, SUITES, type Suite } from "./plan.js"
import { fillIn, type Result, summarise, tableOf } from "./report.js"
import { programOf, runSuite } from "./run.js"

const USAGE = `Usage: npm run bench -- [suite...] [options]

Suites: ${SUITES.map((suite) => suite.id).join(", ")}. Defaults to all, which takes about five minutes.

  --node PATH     the Node to measure on; defaults to this one
  --rounds N      runs of each row, in place of each suite's own number
  --rows PATTERN  only the rows whose label matches, and the baselines
  --profile DIR   write a CPU profile of each run on Node
  --write         put the figures of a full run into docs/performance.md and its chart`

const versionOf = (runtime: Runtime, node: string): string =>
  /\d+\.\d+\.\d+/.exec(execFileSync(programOf(runtime, node), ["--version"], { encoding: "utf8" }))?.[0] ?? "unknown"

const isPeer = (row: Row): boolean => row.id === "client-node" || row.id === "fluent-client"

const narrow = <S extends Suite>(suite: S, rounds: number | undefined, keep: (row: Row) => boolean): S => ({
  ...suite,
  rounds: rounds ?? suite.rounds,
  rows: suite.rows.filter(keep),
})

const writeDocs = (results: ReadonlyMap<Suite, ReadonlyArray<Result>>, machine: string): void => {
  const path = join(ROOT, "docs/performance.md")
  let page = fillIn(readFileSync(path, "utf8"), "machine", machine)
  for (const [suite, rows] of results) {
    page = fillIn(page, suite.id, tableOf(suite, rows))
    if (suite.id === "watch") writeFileSync(join(ROOT, "docs/performance.svg"), chartOf(suite.title, rows))
  }
  writeFileSync(path, page)
  console.error("Wrote docs/performance.md and docs/performance.svg")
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
  if (values.write && (refusal || positionals.length > 0 || values.rows || values.profile))
    throw new Error(`--write needs a full run, with the peers and without --profile.\n${refusal ?? ""}`)

  const pattern = new RegExp(values.rows ?? "", "i")
  const keep = (row: Row): boolean =>
    row.id.startsWith("baseline") || (pattern.test(row.label) && !(refusal && isPeer(row)))
  const asked = SUITES.filter((suite) => positionals.length === 0 || positionals.includes(suite.id))
  const suites = asked.map((suite) => narrow(suite, values.rounds ? Number(values.rounds) : undefined, keep))
  if (suites.some((suite) => suite.rows.some(isPeer))) installPeers()
  if (refusal) console.error(refusal)

  const machine =
    `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}; ` +
    `load average ${loadavg()[0]?.toFixed(1)} at the start. Node ${versionOf("node", node)}, ` +
    `Bun ${versionOf("bun", node)}, Deno ${versionOf("deno", node)}.${refusal ? "" : ` The peers are ${PEERS}.`}`
  console.log(machine)

  const folder = makeBuildFolder()
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  process.on("SIGINT", () => process.exit(130))
  console.error("Building")
  await build(folder)

  const total = suites.reduce((sum, suite) => sum + suite.rounds * suite.rows.length, 0)
  const results = new Map<Suite, ReadonlyArray<Result>>()
  let done = 0
  for (const suite of suites) {
    const samples = new Map<string, ReadonlyArray<Sample>>()
    const onSample = (id: string, sample: Sample): void => {
      samples.set(id, [...(samples.get(id) ?? []), sample])
      const progress = `[${++done}/${total}, ${process.uptime().toFixed(0)} s] ${suite.id}: ${id}`
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${progress}`)
      else if (samples.get(id)?.length === 1 || id === suite.rows.at(-1)?.id) console.error(progress)
    }
    await runSuite({ folder, node, profile: values.profile && resolve(values.profile), onSample }, suite)
    const rows = summarise(suite.rows, samples)
    results.set(suite, rows)
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K")
    console.log(`\n${suite.title} (median of ${suite.rounds})\n\n${tableOf(suite, rows)}\n`)
  }
  if (values.write) writeDocs(results, machine)
}

await main().catch((thrown: unknown) => {
  console.error(describeThrown(thrown))
  process.exitCode = 1
})
