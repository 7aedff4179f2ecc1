import { execFileSync } from "node:child_process"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { constants, cpus, loadavg, totalmem, type } from "node:os"
import { join, resolve } from "node:path"
import { parseArgs } from "node:util"
import { describeThrown } from "../src/internal/thrown.js"
import { build, makeBuildFolder, ROOT } from "./build.js"
import { chartOf } from "./chart.js"
import { PAGE } from "./edition/effect3/page.js"
import type { Sample } from "./job.js"
import { fillIn, publish } from "./manual.js"
import { installPeers, PEERS, peersRefuse } from "./peers.js"
import { type Row, type Runtime, SUITES, type Suite } from "./plan.js"
import { type Result, summarise, tableOf } from "./report.js"
import { runSuite } from "./run.js"
import { programOf } from "./site.js"

const idsOf = (suites: ReadonlyArray<Suite>): string => suites.map((suite) => suite.id).join(", ")

const USAGE = `Usage: npm run bench -- [suite...] [options]

Suites: ${idsOf(SUITES.filter((suite) => !suite.extra))}. Defaults to these, which take about ten minutes.
Only when named: ${idsOf(SUITES.filter((suite) => suite.extra))}.
The live suites need etcd, kube-apiserver and kube-controller-manager, in KUBEBUILDER_ASSETS or on the PATH.

  --node PATH     the Node to measure on; defaults to this one
  --rounds N      runs of each row, in place of each suite's own number
  --rows PATTERN  only the rows whose label or id matches; name the baselines too
  --events N      events in each measured round of the live suites that watch Pods
  --warm-up N     events before the first of those rounds
  --profile DIR   write a CPU profile of each run on Node; a live suite writes DIR/SUITE/ROW.cpuprofile
  --write         update these suites' figures in docs/performance.md and its chart`

const versionOf = (runtime: Runtime, node: string): string =>
  /\d+\.\d+\.\d+/.exec(execFileSync(programOf(runtime, node), ["--version"], { encoding: "utf8" }))?.[0] ?? "unknown"

const isPeer = (row: Row): boolean => row.id.startsWith("client-node")

const narrow = <S extends Suite>(suite: S, rounds: number | undefined, keep: (row: Row) => boolean): S => ({
  ...suite,
  rounds: rounds ?? suite.rounds,
  rows: suite.rows.filter(keep),
})

const resize = (suite: Suite, events: number | undefined, warmUp: number | undefined): Suite =>
  suite.worker === "live"
    ? { ...suite, size: { ...suite.size, events: events ?? suite.size.events, warmUp: warmUp ?? suite.size.warmUp } }
    : suite

const countOf = (option: string, value: string | undefined): number | undefined => {
  if (value === undefined) return undefined
  if (!/^[1-9]\d*$/.test(value)) throw new Error(`--${option} takes a positive whole number`)
  return Number(value)
}

const writeDocs = (suite: Suite, rows: ReadonlyArray<Result>, machine: string): void => {
  const path = join(ROOT, PAGE.folder, "performance.md")
  const page = publish(readFileSync(path, "utf8"), suite.id, rows, PAGE.isMainEdition)
  writeFileSync(path, fillIn(page, "machine", machine))
  if (PAGE.isMainEdition && suite.id === "live") writeFileSync(path.replace(/md$/, "svg"), chartOf(suite.title, rows))
}

const main = async (): Promise<void> => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      node: { type: "string" },
      rounds: { type: "string" },
      rows: { type: "string" },
      events: { type: "string" },
      "warm-up": { type: "string" },
      profile: { type: "string" },
      write: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  })
  if (values.help) return console.log(USAGE)
  const unknown = positionals.find((id) => !SUITES.some((suite) => suite.id === id))
  if (unknown !== undefined) throw new Error(`There is no suite "${unknown}".\n\n${USAGE}`)
  const rounds = countOf("rounds", values.rounds)
  const events = countOf("events", values.events)
  const warmUp = countOf("warm-up", values["warm-up"])
  const node = values.node ?? process.execPath
  const refusal = peersRefuse(versionOf("node", node))
  if (values.write && (refusal || values.rows || values.profile || events || warmUp))
    throw new Error(`--write needs whole suites at full size, with the peers and without --profile.\n${refusal ?? ""}`)

  const pattern = new RegExp(values.rows ?? "", "i")
  // The figures for client-go come from /proc.
  const canRun = (row: Row): boolean =>
    row.id.startsWith("client-go") ? process.platform === "linux" : !(refusal && isPeer(row))
  const keep = (row: Row): boolean => (pattern.test(row.label) || pattern.test(row.id)) && canRun(row)
  const asked = SUITES.filter((suite) => (positionals.length === 0 ? !suite.extra : positionals.includes(suite.id)))
  const suites = asked.map((suite) => narrow(resize(suite, events, warmUp), rounds, keep))
  if (suites.some((suite) => suite.rows.some(isPeer))) installPeers()
  if (refusal) console.error(refusal)

  const machine =
    `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}. ` +
    `Node ${versionOf("node", node)}, ` +
    `Bun ${versionOf("bun", node)}, Deno ${versionOf("deno", node)}.${refusal ? "" : ` The peer is ${PEERS}.`}`
  console.log(machine)

  const folder = makeBuildFolder()
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  // Exiting runs the hooks that end the child processes, which death by a signal would not.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]))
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
    if (values.write) writeDocs(suite, rows, machine)
  }
}

await main().catch((thrown: unknown) => {
  console.error(describeThrown(thrown))
  process.exitCode = 1
})
