import { readFile } from "node:fs/promises"
import * as Filter from "../../informer/Filter.js"
import { describeThrown } from "../../internal/thrown.js"
import { type Command, type Output, parseArguments } from "../command.js"
import { UsageError } from "../error.js"
import { generate, HOW, readCapture, type Traffic } from "./capture.js"
import { median } from "./measure.js"
import { loadSubjects, type Subject } from "./subjects.js"
import { figure, table } from "./table.js"
import { type Mode, play, rehearse } from "./trial.js"

const USAGE = `Usage: effect-kube bench MODULE [options]

Measures each filter and plugin that MODULE exports, from bytes in memory through a real informer to a
subscriber, beside the built-in filters.

  --export NAME          measure only this export; may be repeated
  --capture FILE         use a saved watch in place of generated Pods:
                           ${HOW}
  --objects N            how many Pods to generate (500)
  --events N             how many updates to generate (5000)
  --drop-managed-fields  run the informer with managedFields: "drop"
  --rounds N             how many runs each median is taken from (3)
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
const DECODINGS = ["eager", "lazy"] as const
/** With fewer events than this, starting and stopping weigh on the figures. */
const FEW_EVENTS = 1000

interface Row {
  readonly name: string
  readonly passed: number
  readonly passRate: number
  readonly eager: Speed
  readonly lazy: Speed
}

interface Speed {
  readonly microsPerEvent: number
  readonly eventsPerSecond: number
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

const measure = async (
  traffic: Traffic,
  subjects: ReadonlyArray<Subject>,
  options: { readonly managedFields: Mode["managedFields"]; readonly rounds: number },
  note: Output["note"],
): Promise<Array<Row>> => {
  const { managedFields, rounds } = options
  const trials: Array<{ subject: Subject; passed: number; eager: Array<number>; lazy: Array<number> }> = []
  for (const subject of [...subjects, UNFILTERED, ...BUILT_IN]) {
    const passed = await rehearse(traffic, subject, { decode: "eager", managedFields })
    trials.push({ subject, passed, eager: [], lazy: [] })
  }
  for (let round = 1; round <= rounds; round++) {
    note(`Round ${round} of ${rounds}`)
    for (const trial of trials) {
      for (const decode of DECODINGS) {
        trial[decode].push((await play(traffic, trial.subject, { decode, managedFields })).micros)
      }
    }
  }
  const changes = trials.find(({ subject }) => subject === UNFILTERED)?.passed ?? 0
  const speed = (micros: ReadonlyArray<number>): Speed => {
    const microsPerEvent = median(micros) / traffic.events
    return { microsPerEvent, eventsPerSecond: 1e6 / microsPerEvent }
  }
  return trials.map(({ subject, passed, eager, lazy }) => ({
    name: subject.name,
    passed,
    passRate: passed / Math.max(1, changes),
    eager: speed(eager),
    lazy: speed(lazy),
  }))
}

const render = (rows: ReadonlyArray<Row>): string =>
  table(
    ["", "Passes", ...DECODINGS.flatMap((decode) => [`Events/s, ${decode}`, `µs/event, ${decode}`])],
    rows.map((row) => [
      row.name,
      `${(row.passRate * 100).toFixed(1)}%`,
      ...DECODINGS.flatMap((decode) => [figure(row[decode].eventsPerSecond), figure(row[decode].microsPerEvent)]),
    ]),
  )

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
  const rounds = count("rounds", values.rounds, 3, 1000)
  const size = [count("objects", values.objects, 500, 20_000), count("events", values.events, 5000, 100_000)] as const
  const subjects = await loadSubjects(path, values.export ?? [])
  const traffic = values.capture === undefined ? generate(...size) : await openCapture(values.capture)

  const { objects, events, resource } = traffic
  note(`${resource.kind}: ${objects} listed, then ${events} events. Times are CPU, from bytes to subscriber.`)
  if (events < FEW_EVENTS) note(`With fewer than ${FEW_EVENTS} events the times are rough. The pass rates are exact.`)
  const managedFields = values["drop-managed-fields"] ? "drop" : "keep"
  const rows = await measure(traffic, subjects, { managedFields, rounds }, note)
  result(values.json ? JSON.stringify({ kind: resource.kind, objects, events, rows }, null, 2) : render(rows))
}
