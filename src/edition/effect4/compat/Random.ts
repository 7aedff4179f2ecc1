import * as Effect from "effect/Effect"
import * as Random from "effect/Random"

/** Effect 4 includes the upper end unless it is told not to. */
export const nextIntBetween = (min: number, max: number): Effect.Effect<number> =>
  Random.nextIntBetween(min, max, { halfOpen: true })

export const make = (seed: string): Random.Random => Effect.runSync(Random.withSeed(Random.Random, seed))
