import * as Effect from "effect/Effect"
import type { ApiRequest } from "../model/api.js"
import type { Composed } from "../plugin/hooks.js"

/** A warning can name an object, so there may be no end to the distinct ones. */
const MAX_LOGGED = 1000
const MAX_LENGTH = 1024

/** One `Warning` header as the API server writes it. Several come joined by commas. */
const WARNING = /(?:^|,)\s*299 \S+ "((?:[^"\\]|\\.)*)"/g

/** The server writes UTF-8, and most runtimes take each byte of a header for a character. */
const fromBytes = (text: string): string => {
  if (!/[\x80-\xff]/.test(text) || /[\u0100-\uffff]/.test(text)) return text
  const decoded = new TextDecoder().decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0)))
  return decoded.includes("\ufffd") ? text : decoded
}

export const parseWarnings = (header: string): Array<string> =>
  Array.from(header.matchAll(WARNING), ([, quoted = ""]) => fromBytes(quoted.replace(/\\(.)/g, "$1")))

/** Gives the function that takes a response's warnings: plugins see every one, and each is logged once. */
export const makeWarningHandler = (): ((
  warnings: ReadonlyArray<string>,
  request: ApiRequest,
  hooks: Composed,
) => Effect.Effect<void>) => {
  const logged = new Set<string>()
  const log = (text: string): Effect.Effect<void> => {
    if (logged.has(text) || logged.size > MAX_LOGGED) return Effect.void
    return logged.add(text).size > MAX_LOGGED
      ? Effect.logWarning(`The API server has sent more than ${MAX_LOGGED} distinct warnings, and no more are logged`)
      : Effect.logWarning(`The API server warns: ${text}`)
  }
  return (warnings, request, hooks) =>
    Effect.forEach(
      warnings.map((text) => text.slice(0, MAX_LENGTH)),
      (text) => Effect.zipRight(log(text), hooks.onWarning(text, request)),
      {
        discard: true,
      },
    )
}
