import * as Effect from "effect/Effect"
import { globalValue } from "effect/GlobalValue"
import type * as Scope from "effect/Scope"
import * as Metrics from "../edition/effect3/metrics.js"
import { type GaugeSeries, scopeGauges } from "../edition/gauges.js"

type Results = "success" | "requeued" | "error" | "errors" | "terminal" | "defects" | "timeouts" | "time"

export type ControllerMetrics = Readonly<
  Record<Results | "active" | "limit" | "depth" | "delayed" | "failing" | "adds" | "retries" | "waited", Metrics.Meter>
>

const metersOf = (controller: string, inherited: Metrics.InheritedLabels): ControllerMetrics => {
  const meter =
    (make: Metrics.Make) =>
    (name: string, description: string, labels: Metrics.MetricLabels): Metrics.Meter =>
      make(name, description, labels, inherited)
  const [counter, gauge, seconds] = [meter(Metrics.counter), meter(Metrics.gauge), meter(Metrics.seconds)]
  const own = { controller }
  const queue = { name: controller, controller }
  const ended = (result: string): Metrics.Meter =>
    counter("controller_runtime_reconcile_total", "Reconciles, by result", { controller, result })
  const reconcileTime = seconds("controller_runtime_reconcile_time_seconds", "Time per reconcile", own)
  const workDuration = seconds("workqueue_work_duration_seconds", "Time that a worker spends on a key", queue)
  return {
    success: ended("success"),
    requeued: ended("requeue_after"),
    error: ended("error"),
    errors: counter("controller_runtime_reconcile_errors_total", "Failed reconciles", own),
    terminal: counter("controller_runtime_terminal_reconcile_errors_total", "Failures not retried", own),
    defects: counter("controller_runtime_reconcile_panics_total", "Reconciles that died", own),
    timeouts: counter("controller_runtime_reconcile_timeouts_total", "Reconciles that timed out", own),
    time: (value) => {
      reconcileTime(value)
      workDuration(value)
    },
    active: gauge("controller_runtime_active_workers", "Reconciles that are running", own),
    limit: gauge("controller_runtime_max_concurrent_reconciles", "Reconciles that may run at once", own),
    depth: gauge("workqueue_depth", "Keys that are due and have no worker", queue),
    delayed: gauge("effect_kube_controller_delayed_keys", "Keys that wait for a retry, a requeue or a debounce", own),
    failing: gauge("effect_kube_controller_failing_keys", "Keys whose last reconcile failed, and is retried", own),
    adds: counter("workqueue_adds_total", "Keys added", queue),
    retries: counter("workqueue_retries_total", "Retries scheduled", queue),
    waited: seconds("workqueue_queue_duration_seconds", "Time from being due to getting a worker", queue),
  }
}

/** One controller's metrics, under the names that controller-runtime gives them. Its gauges end with the scope. */
export const controllerMetrics = (
  controller: string,
  inherited: Metrics.InheritedLabels,
): Effect.Effect<ControllerMetrics, never, Scope.Scope> => {
  const queue = { name: controller, controller }
  const gauges: ReadonlyArray<GaugeSeries> = [
    ["controller_runtime_active_workers", { controller }],
    ["controller_runtime_max_concurrent_reconciles", { controller }],
    ["effect_kube_controller_delayed_keys", { controller }],
    ["effect_kube_controller_failing_keys", { controller }],
    ["workqueue_depth", queue],
    ["workqueue_unfinished_work_seconds", queue],
    ["workqueue_longest_running_processor_seconds", queue],
  ]
  return Effect.map(scopeGauges(gauges, inherited), () => metersOf(controller, inherited))
}

/** Each brings some gauges up to date before a scrape. Like the metrics themselves, they belong to the process. */
export const collectors: Set<() => void> = /* @__PURE__ */ globalValue("effect-kube/collectors", () => new Set())

/**
 * Measures the running reconciles at each scrape, for as long as the scope lasts. client-go does so on a timer, which
 * would wake an idle process. `ages` gives how long each has been running, in milliseconds.
 */
export const measureRunning = (
  controller: string,
  inherited: Metrics.InheritedLabels,
  ages: () => ReadonlyArray<number>,
): Effect.Effect<unknown, never, Scope.Scope> => {
  let scraped = false
  const gauge = (name: string, description: string, millis: number): void =>
    Metrics.gauge(name, description, { name: controller, controller }, inherited)(millis / 1000)
  const publish = (running: ReadonlyArray<number>): void => {
    const total = running.reduce((sum, age) => sum + age, 0)
    const longest = running.reduce((max, age) => Math.max(max, age), 0)
    gauge("workqueue_unfinished_work_seconds", "Time that the running reconciles have taken so far, added up", total)
    gauge("workqueue_longest_running_processor_seconds", "Time that the oldest running reconcile has taken", longest)
    scraped = true
  }
  const collect = (): void => publish(ages())
  return Effect.acquireRelease(
    Effect.sync(() => collectors.add(collect)),
    () =>
      Effect.sync(() => {
        collectors.delete(collect)
        if (scraped) publish([])
      }),
  )
}
