import { figure } from "../src/cli/bench/table.js"
import { type Result, times } from "./report.js"

const LABELS = 400
const PANEL = 345
const LONGEST_BAR = 225
const ROW = 28
const TOP = 74

const PANELS = [
  { measure: "cpu", title: "CPU per event, µs", scale: 1 },
  { measure: "rss", title: "Resident memory, MiB", scale: 2 ** 20 },
] as const

const isOurs = ({ id }: Result): boolean => !["baseline", "client-node", "client-go"].includes(id)

const text = (x: number, y: number, content: string, attributes = ""): string =>
  `<text x="${x.toFixed(0)}" y="${y}"${attributes}>${content.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`

/** Bars for CPU and for memory, from zero, one row a result. */
export const chartOf = (title: string, results: ReadonlyArray<Result>): string => {
  const width = LABELS + PANELS.length * PANEL
  const height = TOP + results.length * ROW + 34
  const parts = [
    `<title>${title}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(16, 28, title, ' font-size="16" font-weight="bold"'),
    ...results.map((result, row) => text(LABELS - 12, TOP + row * ROW + 14, result.label, ' text-anchor="end"')),
    text(
      LABELS,
      height - 12,
      "Blue is effect-kube. Shorter is better; brackets compare with the baseline.",
      ' fill="#555"',
    ),
  ]
  for (const [column, { measure, title, scale }] of PANELS.entries()) {
    const left = LABELS + column * PANEL
    const most = Math.max(...results.map((result) => result.values[measure] ?? 0))
    parts.push(text(left, TOP - 12, title, ' font-weight="bold"'))
    for (const [row, result] of results.entries()) {
      const value = result.values[measure] ?? 0
      const length = (value / most) * LONGEST_BAR
      const y = TOP + row * ROW
      parts.push(
        `<rect x="${left}" y="${y}" width="${length.toFixed(1)}" height="19" fill="${isOurs(result) ? "#2166ac" : "#a6a6a6"}"/>`,
        text(left + length + 6, y + 14, `${figure(value / scale)} (${times(result.ratios[measure] ?? 1)})`),
      )
    }
  }
  const style = 'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222"'
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" ${style}>\n${parts.join("\n")}\n</svg>\n`
}
