import * as Redacted from "effect/Redacted"

/** A value of a Secret's `stringData`, which may be `Redacted`. */
export const revealed = <A>(value: A | Redacted.Redacted<A>): A =>
  Redacted.isRedacted(value) ? Redacted.value<A>(value) : value
