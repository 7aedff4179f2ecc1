import { existsSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { stringAt } from "../../internal/json.js"

/** How a new project gets the same effect-kube as the one that makes it. */
export interface Origin {
  /** For package.json. Absent if nothing says where this copy came from. */
  readonly dependency?: string | undefined
  /** The path of the packed package, if it came from one. */
  readonly tarball?: string | undefined
}

export const readJson = (path: string): unknown => JSON.parse(new TextDecoder().decode(readFileSync(path)))

/** Reads the package.json beside the `node_modules` that holds `root`. `npx` keeps one too. */
export const originOf = (root: string): Origin => {
  const holder = /^(.*?)[\\/]node_modules[\\/]/.exec(root)?.[1]
  if (holder === undefined || !existsSync(join(holder, "package.json"))) return {}
  const manifest = readJson(join(holder, "package.json"))
  const dependency =
    stringAt(manifest, "dependencies", "effect-kube") ?? stringAt(manifest, "devDependencies", "effect-kube")
  const local = dependency === undefined ? undefined : /^(?:file:|(?=[./]))(.*)/s.exec(dependency)?.[1]
  if (local === undefined) return { dependency }
  const path = resolve(holder, local)
  if (!existsSync(path)) return {}
  return /\.(?:tgz|tar\.gz)$/.test(path) ? { tarball: path } : { dependency: `file:${path}` }
}
