import type { Reader, Sample, Workload } from "./job.js"
import type { ControllerJob, Watcher, WebhookJob } from "./live/job.js"
import { SHARD_SUITES, type ShardSuite } from "./shardPlan.js"

export type Runtime = "node" | "bun" | "deno"
export type MemoryCase = "baseline" | "defaults" | "old" | "repeated"
export type ControllerCase = "queue" | "filtered" | "unfiltered" | "merge" | "held"

/** What a worker that does all its rounds in one process is told. */
export interface InProcessJob {
  readonly objects: number
  readonly events: number
  readonly rounds: number
  readonly only: ReadonlyArray<string>
}

/** One line of a table. A target is the most that it may cost, as a multiple of the baseline. */
export interface Row {
  readonly id: string
  readonly label: string
  readonly targets?: Partial<Record<keyof Sample, number>>
  /** Targets for what should be high, as a multiple of the baseline. */
  readonly atLeast?: Partial<Record<keyof Sample, number>>
  /** A target that is another row's figure. */
  readonly noMoreThan?: { readonly row: string; readonly measure: keyof Sample }
  /** Targets in seconds or bytes, which need no baseline. */
  readonly within?: Partial<Record<keyof Sample, number>>
}

export interface HttpRow extends Row {
  readonly reader: Reader
  readonly workload: Workload
  /** Defaults to Node. */
  readonly runtime?: Runtime
}

export interface LiveRow extends Row {
  readonly watcher: Watcher
  /** Defaults to Node. */
  readonly runtime?: Runtime
}

export interface Table {
  readonly id: string
  readonly title: string
  readonly unit: string
  readonly rounds: number
  /** It runs only when it is named. */
  readonly extra?: true
}

/** Caches of the Pods on a real API server. */
export interface LiveSuite extends Table {
  readonly worker: "live"
  /** `warmUp` events come first, and then `events` in each round. */
  readonly size: { readonly objects: number; readonly warmUp: number; readonly events: number }
  readonly rows: ReadonlyArray<LiveRow>
}

/** Controllers on a real API server. */
export interface LiveControllerSuite extends Table {
  readonly worker: "live-controller"
  readonly size: { readonly objects: number }
  readonly rows: ReadonlyArray<Row & Pick<ControllerJob, "library">>
}

/** Admission webhooks that a real API server calls. */
export interface LiveWebhookSuite extends Table {
  readonly worker: "live-webhook"
  /** `warmUp` reviews come first, and then `events` in each round. */
  readonly size: { readonly warmUp: number; readonly events: number }
  readonly rows: ReadonlyArray<Row & Pick<WebhookJob, "library" | "type">>
}

/** Passes over objects that are at rest, on a real API server. The baseline only syncs the informers. */
export interface LivePassSuite extends Table {
  readonly worker: "live-pass"
  readonly size: { readonly objects: number }
  readonly rows: ReadonlyArray<Row>
}

/** One table. A row is compared with the nearest `baseline` at or above it. */
export type Suite = LiveSuite | LiveControllerSuite | LiveWebhookSuite | LivePassSuite | ShardSuite | OfflineSuite

type OfflineSuite = Table &
  (
    | { readonly worker: "http"; readonly rows: ReadonlyArray<HttpRow> }
    | {
        readonly worker: "memory" | "controller" | "references"
        readonly runtime: Runtime
        readonly size: Workload
        readonly rows: ReadonlyArray<Row>
      }
  )

type Entry = Omit<HttpRow, "workload">

const sdk = (id: string, label: string, options: Omit<Reader, "library">, targets: Row["targets"] = {}): Entry => ({
  id,
  label,
  reader: { library: "effect-kube", ...options },
  targets,
})

const baseline: Entry = { id: "baseline", label: "Baseline", reader: { library: "baseline" } }
const clientNode: Entry = { id: "client-node", label: "@kubernetes/client-node", reader: { library: "client-node" } }
const ours = (targets?: Row["targets"]): Entry => sdk("defaults", "effect-kube", {}, targets)

const named = <R extends Row>(rows: ReadonlyArray<R>, variant: string | undefined): Array<R> =>
  rows.map((row) => (variant ? { ...row, id: `${row.id} ${variant}`, label: `${row.label}, ${variant}` } : row))

const on = (workload: Workload, entries: ReadonlyArray<Entry>, variant?: string): Array<HttpRow> =>
  named(
    entries.map((entry) => ({ ...entry, workload })),
    variant,
  )

