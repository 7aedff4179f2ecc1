import { counter, type InheritedLabels, type Meter } from "../edition/effect3/metrics.js"
import type { ClientError } from "../model/KubeError.js"
import type { DropReason, ListCause } from "./types.js"

const CAUSES: ReadonlyArray<ListCause> = [
  "expired",
  "short-watch",
  "version-too-large",
  "server-behind",
  "stale-snapshot",
  "bad-event",
  "dropped-events",
]
const REASONS: ReadonlyArray<DropReason> = ["old", "repeated", "filtered", "own-write"]
/** The errors that a watch commonly meets. The series of any other appears when it first happens. */
const ERRORS: ReadonlyArray<ClientError["_tag"]> = ["Expired", "Forbidden", "ServerError", "TransportError"]

/** What the informers of one resource count. */
export interface InformerCounters {
  readonly rollbacks: Meter
  readonly undecodable: Meter
  readonly relists: (cause: ListCause) => Meter
  readonly dropped: (reason: DropReason) => Meter
  readonly watchErrors: (error: ClientError["_tag"]) => Meter
}

/** Every series exists from the first call on, at zero, since one that first appears at 1 shows no increase. */
export const informerCounters = (resource: string, inherited: InheritedLabels): InformerCounters => {
  const countersBy = <V extends string>(name: string, help: string, label: string, values: ReadonlyArray<V>) => {
    const make = (value: V): Meter => counter(name, help, { resource, [label]: value }, inherited)
    const meters = new Map(values.map((value) => [value, make(value)]))
    return (value: V): Meter => meters.get(value) ?? make(value)
  }
  return {
    rollbacks: counter("effect_kube_rollbacks_total", "Times the server went back in time", { resource }, inherited),
    undecodable: counter("effect_kube_undecodable_total", "Objects that could not be stored", { resource }, inherited),
    relists: countersBy("effect_kube_relists_total", "Lists after the first, by cause", "cause", CAUSES),
    dropped: countersBy(
      "effect_kube_events_dropped_total",
      "Events that went no further, by reason",
      "reason",
      REASONS,
    ),
    watchErrors: countersBy("effect_kube_watch_errors_total", "Failed lists and watches", "error", ERRORS),
  }
}
