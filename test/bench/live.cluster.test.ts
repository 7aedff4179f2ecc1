import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { build, makeBuildFolder } from "../../bench/build.js"
import { childDataOf, READY } from "../../bench/live/job.js"
import { verifyCache, verifyUpdates, verifyWidgets, versionsOf } from "../../bench/live/verify.js"
import { SUITES } from "../../bench/plan.js"
import { runSuite } from "../../bench/run.js"

const folder = makeBuildFolder()
beforeAll(() => build(folder))
afterAll(() => rmSync(folder, { recursive: true }))

// Nothing here is timed. A suite fails unless its caches and its counts of updates come out right.
const run = async (id, keep, profile) => {
  const suite = SUITES.find((one) => one.id === id)
  const rows = suite.rows.filter(keep)
  const samples = new Map()
  const site = { folder, node: process.execPath, profile, onSample: (row, sample) => samples.set(row, sample) }
  await runSuite(site, { ...suite, rows, rounds: 1, size: { objects: 10, warmUp: 20, events: 50 } })
  expect([...samples.keys()]).toEqual(rows.map((row) => row.id))
  return samples
}

it.each([
  ["live", ["baseline", "client-go", "subscribe", "filtered", "fetch"]],
  ["live-large", ["baseline", "listen"]],
  ["live-runtimes", ["baseline Bun", "listen Bun", "baseline Deno", "listen Deno"]],
])("the %s suite runs %j on a small workload", async (id, ids) => {
  const samples = await run(id, (row) => ids.includes(row.id))
  for (const { rss } of samples.values()) expect(rss).toBeGreaterThan(0)
})

it("the live-controller suite counts requests, and writes a profile for each row", async () => {
  const samples = await run("live-controller", () => true, folder)
  for (const [id, { requests }] of samples) {
    expect(requests).toBeGreaterThanOrEqual(3)
    expect(JSON.parse(readFileSync(join(folder, "live-controller", `${id}.cpuprofile`), "utf8"))).toHaveProperty(
      "nodes",
    )
  }
})

it("the suites on sharding see every key run once, before and after a replica ends", async () => {
  const [shards, handover] = ["shards", "handover"].map((id) => SUITES.find((one) => one.id === id))
  const rows = [shards.rows[1], { ...handover.rows[0], replicas: 2 }]
  const sharding = { ...shards.sharding, shards: 4, retryPeriod: 500 }
  const samples = []
  const site = { folder, node: process.execPath, onSample: (_, sample) => samples.push(sample) }
  await runSuite(site, { ...shards, rows, sharding, rounds: 1, size: { objects: 20 } })
  expect([samples[0].throughput > 0, samples[1].handover > 0]).toEqual([true, true])
})

it("the live-pass suite finds that a pass at rest runs and writes nothing, and gives the checkpoint's size", async () => {
  const { checkpoint } = (await run("live-pass", () => true)).get("pass")
  expect(checkpoint).toBeGreaterThan(10)
  expect(checkpoint).toBeLessThan(100)
})

it("the live-webhook suite has each hook review each Pod", async () => {
  const samples = await run("live-webhook", () => true)
  for (const { cpu } of samples.values()) expect(cpu).toBeGreaterThan(0)
})

it("a cache that is stale, short or too full fails its check, as does a wrong number of updates", () => {
  const pod = (name, resourceVersion) => ({ metadata: { namespace: "ns", name, resourceVersion } })
  const check = (...cached) => verifyCache("row", versionsOf(cached), versionsOf([pod("a", "1"), pod("b", "3")]))
  check(pod("b", "3"), pod("a", "1"))
  expect(() => check(pod("a", "1"), pod("b", "2"))).toThrow("it has 2 for ns/b, and the server has 3")
  expect(() => check(pod("a", "1"))).toThrow("it has nothing for ns/b")
  expect(() => check(pod("a", "1"), pod("b", "3"), pod("c", "2"))).toThrow("the server has nothing")
  expect(() => verifyUpdates("row", 21, 20)).toThrow("21 updates, and not 20")
})

it("an object without a child or its condition fails its check", () => {
  const spec = { image: "web", replicas: 1 }
  const metadata = { namespace: "ns", name: "a", uid: "1" }
  const child = (data) => ({ metadata: { ...metadata, ownerReferences: [{ uid: "1", controller: true }] }, data })
  const atRest = {
    widgets: [{ metadata, status: { conditions: [READY] } }],
    configMaps: [child(childDataOf(spec).configMap)],
    secrets: [child(childDataOf(spec).secret)],
  }
  verifyWidgets("row", atRest, spec)
  expect(() => verifyWidgets("row", { ...atRest, secrets: [] }, spec)).toThrow("without its Secret")
  expect(() => verifyWidgets("row", { ...atRest, widgets: [{ metadata }] }, spec)).toThrow("without its condition")
})
