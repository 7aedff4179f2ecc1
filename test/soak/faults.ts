import { Effect, Schedule } from "effect"
import { INFORMERS } from "./subject.js"

export const COMPACTION_SECONDS = 5

/** Waits for up to a minute, and says whether `probe` came true. */
export const eventually = (probe) =>
  Effect.repeat(probe, { until: Boolean, schedule: Schedule.spaced(200) }).pipe(
    Effect.timeoutTo({ duration: "1 minute", onSuccess: () => true, onTimeout: () => false }),
  )

/** Each fault runs under churn, and has a `proof`: a count that must have risen once the subject has recovered. */
export const faultsOf = ({ plane, proxy, churn, subject }) => {
  const { counts } = subject
  const set = (mode) =>
    Effect.sync(() => {
      proxy.mode = mode
      if (mode === "refuse") proxy.dropAll()
    })
  const amid = (...steps) => churn.during(Effect.all([Effect.sleep("1 second"), ...steps, Effect.sleep("2 seconds")]))
  const proxied = (mode, seconds) => amid(set(mode), Effect.sleep(seconds * 1000), set("open"))

  const restore = Effect.gen(function* () {
    const snapshot = yield* plane.snapshot
    const { updated } = churn.counts
    yield* churn.during(eventually(Effect.sync(() => churn.counts.updated > updated + 200)))
    const expected = counts.RolledBack + Object.keys(INFORMERS).length
    subject.restoring = true
    yield* snapshot.rollBack
    // Churn waits, because a restored server that has overtaken a watch's version cannot be detected.
    yield* eventually(Effect.sync(() => counts.RolledBack >= expected))
    yield* churn.list
    yield* amid()
  })

  return [
    { name: "cut", strike: proxied("cut", 8), proof: () => proxy.counts.cut },
    { name: "stall", strike: proxied("stall", 9), proof: () => proxy.counts.stalled },
    { name: "throttle", strike: proxied("throttle", 8), proof: () => proxy.counts.throttled },
    {
      name: "kill",
      strike: amid(plane.stopApiServer, plane.startApiServer),
      proof: () => counts["WatchFailed TransportError"] ?? 0,
    },
    {
      name: "compact",
      strike: proxied("refuse", 3 * COMPACTION_SECONDS),
      proof: () => counts["WatchFailed Expired"],
    },
    { name: "restore", strike: restore, proof: () => counts.RolledBack },
  ]
}
