import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll } from "vitest"
import { run } from "../../../src/cli/bench/command.js"

/** A folder that lasts as long as the test file, and a way to save a file in it that gives the file's path. */
export const makeFolder = (parent = tmpdir()) => {
  const folder = mkdtempSync(join(parent, "effect-kube-bench-"))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  const save = (name, content) => {
    writeFileSync(join(folder, name), content)
    return join(folder, name)
  }
  return { folder, save }
}

/** Runs the command in this process, and gives what it printed. */
export const command = async (...args) => {
  const printed = { result: "", notes: "" }
  await run(args, { result: (text) => (printed.result += text), note: (text) => (printed.notes += text) })
  return printed
}

/** How many changes each row passed, from the command's JSON. */
export const passesIn = (json) => Object.fromEntries(JSON.parse(json).rows.map(({ name, passed }) => [name, passed]))
