import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { holdGauge, type InheritedLabels, type MetricLabels } from "./effect3/metrics.js"

export type GaugeSeries = readonly [name: string, labels: MetricLabels]

/**
 * Removes these series when the last scope that has named them closes. A gauge of something that has stopped would
 * otherwise keep its last value in every scrape, and fire alerts. Call it before anything that sets them is acquired.
 */
export const scopeGauges = (
  series: ReadonlyArray<GaugeSeries>,
  inherited: InheritedLabels,
): Effect.Effect<unknown, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => series.map(([name, labels]) => holdGauge(name, labels, inherited))),
    (releases) =>
      Effect.sync(() => {
        for (const release of releases) release()
      }),
  )
