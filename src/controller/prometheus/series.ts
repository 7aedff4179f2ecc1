import * as MetricKeyType from "effect/MetricKeyType"
import type * as MetricPair from "effect/MetricPair"
import * as MetricState from "effect/MetricState"
import * as Option from "effect/Option"
import type { Series } from "./format.js"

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

/**
 * An informer's counters at zero, given any series, of which only an informer's gauge has some. An informer makes each
 * counter at its first use, so that a program that is never scraped carries no list of them.
 */
export const zeroesFor = (series: Series): Array<Series> => {
  if (series.name !== "effect_kube_last_heard_timestamp_seconds") return []
  const labels = series.labels.filter(({ key }) => key !== "informer")
  const zeroes = (name: string, help: string, key = "", values: ReadonlyArray<string> = [""]): Array<Series> =>
    values.map((value) => ({ name, help, type: "counter", labels: [{ key, value }, ...labels], value: 0 }))
  return [
    ...zeroes("effect_kube_rollbacks_total", "Times the server went back in time"),
    ...zeroes("effect_kube_undecodable_total", "Objects that could not be stored"),
    ...zeroes("effect_kube_events_dropped_total", "Events that went no further, by reason", "reason", [
      "old",
      "repeated",
      "filtered",
      "own-write",
    ]),
    ...zeroes("effect_kube_relists_total", "Lists after the first, by cause", "cause", [
      "expired",
      "short-watch",
      "version-too-large",
      "server-behind",
      "stale-snapshot",
      "bad-event",
      "dropped-events",
    ]),
    ...zeroes("effect_kube_watch_errors_total", "Failed lists and watches", "error", [
      "Expired",
      "Forbidden",
      "ServerError",
      "TransportError",
    ]),
  ]
}
