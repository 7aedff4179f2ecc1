import type { MetricType, Series } from "../internal/series.js"

/** The series that share a name, each under the text of its labels. */
interface Family {
  readonly name: string
  readonly type: MetricType
  readonly help: string
  readonly series: Map<string, Series>
}

const SUFFIXES: Readonly<Record<MetricType, ReadonlyArray<string>>> = {
  counter: [""],
  gauge: [""],
  histogram: ["", "_bucket", "_sum", "_count"],
  summary: ["", "_sum", "_count"],
}

const POINT_LABEL: Readonly<Partial<Record<MetricType, string>>> = { histogram: "le", summary: "quantile" }

const validName = (name: string): string => name.replace(/\W/g, "_").replace(/^(?![A-Za-z_])/, "_")

const escapeHelp = (text: string): string => text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")

const formatNumber = (value: number): string =>
  String(value)
    .replace(/^Infinity/, "+Inf")
    .replace("Infinity", "Inf")

/** A label whose name is taken or reserved gets the prefix that Prometheus itself gives on a clash. */
const formatLabels = ({ labels, type }: Series): string => {
  const values = new Map<string, string>()
  for (const { key, value } of labels) {
    let name = validName(key)
    // To Prometheus, an empty label is an absent one.
    if (value === "" || values.get(name) === value) continue
    while (values.has(name) || name === POINT_LABEL[type] || name.startsWith("__")) name = `exported_${name}`
    values.set(name, value)
  }
  const pairs = Array.from(values, ([name, value]) => `${name}="${escapeHelp(String(value)).replaceAll('"', '\\"')}"`)
  return pairs.sort().join(",")
}

/** Effect keeps series apart that Prometheus cannot, such as those whose labels differ only in their order. */
const merge = (first: Series, second: Series): Series => {
  if (first.type === "gauge") return second
  const sums = { ...first, value: first.value + second.value, count: (first.count ?? 0) + (second.count ?? 0) }
  if (first.type !== "histogram") return sums
  const points = new Map<number, number>()
  for (const [bound, count] of first.points ?? []) {
    const other = second.points?.get(bound)
    if (other !== undefined) points.set(bound, count + other)
  }
  return { ...sums, points }
}

const groupByName = (all: Iterable<Series>): Array<Family> => {
  const families = new Map<string, Family>()
  const taken = new Set<string>()
  for (const series of all) {
    const { type } = series
    const ending = type === "counter" ? "_total" : ""
    let stem = type === "counter" ? validName(series.name).replace(/_total$/, "") : validName(series.name)
    const id = `${type} ${stem}`
    let family = families.get(id)
    if (family === undefined) {
      // A name has one type, and a second one would fail the whole scrape.
      while (SUFFIXES[type].some((suffix) => taken.has(stem + ending + suffix))) stem += `_${type}`
      for (const suffix of SUFFIXES[type]) taken.add(stem + ending + suffix)
      family = { name: stem + ending, type, help: series.help.trim() || stem, series: new Map() }
      families.set(id, family)
    }
    const labels = formatLabels(series)
    const known = family.series.get(labels)
    family.series.set(labels, known === undefined ? series : merge(known, series))
  }
  return [...families.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
}

const samplesOf = ({ name, type }: Family, labels: string, { value, count = 0, points }: Series): Array<string> => {
  const sample = (suffix: string, number: number, point?: number): string => {
    const all = [labels, point === undefined ? "" : `${POINT_LABEL[type]}="${formatNumber(point)}"`].filter(Boolean)
    return `${name}${suffix}${all.length > 0 ? `{${all.join(",")}}` : ""} ${formatNumber(number)}\n`
  }
  if (points === undefined) return [sample("", value)]
  return [
    ...Array.from(points, ([point, number]) => sample(type === "histogram" ? "_bucket" : "", number, point)),
    ...(type === "histogram" ? [sample("_bucket", count, Number.POSITIVE_INFINITY)] : []),
    sample("_sum", value),
    sample("_count", count),
  ]
}

/** Writes series in Prometheus's text format, version 0.0.4. The result is valid whatever their names and labels are. */
export const format = (all: Iterable<Series>): string =>
  groupByName(all)
    .flatMap((family) => [
      `# HELP ${family.name} ${escapeHelp(family.help)}\n`,
      `# TYPE ${family.name} ${family.type}\n`,
      ...Array.from(family.series, ([labels, series]) => samplesOf(family, labels, series).join("")),
    ])
    .join("")
