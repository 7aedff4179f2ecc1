import { mkdtempSync, readdirSync, statSync } from "node:fs"
import { join } from "node:path"
import type { LivePassSuite } from "../plan.js"
import { profileOf, type Site } from "../site.js"
import type { Api } from "./api.js"
import { startChild } from "./child.js"
import { withCluster } from "./cluster.js"
import { createWidgets, SPEC } from "./controllerSuite.js"
import { pathsOf } from "./job.js"
import type { PassCommands, PassJob } from "./pass.js"
import { verifyWidgets } from "./verify.js"
import { Widget } from "./widget.js"

const NAMESPACE = "passes"

/** The server's own count of writes to the three resources. */
const countWrites = async (api: Api): Promise<number> =>
  (await api.send("GET", "/metrics"))
    .split("\n")
    .filter((line) => /^apiserver_request_total\{.*\bresource="(widgets|configmaps|secrets)"/.test(line))
    .filter((line) => !/verb="(GET|LIST|WATCH)"/.test(line))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(" "))), 0)

const expectCount = (what: string, found: number, wanted: number): void => {
  if (found !== wanted) throw new Error(`expected ${wanted} ${what}, and there were ${found}`)
}

/** One pass brings the objects to rest. Then the rows take turns, each run in a fresh process, as a CronJob's is. */
export const runPassSuite = (site: Site, suite: LivePassSuite): Promise<void> =>
  withCluster(async (cluster) => {
    const { api } = cluster
    const { objects } = suite.size
    const store = mkdtempSync(join(site.folder, "checkpoint-"))
    const run = async (command: keyof PassCommands, profile?: string) => {
      const job: PassJob = { ...cluster.access, namespace: NAMESPACE, store, profile }
      const child = await startChild<PassCommands>(site, cluster, {
        name: command,
        runtime: "node",
        script: "pass",
        job,
      })
      const measured = await child.call(command)
      await child.stop()
      return measured
    }
    await cluster.install(Widget)
    await createWidgets(api, NAMESPACE, objects)
    expectCount("keys in the first pass", (await run("pass")).count, objects)
    const paths = pathsOf(NAMESPACE)
    const listed = {
      widgets: await api.list(paths.widgets),
      configMaps: await api.list(paths.configMaps),
      secrets: await api.list(paths.secrets),
    }
    verifyWidgets("the first pass", listed, SPEC)

    const writes = await countWrites(api)
    for (let round = 0; round < suite.rounds; round++) {
      for (const { id } of suite.rows) {
        const isPass = id !== "baseline"
        const { cpu, count } = await run(isPass ? "pass" : "sync", profileOf(site, suite.id, id))
        expectCount(isPass ? "keys in a pass at rest" : "cached objects", count, isPass ? 0 : 3 * objects)
        const bytes = readdirSync(store).reduce((sum, file) => sum + statSync(join(store, file)).size, 0)
        site.onSample(id, { cpu: cpu / objects, ...(isPass && { checkpoint: bytes / (3 * objects) }) })
      }
    }
    expectCount("writes by passes at rest", (await countWrites(api)) - writes, 0)
  })
