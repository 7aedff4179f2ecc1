import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { scenario } from "./scenario.js"

it.live.each(["run", "elected", "sharded", "passes", "overlapping passes"])(
  "a seed of an operator with children is clean, and prunes: %s",
  (mode) =>
    Effect.gen(function* () {
      let prunes = false
      for (let seed = 1; seed <= 10 && !prunes; seed++) {
        const { trace } = yield* Simulation.run(scenario({ mode }), { seed })
        prunes = trace.some((line) => /worker.* delete configmaps/.test(line))
      }
      expect(prunes).toBe(true)
    }),
)
