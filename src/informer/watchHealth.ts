import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { gauge, type InheritedLabels, type Meter } from "../edition/effect3/metrics.js"
import { scopeGauges } from "../edition/gauges.js"
import type { ClientError } from "../model/KubeError.js"
import type { Report } from "../plugin/reporter.js"
import { STABLE_AFTER } from "../watch/backoff.js"

const LAST_HEARD = "effect_kube_last_heard_timestamp_seconds"

/** Has an informer's gauge end with its scope. */
export const scopeLastHeard = (
  informer: string,
  resource: string,
  labels: InheritedLabels,
): Effect.Effect<unknown, never, Scope.Scope> => scopeGauges([[LAST_HEARD, { informer, resource }]], labels)

const failureKindOf = (error: ClientError): string =>
  `${error._tag} ${"code" in error ? `${error.code} ${error.operation.verb}` : ""}`

/** Keeps track of whether a watch is working, and of when the server was last heard from. */
export class WatchHealth {
  /** The latest failure since the watch last worked. */
  error: ClientError | undefined = undefined
  /** In milliseconds since the epoch. */
  #lastReceived = Number.NEGATIVE_INFINITY
  readonly #reported = new Set<string>()
  /** A failure other than an expired version has been reported, so the recovery must be reported too. */
  #warned = false
  /** It failed again soon after recovering. To keep the log quiet, the next recovery is reported only once it is stable. */
  #flapping = false
  #recoveredAt = Number.NEGATIVE_INFINITY
  #connectedAt = Number.POSITIVE_INFINITY
  #published = Number.NEGATIVE_INFINITY
  readonly #gauge: Meter
  readonly #resource: string
  readonly #report: Report
  readonly #epochMillis: () => number

  constructor(informer: string, resource: string, report: Report, epochMillis: () => number, labels: InheritedLabels) {
    const description = "When the server was last heard from, in seconds since the epoch"
    this.#gauge = gauge(LAST_HEARD, description, { informer, resource }, labels)
    this.#resource = resource
    this.#report = report
    this.#epochMillis = epochMillis
  }

  /** Infinite if the server has never been heard from. */
  get silentMillis(): number {
    return this.#epochMillis() - this.#lastReceived
  }

  received(): void {
    const now = this.#epochMillis()
    this.#lastReceived = now
    this.#recoverIfStable(now)
    if (Math.abs(now - this.#published) < 1000) return
    this.#published = now
    this.#gauge(now / 1000)
  }

  failed(error: ClientError): void {
    const kind = failureKindOf(error)
    const now = this.#epochMillis()
    this.#recoverIfStable(now)
    this.#flapping ||= now - this.#recoveredAt < STABLE_AFTER
    this.#warned ||= error._tag !== "Expired"
    this.#connectedAt = Number.POSITIVE_INFINITY
    this.error = error
    this.#report({ _tag: "WatchFailed", resource: this.#resource, error, repeated: this.#reported.has(kind) })
    this.#reported.add(kind)
  }

  connected(): void {
    if (this.error === undefined) return
    this.error = undefined
    this.#connectedAt = this.#epochMillis()
    if (!this.#flapping) this.#recover(this.#connectedAt)
  }

  #recoverIfStable(now: number): void {
    if (this.#flapping && now - this.#connectedAt >= STABLE_AFTER) this.#recover(this.#connectedAt)
  }

  #recover(since: number): void {
    if (this.#warned) {
      this.#report({ _tag: "WatchRecovered", resource: this.#resource })
      this.#recoveredAt = since
    }
    this.#warned = this.#flapping = false
    this.#reported.clear()
  }
}
