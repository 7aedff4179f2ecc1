import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live("a few seeds of a controller with a checkpoint are clean, and meet each kind of death", () =>
  Effect.gen(function* () {
    let unmet = ["dies before a reconcile", "dies before a save", "dies after a save", "is damaged"]
    for (let seed = 1; seed <= 120 && unmet.length > 0; seed++) {
      const { trace } = yield* Simulation.run(scenario(), { seed })
      unmet = unmet.filter((event) => !trace.some((line) => line.includes(event)))
    }
    expect(unmet).toEqual([])
  }),
)
