// Turns what a controller remembers into the plain data that `Controller.explain` and `Controller.overview` give.
import * as Duration from "effect/Duration"
import type {
  ControllerOverview,
  ControllerWarning,
  ExplainedRun,
  Explanation,
  InformerOverview,
  KeyState,
  KeyStatus,
  RunCause,
  RunWrite,
} from "../../model/explanation.js"
import type { Health } from "../../model/health.js"
import { keyOf, type ObjectRef } from "../../model/object.js"
import { resourceName } from "../../model/resources.js"
import type { Source } from "../../model/source.js"
import type { Dispatcher } from "../dispatcher.js"
import type { HeldKeys } from "../heldKeys.js"
import type { Journal } from "./journal.js"
import type { RunRecord, WriteRecord } from "./record.js"
import { describeWake, isSameObject, MOST_PATHS, type Wake } from "./wake.js"

const MOST_LISTED = 20
/** How long a warning that has not come again is still shown. */
const WARNING_MILLIS = 3_600_000

/** The controller that is asked. */
export interface Asked {
  readonly name: string
  readonly journal: Journal
  readonly dispatcher: Dispatcher
  /** The one that it is for comes first. */
  readonly sources: ReadonlyArray<Source>
  /** Absent until the controller has started. */
  readonly heldKeys: HeldKeys | undefined
}

const causeOf = (wake: Wake, runningKey: string, primary: string): RunCause => {
  const { type, count, paths, via, at, manager, writtenBy, key = runningKey } = wake
  return {
    type,
    key,
    resource: wake.key === undefined ? primary : (wake.resource ?? primary),
    paths: paths.slice(0, MOST_PATHS),
    ...(paths.length > MOST_PATHS && { morePaths: true }),
    count,
    ...(via !== undefined && { via }),
    ...(at !== undefined && { at }),
    ...(manager !== undefined && { manager }),
    ...(writtenBy !== undefined && { writtenBy }),
    text: describeWake(wake),
  }
}

const writeOf = ({ verb, resource, key, subresource, outcome, error }: WriteRecord): RunWrite => ({
  verb,
  resource: resourceName(resource),
  key,
  ...(subresource !== undefined && { subresource }),
  outcome,
  ...(error !== undefined && { error }),
})

const runOf = (run: RunRecord, primary: string, now: number): ExplainedRun => {
  const { outcome, detail, requeueAfter, moreWrites } = run
  return {
    causes: run.causes.map((wake) => causeOf(wake, run.key, primary)),
    startedAt: run.startedAt,
    waitedMillis: run.waited,
    durationMillis: outcome === "running" ? now - run.started : run.duration,
    outcome,
    ...(detail !== undefined && (outcome === "waiting" ? { waitingFor: detail } : { error: detail })),
    ...(requeueAfter !== undefined && { requeueAfterMillis: requeueAfter }),
    writes: run.writes.map(writeOf),
    ...(moreWrites > 0 && { moreWrites }),
  }
}

/** A key's runs that have ended. Of a failing key whose history has been dropped, the last is still known. */
const endedRuns = ({ histories, failed }: Journal, key: string): ReadonlyArray<RunRecord> => {
  const [runs = [], last] = [histories.get(key)?.runs, failed.get(key)]
  return runs.length === 0 && last ? [last] : runs
}

const stateOf = ({ journal, dispatcher, sources: [primary], heldKeys }: Asked, key: string): KeyState => {
  const queued = dispatcher.queue.get(key)
  if (queued?.running) return "running"
  if (dispatcher.gate?.admits(key) === false) return dispatcher.gate.shardOf(key).isHere ? "held" : "elsewhere"
  if (queued) return queued.due <= dispatcher.now() ? "queued" : "delayed"
  if (heldKeys?.causesOf(key)) return "held"
  const isCached = primary?.versionOf(key) !== undefined || primary?.undecodable.has(key)
  return isCached || journal.histories.get(key) || journal.failed.has(key) ? "idle" : "unknown"
}

const statusOf = (asked: Asked, key: string): KeyStatus => {
  const { journal, dispatcher } = asked
  const [wall, queued, running] = [journal.wall(), dispatcher.queue.get(key), journal.running.get(key)]
  const last = endedRuns(journal, key).at(-1)
  const error = last?.outcome === "failed" || last?.outcome === "terminal" ? last.detail : undefined
  const isFailing = (queued?.failures ?? 0) > 0 || (journal.failed.has(key) && dispatcher.gate?.admits(key) !== false)
  return {
    key,
    state: stateOf(asked, key),
    failures: isFailing ? queued?.failures || 1 : 0,
    ...(queued && Number.isFinite(queued.due) && { dueAt: Math.round(wall + queued.due - dispatcher.now()) }),
    ...(running && { runningSince: running.startedAt }),
    ...(isFailing && error !== undefined && { error }),
    recentRuns: journal.histories.get(key)?.recentRuns(wall) ?? 0,
  }
}

const inWords = (millis: number): string =>
  Duration.format(Duration.millis(millis < 1000 ? Math.max(1, Math.round(millis)) : Math.round(millis / 1000) * 1000))

