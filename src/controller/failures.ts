// How a handler's failure is put into words, for a log line or a condition.
import * as Cause from "effect/Cause"
import * as Inspectable from "effect/Inspectable"
import { isRecord } from "../internal/json.js"
import { withoutQuotes } from "../internal/quotedValues.js"
import { describeThrown } from "../internal/thrown.js"
import type { Run } from "./run.js"

/** A tagged error often has fields and no message. */
const textOf = (error: unknown): string =>
  isRecord(error) && "_tag" in error && !error.message ? Inspectable.toStringUnknown(error, 0) : describeThrown(error)

/** It repeats no value of a Secret that the run has been given. */
export const describeFailure = (error: unknown, { secretValues }: Run): string =>
  secretValues.length === 0 ? textOf(error) : withoutQuotes(textOf(error), secretValues)

/** A defect keeps its stack, unless it repeats such a value. */
export const fitForLog = (cause: Cause.Cause<unknown>, run: Run): Cause.Cause<unknown> => {
  const defect = Cause.squash(cause)
  const text = describeFailure(defect, run)
  return text === textOf(defect) ? cause : Cause.die(text)
}
