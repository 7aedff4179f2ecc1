import { execFile, spawn } from "node:child_process"
import { once } from "node:events"
import { cpSync, mkdtempSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { build } from "esbuild"
import { inject, onTestFinished } from "vitest"
import { root } from "../docs/pages.js"

/** An application that has the built package among its dependencies. */
export const app = inject("app")

/** Copies a folder of the checkout into the application, so that its imports of the package reach the build. */
export const adopt = (folder) => {
  const copy = mkdtempSync(join(app, "program-"))
  cpSync(join(root, folder), copy, { recursive: true })
  return copy
}

/** One module for a browser or a worker. An import of a Node built-in fails the build. */
export const bundle = async (file, options = {}) => {
  const { outputFiles } = await build({ entryPoints: [file], bundle: true, format: "esm", write: false, ...options })
  return outputFiles[0].text
}

export const node = [process.execPath]
export const bun = [join(root, "node_modules/bun/bin/bun.exe"), "--no-install"]
export const deno = (...permissions) => [join(root, "node_modules/deno/deno"), "run", "--no-prompt", ...permissions]

/** Programs get nothing of this machine's environment. */
const BARE = { HOME: app, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" }

/** Runs a program, and gives its output. It must exit by itself. */
export const execute = async ([command, ...flags], args, env = {}) => {
  const { stdout } = await promisify(execFile)(command, [...flags, ...args], {
    cwd: app,
    env: { ...BARE, ...env },
    timeout: 100_000,
  })
  return stdout
}

/** Starts a program that ends with the test at the latest. `closed` gives its exit code and signal. */
export const start = ([command, ...flags], args, env) => {
  const child = spawn(command, [...flags, ...args], {
    cwd: app,
    env: { ...BARE, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  })
  onTestFinished(() => child.kill("SIGKILL"))
  return { child, closed: once(child, "close") }
}
