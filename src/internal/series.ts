export type MetricType = "counter" | "gauge" | "histogram" | "summary"

/** One metric with one set of labels, under the names that the program gave. */
export interface Series {
  readonly name: string
  readonly help: string
  readonly type: MetricType
  readonly labels: ReadonlyArray<{ readonly key: string; readonly value: string }>
  /** For a histogram or a summary, the sum of what was observed. */
  readonly value: number
  readonly count?: number
  /** A histogram's cumulative counts by finite upper bound, or a summary's values by quantile. */
  readonly points?: ReadonlyMap<number, number>
}
