import { Buffer } from "node:buffer"
import { createReadStream } from "node:fs"
import { readdir, stat } from "node:fs/promises"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { decodeText } from "../../internal/decodeText.js"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { MAX_SIZE, ManifestError, TOO_LARGE } from "../../operations/manifests/manifest.js"

const EXTENSION = /\.(?:yaml|yml|json)$/

export const attempt = <A>(file: string, run: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, ManifestError> =>
  Effect.tryPromise({
    try: run,
    catch: (thrown) => {
      const detail = stringAt(thrown, "code") === "ENOENT" ? "there is no such file or folder" : describeThrown(thrown)
      return new ManifestError({ file, detail })
    },
  })

const filesIn = (folder: string, recursive: boolean): Effect.Effect<Array<string>, ManifestError> =>
  Effect.gen(function* () {
    const entries = yield* attempt(folder, () => readdir(folder, { withFileTypes: true }))
    entries.sort((a, b) => Buffer.compare(Buffer.from(a.name), Buffer.from(b.name)))
    const files: Array<Array<string>> = []
    for (const entry of entries) {
      const path = join(folder, entry.name)
      if (entry.isDirectory()) {
        if (recursive) files.push(yield* filesIn(path, recursive))
      } else if (EXTENSION.test(entry.name) && (yield* attempt(path, () => stat(path))).isFile()) files.push([path])
    }
    return files.flat()
  })

/** The path itself, or a folder's `.yaml`, `.yml` and `.json` files in the byte order of their names. */
export const filesAt = (file: string, recursive: boolean): Effect.Effect<Array<string>, ManifestError> =>
  Effect.gen(function* () {
    if (!(yield* attempt(file, () => stat(file))).isDirectory()) return [file]
    const files = yield* filesIn(file, recursive)
    if (files.length > 0) return files
    const hint = recursive ? "" : "; subfolders are read only with the option recursive"
    return yield* new ManifestError({ file, detail: `the folder has no .yaml, .yml or .json file${hint}` })
  })

export const readText = (file: string): Effect.Effect<string, ManifestError> =>
  Effect.gen(function* () {
    // A pipe has no size to check first, so reading stops one byte past the limit.
    const bytes = yield* attempt(file, (signal) => buffer(createReadStream(file, { end: MAX_SIZE, signal })))
    if (bytes.length > MAX_SIZE) return yield* new ManifestError({ file, detail: TOO_LARGE })
    return yield* Either.mapLeft(
      decodeText(bytes),
      (problem) => new ManifestError({ file, detail: `${problem}; save the file as UTF-8` }),
    )
  })
