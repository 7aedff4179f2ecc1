import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live("a few seeds of sharded replicas are clean, and meet each kind of trouble", () =>
  Effect.gen(function* () {
    let unmet = ["is cut off", "is paused", "is in use with", "Lost Lease", "released by"]
    for (let seed = 1; seed <= 40 && unmet.length > 0; seed++) {
      const { trace } = yield* Simulation.run(scenario(), { seed })
      unmet = unmet.filter((event) => !trace.some((line) => line.includes(event)))
    }
    expect(unmet).toEqual([])
  }),
)
