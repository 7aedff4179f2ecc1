#!/usr/bin/env node
import process from "node:process"
import { run } from "./command.js"
import { UsageError } from "./error.js"

try {
  await run(process.argv.slice(2), { result: console.log, note: console.error })
} catch (thrown) {
  console.error(thrown instanceof UsageError ? thrown.message : thrown)
  process.exitCode = 1
}
// The user's module may have left a timer or a connection open.
process.stdout.write("", () => process.stderr.write("", () => process.exit()))
