import { execFile, spawn } from "node:child_process"
import { join } from "node:path"
import { expect, onTestFinished } from "vitest"
import { root } from "../docs/pages.js"

export const run = (cwd, command, ...args) =>
  new Promise((resolve, reject) =>
    execFile(command, args, { cwd }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    ),
  )
export const tool = (name) => join(root, "node_modules/.bin", name)

/** Runs a program until the test ends, and gives a reader of what it has printed. */
export const startNode = (cwd, file, env) => {
  const child = spawn(process.execPath, [file], { cwd, env })
  onTestFinished(() => child.kill())
  let output = ""
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text))
  return () => output
}
export const poll = (probe) => expect.poll(probe, { timeout: 60_000, interval: 200 })
