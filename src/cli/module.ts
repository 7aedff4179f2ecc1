import { statSync } from "node:fs"
import { createRequire } from "node:module"
import { pathToFileURL } from "node:url"
import * as Either from "effect/Either"
import { describeThrown } from "../internal/thrown.js"
import { UsageError } from "./error.js"

/** The URL of the tsx that the project of a file has installed. */
export const tsxFor = (path: string): string | undefined =>
  Either.getOrUndefined(Either.try(() => pathToFileURL(createRequire(pathToFileURL(path)).resolve("tsx")).href))

export const checkFile = (path: string): void => {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UsageError({ message: `There is no file ${path}.` })
}

/** Imports a module that the user has named. TypeScript is loaded with the project's tsx, if it has one. */
export const importModule = async (path: string): Promise<Record<string, unknown>> => {
  checkFile(path)
  const url = pathToFileURL(path)
  const isTypeScript = /\.[cm]?tsx?$/.test(path)
  const tsx = isTypeScript ? tsxFor(path) : undefined
  try {
    if (tsx !== undefined) await import(tsx)
    return await import(url.href)
  } catch (thrown) {
    const hint = isTypeScript && tsx === undefined ? "\nTo load TypeScript, run: npm install -D tsx" : ""
    throw new UsageError({ message: `Cannot load ${path}: ${describeThrown(thrown)}${hint}` })
  }
}
