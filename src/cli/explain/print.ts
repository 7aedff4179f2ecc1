// Explanations as lines of text. The command makes each line safe for a terminal.
import type {
  ControllerOverview,
  ControllerWarning,
  ExplainedRun,
  InformerOverview,
  KeyStatus,
  RunWrite,
} from "../../model/explanation.js"
import { type ExplanationFrom, NO_CONTROLLER, type OverviewFrom } from "./search.js"

type Lines = ReadonlyArray<string>

const span = (millis: number): string => {
  if (millis < 1000) return `${Math.max(0, Math.round(millis))} ms`
  if (millis < 120_000) return `${Math.round(millis / 1000)} s`
  return millis < 7_200_000 ? `${Math.round(millis / 60_000)} min` : `${Math.round(millis / 3_600_000)} h`
}

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`
const indent = (lines: Lines): Lines => lines.map((line) => `  ${line}`)
const section = (title: string, lines: Lines): Lines => (lines.length === 0 ? [] : ["", `${title}:`, ...indent(lines)])

/** A text of several lines stays under its label, so that it cannot pass for lines of ours. */
const fact = (label: string, text: string | undefined): Lines =>
  text?.split(/\r?\n/).map((line, index) => `  ${(index === 0 ? label : "|").padEnd(10)}${line}`) ?? []

const warningsOf = (warnings: ReadonlyArray<ControllerWarning>, now: number): Lines =>
  section(
    "Warnings",
    warnings.map(({ type, message, at }) => `${type}, ${span(now - at)} ago: ${message}`),
  )

const describeWrite = ({ verb, resource, subresource, key, outcome, error }: RunWrite): string =>
  `${verb} ${resource}${subresource ? `/${subresource}` : ""} ${key}: ${outcome}${error ? ` (${error})` : ""}`

const runLines = (run: ExplainedRun, now: number): Lines => [
  `${new Date(run.startedAt).toISOString()} (${span(now - run.startedAt)} ago)  ${run.outcome}, ${span(run.durationMillis)}` +
    (run.waitedMillis >= 1 ? `, after ${span(run.waitedMillis)} in the queue` : ""),
  ...run.causes.flatMap(({ text }) => fact("cause", text)),
  ...run.writes.flatMap((write) => fact("write", describeWrite(write))),
  ...fact("write", run.moreWrites ? `and ${run.moreWrites} more` : undefined),
  ...fact("waits for", run.waitingFor),
  ...fact("requeue", run.requeueAfterMillis === undefined ? undefined : `after ${span(run.requeueAfterMillis)}`),
  ...fact("error", run.error),
]

export const storyLines = (told: ExplanationFrom): Lines => [
  `${told.summary}.`,
  `Controller ${told.controller}, for ${told.resource}, at ${told.operator}` +
    (told.shard?.isHere ? `, which holds shard ${told.shard.index}` : ""),
  ...warningsOf(told.warnings, told.at),
  ...section(
    "Runs, oldest first",
    told.runs.flatMap((run) => runLines(run, told.at)),
  ),
  ...section(
    "Causes of the next run",
    told.pending.map(({ text }) => text),
  ),
  ...section(
    "Changes that led to no run",
    told.ignored.map(({ text, reason, at }) => `${reason}, ${span(told.at - at)} ago: ${text}`),
  ),
]

const informerLines = ({ name, state, objects, error, silentSeconds = 0, namespaces }: InformerOverview): Lines => [
  `${name}  ${state}, ${count(objects, "object")}${silentSeconds >= 60 ? `, silent for ${span(silentSeconds * 1000)}` : ""}`,
  ...fact("error", error),
  ...indent(namespaces?.filter((part) => part.state !== "watching").flatMap(informerLines) ?? []),
]

const controllerLines = (controller: ControllerOverview, now: number): Lines => {
  const { name, state, counts, sharding } = controller
  const keys = (title: string, statuses: ReadonlyArray<KeyStatus>, detail: (status: KeyStatus) => string): Lines =>
    section(
      title,
      statuses.flatMap((status) => [
        `${status.key}  ${detail(status)}`,
        ...fact("error", statuses === controller.failing ? status.error : undefined),
      ]),
    )
  const due = ({ state, dueAt }: KeyStatus): string =>
    state === "delayed" && dueAt !== undefined ? `runs in ${span(dueAt - now)}` : state
  return [
    `Controller ${name}${controller.for ? `, for ${controller.for.resource}` : ""}${state === "starting" ? ", is starting" : ""}`,
    `${counts.failing} failing, ${counts.running} running, ${counts.queued} queued, ${counts.delayed} delayed` +
      (sharding ? `; holds ${sharding.held.length} of ${count(sharding.shards, "shard")}` : ""),
    ...warningsOf(controller.warnings, now),
    ...keys("Failing", controller.failing, (status) => `${count(status.failures, "failure")}, ${due(status)}`),
    ...keys("Running", controller.running, ({ runningSince = now }) => `for ${span(now - runningSince)}`),
    ...keys("Waiting", controller.waiting, due),
    ...keys("Busiest", controller.busiest, ({ recentRuns }) => count(recentRuns, "recent run")),
    ...section("Informers", controller.informers.flatMap(informerLines)),
  ]
}

export const overviewLines = ({ operator, server, at, controllers }: OverviewFrom): Lines =>
  controllers.length === 0
    ? [`${operator}: ${NO_CONTROLLER}`]
    : [`${operator}, connected to ${server}`, ...controllers.flatMap((one) => ["", ...controllerLines(one, at)])]
