import { rmSync } from "node:fs"
import { afterAll, beforeAll, expect, it } from "vitest"
import { build, makeBuildFolder } from "../../bench/build.js"
import { digestsOf } from "../../bench/job.js"
import { SUITES } from "../../bench/plan.js"
import { runSuite } from "../../bench/run.js"
import { verify } from "../../bench/workers/verify.js"
import { makeFleet } from "../../src/cli/bench/fleet.js"

const folder = makeBuildFolder()
beforeAll(() => build(folder))
afterAll(() => rmSync(folder, { recursive: true }))

// Nothing here is timed. A worker fails unless its cache and its count of changes come out right.
it.each([
  ["cache", ["baseline", "defaults"]],
  ["cache-variants", ["defaults sorted keys", "defaults unrelated Pods", "defaults as Secrets"]],
  ["cache-runtimes", ["defaults Bun", "baseline Deno"]],
  ["features", ["drop", "plugins", "subscribers", "schema"]],
  ["transport", ["fetch TLS", "defaults 64 KB chunks"]],
  ["controller", ["queue", "filtered", "unfiltered"]],
  ["explanations", ["held"]],
  ["references", ["baseline", "metadata", "reads"]],
  ["replay", ["baseline", "old", "repeated"]],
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

it("a cache that is short, stale or altered fails its check", () => {
  const fleet = makeFleet({ size: 5 })
  const before = fleet.pods()
  fleet.update()
  const pods = fleet.pods()
  const final = digestsOf(pods)
  verify(pods, final, {})
  expect(() => verify(pods.slice(1), final, {})).toThrow("holds 4 of 5")
  expect(() => verify(before, final, {})).toThrow("is wrong about")
  expect(() =>
    verify(
      pods.map((pod) => ({ ...pod, spec: {} })),
      final,
      {},
    ),
  ).toThrow("is wrong about")
})