/** The rows on Bun and then on Deno, each with its own baseline. The targets are for Node. */
const elsewhere = <R extends Row>(rows: ReadonlyArray<R>): Array<R> => [
  ...named(
    rows.map((row) => ({ ...row, runtime: "bun", targets: {} })),
    "Bun",
  ),
  ...named(
    rows.map((row) => ({ ...row, runtime: "deno", targets: {} })),
    "Deno",
  ),
]

const fleet: Workload = { objects: 20_000, events: 60_000 }
const smaller: Workload = { objects: 5000, events: 30_000 }
const FLEET_TARGETS = { sync: 0.95, rest: 0.3, cpu: 0.45, heap: 0.45 }

const liveSdk = (id: string, label: string, options: Omit<Watcher, "library">, cpu?: number): LiveRow => ({
  id,
  label,
  watcher: { library: "effect-kube", ...options },
  targets: cpu === undefined ? {} : { cpu },
})

const liveBaseline: LiveRow = { id: "baseline", label: "Baseline", watcher: { library: "baseline" } }
const livePeers: ReadonlyArray<LiveRow> = [
  { id: "client-node", label: "@kubernetes/client-node", watcher: { library: "client-node" } },
  { id: "client-go", label: "client-go, protobuf", watcher: { library: "client-go" } },
]
const listen = liveSdk("listen", "listen, every change", { listen: true }, 0.55)
const FILTERED = { generationChanged: true }

