import * as Either from "effect/Either"
import { InvalidInput } from "../model/KubeError.js"

/** The path of every item of a list, or every value of a record. */
export const each = (path: string): string => `${path}[*]`

export const refuse = (path: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: path, detail }))
export { child } from "../internal/jsonPaths.js"
