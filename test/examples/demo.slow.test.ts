import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { DEMO, output } from "./processes.js"

it.live("npm start shows each service and the operator at work, and exits", () =>
  Effect.gen(function* () {
    const printed = yield* output("npm", ["start"])
    for (const line of [...DEMO, "The subscriber saw 3. Old events dropped: 2.", "3 objects were listed again"]) {
      expect(printed).toContain(line)
    }
    expect(printed).not.toMatch(/WARN|ERROR/)
  }),
)

it.live("the Website operator runs without a cluster, and exits", () =>
  Effect.gen(function* () {
    const printed = yield* output(process.execPath, ["--import", "tsx", "docs/examples/website/try.ts"])
    expect(printed).toContain("Ready is False: Deployment default/blog: its controller has not yet seen generation 1")
  }),
)
