import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as Metric from "effect/Metric"

export type MetricLabels = Readonly<Record<string, string>>

/** A fiber's metric attributes and registry. An update from plain code has no fiber to take them from. */
export interface InheritedLabels {
  readonly attributes: MetricLabels
  readonly registry: Context.Service.Shape<typeof Metric.MetricRegistry>
}

export const labelsOf = (fiber: Fiber.Fiber<unknown, unknown>): InheritedLabels => ({
  attributes: fiber.getRef(Metric.CurrentMetricAttributes),
  registry: fiber.getRef(Metric.MetricRegistry),
})

export const inheritedLabels: Effect.Effect<InheritedLabels> = /* @__PURE__ */ Effect.withFiberSucceed(labelsOf)

/** Adds to a counter, sets a gauge, or records in a histogram, from plain code. */
export type Meter = (value: number) => void

/** Gives one series' meter. The series exists from then on, since one that first appears at 1 shows no increase. */
export type Make = (name: string, description: string, labels: MetricLabels, inherited: InheritedLabels) => Meter

interface Options {
  readonly description: string
  readonly attributes: MetricLabels
}

const family = (make: (name: string, options: Options) => Metric.Metric<number, unknown>): Make => {
  const byRegistry = new WeakMap<object, Map<string, Meter>>()
  return (name, description, labels, inherited) => {
    const made = byRegistry.get(inherited.registry) ?? new Map<string, Meter>()
    const attributes = { ...inherited.attributes, ...labels }
    const id = name + JSON.stringify(attributes)
    const known = made.get(id)
    if (known !== undefined) return known
    const metric = make(name, { description, attributes })
    const context = Context.make(Metric.MetricRegistry, inherited.registry)
    metric.valueUnsafe(context)
    const meter: Meter = (value) => metric.updateUnsafe(value, context)
    byRegistry.set(inherited.registry, made.set(id, meter))
    return meter
  }
}

export const counter: Make = /* @__PURE__ */ family((name, options) =>
  Metric.counter(name, { ...options, incremental: true }),
)

export const gauge: Make = /* @__PURE__ */ family((name, options) => Metric.gauge(name, options))

/** A histogram of seconds, from a millisecond to about two minutes. */
export const seconds: Make = /* @__PURE__ */ family((name, options) =>
  Metric.histogram(name, {
    ...options,
    boundaries: Metric.exponentialBoundaries({ start: 0.001, factor: 2, count: 19 }),
  }),
)
