import { Effect, Schedule } from "effect"

/** Repeats a probe, in real time, until it succeeds with something truthy, and gives that. */
export const until = (what, probe) =>
  probe.pipe(
    Effect.filterOrFail(Boolean),
    Effect.retry(Schedule.spaced(50)),
    Effect.timeoutFail({ duration: "40 seconds", onTimeout: () => new Error(`Gave up waiting until ${what}`) }),
  )
