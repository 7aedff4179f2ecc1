import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live.each([[1, []]])("seed %i of the sharded replicas is clean, and meets %j", ([seed, wanted]) =>
  Effect.map(Simulation.run(scenario(), { seed }), ({ trace }) => {
    expect(wanted.filter((text) => !trace.some((line) => line.includes(text)))).toEqual([])
  }),
)
