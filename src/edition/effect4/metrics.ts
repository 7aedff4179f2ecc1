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

/** One registry's series, and how many holders each gauge has, by id. */
interface Known {
  readonly made: Map<string, { readonly meter: Meter; readonly remove: () => void }>
  readonly holders: Map<string, number>
}

const byRegistry = /* @__PURE__ */ new WeakMap<object, Known>()

const knownIn = ({ registry }: InheritedLabels): Known => {
  const known: Known = byRegistry.get(registry) ?? { made: new Map(), holders: new Map() }
  byRegistry.set(registry, known)
  return known
}

const idOf = (name: string, labels: MetricLabels, inherited: InheritedLabels): string =>
  name + JSON.stringify({ ...inherited.attributes, ...labels })

const family =
  (make: (name: string, options: Options) => Metric.Metric<number, unknown>): Make =>
  (name, description, labels, inherited) => {
    const { made } = knownIn(inherited)
    const id = idOf(name, labels, inherited)
    const known = made.get(id)
    if (known !== undefined) return known.meter
    const metric = make(name, { description, attributes: { ...inherited.attributes, ...labels } })
    const context = Context.make(Metric.MetricRegistry, inherited.registry)
    metric.valueUnsafe(context)
    const meter: Meter = (value) => metric.updateUnsafe(value, context)
    made.set(id, { meter, remove: () => Metric.removeUnsafe(metric, context) })
    return meter
  }

export const counter: Make = /* @__PURE__ */ family((name, options) =>
  Metric.counter(name, { ...options, incremental: true }),
)

export const gauge: Make = /* @__PURE__ */ family((name, options) => Metric.gauge(name, options))

/** Gives the function that lets go of a gauge's series. The last holder's removes it, for every exporter. */
export const holdGauge = (name: string, labels: MetricLabels, inherited: InheritedLabels): (() => void) => {
  const { made, holders } = knownIn(inherited)
  const id = idOf(name, labels, inherited)
  holders.set(id, (holders.get(id) ?? 0) + 1)
  return () => {
    const others = (holders.get(id) ?? 1) - 1
    if (others > 0) return void holders.set(id, others)
    made.get(id)?.remove()
    holders.delete(id)
    made.delete(id)
  }
}

/** A histogram of seconds, from a millisecond to about two minutes. */
export const seconds: Make = /* @__PURE__ */ family((name, options) =>
  Metric.histogram(name, {
    ...options,
    boundaries: Metric.exponentialBoundaries({ start: 0.001, factor: 2, count: 19 }),
  }),
)
