import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live.each(["run", "elected", "sharded", "passes", "overlapping passes"])(
  "a seed of an operator with children is clean: %s",
  (mode) =>
    Effect.map(Simulation.run(scenario({ mode, shops: 1, namespaces: false }), { seed: 1 }), ({ trace }) =>
      expect(trace.some((line) => /worker.* create secrets/.test(line))).toBe(true),
    ),
)
