import * as Inspectable from "effect/Inspectable"
import { isRecord } from "./json.js"

/** One line about whatever was thrown, with the causes that runtimes hide behind "fetch failed". */
export const describeThrown = (thrown: unknown): string => {
  const parts: Array<string> = []
  let current = thrown
  for (let depth = 0; depth < 4 && current !== undefined; depth++) {
    const text = current instanceof Error ? current.message || current.name : stringOf(current)
    if (!parts.some((part) => part.includes(text))) parts.push(text)
    current =
      current instanceof AggregateError ? current.errors[0] : current instanceof Error ? current.cause : undefined
  }
  return parts.join(": ") || "no reason given"
}

const stringOf = (value: unknown): string =>
  typeof value !== "object" || value === null
    ? String(value)
    : "message" in value && typeof value.message === "string"
      ? value.message
      : "_tag" in value
        ? String(value._tag)
        : "an object that is not an Error"

/** A tagged error often has fields and no message. */
export const describeFailure = (error: unknown): string =>
  isRecord(error) && "_tag" in error && !error.message ? Inspectable.toStringUnknown(error, 0) : describeThrown(error)
