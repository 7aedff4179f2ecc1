import * as Metric from "effect/Metric"
import * as MetricBoundaries from "effect/MetricBoundaries"
import * as MetricLabel from "effect/MetricLabel"

export type MetricLabels = Readonly<Record<string, string>>

const labelled = <Type, In, Out>(
  metric: Metric.Metric<Type, In, Out>,
  labels: MetricLabels,
): Metric.Metric<Type, In, Out> =>
  Metric.taggedWithLabels(
    metric,
    Object.entries(labels).map(([key, value]) => MetricLabel.make(key, value)),
  )

export const counter = (name: string, description: string, labels: MetricLabels): Metric.Metric.Counter<number> =>
  labelled(Metric.counter(name, { description, incremental: true }), labels)

export const gauge = (name: string, description: string, labels: MetricLabels): Metric.Metric.Gauge<number> =>
  labelled(Metric.gauge(name, { description }), labels)

/** A histogram of seconds, from a millisecond to about two minutes. */
export const seconds = (name: string, description: string, labels: MetricLabels): Metric.Metric.Histogram<number> =>
  labelled(
    Metric.histogram(name, MetricBoundaries.exponential({ start: 0.001, factor: 2, count: 19 }), description),
    labels,
  )
