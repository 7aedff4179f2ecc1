import type * as Metric from "effect/Metric"
import * as Metrics from "../plugin/metrics.js"

/** Records a value from plain code. */
type Meter = (value: number) => void

type Results = "success" | "requeued" | "error" | "errors" | "terminal" | "defects" | "timeouts" | "time"

export type ControllerMetrics = Readonly<
  Record<Results | "active" | "limit" | "depth" | "adds" | "retries" | "waited", Meter>
>

/** One controller's metrics, under the names that controller-runtime gives them. */
export const controllerMetrics = (controller: string, inherited: Metrics.InheritedLabels): ControllerMetrics => {
  const meter =
    <Type, Out>(make: Metrics.Make<Metric.Metric<Type, number, Out>>) =>
    (name: string, description: string, labels: Metrics.MetricLabels): Meter => {
      const metric = make(name, description, labels, inherited)
      return (value) => metric.unsafeUpdate(value, [])
    }
  const [counter, gauge, seconds] = [meter(Metrics.counter), meter(Metrics.gauge), meter(Metrics.seconds)]
  const own = { controller }
  const queue = { name: controller, controller }
  const ended = (result: string): Meter =>
    counter("controller_runtime_reconcile_total", "Reconciles, by result", { controller, result })
  return {
    success: ended("success"),
    requeued: ended("requeue_after"),
    error: ended("error"),
    errors: counter("controller_runtime_reconcile_errors_total", "Failed reconciles", own),
    terminal: counter("controller_runtime_terminal_reconcile_errors_total", "Failures not retried", own),
    defects: counter("controller_runtime_reconcile_panics_total", "Reconciles that died", own),
    timeouts: counter("controller_runtime_reconcile_timeouts_total", "Reconciles that timed out", own),
    time: seconds("controller_runtime_reconcile_time_seconds", "Time per reconcile", own),
    active: gauge("controller_runtime_active_workers", "Reconciles that are running", own),
    limit: gauge("controller_runtime_max_concurrent_reconciles", "Reconciles that may run at once", own),
    depth: gauge("workqueue_depth", "Keys that are due and have no worker", queue),
    adds: counter("workqueue_adds_total", "Keys added", queue),
    retries: counter("workqueue_retries_total", "Retries scheduled", queue),
    waited: seconds("workqueue_queue_duration_seconds", "Time from being due to getting a worker", queue),
  }
}
