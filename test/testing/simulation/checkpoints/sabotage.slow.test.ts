import { afterEach, expect, it, vi } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import * as compare from "../../../../src/controller/checkpoint/compare.js"
import { Mark } from "../../../../src/controller/checkpoint/mark.js"
import { WorkQueue } from "../../../../src/controller/queue.js"
import { scenario } from "./scenario.js"

afterEach(() => vi.restoreAllMocks())

const { differenceOf } = compare
const { snapshot } = WorkQueue.prototype
const difference = (change) =>
  vi.spyOn(compare, "differenceOf").mockImplementation((source, state) => change(differenceOf(source, state), source))

const SABOTAGE = [
  ...["run", "passes"].map((mode) => ({
    what: `is trusted though a handler has run since, in ${mode}`,
    options: { mode, visits: true },
    caughtBy: ["no guest is remembered that has gone"],
    apply: () => vi.spyOn(Mark.prototype, "beforeHandler").mockReturnValue(Effect.void),
  })),
  {
    what: "forgets the keys that are waiting",
    options: { mode: "passes", budget: { count: 1 } },
    apply: () =>
      vi.spyOn(WorkQueue.prototype, "snapshot").mockImplementation(function (now) {
        return snapshot.call(this, now).filter(({ due }) => due > now)
      }),
  },
  {
    what: "ignores what is gone",
    options: { mode: "passes" },
    apply: () => difference(({ changed }) => ({ changed, outdated: new Map() })),
  },
  {
    what: "ignores what has changed",
    options: { mode: "run", seconds: 25, deaths: 35 },
    apply: () => vi.spyOn(compare, "differenceOf").mockReturnValue({ changed: [], outdated: new Map() }),
  },
]

for (const { what, options, apply, caughtBy = ["every widget is built", "every deletion finishes"] } of SABOTAGE)
  it.live(`a seed soon catches a checkpoint that ${what}, and the same seed is clean without that`, () =>
    Effect.gen(function* () {
      const drawn = scenario({ deaths: 0, storeFaults: false, visits: false, faults: ["restart"], ...options })
      const cast = Effect.map(drawn, (cast) => ({ ...cast, patience: "1 minute" }))
      apply()
      const failure = yield* Effect.flip(
        Effect.forEach(Array(200).keys(), (at) => Simulation.run(cast, { seed: at + 1 })),
      )
      vi.restoreAllMocks()
      yield* Simulation.run(cast, { seed: failure.seed })
      expect(caughtBy, failure.message).toContain(failure.invariant)
    }),
  )
