import { readFile } from "node:fs/promises"
import * as Filter from "../../informer/Filter.js"
import { describeThrown } from "../../internal/thrown.js"
import { type Command, type Output, parseArguments } from "../command.js"
import { UsageError } from "../error.js"
import { generate, HOW, readCapture, type Traffic } from "./capture.js"
import { median, runtimeName } from "./measure.js"
import { type Estimate, estimateOf, isWithinSpread } from "./ranking.js"
import { loadSubjects, type Subject } from "./subjects.js"
import { figure, table } from "./table.js"
import { blocksOf, type Pass, passOf, sampleOf, timeRound } from "./timing.js"
import { type Mode, play, rehearse } from "./trial.js"

const USAGE = `Usage: effect-kube bench MODULE [options]

Ranks the filters and plugins that MODULE exports, beside the built-in filters. Each is timed by itself, on the
changes that a real informer gives.

  --export NAME          measure only this export; may be repeated
  --capture FILE         use a saved watch in place of generated Pods:
                           ${HOW}
  --objects N            how many Pods to generate (500)
  --events N             how many updates to generate (5000)
  --drop-managed-fields  run the informer with managedFields: "drop"
  --rounds N             how many rounds the median and the spread are taken from (9)
  --json                 print JSON in place of a table`

const OPTIONS = {
  export: { type: "string", multiple: true },
  capture: { type: "string" },
  objects: { type: "string" },
  events: { type: "string" },
  "drop-managed-fields": { type: "boolean" },
  rounds: { type: "string" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const

const BUILT_IN: ReadonlyArray<Subject> = [
  { name: "Filter.generationChanged", filter: Filter.generationChanged },
  { name: "Filter.labelsChanged", filter: Filter.labelsChanged },
  { name: "Filter.annotationsChanged", filter: Filter.annotationsChanged },
]
const UNFILTERED: Subject = { name: "(no filter)" }
/** With fewer than these, the figures are rough. */
const FEW_EVENTS = 1000
const FEW_ROUNDS = 5
const PATH_RUNS = 3

/** The times are for one change. */
interface Row extends Estimate {
  readonly name: string
  readonly passed: number
  readonly passRate: number
  /** The other rows whose difference from this one is within the spread. */
  readonly indistinguishableFrom: ReadonlyArray<string>
}

const count = (flag: string, text: string | undefined, fallback: number, most: number): number => {
  if (text === undefined) return fallback
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text)
  throw new UsageError({ message: `--${flag} takes a whole number from 1 to ${most}, not "${text}".` })
}

const openCapture = async (path: string): Promise<Traffic> => {
  try {
    return readCapture(path, await readFile(path))
  } catch (thrown) {
    if (thrown instanceof UsageError) throw thrown
    throw new UsageError({ message: `Cannot read ${path}: ${describeThrown(thrown)}` })
  }
}

/** The CPU time of one event from bytes to a subscriber, with no filter. */
const measurePath = async (traffic: Traffic, mode: Mode): Promise<number> => {
  const micros: Array<number> = []
  for (let run = 0; run < PATH_RUNS; run++) micros.push((await play(traffic, UNFILTERED, mode)).micros)
  return (median(micros) * 1000) / traffic.events
}

/** The cheapest comes first. */
const rank = async (
  traffic: Traffic,
  subjects: ReadonlyArray<Subject>,
  { rounds, ...mode }: Mode & { readonly rounds: number },
  note: Output["note"],
): Promise<Array<Row>> => {
  const sample = sampleOf(traffic.events)
  const { delivered, kept } = await play(traffic, UNFILTERED, mode, sample)
  const plain = blocksOf(kept)
  const trials: Array<{ name: string; passed: number; pass: Pass; nanos: Array<number> }> = []
  for (const subject of [...subjects, UNFILTERED, ...BUILT_IN]) {
    const { name, plugins = [] } = subject
    const passed = await rehearse(traffic, subject, mode)
    const transforms = plugins.flatMap(({ name, transform }) => (transform ? [{ name, transform }] : []))
    const transformed =
      transforms.length > 0 ? blocksOf((await play(traffic, { name, plugins: transforms }, mode, sample)).kept) : plain
    trials.push({ name, passed, pass: passOf(subject, traffic.resource, plain, transformed), nanos: [] })
  }
  const passes = trials.map(({ pass }) => pass)
  const timed = Math.max(1, plain.flat().length)
  // This round is not counted: the compiler is still at work.
  timeRound(passes, plain.length, 0)
  for (let round = 1; round <= rounds; round++) {
    note(`Round ${round} of ${rounds}`)
    for (const [index, millis] of timeRound(passes, plain.length, round).entries())
      trials[index]?.nanos.push((millis * 1e6) / timed)
  }
  const rows = trials
    .map(({ name, passed, nanos }) => ({
      name,
      passed,
      passRate: passed / Math.max(1, delivered),
      ...estimateOf(nanos),
    }))
    .sort((a, b) => a.nanos - b.nanos)
  return rows.map((row) => ({
    ...row,
    indistinguishableFrom: rows.filter((other) => other !== row && isWithinSpread(row, other)).map(({ name }) => name),
  }))
}

const render = (runtime: string, pathNanos: number, rows: ReadonlyArray<Row>): string => {
  const numberOf = (name: string): number => rows.findIndex((row) => row.name === name) + 1
  const ranking = table(
    [runtime, "Passes", "ns a change", "Spread", "Within the spread of"],
    rows.map((row, index) => [
      `${index + 1}. ${row.name}`,
      `${(row.passRate * 100).toFixed(1)}%`,
      figure(row.nanos),
      `±${figure(row.spread)}`,
      row.indistinguishableFrom.map(numberOf).join(", "),
    ]),
  )
  return `${ranking}

Rows that are within the spread of each other cannot be ranked.
With no filter, the whole path from bytes to a subscriber takes ${figure(pathNanos)} ns of CPU an event.`
}

/** The `bench` command. */
export const run: Command = async (args, { result, note }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  if (values.help) return result(USAGE)
  const [path] = positionals
  if (path === undefined || positionals.length > 1) throw new UsageError({ message: `Name one module.\n\n${USAGE}` })
  if (values.capture !== undefined && (values.objects ?? values.events) !== undefined)
    throw new UsageError({
      message: "--objects and --events size the generated Pods, so they do not go with --capture.",
    })
  const rounds = count("rounds", values.rounds, 9, 1000)
  const size = [count("objects", values.objects, 500, 20_000), count("events", values.events, 5000, 100_000)] as const
  const subjects = await loadSubjects(path, values.export ?? [])
  const traffic = values.capture === undefined ? generate(...size) : await openCapture(values.capture)

  const { objects, events, resource } = traffic
  note(`${resource.kind}: ${objects} listed, then ${events} events.`)
  if (events < FEW_EVENTS || rounds < FEW_ROUNDS)
    note(`With fewer than ${FEW_EVENTS} events or ${FEW_ROUNDS} rounds the times are rough. The pass rates are exact.`)
  const managedFields = values["drop-managed-fields"] ? "drop" : "keep"
  const rows = await rank(traffic, subjects, { managedFields, rounds }, note)
  const pathNanos = await measurePath(traffic, { managedFields })
  const runtime = runtimeName()
  const json = { runtime, kind: resource.kind, objects, events, rounds, pathNanos, rows }
  result(values.json ? JSON.stringify(json, null, 2) : render(runtime, pathNanos, rows))
}
