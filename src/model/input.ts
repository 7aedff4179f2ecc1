// Checks of options and arguments that many parts have.
import * as Either from "effect/Either"
import { InvalidInput } from "./KubeError.js"
import { isSubdomain } from "./selectors.js"

export const refuse = (field: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field, detail }))

export const checkInteger = (
  field: string,
  value: number,
  min: number,
  max?: number,
): Either.Either<number, InvalidInput> => {
  if (Number.isSafeInteger(value) && value >= min && value <= (max ?? value)) return Either.right(value)
  const range = max === undefined ? `of at least ${min}` : `from ${min} to ${max}`
  return refuse(field, `expected a whole number ${range}, not ${value}`)
}

export const positiveInteger = (field: string, value: number): Either.Either<number, InvalidInput> =>
  checkInteger(field, value, 1)

/** Checks an option that is a count, if it is given. */
export const checkCount = (field: string, value: number | undefined): Either.Either<unknown, InvalidInput> =>
  value === undefined ? Either.void : checkInteger(field, value, 0)

/** A URL to which paths are added. It is not quoted, since what is wrong with it may be a password. */
export const checkBaseUrl = (
  field: string,
  text: string,
  ...schemes: ReadonlyArray<string>
): Either.Either<string, InvalidInput> => {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url === undefined || !schemes.includes(`${url.protocol}//`))
    return refuse(field, `expected an ${schemes.join(" or ")} URL`)
  return url.username || url.password || url.search || url.hash
    ? refuse(field, "the URL must not have a user, password, query or fragment")
    : Either.right(url.origin + url.pathname.replace(/\/+$/, ""))
}

export const isDnsLabel = (text: string): boolean => text.length <= 63 && !text.includes(".") && isSubdomain(text)
