import type { Series } from "./format.js"

/**
 * An informer's counters at zero, given any series, of which only an informer's gauge has some. An informer makes each
 * counter at its first use, so that a program that is never scraped carries no list of them.
 */
export const zeroesFor = (series: Series): Array<Series> => {
  if (series.name !== "effect_kube_last_heard_timestamp_seconds") return []
  const labels = series.labels.filter(({ key }) => key !== "informer")
  const zeroes = (name: string, help: string, key = "", values: ReadonlyArray<string> = [""]): Array<Series> =>
    values.map((value) => ({ name, help, type: "counter", labels: [{ key, value }, ...labels], value: 0 }))
  return [
    ...zeroes("effect_kube_rollbacks_total", "Times the server went back in time"),
    ...zeroes("effect_kube_undecodable_total", "Objects that could not be stored"),
    ...zeroes("effect_kube_events_dropped_total", "Events that went no further, by reason", "reason", [
      "old",
      "repeated",
      "filtered",
      "own-write",
    ]),
    ...zeroes("effect_kube_relists_total", "Lists after the first, by cause", "cause", [
      "expired",
      "short-watch",
      "version-too-large",
      "server-behind",
      "stale-snapshot",
      "bad-event",
      "dropped-events",
    ]),
    ...zeroes("effect_kube_watch_errors_total", "Failed lists and watches", "error", [
      "Expired",
      "Forbidden",
      "ServerError",
      "TransportError",
    ]),
  ]
}
