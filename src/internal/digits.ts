// User code sees an integer past 2^53 rounded. What it gives back gets the digits again from the JSON that it came from.
import * as Either from "effect/Either"
import { ExactInteger, isExact, isRounded } from "./exactJson.js"
import { type Found, findAll, type Path } from "./jsonPaths.js"

/** The digits of each integer past 2^53, by the number that it rounds to. Several may round alike. */
export type Digits = ReadonlyMap<number, ReadonlySet<string>>

/** `exact` comes from `parseExact`. */
export const digitsIn = (exact: unknown): Digits => {
  const digits = new Map<number, Set<string>>()
  for (const { value } of findAll(exact, isExact))
    digits.set(value.toJSON(), (digits.get(value.toJSON()) ?? new Set<string>()).add(value.digits))
  return digits
}

/** How `restoreDigits` treats the rounded numbers. */
export interface Restoring<E> {
  /** Whether a number may have lost digits. By default each may. */
  readonly applies?: (number: Found<number>) => boolean
  /** Gives the value for a number to which no integer rounds, or several do. Or it refuses. */
  readonly whenUnsure: (number: Found<number>, among: "none" | "several") => Either.Either<unknown, E>
}

/** Gives JSON with the digits in place of each rounded number. It shares every part that holds none. */
export const restoreDigits = <E>(
  json: unknown,
  digits: Digits,
  { applies, whenUnsure }: Restoring<E>,
): Either.Either<unknown, E> => {
  let refusal: Either.Either<unknown, E> | undefined
  const restore = (value: unknown, path: Path): unknown => {
    if (isRounded(value) && (applies?.({ path, value }) ?? true)) {
      const [known, rival] = digits.get(value) ?? []
      if (known !== undefined && rival === undefined) return new ExactInteger(known)
      const chosen = refusal ?? whenUnsure({ path, value }, known === undefined ? "none" : "several")
      if (Either.isRight(chosen)) return chosen.right
      refusal = chosen
    }
    if (typeof value !== "object" || value === null) return value
    const isList = Array.isArray(value)
    const members = Object.entries(value)
    const restored = members.map(([key, member]) => [key, restore(member, [...path, isList ? Number(key) : key])])
    if (restored.every(([, member], i) => member === members[i]?.[1])) return value
    return isList ? restored.map(([, member]) => member) : Object.fromEntries(restored)
  }
  const restored = restore(json, [])
  return refusal ?? Either.right(restored)
}
