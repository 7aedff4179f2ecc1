import { rmSync } from "node:fs"
import { afterAll, beforeAll, expect, it } from "vitest"
import { build, makeBuildFolder } from "../../bench/build.js"
import { SUITES } from "../../bench/plan.js"
import { runSuite } from "../../bench/run.js"
import { verify } from "../../bench/workers/verify.js"
import { historyOf, podOf } from "../../src/cli/bench/workload.js"

const folder = makeBuildFolder()
beforeAll(() => build(folder))
afterAll(() => rmSync(folder, { recursive: true }))

// Nothing here is timed. A worker fails unless its cache and its count of changes come out right.
it.each([
  ["watch", ["baseline", "lazy-drop", "metadata"]],
  ["features", ["schema custom"]],
  ["transport", ["fetch TLS", "defaults 64 KB chunks"]],
  ["controller", ["queue", "filtered", "unfiltered"]],
  ["memory-bun", ["baseline", "old", "repeated", "trickle"]],
  ["memory-deno", ["drop"]],
])("the %s suite runs on a small workload", async (id, ids) => {
  const suite = SUITES.find((one) => one.id === id)
  const small = { objects: 20, events: 100 }
  const rows = suite.rows
    .filter((row) => ids.includes(row.id))
    .map((row) => ({ ...row, workload: { ...row.workload, ...small } }))
  const sampled = []
  const site = { folder, node: process.execPath, onSample: (row) => sampled.push(row) }
  await runSuite(site, { ...suite, rows, rounds: 1, size: small })
  expect(sampled).toEqual(ids)
})

it("a cache that is short, stale or untrimmed fails its check", () => {
  const { initial, final } = historyOf(5, 20)
  const pods = final.map(podOf)
  verify(pods, final, {})
  expect(() => verify(pods.slice(1), final, {})).toThrow("holds 4 of 5")
  expect(() => verify(initial.map(podOf), final, {})).toThrow("is wrong about")
  expect(() => verify(pods, final, { managedFields: "drop" })).toThrow("is wrong about")
})
