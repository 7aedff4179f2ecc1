import { Effect, Metric } from "effect"

export const increment = (metric) => Metric.update(metric, 1)
export const set = Metric.update
export const tagged = (...args) =>
  args.length === 3
    ? Metric.withAttributes(args[0], { [args[1]]: args[2] })
    : Metric.withAttributes({ [args[0]]: args[1] })
export const histogram = (name, boundaries, description) => Metric.histogram(name, { boundaries, description })
export const summary = ({ name, ...options }) => Metric.summary(name, options)
export const snapshot = Effect.map(Metric.snapshot, (all) =>
  all.map(({ id, attributes = {}, state }) => ({
    metricKey: { name: id, tags: Object.entries(attributes).map(([key, value]) => ({ key, value })) },
    metricState: state,
  })),
)
