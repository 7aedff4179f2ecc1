import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live("a few seeds of sharded replicas are clean, and meet each kind of trouble", () =>
  Effect.gen(function* () {
    const runs = yield* Effect.forEach([3, 10], (seed) => Simulation.run(scenario(), { seed }))
    const text = runs.flatMap(({ trace }) => trace).join("\n")
    const wanted = ["is cut off", "is paused", "is in use with", "Lost Lease", "released by"]
    expect(wanted.filter((event) => !text.includes(event))).toEqual([])
  }),
)
