import { readFile, stat } from "node:fs/promises"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { decodeText } from "../../internal/decodeText.js"
import { describeThrown } from "../../internal/thrown.js"
import { type BadHalf, checkIdentity, type Identity } from "../pem.js"
import { WebhookServerError } from "./error.js"
import type { CertificateFiles } from "./options.js"

/** Polling follows the kubelet's swaps of symbolic links, and works on any file system. */
export const FILE_CHECK_INTERVAL = 1000

/** No Secret is larger. */
const MAX_BYTES = 2 ** 20

const fail = (detail: string): WebhookServerError => new WebhookServerError({ reason: "Files", detail })

const readText = (path: string): Effect.Effect<string, WebhookServerError> =>
  Effect.tryPromise({
    try: async () => {
      const file = await stat(path)
      if (!file.isFile() || file.size > MAX_BYTES) throw new Error("it is not a file of at most 1 MiB")
      return Either.getOrThrowWith(decodeText(await readFile(path)), (detail) => new Error(detail))
    },
    catch: (cause) => fail(`cannot read ${path}: ${describeThrown(cause)}`),
  })

/** Gives a reader of the files, which parses them only when they have changed. */
export const fileReader = (files: CertificateFiles): Effect.Effect<Identity, WebhookServerError> => {
  let last: { readonly text: Identity; readonly checked: Either.Either<Identity, BadHalf> } | undefined
  return Effect.flatMap(Effect.all({ cert: readText(files.cert), key: readText(files.key) }), (text) => {
    if (last?.text.cert !== text.cert || last.text.key !== text.key) last = { text, checked: checkIdentity(text) }
    return Either.mapLeft(last.checked, ({ half, detail }) =>
      fail(`cannot use ${files.cert} and ${files.key}: the ${half === "cert" ? "certificate" : "key"} ${detail}`),
    )
  })
}
