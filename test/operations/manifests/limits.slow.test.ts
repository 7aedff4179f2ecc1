import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { expect, it } from "vitest"

it("text of any shape is read or refused within a heap of 512 MB", async () => {
  const script = fileURLToPath(new URL("shapes.ts", import.meta.url))
  const { stdout } = await promisify(execFile)(process.execPath, ["--max-old-space-size=512", "--import=tsx", script])
  const outcomes = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
  const tooMany = "it has more than the limit of 2 million keys and values"
  expect(outcomes.filter(({ outcome }) => outcome !== "read")).toMatchObject([
    { name: "too many numbers", outcome: tooMany },
    { name: "too many mappings", outcome: tooMany },
    { name: "too many documents", outcome: tooMany },
    { name: "too many merged keys", outcome: tooMany },
    { name: "stray commas", outcome: expect.stringContaining("expected a comma") },
  ])
}, 600_000)
