import { median } from "./measure.js"

/**
 * Two copies of one function can be compiled and laid out differently, and then differ in every round alike. The rounds
 * cannot show that, so no spread is taken to be less than this share of the time, or than this many nanoseconds.
 */
const LEAST_SHARE = 0.1
const LEAST_NANOS = 2

/** A time is `nanos`, give or take `spread`. */
export interface Estimate {
  readonly nanos: number
  readonly spread: number
}

/** The median of the rounds, and how far from it four in five of them reach. */
export const estimateOf = (rounds: ReadonlyArray<number>): Estimate => {
  const nanos = median(rounds)
  const distances = rounds.map((round) => Math.abs(round - nanos)).sort((a, b) => a - b)
  const seen = distances[Math.ceil(rounds.length * 0.8) - 1] ?? 0
  return { nanos, spread: Math.max(seen, nanos * LEAST_SHARE, LEAST_NANOS) }
}

export const isWithinSpread = (one: Estimate, other: Estimate): boolean =>
  Math.abs(one.nanos - other.nanos) <= one.spread + other.spread
