import { fileURLToPath } from "node:url"
import { defineConfig } from "vitest/config"
import { EXCLUDED } from "./test/edition/effect3/excluded.js"
import tsconfig from "./tsconfig.json" with { type: "json" }

const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fileURLToPath(new URL(String(path), import.meta.url)),
}))

const globalSetup = "test/runtimes/setup.ts"
const slow = { testTimeout: 180_000, hookTimeout: 180_000 }

export default defineConfig({
  resolve: { alias },
  test: {
    // Loading Effect afresh for each file would take longer than the tests do.
    isolate: false,
    setupFiles: "./test/edition/effect3/setup.ts",
    maxWorkers: "100%",
    exclude: EXCLUDED.filter((entry) => !("test" in entry)).map(({ file }) => file),
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["test/**/*.test.ts", "docs/examples/**/*.test.ts"],
          exclude: ["**/*.{slow,cluster,browser,package}.test.ts"],
          globalSetup,
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      { extends: true, test: { name: "slow", include: ["test/**/*.slow.test.ts"], globalSetup, ...slow } },
      { extends: true, test: { name: "cluster", include: ["test/**/*.cluster.test.ts"], globalSetup, ...slow } },
      { extends: true, test: { name: "browser", include: ["test/**/*.browser.test.ts"], globalSetup, ...slow } },
      { extends: true, test: { name: "package", include: ["test/**/*.package.test.ts"], ...slow } },
    ],
  },
})
