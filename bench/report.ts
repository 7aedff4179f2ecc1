import { median } from "../src/cli/bench/measure.js"
import { figure, table } from "../src/cli/bench/table.js"
import type { Sample } from "./job.js"
import type { Row, Suite } from "./plan.js"

export type Measure = keyof Sample

/** A row's medians, and each as a multiple of its baseline's. */
export interface Result extends Row {
  readonly values: Partial<Record<Measure, number>>
  readonly ratios: Partial<Record<Measure, number>>
}

const COLUMNS: ReadonlyArray<{ measure: Measure; name: string; title: (unit: string) => string; scale: number }> = [
  { measure: "sync", name: "sync", title: () => "First sync, µs/object", scale: 1 },
  { measure: "rest", name: "at rest", title: () => "Heap at rest, KB/object", scale: 1000 },
  { measure: "cpu", name: "CPU", title: (unit) => `CPU, µs/${unit}`, scale: 1 },
  { measure: "throughput", name: "throughput", title: () => "Reconciles/s", scale: 1 },
  { measure: "handover", name: "median", title: () => "Median, s", scale: 1 },
  { measure: "slowestHandover", name: "slowest", title: () => "Slowest, s", scale: 1 },
  { measure: "heap", name: "after churn", title: () => "Heap after churn, KB/object", scale: 1000 },
  { measure: "stall", name: "stall", title: () => "Longest stall, ms", scale: 1 },
  { measure: "rss", name: "memory", title: () => "Resident memory, MiB", scale: 2 ** 20 },
  { measure: "held", name: "memory", title: () => "Heap held, MiB", scale: 2 ** 20 },
  { measure: "requests", name: "requests", title: (unit) => `Requests/${unit}`, scale: 1 },
  { measure: "checkpoint", name: "size", title: () => "Checkpoint, bytes/object or child", scale: 1 },
]

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 0.1 ? 3 : 2)}×`

/** A value in the unit of its measure's column. */
export const figureOf = (measure: Measure, value: number): string =>
  figure(value / (COLUMNS.find((column) => column.measure === measure)?.scale ?? 1))

export const summarise = (
  rows: ReadonlyArray<Row>,
  samples: ReadonlyMap<string, ReadonlyArray<Sample>>,
): Array<Result> => {
  let baseline: Result["values"] = {}
  return rows.map(({ id, label, targets = {}, atLeast = {}, within = {}, noMoreThan }) => {
    const values: Result["values"] = {}
    const ratios: Result["ratios"] = {}
    if (id.startsWith("baseline")) baseline = values
    for (const { measure } of COLUMNS) {
      const taken = (samples.get(id) ?? []).flatMap((sample) => sample[measure] ?? [])
      if (taken.length === 0) continue
      values[measure] = measure === "slowestHandover" ? Math.max(...taken) : median(taken)
      const base = baseline[measure]
      if (base !== undefined) ratios[measure] = median(taken) / base
    }
    const rival = noMoreThan && samples.get(noMoreThan.row)?.flatMap((sample) => sample[noMoreThan.measure] ?? [])
    const base = noMoreThan && baseline[noMoreThan.measure]
    const bound = rival?.length && base ? { [noMoreThan.measure]: Number((median(rival) / base).toFixed(3)) } : {}
    return { id, label, targets: { ...targets, ...bound }, atLeast, within, values, ratios }
  })
}

/** `excess` is how far a figure is on the wrong side of its target, as a fraction of that. */
const outcome = (excess: number): string =>
  excess <= 0 ? `met by ${Math.floor(-excess * 100)}%` : `MISSED by ${Math.ceil(excess * 100)}%`

const verdict = ({ targets, atLeast, within, values, ratios }: Result): string =>
  COLUMNS.flatMap(({ measure, name }) => {
    const [target, ratio] = [targets?.[measure], ratios[measure]]
    const [least, most, value] = [atLeast?.[measure], within?.[measure], values[measure]]
    if (least !== undefined && ratio !== undefined) return `${name} ≥ ${least}× ${outcome(1 - ratio / least)}`
    const unit = measure === "checkpoint" ? "bytes" : "s"
    if (most !== undefined && value !== undefined) return `${name} ≤ ${most} ${unit} ${outcome(value / most - 1)}`
    if (target === undefined || ratio === undefined) return []
    return `${name} ≤ ${target}× ${outcome(ratio / target - 1)}`
  }).join("; ")

export const tableOf = (suite: Pick<Suite, "unit">, results: ReadonlyArray<Result>): string => {
  const columns = COLUMNS.filter(({ measure }) => results.some((result) => result.values[measure] !== undefined))
  const judged = results.some((result) => verdict(result) !== "")
  const cells = ({ values, ratios }: Result): Array<string> =>
    columns.map(({ measure }) => {
      const [value, ratio] = [values[measure], ratios[measure]]
      return value === undefined ? "" : figureOf(measure, value) + (ratio === undefined ? "" : ` (${times(ratio)})`)
    })
  return table(
    ["", ...columns.map(({ title }) => title(suite.unit)), ...(judged ? ["Target"] : [])],
    results.map((result) => [result.label, ...cells(result), ...(judged ? [verdict(result)] : [])]),
  )
}
