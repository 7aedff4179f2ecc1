import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live("a few seeds of a controller with a checkpoint are clean, and meet each kind of death", () =>
  Effect.gen(function* () {
    const runs = yield* Effect.forEach([3, 5, 8, 9], (seed) => Simulation.run(scenario(), { seed }))
    const text = runs.flatMap(({ trace }) => trace).join("\n")
    const wanted = ["dies before a reconcile", "dies before a save", "dies after a save", "is damaged"]
    expect(wanted.filter((event) => !text.includes(event))).toEqual([])
  }),
)
