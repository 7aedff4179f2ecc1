import { Effect } from "effect"
import { Census } from "../../../../src/edition/effect4/simulation.js"

export const track = Effect.sync(() => {
  const census = new Census()
  return Object.assign(census, { value: Effect.sync(() => [...census.alive]) })
})
