import * as Either from "effect/Either"
import { parseJson } from "../../client/body.js"
import { statusError } from "../../client/status.js"
import { at, stringAt } from "../../internal/json.js"
import { withoutQuotes } from "../../internal/quotedValues.js"
import type { ClientError, Operation } from "../../model/KubeError.js"

/**
 * Takes a command's arguments out of what a server or a runtime says, which may quote them, or the URL that holds them.
 * The program's name stays, unless it is a whole command line that was passed as one word.
 */
export const withoutArguments =
  (command: ReadonlyArray<string>) =>
  (text: string): string =>
    withoutQuotes(
      text.replace(/command=[^\s"]*/g, "command=<redacted>"),
      command.filter((word, index) => index > 0 || /[\s=]/.test(word)),
    )

/** Reads the `Status` that ends a command. Only one that says so means success. */
export const exitCodeOf = (
  text: string,
  operation: Operation,
  redact: (text: string) => string,
): Either.Either<number, ClientError> =>
  Either.flatMap(parseJson(text, operation.resource), (status): Either.Either<number, ClientError> => {
    if (stringAt(status, "status") === "Success") return Either.right(0)
    const causes = at(status, "details", "causes")
    const cause: unknown = Array.isArray(causes) && causes.find((cause) => stringAt(cause, "reason") === "ExitCode")
    const exitCode = Number(stringAt(cause, "message"))
    if (stringAt(status, "reason") === "NonZeroExitCode" && Number.isInteger(exitCode) && exitCode !== 0)
      return Either.right(exitCode)
    const code = at(status, "code")
    return Either.left(statusError(operation, typeof code === "number" ? code : 500, status, undefined, redact))
  })
