import { stat } from "node:fs/promises"
import { delimiter, isAbsolute, join } from "node:path"
import process from "node:process"
import * as Effect from "effect/Effect"
import type { Env } from "./proxy.js"

const ON_WINDOWS = process.platform === "win32"
/** Those that can be run without a shell. */
const EXTENSIONS = ON_WINDOWS ? [".com", ".exe", ""] : [""]

/** Fails only where Deno may not look. */
const isProgram = async (file: string): Promise<boolean> => {
  try {
    // Not `access`, for which Deno wants a further permission.
    const found = await stat(file)
    return found.isFile() && (ON_WINDOWS || (found.mode & 0o111) !== 0)
  } catch (thrown) {
    if (thrown instanceof Error && thrown.name === "NotCapable") throw thrown
    return false
  }
}

/**
 * What to spawn for a command, or `undefined` if it is not installed. As in Go, a bare name is looked for on this
 * program's PATH, and never relative to the working directory. `spawn` searches the child's PATH, relative folders included.
 */
export const lookPath = (command: string, own: Env, child: Env): Effect.Effect<string | undefined, unknown> => {
  const folders = (own.PATH ?? "").split(delimiter)
  // Where `spawn` finds the same file it is left to, since Deno needs no permission to read the folders then.
  const findsTheSame = !ON_WINDOWS && child.PATH === own.PATH && folders.every((folder) => isAbsolute(folder))
  if (isAbsolute(command) || findsTheSame) return Effect.succeed(command)
  const files = folders
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => EXTENSIONS.map((extension) => join(folder, command + extension)))
  return Effect.tryPromise({
    try: async () => {
      for (const file of files) if (await isProgram(file)) return file
      return undefined
    },
    catch: (thrown) => thrown,
  })
}
