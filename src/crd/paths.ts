import * as Either from "effect/Either"
import { InvalidInput } from "../model/KubeError.js"

/** Extends a path such as `spec.ports[0]` by one key. */
export const child = (path: string, key: PropertyKey): string => {
  if (typeof key === "number") return `${path}[${key}]`
  return typeof key === "string" && /^[\w$-]+$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(String(key))}]`
}

/** The path of every item of a list, or every value of a record. */
export const each = (path: string): string => `${path}[*]`

export const refuse = (path: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: path, detail }))
