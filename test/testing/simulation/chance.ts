import { Effect, Random } from "effect"

export const oneOf = (...choices) => Effect.map(Random.nextIntBetween(0, choices.length), (at) => choices[at])

export const weighted = (...pairs) => oneOf(...pairs.flatMap(([choice, weight]) => Array(weight).fill(choice)))

/** True in this many of a hundred draws. */
export const percent = (share) => Effect.map(Random.nextIntBetween(0, 100), (drawn) => drawn < share)
