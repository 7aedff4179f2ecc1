import { beforeEach } from "vitest"
import "./aliases.js"
import "./compat/TestClock.js"
import { EXCLUDED } from "./excluded.js"

beforeEach(({ task, skip }) => {
  const entry = EXCLUDED.find(({ file, test }) => task.file.name === file && test?.test(task.name))
  if (entry !== undefined) skip(entry.reason)
})
