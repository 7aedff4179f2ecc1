import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type { Services } from "../../Kube.js"
import type { Exclusion } from "./exclusion.js"
import type { Violation } from "./journal.js"
import type { Processes } from "./processes.js"
import type { Restores } from "./restores.js"
import { LEASES } from "./wire.js"
import { describeCause, type World } from "./world.js"

/** How long nothing may be written for writes to have ceased. It is more than a process takes to start again. */
const QUIET = 12_000

export interface Cast {
  readonly processes: Processes
  readonly exclusion: Exclusion
  readonly restores: Restores
  /** The services of the scenario's checks. */
  readonly observer: Context.Context<Services>
}

/** Waits for the cluster to come to rest once faults have stopped, and checks where it has. */
export const settle = (world: World, { processes, exclusion, restores, observer }: Cast): Effect.Effect<void> =>
  Effect.gen(function* () {
    const { loop, wire, journal, scenario } = world
    let lastWrite = { time: loop.elapsed, what: "" }
    wire.listeners.push(({ resource, key }, { client }) => {
      // Leases are renewed for ever.
      if (resource !== LEASES) lastWrite = { time: loop.elapsed, what: `${client} wrote ${resource} ${key}` }
    })
    const controllers = () => processes.lives.flatMap((life) => life.controllers)

    const healths = () => controllers().map((controller) => controller.health())

    const unrest = (): Violation | undefined => {
      if (loop.elapsed - lastWrite.time < QUIET && journal.checks("writes-cease")) {
        return { invariant: "writes-cease", detail: `${lastWrite.what} long after the faults had stopped` }
      }
      if (loop.elapsed - processes.lastExit < QUIET || processes.lives.some(({ state }) => state !== "running")) {
        return { invariant: "changes-reconciled", detail: "a process keeps failing, or cannot stop" }
      }
      for (const witness of journal.checks("caches-converge")
        ? processes.lives.flatMap((life) => life.witnesses)
        : []) {
        const detail = witness.difference()
        if (detail !== undefined) return { invariant: "caches-converge", detail }
      }
      const busy = healths().find(({ running }) => running > 0)
      return busy && { invariant: "changes-reconciled", detail: `${busy.name} is still reconciling` }
    }

    const unmet = Effect.gen(function* () {
      for (const [invariant, check] of Object.entries(scenario.eventually ?? {})) {
        const exit = yield* Effect.exit(Effect.provide(Effect.scoped(check), observer))
        if (Exit.isFailure(exit)) return { invariant, detail: describeCause(exit.cause) }
      }
      return undefined
    })

    /** Gives what is still wrong when patience runs out. */
    const rest = Effect.gen(function* () {
      const began = loop.elapsed
      for (let pause = QUIET; ; pause = Math.max(2000, (loop.elapsed - began) / 4)) {
        yield* Effect.sleep(pause)
        const late = loop.elapsed - began > world.patience
        const unnoticed = restores.pending
        if (unnoticed === undefined && restores.moveOn()) lastWrite = { ...lastWrite, time: loop.elapsed }
        // A key may requeue itself for ever, and an election may have ended, so these only delay the verdict.
        const expectant = exclusion.vacant || controllers().some((controller) => controller.queueSize() > 0)
        if (expectant && !late) continue
        const wrong = unnoticed ? { invariant: "caches-converge", detail: unnoticed } : (unrest() ?? (yield* unmet))
        if (wrong === undefined || late) return wrong
      }
    })

    let wrong = yield* rest
    // Patience may run out just as a single pass is listing. A cache that is stuck still is a moment later.
    if (wrong?.invariant === "caches-converge" && restores.pending === undefined) {
      yield* Effect.sleep(1000)
      wrong = unrest() ?? (yield* unmet)
    }
    if (wrong !== undefined) journal.violate(wrong.invariant, wrong.detail)

    // If a change was lost, the reconcile that it should have caused still has something to write.
    journal.note("simulation", "all is at rest, and every key is reconciled once more")
    const before = lastWrite
    for (const controller of controllers()) {
      for (const key of controller.sources[0]?.keys() ?? []) controller.enqueue(key)
    }
    const deadline = loop.elapsed + world.patience
    do yield* Effect.sleep(500)
    while (loop.elapsed < deadline && healths().some(({ running, waiting }) => running + waiting > 0))
    if (lastWrite !== before) {
      journal.violate("changes-reconciled", `nothing was left to do, yet on one more reconcile ${lastWrite.what}`)
    }
  })
