import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live("a few seeds of a controller with a checkpoint are clean, and meet each kind of death", () =>
  Effect.gen(function* () {
    let unmet = [
      "dies before a reconcile",
      "dies before a save",
      "dies after a save",
      "dies during a visit",
      "is damaged",
    ]
    for (let seed = 42; seed <= 160 && unmet.length > 0; seed++) {
      // Only a start can find damage, and passes start most often.
      const options = seed % 2 === 0 ? { mode: "passes", storeFaults: true } : {}
      const { trace } = yield* Simulation.run(scenario(options), { seed })
      unmet = unmet.filter((event) => !trace.some((line) => line.includes(event)))
    }
    expect(unmet).toEqual([])
  }),
)
