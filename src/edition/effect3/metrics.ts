import type * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as Metric from "effect/Metric"
import * as MetricBoundaries from "effect/MetricBoundaries"
import * as MetricKey from "effect/MetricKey"
import type * as MetricKeyType from "effect/MetricKeyType"
import * as MetricLabel from "effect/MetricLabel"
import * as MutableHashMap from "effect/MutableHashMap"
import * as Predicate from "effect/Predicate"

export type MetricLabels = Readonly<Record<string, string>>

/** The labels of `Effect.tagMetrics`. An update from plain code has no fiber to take them from, so it is given them. */
export type InheritedLabels = ReadonlyArray<MetricLabel.MetricLabel>

export const inheritedLabels: Effect.Effect<InheritedLabels> = FiberRef.get(FiberRef.currentMetricLabels)

export const labelsOf = (fiber: Fiber.RuntimeFiber<unknown, unknown>): InheritedLabels =>
  fiber.getFiberRef(FiberRef.currentMetricLabels)

/** Adds to a counter, sets a gauge, or records in a histogram, from plain code. */
export type Meter = (value: number) => void

/** Gives one series' meter. The series exists from then on, since one that first appears at 1 shows no increase. */
export type Make = (name: string, description: string, labels: MetricLabels, inherited: InheritedLabels) => Meter

// A name's own labels are always the same ones, and each length keeps one value from running into the next.
const idOf = (name: string, labels: MetricLabels, inherited: InheritedLabels): string => {
  let id = name
  for (const value of Object.values(labels)) id += ` ${value.length} ${value}`
  for (const { key, value } of inherited) id += ` ${key.length} ${key} ${value.length} ${value}`
  return id
}

/** The series that exist, by id. */
const made = /* @__PURE__ */ new Map<string, { readonly meter: Meter; readonly key: unknown }>()
/** How many holders each gauge has, by id. */
const holders = /* @__PURE__ */ new Map<string, number>()

/**
 * Makes each metric once, with the labels in its key. One from `Metric.taggedWithLabels` would hash its key and look
 * itself up on every update, which costs more than an event does.
 */
const family = (
  keyOf: (name: string, description: string) => MetricKey.MetricKey<MetricKeyType.MetricKeyType<number, unknown>>,
): Make => {
  return (name, description, labels, inherited) => {
    const id = idOf(name, labels, inherited)
    const known = made.get(id)
    if (known !== undefined) return known.meter
    const tags = Object.entries(labels).map(([key, value]) => MetricLabel.make(key, value))
    const key = MetricKey.taggedWithLabels(keyOf(name, description), [...tags, ...inherited])
    const metric = Metric.fromMetricKey(key)
    metric.unsafeValue([])
    const meter: Meter = (value) => metric.unsafeUpdate(value, [])
    made.set(id, { meter, key })
    return meter
  }
}

export const counter: Make = /* @__PURE__ */ family((name, description) =>
  MetricKey.counter(name, { description, incremental: true }),
)

export const gauge: Make = /* @__PURE__ */ family((name, description) => MetricKey.gauge(name, { description }))

const isHashMap = (value: unknown): value is MutableHashMap.MutableHashMap<unknown, unknown> =>
  Predicate.hasProperty(value, Symbol.for("effect/MutableHashMap"))

/** Gives the function that lets go of a gauge's series. The last holder's removes it, for every exporter. */
export const holdGauge = (name: string, labels: MetricLabels, inherited: InheritedLabels): (() => void) => {
  const id = idOf(name, labels, inherited)
  holders.set(id, (holders.get(id) ?? 0) + 1)
  return () => {
    const others = (holders.get(id) ?? 1) - 1
    if (others > 0) return void holders.set(id, others)
    // Effect 3's registry has no method that removes a series, so this goes to its map.
    const registered: unknown = Reflect.get(Metric.globalMetricRegistry, "map")
    const series = made.get(id)
    if (series !== undefined && isHashMap(registered)) MutableHashMap.remove(registered, series.key)
    holders.delete(id)
    made.delete(id)
  }
}

/** A histogram of seconds, from a millisecond to about two minutes. */
export const seconds: Make = /* @__PURE__ */ family((name, description) =>
  MetricKey.histogram(name, MetricBoundaries.exponential({ start: 0.001, factor: 2, count: 19 }), description),
)
