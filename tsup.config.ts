import { readFileSync } from "node:fs"
import { build, type Plugin } from "esbuild"
import { defineConfig } from "tsup"
import manifest from "./package.json" with { type: "json" }

/** Puts the `yaml` library's portable build, with its licence, into src/internal/yaml.ts, which says why. */
const portableYaml: Plugin = {
  name: "portable-yaml",
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]src[\\/]internal[\\/]yaml\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({
        entryPoints: [path],
        bundle: true,
        format: "esm",
        platform: "browser",
        banner: { js: `/*! The yaml library.\n${readFileSync("node_modules/yaml/LICENSE", "utf8")}*/` },
        write: false,
      })
      return { contents: outputFiles.map(({ text }) => text).join(""), loader: "js" }
    }),
}

const OTHER_EDITION = manifest.peerDependencies.effect.startsWith("^4.") ? "effect3" : "effect4"

// One output file per source file. Bundling would turn `export * as Informer` into an object literal,
// which an application's bundler could no longer shake. Declarations come from tsc for the same reason.
export default defineConfig({
  entry: ["src/**/*.ts", "src/**/*.json", `!src/edition/${OTHER_EDITION}/**`],
  loader: { ".json": "copy" },
  format: "esm",
  target: "es2022",
  bundle: false,
  esbuildPlugins: [portableYaml],
  clean: true,
  silent: true,
  removeNodeProtocol: false,
})
