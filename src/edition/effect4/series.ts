import type * as Metric from "effect/Metric"
import type { Series } from "../../internal/series.js"

/** An Effect metric as Prometheus's series. */
export const seriesOf = ({ id: name, description, attributes, type, state }: Metric.Metric.Snapshot): Array<Series> => {
  const labels = Object.entries(attributes ?? {}).map(([key, value]) => ({ key, value }))
  const named = { name, labels, help: description ?? "" }
  switch (type) {
    case "Gauge":
      return [{ ...named, type: "gauge", value: Number(state.value) }]
    case "Counter": {
      // An Effect counter may go down unless it is incremental, and a Prometheus counter may not.
      const onlyRises = name.endsWith("_total") || state.incremental
      return [{ ...named, type: onlyRises ? "counter" : "gauge", value: Number(state.count) }]
    }
    case "Frequency":
      return Array.from(state.occurrences, ([word, value]) => ({
        ...named,
        type: "counter",
        labels: [{ key: "key", value: word }, ...labels],
        value,
      }))
    case "Histogram": {
      const points = new Map(state.buckets.filter(([bound]) => Number.isFinite(bound)))
      return [{ ...named, type: "histogram", value: state.sum, count: state.count, points }]
    }
    case "Summary": {
      const points = new Map(state.quantiles.map(([at, value]) => [at, value ?? Number.NaN]))
      return [{ ...named, type: "summary", value: state.sum, count: state.count, points }]
    }
  }
}
