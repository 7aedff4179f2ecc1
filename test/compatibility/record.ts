// Makes the fixtures of a release, from git and by running it. It needs the control plane's binaries.
//   npx tsx test/compatibility/record.ts COMMIT
import { execFileSync } from "node:child_process"
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { root } from "../docs/pages.js"

const [commit] = process.argv.slice(2)
if (commit === undefined) throw new Error("Usage: record.ts COMMIT")

const checkout = mkdtempSync(join(tmpdir(), "effect-kube-release-"))
const run = (command, ...args) => execFileSync(command, args, { cwd: checkout, stdio: ["ignore", "pipe", "inherit"] })

try {
  run("git", "-C", root, "archive", "--output", join(checkout, "release.tar"), commit)
  run("tar", "-xf", "release.tar")
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"))
  run("npm", "run", "build")
  // Inside the release's own package, "effect-kube" leads through its `exports` to its build.
  cpSync(join(root, "test/compatibility/programs"), join(checkout, "programs"), { recursive: true })
  const objects = run(process.execPath, "programs/capture.js")
  const demo = run("npm", "start", "--silent")

  const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"))
  const fixtures = join(root, "test/compatibility/fixtures", version)
  const copy = (from, to) =>
    cpSync(join(checkout, from), join(fixtures, to), { recursive: true, filter: (file) => !file.endsWith(".png") })
  copy("README.md", "README.md")
  copy("docs/examples", "examples")
  copy("test/package/api-report.txt", "api-report.txt")
  writeFileSync(join(fixtures, "objects.jsonl"), objects)
  writeFileSync(join(fixtures, "demo.txt"), demo)
} finally {
  rmSync(checkout, { recursive: true, force: true })
}
