import { table } from "../src/cli/bench/table.js"
import { figureOf, type Measure, type Result, times } from "./report.js"

/** One line of the manual's table: a measure of one row of a suite. */
type Line = readonly [label: string, suite: string, row: string, measure: Measure]

export const LINES: ReadonlyArray<Line> = [
  ["Live `listen`, µs/event", "live", "listen", "cpu"],
  ["Live `subscribe`, µs/event", "live", "subscribe", "cpu"],
  ["Live `listen` on Bun, µs/event", "live-runtimes", "listen Bun", "cpu"],
  ["Live `listen` on Deno, µs/event", "live-runtimes", "listen Deno", "cpu"],
  ["Resident at 1,000 Pods, MiB", "live", "listen", "rss"],
  ["Resident at 1,000 Pods on Bun, MiB", "live-runtimes", "listen Bun", "rss"],
  ["Resident at 20,000 Pods, MiB", "live-large", "listen", "rss"],
  ["Heap at rest, KB/Pod", "cache", "defaults", "rest"],
  ["First sync, µs/Pod", "cache", "defaults", "sync"],
  ["First sync on Bun, µs/Pod", "cache-runtimes", "defaults Bun", "sync"],
  ["First sync on Deno, µs/Pod", "cache-runtimes", "defaults Deno", "sync"],
  ["Backlog, µs/event", "cache", "defaults", "cpu"],
  ["Backlog of Secrets, µs/event", "cache-variants", "defaults as Secrets", "cpu"],
  ["Controller, µs/object", "live-controller", "controller", "cpu"],
  ["Controller with `Child`, µs/object", "live-controller", "children", "cpu"],
  ["Validating hook, µs/review", "live-webhook", "validate", "cpu"],
  ["Mutating hook, µs/review", "live-webhook", "mutate", "cpu"],
  ["Four sharded replicas against one, reconciles/s", "shards", "four", "throughput"],
]

const HEADER = ["", "Baseline", "client-node", "client-go", "effect-kube", "On Effect 4"]

/** Puts new text between `<!-- bench:NAME -->` and the `<!-- /bench -->` after it. */
export const fillIn = (page: string, name: string, text: string): string => {
  const opening = `<!-- bench:${name} -->`
  const start = page.indexOf(opening)
  const end = page.indexOf("<!-- /bench -->", start)
  if (start < 0 || end < 0) throw new Error(`the page has no place marked ${opening}`)
  return `${page.slice(0, start)}${opening}\n${text}\n${page.slice(end)}`
}

/** The cells after the label, as the page has them now. */
const cellsIn = (page: string, label: string): Array<string> => {
  const rows = page.split("\n").map((line) => line.split("|").map((cell) => cell.trim()))
  return rows.find((cells) => cells[1] === label)?.slice(2, -1) ?? HEADER.slice(1).map(() => "")
}

/**
 * Puts a suite's results into the page's table, and keeps the cells of other suites and of the other edition.
 * The Effect 4 edition has only the last column, which compares it with the baseline of its own run.
 */
export const publish = (
  page: string,
  suite: string,
  results: ReadonlyArray<Result>,
  isMainEdition: boolean,
): string => {
  const rows = LINES.map(([label, from, row, measure]) => {
    const cells = cellsIn(page, label)
    if (from !== suite) return [label, ...cells]
    const ratioOf = (id: string): string => {
      const ratio = results.find((result) => result.id === id)?.ratios[measure]
      return ratio === undefined ? "" : times(ratio)
    }
    if (!isMainEdition) return [label, ...cells.slice(0, -1), ratioOf(row)]
    const position = results.findIndex(({ id }) => id === row)
    const baseline = results.slice(0, position).findLast(({ id }) => id.startsWith("baseline"))?.values[measure]
    if (position < 0 || baseline === undefined) throw new Error(`${suite} has no ${measure} of ${row} and its baseline`)
    return [label, figureOf(measure, baseline), ...["client-node", "client-go", row].map(ratioOf), ...cells.slice(-1)]
  })
  return fillIn(page, "figures", table(HEADER, rows))
}
