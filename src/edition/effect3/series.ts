import * as MetricKeyType from "effect/MetricKeyType"
import type * as MetricPair from "effect/MetricPair"
import * as MetricState from "effect/MetricState"
import * as Option from "effect/Option"
import type { Series } from "../../internal/series.js"

/** An Effect metric as Prometheus's series. */
export const seriesOf = ({ metricKey, metricState: state }: MetricPair.MetricPair.Untyped): Array<Series> => {
  const { name, keyType, tags: labels } = metricKey
  const named = { name, labels, help: Option.getOrElse(metricKey.description, () => "") }
  if (MetricState.isGaugeState(state)) return [{ ...named, type: "gauge", value: Number(state.value) }]
  if (MetricState.isCounterState(state)) {
    // An Effect counter may go down unless it is incremental, and a Prometheus counter may not.
    const onlyRises = name.endsWith("_total") || (MetricKeyType.isCounterKey(keyType) && keyType.incremental)
    return [{ ...named, type: onlyRises ? "counter" : "gauge", value: Number(state.count) }]
  }
  if (MetricState.isFrequencyState(state)) {
    return Array.from(state.occurrences, ([word, value]) => ({
      ...named,
      type: "counter",
      labels: [{ key: "key", value: word }, ...labels],
      value,
    }))
  }
  if (MetricState.isHistogramState(state)) {
    const points = new Map(state.buckets.filter(([bound]) => Number.isFinite(bound)))
    return [{ ...named, type: "histogram", value: state.sum, count: state.count, points }]
  }
  if (MetricState.isSummaryState(state)) {
    const points = new Map(state.quantiles.map(([at, value]) => [at, Option.getOrElse(value, () => Number.NaN)]))
    return [{ ...named, type: "summary", value: state.sum, count: state.count, points }]
  }
  return []
}
