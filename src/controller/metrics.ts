import type * as Metric from "effect/Metric"
import { counter, gauge, seconds } from "../plugin/metrics.js"

/** Records a value from plain code. */
type Meter = (value: number) => void

type Results = "success" | "requeued" | "error" | "errors" | "terminal" | "defects" | "timeouts" | "time"

export type Meters = Readonly<Record<Results | "active" | "limit" | "depth" | "adds" | "retries" | "waited", Meter>>

const meter =
  <Type, Out>(metric: Metric.Metric<Type, number, Out>): Meter =>
  (value) =>
    metric.unsafeUpdate(value, [])

/** One controller's metrics, under the names that controller-runtime gives them. */
export const metersOf = (controller: string): Meters => {
  const own = { controller }
  const queue = { name: controller, controller }
  const ended = (result: string): Meter =>
    meter(counter("controller_runtime_reconcile_total", "Reconciles, by result", { controller, result }))
  return {
    success: ended("success"),
    requeued: ended("requeue_after"),
    error: ended("error"),
    errors: meter(counter("controller_runtime_reconcile_errors_total", "Failed reconciles", own)),
    terminal: meter(counter("controller_runtime_terminal_reconcile_errors_total", "Failures not retried", own)),
    defects: meter(counter("controller_runtime_reconcile_panics_total", "Reconciles that died", own)),
    timeouts: meter(counter("controller_runtime_reconcile_timeouts_total", "Reconciles that timed out", own)),
    time: meter(seconds("controller_runtime_reconcile_time_seconds", "Time per reconcile", own)),
    active: meter(gauge("controller_runtime_active_workers", "Reconciles that are running", own)),
    limit: meter(gauge("controller_runtime_max_concurrent_reconciles", "Reconciles that may run at once", own)),
    depth: meter(gauge("workqueue_depth", "Keys that are due and have no worker", queue)),
    adds: meter(counter("workqueue_adds_total", "Keys added", queue)),
    retries: meter(counter("workqueue_retries_total", "Retries scheduled", queue)),
    waited: meter(seconds("workqueue_queue_duration_seconds", "Time from being due to getting a worker", queue)),
  }
}
