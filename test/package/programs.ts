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

/** Runs a line in a shell, in a process group of its own so that `interrupt` acts as Ctrl-C does. */
export const startInTerminal = (cwd, line, env) => {
  const child = spawn("sh", ["-c", line], { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] })
  let output = ""
  let running = true
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text))
  const exited = new Promise((resolve) => child.on("close", resolve)).finally(() => (running = false))
  const signal = (name) => {
    if (running) process.kill(-child.pid, name)
    return exited
  }
  onTestFinished(() => signal("SIGKILL"))
  return { output: () => output, exited, interrupt: () => signal("SIGINT") }
}

export const poll = (probe) => expect.poll(probe, { timeout: 60_000, interval: 200 })