export const SUITES: ReadonlyArray<Suite> = [
  {
    id: "live",
    title: "Watching 1,000 Pods on a real API server, on Node",
    unit: "event",
    rounds: 3,
    worker: "live",
    size: { objects: 1000, warmUp: 6000, events: 2000 },
    rows: [
      liveBaseline,
      ...livePeers,
      listen,
      liveSdk("subscribe", "subscribe, every change", {}, 0.85),
      liveSdk("filtered", "subscribe, generationChanged", FILTERED, 0.55),
      liveSdk("fetch", "subscribe, generationChanged, FetchHttpClient", { ...FILTERED, transport: "fetch" }, 0.9),
    ],
  },
  {
    id: "live-runtimes",
    title: "Watching 1,000 Pods on a real API server, on Bun and Deno",
    unit: "event",
    rounds: 3,
    worker: "live",
    size: { objects: 1000, warmUp: 4000, events: 1500 },
    rows: elsewhere([liveBaseline, listen]),
  },
  {
    id: "live-large",
    title: "Watching 20,000 Pods on a real API server, on Node",
    unit: "event",
    rounds: 3,
    worker: "live",
    size: { objects: 20_000, warmUp: 3000, events: 1000 },
    rows: [liveBaseline, ...livePeers, { ...listen, targets: {}, noMoreThan: { row: "client-go", measure: "rss" } }],
  },
  {
    id: "live-controller",
    title: "Bringing 1,000 custom objects to rest on a real API server",
    unit: "object",
    rounds: 3,
    worker: "live-controller",
    size: { objects: 1000 },
    rows: [
      { id: "baseline", label: "Baseline", library: "baseline" },
      { id: "controller", label: "Controller.run", library: "effect-kube", targets: { cpu: 1.3, requests: 1 } },
      { id: "children", label: "The same with Child and condition", library: "children", targets: { requests: 1 } },
    ],
  },
  {
    id: "live-webhook",
    extra: true,
    title: "Reviewing a Pod for a real API server",
    unit: "review",
    rounds: 3,
    worker: "live-webhook",
    size: { warmUp: 4000, events: 2000 },
    rows: [
      { id: "baseline", label: "Baseline: allows", library: "baseline", type: "validating" },
      { id: "validate", label: "Webhook.validate", library: "effect-kube", type: "validating", targets: { cpu: 2 } },
      { id: "baseline-patch", label: "Baseline: sends a fixed patch", library: "baseline", type: "mutating" },
      { id: "mutate", label: "Webhook.mutate", library: "effect-kube", type: "mutating", targets: { cpu: 2 } },
    ],
  },
  {
    id: "live-pass",
    extra: true,
    title: "A pass over 1,000 custom objects with two children each, when nothing has changed",
    unit: "object",
    rounds: 9,
    worker: "live-pass",
    size: { objects: 1000 },
    rows: [
      { id: "baseline", label: "Syncing the three informers" },
      { id: "pass", label: "Controller.once", targets: { cpu: 1.3 }, within: { checkpoint: 100 } },
    ],
  },
  {
    id: "cache",
    title: "A first sync of 20,000 Pods, and then a backlog of 60,000 events",
    unit: "event",
    rounds: 3,
    worker: "http",
    rows: on(fleet, [baseline, clientNode, ours(FLEET_TARGETS)]),
  },
  {
    id: "cache-variants",
    title: "The same with other objects",
    unit: "event",
    rounds: 1,
    worker: "http",
    rows: [
      ...on({ ...fleet, variant: "sorted" }, [baseline, ours(FLEET_TARGETS)], "sorted keys"),
      ...on(
        { ...fleet, variant: "unrelated" },
        [baseline, ours({ sync: 1.25, rest: 0.65, cpu: 0.5, heap: 0.85 })],
        "unrelated Pods",
      ),
      ...on(
        { ...fleet, variant: "secrets" },
        [baseline, ours({ sync: 1.25, rest: 1.1, cpu: 0.9, heap: 1.1 })],
        "as Secrets",
      ),
    ],
  },
  {
    id: "cache-runtimes",
    title: "The same on Bun and Deno",
    unit: "event",
    rounds: 1,
    worker: "http",
    rows: elsewhere(on(fleet, [baseline, ours()])),
  },
  {
    id: "features",
    extra: true,
    title: "Options, hooks, subscribers and Schemas",
    unit: "event",
    rounds: 3,
    worker: "http",
    rows: on(smaller, [
      baseline,
      ours(),
      sdk("drop", "Drop managedFields", { managedFields: "drop" }),
      sdk("plugins", "Three plugins, each with both hooks", { plugins: true }),
      sdk("subscribers", "Ten subscribers, generationChanged", { subscribers: 10, ...FILTERED }),
      sdk("schema", "Schema", { schema: true }),
    ]),
  },
  {
    id: "transport",
    extra: true,
    title: "Transports",
    unit: "event",
    rounds: 3,
    worker: "http",
    rows: [
      ...on(
        { ...smaller, tls: true },
        [baseline, ours(), sdk("fetch", "FetchHttpClient", { transport: "fetch" })],
        "TLS",
      ),
      ...on({ ...smaller, packed: true }, [baseline, ours()], "64 KB chunks"),
    ],
  },
  {
    id: "replay",
    extra: true,
    title: "Events that the cache has seen already, from memory",
    unit: "event",
    rounds: 7,
    worker: "memory",
    runtime: "node",
    size: { objects: 1000, events: 12_000 },
    rows: [
      baseline,
      { id: "defaults", label: "New events" },
      { id: "old", label: "Old events", targets: { cpu: 0.07 } },
      { id: "repeated", label: "Repeated events", targets: { cpu: 0.07 } },
    ],
  },
  {
    id: "controller",
    extra: true,
    title: "The controller, on 2,000 small objects",
    unit: "object",
    rounds: 3,
    worker: "controller",
    runtime: "node",
    size: { objects: 2000, events: 0 },
    rows: [
      { id: "queue", label: "Through the queue to an empty reconcile" },
      { id: "filtered", label: "A reconcile that writes, its echo filtered" },
      { id: "unfiltered", label: 'The same with ownWrites: "off", so two reconciles' },
      { id: "merge", label: "Diff and merge of eight conditions" },
    ],
  },
  {
    id: "explanations",
    extra: true,
    title: "What a controller remembers after 100,000 keys have run",
    unit: "key",
    rounds: 1,
    worker: "controller",
    runtime: "node",
    size: { objects: 100_000, events: 0 },
    rows: [{ id: "held", label: "The controller, without its informer", within: { held: 16 * 2 ** 20 } }],
  },
  {
    id: "references",
    extra: true,
    title: "10,000 Secrets, of which a controller reads one",
    unit: "object",
    rounds: 2,
    worker: "references",
    runtime: "node",
    size: { objects: 10_000, events: 0 },
    rows: [
      { id: "baseline", label: "An informer of Secrets" },
      { id: "metadata", label: "An informer of their metadata" },
      { id: "reads", label: "Controller.read", noMoreThan: { row: "metadata", measure: "rest" } },
    ],
  },
  ...SHARD_SUITES,
]
