import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import * as esbuild from "esbuild"
import * as tsup from "tsup"
import manifest from "../package.json" with { type: "json" }
import config from "../tsup.config.js"

export const ROOT = fileURLToPath(new URL("..", import.meta.url))

const entries: Readonly<Record<string, string | { readonly types: string; readonly default?: string }>> =
  manifest.exports

/** Points the workers' imports of the package at the build, through its `exports`. */
const published: esbuild.Plugin = {
  name: "published",
  setup: (build) =>
    build.onResolve({ filter: /^effect-kube(\/|$)/ }, ({ path }) => {
      const entry = entries[path.replace("effect-kube", ".")]
      if (typeof entry !== "object" || entry.default === undefined)
        return { errors: [{ text: `the package does not export ${path}` }] }
      return { path: entry.default, external: true }
    }),
}

/** The peers load from where they lie, so that their dependencies never stand in for ours. */
const peersInPlace: esbuild.Plugin = {
  name: "peers",
  setup: (build) =>
    build.onResolve({ filter: /^\.(\.\/workers)?\/peers\.js$/ }, ({ resolveDir, path }) => ({
      path: pathToFileURL(join(resolveDir, path)).href,
      external: true,
    })),
}

/** A new folder for a build. It is inside the checkout, from where the package's dependencies resolve. */
export const makeBuildFolder = (): string => {
  mkdirSync(join(ROOT, ".cache"), { recursive: true })
  return mkdtempSync(join(ROOT, ".cache/bench-"))
}

/** Builds the package as it is published, and the workers beside it, in a folder of their own. */
export const build = async (folder: string): Promise<void> => {
  const outDir = join(folder, "dist")
  await tsup.build({ ...config, config: false, outDir })
  await esbuild.build({
    entryPoints: [
      ...["http", "memory", "controller", "references"].map((name) => ({
        in: join(ROOT, "bench/workers", `${name}.ts`),
        out: name,
      })),
      ...["watcher", "writer", "controller", "webhook", "pass", "replica"].map((name) => ({
        in: join(ROOT, "bench/live", `${name}.ts`),
        out: `live-${name}`,
      })),
    ],
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [published, peersInPlace],
  })
  // Deno resolves only the packages that the nearest manifest names.
  const dependencies = { ...manifest.dependencies, ...manifest.peerDependencies }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", dependencies }))
}
