import { Metric } from "effect"

export const fromIterable = Metric.boundariesFromIterable
