import * as Metrics from "../edition/effect3/metrics.js"

/** One hook's metrics, under the names that controller-runtime gives them. */
export interface HookMetrics {
  readonly started: () => void
  readonly ended: (status: number, seconds: number) => void
  readonly died: () => void
}

/** Every series starts at zero, so that a rate can be taken of the first failure. */
export const hookMetrics = (name: string, inherited: Metrics.InheritedLabels): HookMetrics => {
  const own = { webhook: `/${name}` }
  const requests = (status: number) =>
    Metrics.counter(
      "controller_runtime_webhook_requests_total",
      "Reviews, by HTTP status",
      { ...own, code: `${status}` },
      inherited,
    )
  const inFlight = Metrics.gauge(
    "controller_runtime_webhook_requests_in_flight",
    "Reviews being served",
    own,
    inherited,
  )
  const latency = Metrics.seconds("controller_runtime_webhook_latency_seconds", "Time per review", own, inherited)
  const panics = Metrics.counter("controller_runtime_webhook_panics_total", "Hooks that died", {}, inherited)
  const answered = requests(200)
  requests(500)
  let serving = 0
  return {
    started: () => inFlight(++serving),
    ended: (status, seconds) => {
      inFlight(--serving)
      latency(seconds)
      const counter = status === 200 ? answered : requests(status)
      counter(1)
    },
    died: () => panics(1),
  }
}
