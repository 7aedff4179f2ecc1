import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { build } from "tsup"
import manifest from "../../package.json" with { type: "json" }
import config from "../../tsup.config.js"

/**
 * Builds the package once for a test run, and lays it out as an application's dependency. The application lies outside
 * the checkout, where Bun, Deno and esbuild would follow tsconfig.json's `paths` back to the source.
 */
export default async ({ provide }) => {
  const app = realpathSync(mkdtempSync(join(tmpdir(), "effect-kube-app-")))
  const installed = join(app, "node_modules", manifest.name)
  await build({ ...config, config: false, outDir: join(installed, "dist") })
  copyFileSync("package.json", join(installed, "package.json"))

  const dependencies = { ...manifest.dependencies, ...manifest.peerDependencies }
  for (const name of Object.keys(dependencies)) {
    const link = join(app, "node_modules", name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(realpathSync(join("node_modules", name)), link)
  }
  writeFileSync(
    join(app, "package.json"),
    JSON.stringify({ type: "module", dependencies: { ...dependencies, [manifest.name]: manifest.version } }),
  )
  provide("app", app)
  return () => rmSync(app, { recursive: true, force: true })
}
