import * as Equal from "effect/Equal"

/** Effect 4 also compares plain objects and arrays by their content. */
export const equals = (a: unknown, b: unknown): boolean =>
  a === b || ((Equal.isEqual(a) || a instanceof Date || a instanceof URL) && Equal.equals(a, b))
