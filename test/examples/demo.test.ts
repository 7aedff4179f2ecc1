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
