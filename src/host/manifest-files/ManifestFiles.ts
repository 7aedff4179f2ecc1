import { Buffer } from "node:buffer"
import { createReadStream } from "node:fs"
import { readdir, stat } from "node:fs/promises"
import { join } from "node:path"
import { buffer } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { decodeText } from "../../internal/decodeText.js"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { MAX_SIZE, type Manifest, ManifestError, TOO_LARGE } from "../../operations/manifests/manifest.js"
import { parse } from "../../operations/manifests/parse.js"

/** Options for `read`. */
export interface ReadOptions {
  /** Reads subfolders too, as `kubectl -R` does. Links to folders are not followed. Defaults to false. */
  readonly recursive?: boolean | undefined
}

const EXTENSION = /\.(?:yaml|yml|json)$/

const attempt = <A>(file: string, run: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, ManifestError> =>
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

const readFile = (file: string): Effect.Effect<Array<Manifest>, ManifestError> =>
  Effect.gen(function* () {
    // A pipe has no size to check first, so reading stops one byte past the limit.
    const bytes = yield* attempt(file, (signal) => buffer(createReadStream(file, { end: MAX_SIZE, signal })))
    if (bytes.length > MAX_SIZE) return yield* new ManifestError({ file, detail: TOO_LARGE })
    const text = yield* Either.mapLeft(
      decodeText(bytes),
      (problem) => new ManifestError({ file, detail: `${problem}; save the file as UTF-8` }),
    )
    return yield* parse(text, { file })
  })

/**
 * The objects of a file, or of a folder's `.yaml`, `.yml` and `.json` files in the byte order of their names.
 * Each is read as by `Manifests.parse`, and is UTF-8, or UTF-16 with a byte order mark. A folder with no such file fails.
 */
export const read = (path: string | URL, options?: ReadOptions): Effect.Effect<Array<Manifest>, ManifestError> =>
  Effect.gen(function* () {
    const file = typeof path === "string" ? path : yield* attempt(path.href, async () => fileURLToPath(path))
    if (!(yield* attempt(file, () => stat(file))).isDirectory()) return yield* readFile(file)
    const files = yield* filesIn(file, options?.recursive ?? false)
    if (files.length === 0) {
      const hint = options?.recursive ? "" : "; subfolders are read only with the option recursive"
      return yield* new ManifestError({ file, detail: `the folder has no .yaml, .yml or .json file${hint}` })
    }
    return (yield* Effect.forEach(files, readFile)).flat()
  })
