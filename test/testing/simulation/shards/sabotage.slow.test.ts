import { afterEach, expect, it, vi } from "@effect/vitest"
import { Effect } from "effect"
import { Fault, Simulation } from "effect-kube/testing"
import { Dispatcher } from "../../../../src/controller/dispatcher.js"
import { LOW_PRIORITY } from "../../../../src/controller/queue.js"
import * as catchUp from "../../../../src/sharding/catchUp.js"
import * as format from "../../../../src/sharding/format.js"
import { ShardGate } from "../../../../src/sharding/gate.js"
import { CurrentWorld } from "../../../../src/testing/simulation/world.js"
import { NO_STEP_BACK, ONE_REPLICA } from "./checks.js"
import { scenario } from "./scenario.js"

afterEach(() => vi.restoreAllMocks())

/** It gets no events from the 2nd second to the 25th. */
const firstReplicaLags = Effect.map(CurrentWorld, ({ wire, loop }) =>
  loop.after(2000, () => {
    const injection = wire.inject(Fault.stall(), { client: "replica1#1", times: Number.POSITIVE_INFINITY })
    loop.after(23_000, () => wire.release(injection))
  }),
)

const SABOTAGE = [
  {
    what: "the gate",
    invariant: "one-run-per-key",
    apply: () => vi.spyOn(ShardGate.prototype, "admits").mockReturnValue(true),
  },
  {
    what: "the gate, where replicas also pause",
    invariant: ONE_REPLICA,
    options: { pauses: true },
    apply: () => vi.spyOn(ShardGate.prototype, "admits").mockReturnValue(true),
  },
  {
    what: "the wait for a shard's running keys",
    invariant: "one-run-per-key",
    apply: () => vi.spyOn(Dispatcher.prototype, "drain").mockReturnValue(Effect.void),
  },
  {
    what: "the interruption of a lost shard's keys",
    invariant: "one-run-per-key",
    options: { gracePeriod: 30_000 },
    apply: () => {
      const { drain } = Dispatcher.prototype
      vi.spyOn(Dispatcher.prototype, "drain").mockImplementation(function (matches) {
        return drain.call(this, matches, Effect.never)
      })
    },
  },
  {
    what: "the catch-up of the caches",
    invariant: NO_STEP_BACK,
    // A shard has to move from a replica that is current to one that lags, which chance seldom brings about.
    options: { seconds: 20, gracePeriod: 500, faults: [] },
    adjust: ({ setup, processes: { replica1, replica2 }, rivals: { editor } }) => ({
      setup: Effect.zipRight(setup, firstReplicaLags),
      processes: { replica1, replica2: Effect.timeoutOption(replica2, "18 seconds") },
      rivals: { editor },
    }),
    apply: () => vi.spyOn(catchUp, "catchUp").mockReturnValue(Effect.void),
  },
  {
    what: "the queueing of a gained shard's keys",
    invariant: "every order is filled",
    patience: "1 minute",
    apply: () => {
      const { add } = Dispatcher.prototype
      vi.spyOn(Dispatcher.prototype, "add").mockImplementation(function (key, priority) {
        if (priority !== LOW_PRIORITY) add.call(this, key, priority)
      })
    },
  },
  {
    what: "the comparison of counts",
    invariant: "the shards are evenly held",
    options: { recount: true },
    patience: "2 minutes",
    apply: () => vi.spyOn(format, "otherDivisionOf").mockReturnValue(undefined),
  },
]

const CHECKS = ["one-leader", "one-run-per-key", ONE_REPLICA, NO_STEP_BACK]

const PLAIN = { past: false, pauses: false, recount: false, second: false, opaqueVersions: false, faults: ["restart"] }

it.live.each(SABOTAGE)(
  "without $what, a seed soon breaks $invariant, and the same seed is clean with it",
  ({ invariant, options, apply, adjust, patience }) =>
    Effect.gen(function* () {
      const sound = Effect.map(scenario({ ...PLAIN, ...options }), (cast) => ({ ...cast, ...adjust?.(cast) }))
      // One fault breaks several checks, and which comes first is chance.
      const unchecked = CHECKS.filter((check) => check !== invariant)
      const sabotaged = Effect.map(sound, (cast) => {
        const eventually = invariant in cast.eventually ? { [invariant]: cast.eventually[invariant] } : cast.eventually
        return { ...cast, patience, unchecked, eventually }
      })
      apply()
      const failure = yield* Effect.flip(
        Effect.forEach(Array(200).keys(), (at) => Simulation.run(sabotaged, { seed: at + 1 })),
      )
      vi.restoreAllMocks()
      yield* Simulation.run(
        Effect.map(sound, (cast) => ({ ...cast, patience })),
        { seed: failure.seed },
      )
      expect(failure.invariant, failure.message).toBe(invariant)
    }),
  300_000,
)
