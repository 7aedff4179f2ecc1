import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Metric from "effect/Metric"
import * as MetricBoundaries from "effect/MetricBoundaries"
import * as MetricKey from "effect/MetricKey"
import type * as MetricKeyType from "effect/MetricKeyType"
import * as MetricLabel from "effect/MetricLabel"

export type MetricLabels = Readonly<Record<string, string>>

/** The labels of `Effect.tagMetrics`. An update from plain code has no fiber to take them from, so it is given them. */
export type InheritedLabels = ReadonlyArray<MetricLabel.MetricLabel>

export const inheritedLabels: Effect.Effect<InheritedLabels> = FiberRef.get(FiberRef.currentMetricLabels)

/**
 * Makes each metric once, with the labels in its key. One from `Metric.taggedWithLabels` would hash its key and look
 * itself up on every update, which costs more than an event does.
 */
const family = <Type extends MetricKeyType.MetricKeyType<number, unknown>>(
  keyOf: (name: string, description: string) => MetricKey.MetricKey<Type>,
) => {
  const made = new Map<string, ReturnType<typeof Metric.fromMetricKey<Type>>>()
  return (name: string, description: string, labels: MetricLabels, inherited: InheritedLabels = []) => {
    // A name's own labels are always the same ones, and each length keeps one value from running into the next.
    let id = name
    for (const value of Object.values(labels)) id += ` ${value.length} ${value}`
    for (const { key, value } of inherited) id += ` ${key.length} ${key} ${value.length} ${value}`
    const known = made.get(id)
    if (known !== undefined) return known
    const tags = Object.entries(labels).map(([key, value]) => MetricLabel.make(key, value))
    const metric = Metric.fromMetricKey(MetricKey.taggedWithLabels(keyOf(name, description), [...tags, ...inherited]))
    made.set(id, metric)
    return metric
  }
}

export type Make<M> = (name: string, description: string, labels: MetricLabels, inherited?: InheritedLabels) => M

export const counter: Make<Metric.Metric.Counter<number>> = /* @__PURE__ */ family((name, description) =>
  MetricKey.counter(name, { description, incremental: true }),
)

export const gauge: Make<Metric.Metric.Gauge<number>> = /* @__PURE__ */ family((name, description) =>
  MetricKey.gauge(name, { description }),
)

/** A histogram of seconds, from a millisecond to about two minutes. */
export const seconds: Make<Metric.Metric.Histogram<number>> = /* @__PURE__ */ family((name, description) =>
  MetricKey.histogram(name, MetricBoundaries.exponential({ start: 0.001, factor: 2, count: 19 }), description),
)
