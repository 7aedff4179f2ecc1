import type * as Metric from "effect/Metric"
import type { ClientError } from "../model/KubeError.js"
import { gauge } from "../plugin/metrics.js"
import type { Report } from "../plugin/reporter.js"

const kindOf = (error: ClientError): string =>
  `${error._tag} ${"code" in error ? `${error.code} ${error.operation.verb}` : ""}`

/** Keeps track of whether a watch is working, and of when the server was last heard from. */
export class Vitals {
  /** The latest failure since the watch last worked. */
  error: ClientError | undefined = undefined
  /** In milliseconds since the epoch. */
  lastHeard: number | undefined = undefined
  private readonly reported = new Set<string>()
  private published = Number.NEGATIVE_INFINITY
  private readonly gauge: Metric.Metric.Gauge<number>
  private readonly resource: string
  private readonly report: Report
  private readonly epochMillis: () => number

  constructor(informer: string, resource: string, report: Report, epochMillis: () => number) {
    const description = "When the server was last heard from, in seconds since the epoch"
    this.gauge = gauge("effect_kube_last_heard_timestamp_seconds", description, { informer, resource })
    this.resource = resource
    this.report = report
    this.epochMillis = epochMillis
  }

  heard(): void {
    const now = this.epochMillis()
    this.lastHeard = now
    if (Math.abs(now - this.published) < 1000) return
    this.published = now
    this.gauge.unsafeUpdate(now / 1000, [])
  }

  failed(error: ClientError): void {
    const kind = kindOf(error)
    this.error = error
    this.report({ _tag: "WatchFailed", resource: this.resource, error, repeated: this.reported.has(kind) })
    this.reported.add(kind)
  }

  connected(): void {
    if (this.error === undefined) return
    // An expired version alone is routine, so its end is no news.
    if (this.reported.size > 1 || this.error._tag !== "Expired")
      this.report({ _tag: "WatchRecovered", resource: this.resource })
    this.error = undefined
    this.reported.clear()
  }
}
