import { execFileSync } from "node:child_process"
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll } from "vitest"
import { root } from "../docs/pages.js"

const EXAMPLE = "docs/examples/website"
const FILES = ["package.json", "tsconfig.json", "src", EXAMPLE, "docs/examples/starter"]

export const REPLICA = `${EXAMPLE}/replica.js`

/** A folder with the source, the starter and the Website operator of a commit, or else of the working tree. */
export const checkOut = (commit) => {
  const folder = mkdtempSync(join(tmpdir(), "effect-kube-release-"))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  if (commit === undefined) {
    for (const file of FILES) cpSync(join(root, file), join(folder, file), { recursive: true })
  } else {
    const archive = join(folder, "release.tar")
    try {
      execFileSync("git", ["-C", root, "archive", "--output", archive, commit, ...FILES], { stdio: "pipe" })
    } catch (cause) {
      throw new Error(
        `This test runs release ${commit}, so it needs a git clone with that commit. In a shallow one, run: git fetch --unshallow`,
        { cause },
      )
    }
    execFileSync("tar", ["-xf", archive, "-C", folder])
  }
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"))
  return folder
}

/** The same, in which `REPLICA` runs the Website operator with a checkpoint. */
export const checkOutWebsite = (commit) => {
  const folder = checkOut(commit)
  cpSync(join(root, "test/compatibility/programs/website.js"), join(folder, REPLICA))

  const operator = join(folder, EXAMPLE, "operator.ts")
  const source = readFileSync(operator, "utf8")
  const call = "Controller.run({"
  if (!source.includes(call)) throw new Error(`${EXAMPLE}/operator.ts has no ${call} to give a checkpoint`)
  writeFileSync(operator, source.replace(call, `${call} checkpoint: Controller.checkpoint({ revision: "1" }),`))
  return folder
}
