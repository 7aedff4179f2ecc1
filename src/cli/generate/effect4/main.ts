// Usage: main.ts pack | generate | check | run COMMAND...
import { spawnSync } from "node:child_process"
import { cpSync, existsSync } from "node:fs"
import { join } from "node:path"
import process from "node:process"
import { generate } from "./generate.js"
import { HOME, install, ROOT } from "./packages.js"
import { OWN_CODE } from "./renames.js"

const stop = (message: string): never => {
  console.error(message)
  process.exit(1)
}

const run = (cwd: string, [command = "", ...args]: ReadonlyArray<string>, advice = ""): void => {
  const { status, error } = spawnSync(command, args, { cwd, stdio: "inherit" })
  if (status !== 0) stop(error ? `Cannot run ${command}: ${error.message}` : advice)
}

const write = (out: string, folders: ReadonlyArray<string>): void => {
  install()
  const refusals = generate(out, folders)
  if (refusals.length > 0) stop(`These uses cannot be translated for Effect 4:\n${refusals.join("\n")}`)
}

const [action, ...command] = process.argv.slice(2)
const project = join(HOME, "project")

if (action === "pack") {
  const folder = join(HOME, "package")
  write(folder, ["src"])
  // The manual is shipped as it is written, since translated examples would import this package's internals.
  for (const path of ["CONTRIBUTING.md", "docs"]) cpSync(join(ROOT, path), join(folder, path), { recursive: true })
  run(folder, ["npm", "run", "--silent", "build"])
  run(folder, ["npm", "pack", "--loglevel=error", "--pack-destination", ROOT])
} else if (action === "generate" || action === "check") {
  write(project, ["src", "test", "bench", "docs"])
  const advice = `These errors are Effect 4's, at the source's own lines. Call a module's function in place of a value's method. ${OWN_CODE}`
  if (action === "check") run(project, ["npm", "run", "--silent", "typecheck"], advice)
} else if (action === "run" && command.length > 0 && existsSync(project)) run(project, command)
else stop("Usage: npm run effect4 -- generate, and then: npm run effect4 -- run COMMAND...")
