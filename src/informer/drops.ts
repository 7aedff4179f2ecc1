import { counter, type InheritedLabels, type Meter } from "../edition/effect3/metrics.js"
import type { DropReason } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"

/** Counts the events that went no further. Most events of a filtered informer end here, so it needs no fiber. */
export class DropCounter {
  readonly #unpublished = new Map<DropReason, number>()
  readonly #metrics = new Map<DropReason, Meter>()
  readonly #resource: string
  readonly #labels: InheritedLabels
  readonly #report: Report | undefined

  /** `report` is absent if no plugin would see it. */
  constructor(resource: string, labels: InheritedLabels, report: Report | undefined) {
    this.#resource = resource
    this.#labels = labels
    this.#report = report
  }

  add(reason: DropReason): void {
    this.#unpublished.set(reason, (this.#unpublished.get(reason) ?? 0) + 1)
  }

  /** Passes what was counted since the last call to the metric and the plugins. */
  publish(): void {
    for (const [reason, count] of this.#unpublished) {
      if (count === 0) continue
      this.#unpublished.set(reason, 0)
      this.#metricFor(reason)(count)
      this.#report?.({ _tag: "Dropped", resource: this.#resource, reason, count })
    }
  }

  #metricFor(reason: DropReason): Meter {
    let metric = this.#metrics.get(reason)
    if (metric === undefined) {
      const labels = { resource: this.#resource, reason }
      metric = counter(
        "effect_kube_events_dropped_total",
        "Events that went no further, by reason",
        labels,
        this.#labels,
      )
      this.#metrics.set(reason, metric)
    }
    return metric
  }
}
