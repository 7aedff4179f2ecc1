import { defineConfig } from "tsup"
import manifest from "./package.json" with { type: "json" }

const OTHER_EDITION = manifest.peerDependencies.effect.startsWith("^4.") ? "effect3" : "effect4"

// One output file per source file. Bundling would turn `export * as Informer` into an object literal,
// which an application's bundler could no longer shake. Declarations come from tsc for the same reason.
export default defineConfig({
  entry: ["src/**/*.ts", "!src/cli/generate/**", `!src/**/edition/${OTHER_EDITION}/**`],
  format: "esm",
  target: "es2022",
  bundle: false,
  clean: true,
  silent: true,
  removeNodeProtocol: false,
})
