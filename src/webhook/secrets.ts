import * as Cause from "effect/Cause"
import { at } from "../internal/json.js"
import { describeThrownByParser, withoutQuotes } from "../internal/quotedValues.js"
import type { Id } from "../model/Resource.js"

/** A hook's failure as it may be logged and traced. What a hook on Secrets fails with may quote their values. */
export const withoutSecretValues = (
  cause: Cause.Cause<unknown>,
  { group, kind }: Id,
  secrets: ReadonlyArray<unknown>,
): Cause.Cause<unknown> => {
  const errors = [...Cause.failures(cause), ...Cause.defects(cause)].flat()
  if (group !== "" || kind !== "Secret" || errors.length === 0) return cause
  const values = secrets.map((secret) => [at(secret, "data"), at(secret, "stringData")])
  const error = new Error(withoutQuotes(errors.map(describeThrownByParser).join("; "), values))
  return Cause.isDie(cause) ? Cause.die(error) : Cause.fail(error)
}
