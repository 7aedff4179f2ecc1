import { execFile } from "node:child_process"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { build } from "esbuild"
import { expect } from "vitest"
import { write } from "./files.js"

const inRepo = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url))

export const run = promisify(execFile)
export const deno = (...permissions) => [inRepo("node_modules/deno/deno"), "run", "--no-prompt", ...permissions]
export const runtimes = {
  Node: [process.execPath],
  Bun: [inRepo("node_modules/.bin/bun")],
  Deno: deno("--allow-env", "--allow-read", "--allow-net", "--allow-run"),
}

/** Packages stay outside the bundle, so that each runtime loads them in its own way. */
export const buildProbe = async (name, source = new URL("probe.ts", import.meta.url)) => {
  const outfile = inRepo(`.cache/kubeconfig/${name}.mjs`)
  const entryPoints = [fileURLToPath(source)]
  const external = ["effect", "@effect/platform", "yaml"]
  await build({ entryPoints, outfile, external, bundle: true, format: "esm", platform: "node" })
  return outfile
}

/** Gives a case a home folder and an environment, with nothing of this machine's in either. */
export const install = (homes, { files, env, options = {}, path = "nowhere" }) => {
  const home = homes.make(files)
  return { home, options, env: { HOME: home, PATH: join(home, path), ...env } }
}

/** The probe must exit by itself, so a connection that outlives its layer fails the test. */
export const probe = async ([command, ...flags], script, homes, cases) => {
  const HOME = homes.make()
  write(HOME, { "cases.json": JSON.stringify(cases.map((each) => install(homes, each))) })
  const env = { HOME, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" }
  const { stdout } = await run(command, [...flags, script, join(HOME, "cases.json")], { env, timeout: 100_000 })
  return JSON.parse(stdout)
}

export const expectOutcome = (outcome, { seen, fails }) =>
  expect(outcome).toEqual(fails ? { error: expect.stringMatching(fails) } : { seen })