const summaryOf = (asked: Asked, told: Omit<Explanation, "summary">): string => {
  const { key, state, failures, shard, resource, runs } = told
  const wall = asked.journal.wall()
  const { dueAt = wall, runningSince = wall } = told
  const failed =
    failures === 0 ? "" : failures === 1 ? "has failed, and " : `has failed ${failures} times in a row, and `
  if (asked.heldKeys === undefined) return `Controller ${asked.name} runs no key until its informers have synced`
  const waitingFor = runs.at(-1)?.waitingFor
  const isGone = asked.sources[0]?.versionOf(key) === undefined && !asked.sources[0]?.undecodable.has(key)
  const holder = shard?.holder === undefined ? "no replica holds" : `the replica ${shard.holder} holds`
  const sentences: Record<KeyState, string> = {
    running: `${failed}has been running for ${inWords(wall - runningSince)}`,
    queued: `${failed}is due, and waits for a worker`,
    delayed: `${failed}runs again in ${inWords(dueAt - wall)}`,
    held: "waits until the controller's informers have caught up with its namespace or its shard",
    idle: isGone
      ? "is not in the controller's cache"
      : `${failed}waits for a change${waitingFor ? `: ${waitingFor}` : ""}`,
    elsewhere: `is in shard ${shard?.index}, which ${holder}`,
    unknown: `is not among the ${resource} that controller ${asked.name} sees. Check its name and namespace, and the informer's selectors`,
  }
  return `${key} ${sentences[state]}`
}

const recent = (warnings: Iterable<ControllerWarning>, wall: number): Array<ControllerWarning> =>
  [...warnings].filter(({ at }) => wall - at < WARNING_MILLIS)

export const explanationOf = (asked: Asked, ref: string | ObjectRef): Explanation => {
  const { name, journal, dispatcher, sources, heldKeys } = asked
  const key = sources[0]?.keyFor(ref) ?? (typeof ref === "string" ? ref : keyOf(ref))
  const resource = sources[0]?.resourceName ?? ""
  const history = journal.histories.get(key)
  const running = journal.running.get(key)
  const runs = [...endedRuns(journal, key), ...(running ? [running] : [])]
  // A mapper does not run for a rejected change, so that is shown to the keys which the same object has woken.
  const unmapped = journal.unmapped.filter(({ wake }) =>
    runs.some(({ causes }) => causes.some((cause) => isSameObject(cause, wake))),
  )
  const pending = dispatcher.queue.get(key)?.causes ?? heldKeys?.causesOf(key) ?? []
  const told = {
    controller: name,
    resource,
    ...statusOf(asked, key),
    runs: runs.map((run) => runOf(run, resource, dispatcher.now())),
    pending: pending.map((wake) => causeOf(wake, key, resource)),
    ignored: [...(history?.ignored ?? []), ...unmapped]
      .sort((a, b) => a.at - b.at)
      .map(({ wake, reason, at }) => ({ ...causeOf(wake, key, resource), reason, at })),
    warnings: recent(history?.warnings ?? [], journal.wall()),
    ...(dispatcher.gate && { shard: dispatcher.gate.shardOf(key) }),
  }
  return { ...told, summary: summaryOf(asked, told) }
}

/** An informer's health as JSON. */
export const informerOverview = ({ error, silentFor, namespaces, version, ...rest }: Health): InformerOverview => ({
  ...rest,
  ...(version !== undefined && { version }),
  ...(error && { error: error.message }),
  ...(silentFor && { silentSeconds: Duration.toSeconds(silentFor) }),
  ...(namespaces && { namespaces: namespaces.map(informerOverview) }),
})

/** The keys with the lowest ranks, in one pass, since a page asks often and a queue can be long. */
const firstKeys = (ranked: Iterable<readonly [key: string, rank: number]>): Array<string> => {
  const first: Array<readonly [string, number]> = []
  for (const entry of ranked) {
    if (entry[1] >= (first[MOST_LISTED - 1]?.[1] ?? Number.POSITIVE_INFINITY)) continue
    const place = first.findIndex(([, rank]) => rank > entry[1])
    first.splice(place < 0 ? first.length : place, 0, entry)
    first.length = Math.min(first.length, MOST_LISTED)
  }
  return first.map(([key]) => key)
}

export const overviewOf = (asked: Asked): ControllerOverview => {
  const { name, journal, dispatcher, sources, heldKeys } = asked
  const { queue, gate } = dispatcher
  const wall = journal.wall()
  const { waiting: queued, running, delayed, failing } = dispatcher.load
  const list = (keys: ReadonlyArray<string>): Array<KeyStatus> =>
    [...new Set(keys)].slice(0, MOST_LISTED).map((key) => statusOf(asked, key))
  const items = [...queue.all()]
  const retried = firstKeys(items.filter(({ failures }) => failures > 0).map(({ key, failures }) => [key, -failures]))
  const due = firstKeys(items.filter(({ running }) => !running).map(({ key, due }) => [key, due]))
  const busy = journal.histories.entries().map(([key, history]) => [key, -history.recentRuns(wall)] as const)
  const [primary] = sources
  return {
    name,
    state: heldKeys === undefined ? "starting" : "running",
    ...(primary && {
      for: {
        resource: primary.resourceName,
        kind: primary.resource.kind,
        group: primary.resource.group,
        plural: primary.resource.plural,
        namespaced: primary.resource.namespaced,
      },
    }),
    counts: { running, queued, delayed, failing },
    failing: list([...retried, ...[...journal.failed.keys()].filter((key) => gate?.admits(key) ?? true)]),
    waiting: list([...due, ...(heldKeys?.keys ?? [])]),
    running: list([...journal.running.keys()]),
    busiest: list(firstKeys(busy.filter(([, rank]) => rank < 0))),
    warnings: recent(journal.warnings.values(), wall),
    informers: [...new Set(sources)].map((source) => informerOverview(source.health())),
    ...(gate && { sharding: gate.health() }),
  }
}
