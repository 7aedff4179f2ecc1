import { RE2JS } from "re2js"
import { describeThrown } from "../../../internal/thrown.js"

/** A rule can build a pattern out of an object, so their number has no natural bound. */
const MOST_KEPT = 1000
const compiled = new Map<string, RE2JS>()

/** Compiles a pattern as Go does, and throws if it is not valid there. */
export const re2 = (pattern: string): RE2JS => {
  const known = compiled.get(pattern)
  if (known) return known
  if (compiled.size >= MOST_KEPT) compiled.clear()
  const made = RE2JS.compile(pattern)
  compiled.set(pattern, made)
  return made
}

/** Why a pattern is not valid, if it is not. */
export const patternProblem = (pattern: string): string | undefined => {
  try {
    re2(pattern)
    return undefined
  } catch (thrown) {
    return describeThrown(thrown)
  }
}
