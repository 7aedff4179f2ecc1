import { setTimeout } from "node:timers/promises"
import type { Sample } from "../job.js"
import type { ShardSuite } from "../shardPlan.js"
import type { Site } from "../site.js"
import { type Child, startChild } from "./child.js"
import { type Cluster, withCluster } from "./cluster.js"
import { concurrently } from "./concurrently.js"
import type { ReplicaCommands, ReplicaJob, Run } from "./replica.js"

type Replica = Child<ReplicaCommands>

const WRITERS = 8
const WAIT_MILLIS = 50
const POLL_MILLIS = 200
const PATIENCE_MILLIS = 120_000

const until = async (what: string, holds: () => Promise<boolean>): Promise<void> => {
  const deadline = Date.now() + PATIENCE_MILLIS
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`)
    await setTimeout(POLL_MILLIS)
  }
}

const runsOf = async (replicas: ReadonlyArray<Replica>): Promise<Array<Run>> =>
  (await Promise.all(replicas.map((replica) => replica.call("runs")))).flat()

/** Waits until each of these objects has been reconciled, and gives when the last was. None may run twice, and no other. */
const whenAllHaveRun = async (replicas: ReadonlyArray<Replica>, names: ReadonlyArray<string>): Promise<number> => {
  const left = new Set(names)
  let last = 0
  await until("every key has run", async () => {
    for (const [name, endedAt] of await runsOf(replicas)) {
      if (!left.delete(name)) throw new Error(`${name} was reconciled without a reason`)
      last = Math.max(last, endedAt)
    }
    return left.size === 0
  })
  return last
}

/** One run of one row, with fresh processes, and fresh objects in a fresh namespace. */
const measure = async (
  site: Site,
  cluster: Cluster,
  { size, sharding }: ShardSuite,
  row: ShardSuite["rows"][number],
  namespace: string,
): Promise<Sample> => {
  const { api } = cluster
  const path = `/api/v1/namespaces/${namespace}/configmaps`
  const names = Array.from({ length: size.objects }, (_, index) => `object-${index}`)
  await api.send("POST", "/api/v1/namespaces", { metadata: { name: namespace } })
  const job: ReplicaJob = { ...cluster.access, namespace, sharding }
  const replicas = await Promise.all(
    Array.from({ length: row.replicas }, (_, index) =>
      startChild<ReplicaCommands>(site, cluster, { name: `replica ${index}`, runtime: "node", script: "replica", job }),
    ),
  )
  try {
    await until("the shards are evenly held", async () => {
      const held = await Promise.all(replicas.map((replica) => replica.call("shardsAtRest")))
      return held.every((count) => count === sharding.shards / row.replicas)
    })
    const began = Date.now()
    const data = row.ending === undefined ? { wait: String(WAIT_MILLIS) } : {}
    await concurrently(WRITERS, names, (name) => api.send("POST", path, { metadata: { name }, data }))
    const [victim, ...others] = replicas
    if (row.ending === undefined || victim === undefined)
      return { throughput: size.objects / (((await whenAllHaveRun(replicas, names)) - began) / 1000) }

    const victimsKeys: Array<string> = []
    let total = 0
    await until("every object has been reconciled", async () => {
      victimsKeys.push(...(await victim.call("runs")).map(([name]) => name))
      total += (await runsOf(others)).length
      return total + victimsKeys.length >= size.objects
    })
    // The ending falls anywhere between two renewals.
    await setTimeout(Math.random() * sharding.retryPeriod)
    const endedAt = Date.now()
    await (row.ending === "kill" ? victim.stop() : victim.call("interrupt"))
    const seconds = ((await whenAllHaveRun(others, victimsKeys)) - endedAt) / 1000
    return { handover: seconds, slowestHandover: seconds }
  } finally {
    await Promise.all(replicas.map((replica) => replica.stop()))
  }
}

/** The rows take turns. */
export const runShardSuite = (site: Site, suite: ShardSuite): Promise<void> =>
  withCluster(async (cluster) => {
    for (let round = 0; round < suite.rounds; round++)
      for (const row of suite.rows)
        site.onSample(row.id, await measure(site, cluster, suite, row, `${row.id}-${round}`))
  })
