import type { InheritedLabels } from "../edition/effect3/metrics.js"
import { type InformerCounters, informerCounters } from "../plugin/informerCounters.js"
import type { DropReason } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"

/** Counts the events that went no further. Most events of a filtered informer end here, so it needs no fiber. */
export class DropCounter {
  readonly #unpublished = new Map<DropReason, number>()
  readonly #resource: string
  readonly #counters: InformerCounters
  readonly #report: Report | undefined

  /** `report` is absent if no plugin would see it. */
  constructor(resource: string, labels: InheritedLabels, report: Report | undefined) {
    this.#resource = resource
    this.#counters = informerCounters(resource, labels)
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
      this.#counters.dropped(reason)(count)
      this.#report?.({ _tag: "Dropped", resource: this.#resource, reason, count })
    }
  }
}
