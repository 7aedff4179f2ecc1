import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import { type Manifest, ManifestError } from "../../operations/manifests/manifest.js"
import { parse } from "../../operations/manifests/parse.js"
import { attempt, filesAt, readText } from "./files.js"

/** Options for `read`. */
export interface ReadOptions {
  /** Reads subfolders too, as `kubectl -R` does. Links to folders are not followed. Defaults to false. */
  readonly recursive?: boolean | undefined
}

const readFile = (file: string): Effect.Effect<Array<Manifest>, ManifestError> =>
  Effect.gen(function* () {
    return yield* parse(yield* readText(file), { file })
  })

/**
 * The objects of a file, or of a folder's `.yaml`, `.yml` and `.json` files in the byte order of their names.
 * Each is read as by `Manifests.parse`, and is UTF-8, or UTF-16 with a byte order mark. Finding no object fails.
 */
export const read = (path: string | URL, options?: ReadOptions): Effect.Effect<Array<Manifest>, ManifestError> =>
  Effect.gen(function* () {
    const file = typeof path === "string" ? path : yield* attempt(path.href, async () => fileURLToPath(path))
    const files = yield* filesAt(file, options?.recursive ?? false)
    const objects = (yield* Effect.forEach(files, readFile)).flat()
    return objects.length > 0 ? objects : yield* new ManifestError({ file, detail: "it holds no objects" })
  })
