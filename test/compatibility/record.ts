// Builds a release from git, runs it on a real server, and keeps what it stores. It needs the control plane's binaries.
//   npx tsx test/compatibility/record.ts COMMIT
import { execFileSync } from "node:child_process"
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { root } from "../docs/pages.js"

const [commit] = process.argv.slice(2)
if (commit === undefined) throw new Error("Usage: record.ts COMMIT")

const PROGRAMS = {
  "objects.jsonl": "capture.js",
  "replicas.jsonl": "captureReplicas.js",
  "checkpoint.json": "captureCheckpoint.js",
}

const checkout = mkdtempSync(join(tmpdir(), "effect-kube-release-"))
const run = (command, ...args) => execFileSync(command, args, { cwd: checkout, stdio: ["ignore", "pipe", "inherit"] })

try {
  run("git", "-C", root, "archive", "--output", join(checkout, "release.tar"), commit)
  run("tar", "-xf", "release.tar")
  symlinkSync(join(root, "node_modules"), join(checkout, "node_modules"))
  run("npm", "run", "build")
  // Inside the release's own package, "effect-kube" leads through its `exports` to its build.
  cpSync(join(root, "test/compatibility/programs"), join(checkout, "programs"), { recursive: true })
  const fixtures = join(root, "test/compatibility/fixtures", commit)
  mkdirSync(fixtures, { recursive: true })
  for (const [file, program] of Object.entries(PROGRAMS)) {
    writeFileSync(join(fixtures, file), run(process.execPath, join("programs", program)))
  }
} finally {
  rmSync(checkout, { recursive: true, force: true })
}
