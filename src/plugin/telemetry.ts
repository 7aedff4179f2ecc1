import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import { counter, gauge, inheritedLabels, labelsOf, type Meter, seconds } from "../edition/effect3/metrics.js"
import { clockOf } from "../edition/effect3/runtime.js"
import { monotonicMillis } from "../internal/time.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import { resourceName } from "../model/resources.js"
import { type InformerCounters, informerCounters } from "./informerCounters.js"
import type { LifecycleEvent, Plugin } from "./types.js"

const codeOf = (exit: Exit.Exit<ApiResponse, ClientError>): string => {
  if (Exit.isSuccess(exit)) return String(exit.value.status)
  const error = Option.getOrUndefined(Cause.failureOption(exit.cause))
  return error !== undefined && "code" in error ? String(error.code) : "<error>"
}

const measure = (event: LifecycleEvent): Effect.Effect<void> => {
  if (event._tag === "Leadership") {
    const value = event.state === "acquired" ? 1 : 0
    return Effect.map(inheritedLabels, (inherited) =>
      gauge("leader_election_master_status", "1 while this process leads", { name: event.lease }, inherited)(value),
    )
  }
  const count = (meterOf: (counters: InformerCounters) => Meter): Effect.Effect<void> =>
    Effect.map(inheritedLabels, (inherited) => meterOf(informerCounters(event.resource, inherited))(1))
  switch (event._tag) {
    case "Relisted":
      return count(({ relists }) => relists(event.cause))
    case "RolledBack":
      return count(({ rollbacks }) => rollbacks)
    case "Undecodable":
      return count(({ undecodable }) => undecodable)
    case "WatchFailed":
      return count(({ watchErrors }) => watchErrors(event.error._tag))
    default:
      return Effect.void
  }
}

const log = (event: LifecycleEvent): Effect.Effect<void> => {
  switch (event._tag) {
    case "Synced":
      return Effect.logDebug(`Synced ${event.objects} ${event.resource} at version ${event.version}`)
    case "Relisted":
      return Effect.logDebug(`Listed ${event.resource} again (${event.cause})`)
    case "RolledBack":
      return Effect.logWarning(`The server rolled ${event.resource} back from version ${event.from} to ${event.to}`)
    case "Undecodable":
    case "FilterFailed":
      return Effect.logWarning(event.error.message)
    case "WatchFailed":
      // An expired version is routine, and the relist that follows mends it.
      return event.repeated || event.error._tag === "Expired"
        ? Effect.logDebug(event.error.message)
        : Effect.logWarning(`${event.error.message}. The cache of ${event.resource} may be stale until this clears.`)
    case "WatchRecovered":
      return Effect.logInfo(`Watching ${event.resource}${event.namespace ? ` in ${event.namespace}` : ""} again`)
    case "Leadership":
      return event.state === "observed"
        ? Effect.logInfo(`Lease ${event.lease} is held by ${event.holder}`)
        : Effect.logInfo(`Lease ${event.lease} ${event.state} by ${event.holder}`)
    case "Dropped":
      return Effect.void
  }
}

/** Measures one attempt at a request. It is the innermost `aroundRequest`, so it sees the request as it is really sent. */
export const measureRequest = (
  request: ApiRequest,
  attempt: Effect.Effect<ApiResponse, ClientError>,
): Effect.Effect<ApiResponse, ClientError> =>
  Effect.withFiberRuntime((fiber) => {
    const clock = clockOf(fiber)
    const inherited = labelsOf(fiber)
    const started = monotonicMillis(clock)
    return Effect.onExit(attempt, (exit) => {
      const [verb, resource] = [request.verb, resourceName(request.resource)]
      counter(
        "rest_client_requests_total",
        "Requests, by status code",
        { verb, resource, code: codeOf(exit) },
        inherited,
      )(1)
      seconds(
        "rest_client_request_duration_seconds",
        "Time to a response's headers",
        { verb, resource },
        inherited,
      )((monotonicMillis(clock) - started) / 1000)
      return Effect.void
    })
  })

/** The SDK's own metrics and logs of lifecycle events, as an ordinary plugin. */
export const telemetry: Plugin = {
  name: "effect-kube/telemetry",
  onLifecycle: (event) => Effect.zipRight(measure(event), log(event)),
}
