import * as Cause from "effect/Cause"

export const failures = <E>(cause: Cause.Cause<E>): Array<E> =>
  cause.reasons.filter(Cause.isFailReason).map(({ error }) => error)

export const defects = <E>(cause: Cause.Cause<E>): Array<unknown> =>
  cause.reasons.filter(Cause.isDieReason).map(({ defect }) => defect)

export const isEmpty = <E>(cause: Cause.Cause<E>): boolean => cause.reasons.length === 0

/** Effect 4 does not wrap an error in order to annotate it. */
export const originalError = <E>(error: E): E => error

/** Also true of an empty cause. */
export const isInterruptedOnly = <E>(cause: Cause.Cause<E>): boolean => cause.reasons.every(Cause.isInterruptReason)
