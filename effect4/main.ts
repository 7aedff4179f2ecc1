// Usage: main.ts pack | generate | run COMMAND...
import { spawnSync } from "node:child_process"
import { copyFileSync, cpSync, existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import process from "node:process"
import { generate, HOME, ROOT } from "./generate.js"

const run = (cwd: string, command: string, ...args: ReadonlyArray<string>): void => {
  const { status, error } = spawnSync(command, args, { cwd, stdio: "inherit" })
  if (error !== undefined) console.error(`Cannot run ${command}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

const install = (): void => {
  const [lock, installed] = [join(HOME, "package-lock.json"), join(HOME, "node_modules/.installed-lock.json")]
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lock))) return
  run(HOME, "npm", "ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error")
  copyFileSync(lock, installed)
}

const [action, command, ...args] = process.argv.slice(2)
const project = join(HOME, ".cache/project")

if (action === "pack") {
  const folder = join(HOME, ".cache/package")
  install()
  generate(folder, ["src"])
  // The manual is shipped as it is written, since translated examples would import this package's internals.
  for (const path of ["CONTRIBUTING.md", "docs"]) cpSync(join(ROOT, path), join(folder, path), { recursive: true })
  run(folder, "npm", "run", "--silent", "build")
  run(folder, "npm", "pack", "--loglevel=error", "--pack-destination", ROOT)
} else if (action === "generate") {
  install()
  generate(project, ["src", "test", "bench", "docs"])
} else if (action === "run" && command !== undefined && existsSync(project)) run(project, command, ...args)
else {
  console.error("Usage: npm run effect4 -- generate, and then: npm run effect4 -- run COMMAND...")
  process.exit(2)
}
