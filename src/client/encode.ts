import * as Either from "effect/Either"
import { stringifyExact } from "../internal/exactJson.js"
import { NOT_IN_YAML, unicodeEscape } from "../internal/jsonText.js"
import { describeThrown } from "../internal/thrown.js"
import { InvalidInput } from "../model/KubeError.js"

/** The characters that must be written as escapes, by content type. */
const ESCAPED: Readonly<Record<string, RegExp>> = {
  "application/apply-patch+yaml": NOT_IN_YAML,
  // A `test` compares text with the server's own JSON, in which Go escapes exactly these.
  "application/json-patch+json": /[<>&\u2028\u2029]/g,
}

/** A request's body as JSON that the server reads back as the same values. */
export const encodeBody = (body: unknown, contentType: string): Either.Either<string, InvalidInput> =>
  Either.try({
    try: () => {
      const text = stringifyExact(body)
      const escaped = ESCAPED[contentType]
      return escaped instanceof RegExp ? text.replace(escaped, unicodeEscape) : text
    },
    catch: (thrown) => new InvalidInput({ field: "body", detail: describeThrown(thrown) }),
  })
