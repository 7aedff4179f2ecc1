import { spawn } from "node:child_process"
import { once } from "node:events"
import { join } from "node:path"
import { createInterface } from "node:readline"
import type { Job } from "./job.js"
import { runControllerSuite } from "./live/controllerSuite.js"
import { runPassSuite } from "./live/passSuite.js"
import { runShardSuite } from "./live/shardSuite.js"
import { runWatchSuite } from "./live/watchSuite.js"
import { runWebhookSuite } from "./live/webhookSuite.js"
import type { HttpRow, InProcessJob, Runtime, Suite } from "./plan.js"
import { serve } from "./server.js"
import { programOf, type Site } from "./site.js"

const PATIENCE = 180_000

/** Runs a worker, and gives each line that it prints. */
async function* work(site: Site, runtime: Runtime, worker: string, job: Job | InProcessJob, env: NodeJS.ProcessEnv) {
  const profile = site.profile === undefined ? [] : ["--cpu-prof", `--cpu-prof-dir=${site.profile}`]
  const flags = {
    node: ["--expose-gc", ...profile],
    bun: ["--expose-gc"],
    deno: ["run", "--v8-flags=--expose-gc", "--allow-read", "--allow-env", "--allow-sys", "--allow-net=127.0.0.1"],
  }
  const script = join(site.folder, `${worker}.js`)
  const child = spawn(programOf(runtime, site.node), [...flags[runtime], script, JSON.stringify(job)], {
    // No proxy or Node option of the caller's may reach a worker.
    env: { PATH: process.env.PATH, HOME: site.folder, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", ...env },
    stdio: ["ignore", "pipe", "inherit"],
    timeout: PATIENCE,
  })
  const closed = once(child, "close")
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("{")) yield JSON.parse(line)
    // The peers want a token in the kubeconfig, and we warn that it is not sent over plain HTTP.
    else if (!line.includes("is not https://")) console.error(line)
  }
  const [code, signal] = await closed
  if (code !== 0) throw new Error(`the ${worker} worker ended with ${signal ?? code} on ${JSON.stringify(job)}`)
}

/** One workload after another, since a server holds all of its events in memory. */
const overHttp = async (site: Site, rows: ReadonlyArray<HttpRow>, rounds: number): Promise<void> => {
  for (const workload of new Set(rows.map((row) => row.workload))) {
    const server = await serve(workload, site.folder)
    const env = { KUBECONFIG: server.kubeconfig, NODE_EXTRA_CA_CERTS: server.ca }
    try {
      for (let round = 0; round < rounds; round++) {
        for (const { id, reader, runtime = "node" } of rows.filter((row) => row.workload === workload)) {
          const job: Job = { reader, workload, server: server.url, kubeconfig: server.kubeconfig }
          for await (const sample of work(site, runtime, "http", job, env)) site.onSample(id, sample)
        }
      }
    } finally {
      server.close()
    }
  }
}

/** Runs every row once, and then every row again, so that a slow spell of the machine hits them all alike. */
export const runSuite = async (site: Site, suite: Suite): Promise<void> => {
  if (suite.worker === "live") return runWatchSuite(site, suite)
  if (suite.worker === "live-controller") return runControllerSuite(site, suite)
  if (suite.worker === "live-pass") return runPassSuite(site, suite)
  if (suite.worker === "live-shards") return runShardSuite(site, suite)
  if (suite.worker === "live-webhook") return runWebhookSuite(site, suite)
  if (suite.worker === "http") return overHttp(site, suite.rows, suite.rounds)
  const job: InProcessJob = { ...suite.size, rounds: suite.rounds, only: suite.rows.map((row) => row.id) }
  for await (const { id, sample } of work(site, suite.runtime, suite.worker, job, {})) site.onSample(id, sample)
}
