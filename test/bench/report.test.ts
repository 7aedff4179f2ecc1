import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { chartOf } from "../../bench/chart.js"
import { fillIn, LINES, publish } from "../../bench/manual.js"
import { peersRefuse } from "../../bench/peers.js"
import { SUITES } from "../../bench/plan.js"
import { summarise, tableOf } from "../../bench/report.js"

const cpu = (...values) => values.map((value) => ({ cpu: value, heap: 2000 }))
const results = summarise(
  [
    { id: "baseline", label: "Base" },
    { id: "a", label: "A & B", targets: { cpu: 0.5, heap: 0.5 } },
    { id: "baseline again", label: "Other base" },
    { id: "b", label: "B" },
  ],
  new Map([
    ["baseline", cpu(100, 10, 9)],
    ["a", cpu(1, 4, 6, 50)],
    ["baseline again", cpu(40)],
    ["b", cpu(10)],
  ]),
)

it("a row's median is compared with the baseline above it, and a missed target shows", () => {
  expect(results.map(({ ratios }) => ratios.cpu)).toEqual([1, 0.5, 1, 0.25])
  expect(tableOf({ unit: "event" }, results)).toMatch(
    /A & B +\| +5\.00 \(0\.50×\) \| +2\.00 \(1\.00×\) \| CPU ≤ 0\.5× met by 0%; after churn ≤ 0\.5× MISSED by 100%/,
  )
})

it("a target can be another row's figure", () => {
  const rows = [{ id: "baseline" }, { id: "go" }, { id: "ours", noMoreThan: { row: "go", measure: "rss" } }]
  const samples = new Map(rows.map(({ id }, i) => [id, [{ rss: [800, 400, 500][i] }]]))
  const labelled = rows.map((row) => ({ ...row, label: row.id }))
  expect(tableOf({ unit: "event" }, summarise(labelled, samples))).toContain("memory ≤ 0.5× MISSED by 25%")
})

it("the chart's bars are in proportion", () => {
  const chart = chartOf(
    "Title",
    results.map((result) => ({ ...result, values: { ...result.values, rss: 2 ** 27 } })),
  )
  expect(chart).toContain(">128 (")
  const [base, a, other] = [...chart.matchAll(/<rect x=\S+ y=\S+ width="([\d.]+)"/g)].map((match) => Number(match[1]))
  expect(a / base).toBeCloseTo(0.5)
  expect(other / base).toBeCloseTo(4)
  expect(chart).toContain("A &amp; B")
})

it("new figures replace only their own place in a page", () => {
  const page = (a) => `x\n<!-- bench:a -->\n${a}\n<!-- /bench -->\ny\n<!-- bench:b -->\nkept\n<!-- /bench -->`
  expect(fillIn(page("old"), "a", "new")).toBe(page("new"))
  expect(() => fillIn(page("old"), "c", "new")).toThrow("no place marked")
})

const manual = readFileSync("docs/performance.md", "utf8")
const cellsOf = (page, label) =>
  page
    .split("\n")
    .find((line) => line.startsWith(`| ${label} `))
    .split(/ *\| */)
    .slice(2, -1)

it("the manual's table has exactly the lines that a run writes, and each is a row of a suite", () => {
  expect(publish(manual, "no suite", [], true)).toBe(manual)
  expect(manual).toContain("<!-- bench:machine -->")
  for (const [, suite, row] of LINES)
    expect(SUITES.find(({ id }) => id === suite).rows.map(({ id }) => id)).toContain(row)
})

it("a run replaces only the figures of its own suite and edition", () => {
  const { rows } = SUITES.find(({ id }) => id === "live-webhook")
  const hooks = summarise(rows, new Map(rows.map(({ id }, i) => [id, cpu([100, 700, 200, 1800][i])])))
  const onFour = publish(manual, "live-webhook", hooks, false)
  const [mutating, backlog] = ["Mutating hook, µs/review", "Backlog, µs/event"]
  expect(cellsOf(onFour, mutating)).toEqual([...cellsOf(manual, mutating).slice(0, -1), "9.00×"])
  const onBoth = publish(onFour, "live-webhook", hooks, true)
  expect(cellsOf(onBoth, mutating)).toEqual(["200", "", "", "9.00×", "9.00×"])
  expect(cellsOf(onBoth, backlog)).toEqual(cellsOf(manual, backlog))
})

it("the peer is left out, with the reason, on a Node that is too old for it", () => {
  for (const old of ["20.20.2", "22.18.0"]) expect(peersRefuse(old)).toContain("needs Node 22.19 or later")
  for (const recent of ["22.19.0", "24.0.0"]) expect(peersRefuse(recent)).toBeUndefined()
})

it("a target can be a least multiple, or seconds that the slowest run must keep to", () => {
  const rows = [
    { id: "baseline", label: "One" },
    { id: "four", label: "Four", atLeast: { throughput: 4 } },
    { id: "stop", label: "Stop", within: { slowestHandover: 4 } },
  ]
  const samples = new Map([
    ["baseline", [{ throughput: 10 }]],
    ["four", [{ throughput: 30 }]],
    ["stop", [1, 2, 6].map((slowestHandover) => ({ slowestHandover }))],
  ])
  const table = tableOf({ unit: "reconcile" }, summarise(rows, samples))
  expect(table).toContain("throughput ≥ 4× MISSED by 25%")
  expect(table).toContain("slowest ≤ 4 s MISSED by 50%")
})
