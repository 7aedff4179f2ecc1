// How a handler's failure is put into words, for a log line or a condition.
import * as Cause from "effect/Cause"
import { withoutQuotes } from "../internal/quotedValues.js"
import { describeFailure } from "../internal/thrown.js"
import type { Run } from "./run.js"

/** It repeats no value of a Secret that the run has been given. */
export const describeSafely = (error: unknown, { secretValues }: Run): string =>
  secretValues.length === 0 ? describeFailure(error) : withoutQuotes(describeFailure(error), secretValues)

/** A defect keeps its stack, unless it repeats such a value. */
export const fitForLog = (cause: Cause.Cause<unknown>, run: Run): Cause.Cause<unknown> => {
  const defect = Cause.squash(cause)
  const text = describeSafely(defect, run)
  return text === describeFailure(defect) ? cause : Cause.die(text)
}
