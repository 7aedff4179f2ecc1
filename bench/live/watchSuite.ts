import type { LiveRow, LiveSuite } from "../plan.js"
import { profileOf, type Site } from "../site.js"
import { startChild } from "./child.js"
import { startClientGo } from "./clientGo.js"
import { type Cluster, withCluster } from "./cluster.js"
import type { WatcherJob } from "./job.js"
import { type Versions, verifyCache, verifyUpdates, versionsOf } from "./verify.js"
import type { Usage, WatcherCommands } from "./watcher.js"
import type { WriterCommands } from "./writer.js"

/** How many updates have been made so far, and how many of them changed a generation. */
interface Written {
  events: number
  generations: number
}

interface Subject {
  readonly id: string
  /** Waits until it has handled all that was written. */
  readonly usage: () => Promise<Usage>
  readonly startProfile?: () => Promise<void>
  readonly verify?: (listed: Versions) => Promise<void>
}

const startSubject = async (
  site: Site,
  cluster: Cluster,
  suite: LiveSuite,
  { id, watcher, runtime = "node" }: LiveRow,
  written: Readonly<Written>,
): Promise<Subject> => {
  if (watcher.library === "client-go") {
    const usage = await startClientGo(cluster)
    return { id, usage: async () => usage() }
  }
  const profile = runtime === "node" ? profileOf(site, suite.id, id) : undefined
  const job: WatcherJob = { ...cluster.access, watcher, profile }
  const child = await startChild<WatcherCommands>(site, cluster, { name: id, runtime, script: "watcher", job })
  const expected = (): number => (watcher.generationChanged ? written.generations : written.events)
  return {
    id,
    usage: async () => {
      const { updates, ...usage } = await child.call("catchUp", expected())
      verifyUpdates(id, updates, expected())
      return usage
    },
    startProfile: () => child.call("startProfile"),
    verify: async (listed) => {
      const { updates, versions } = await child.call("finish")
      verifyUpdates(id, updates, expected())
      verifyCache(id, versions, listed)
    },
  }
}

/** All rows watch the same Pods at the same time, through a warm-up and then the measured rounds. */
export const runWatchSuite = (site: Site, suite: LiveSuite): Promise<void> =>
  withCluster(async (cluster) => {
    const { objects, warmUp, events } = suite.size
    const writer = await startChild<WriterCommands>(site, cluster, {
      name: "the writer",
      runtime: "node",
      script: "writer",
      job: cluster.access,
    })
    await writer.call("create", objects)

    const written: Written = { events: 0, generations: 0 }
    const subjects = await Promise.all(suite.rows.map((row) => startSubject(site, cluster, suite, row, written)))
    const write = async (count: number): Promise<void> => {
      written.generations += await writer.call("update", count)
      written.events += count
    }

    await write(warmUp)
    await Promise.all(subjects.map((subject) => subject.usage()))
    await Promise.all(subjects.map((subject) => subject.startProfile?.()))
    for (let round = 0; round < suite.rounds; round++) {
      const started = await Promise.all(subjects.map(async (subject) => ({ subject, before: await subject.usage() })))
      await write(events)
      const samples = await Promise.all(
        started.map(async ({ subject, before }) => {
          const { cpu, rss } = await subject.usage()
          return { id: subject.id, sample: { cpu: (cpu - before.cpu) / events, rss } }
        }),
      )
      for (const { id, sample } of samples) site.onSample(id, sample)
    }

    const listed = versionsOf(await cluster.api.list("/api/v1/pods"))
    await Promise.all(subjects.map((subject) => subject.verify?.(listed)))
  })
