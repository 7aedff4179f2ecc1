import type { Reader, Sample, Workload } from "./job.js"
import type { ControllerJob, Watcher, WebhookJob } from "./live/job.js"
import { SHARD_SUITES, type ShardSuite } from "./shardPlan.js"

export type Runtime = "node" | "bun" | "deno"
export type MemoryCase = "baseline" | "defaults" | "drop" | "lazy" | "old" | "repeated" | "trickle"
export type ControllerCase = "queue" | "filtered" | "unfiltered" | "merge"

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
  /** Targets in seconds or bytes, which need no baseline. */
  readonly within?: Partial<Record<keyof Sample, number>>
}

export interface HttpRow extends Row {
  readonly reader: Reader
  readonly workload: Workload
}

export interface LiveRow extends Row {
  readonly watcher: Watcher
}

export interface Table {
  readonly id: string
  readonly title: string
  readonly unit: string
  readonly rounds: number
  /** For comparing one commit with another. It runs only when it is named, and the manual has no table for it. */
  readonly extra?: true
}

/** Caches of the Pods on a real API server. */
export interface LiveSuite extends Table {
  readonly worker: "live"
  readonly runtime: Runtime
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
        readonly worker: "memory" | "controller"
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

const LAZY = { decode: "lazy", generationChanged: true } as const
const DROP = { managedFields: "drop" } as const

const baseline: Entry = { id: "baseline", label: "Baseline", reader: { library: "baseline" } }
const peers: ReadonlyArray<Entry> = [
  { id: "client-node", label: "@kubernetes/client-node", reader: { library: "client-node" } },
  { id: "fluent-client", label: "kubernetes-fluent-client", reader: { library: "fluent-client" } },
]
const defaults = sdk("defaults", "Defaults", {})
const drop = sdk("drop", "Drop managedFields", DROP)
const lazy = sdk("lazy", "Lazy, generationChanged", LAZY)

const on = (workload: Workload, entries: ReadonlyArray<Entry>, variant?: string): Array<HttpRow> =>
  entries.map((entry) => ({
    ...entry,
    workload,
    ...(variant && { id: `${entry.id} ${variant}`, label: `${entry.label}, ${variant}` }),
  }))

const pods: Workload = { objects: 5000, events: 60_000 }

/** For the suites that have no target, to keep a full run short. */
const fewer: Workload = { ...pods, events: 30_000 }

const inMemory = (runtime: Runtime, name: string): Suite => ({
  id: `memory-${runtime}`,
  title: `In memory, on ${name}`,
  unit: "event",
  rounds: 7,
  worker: "memory",
  runtime,
  size: { objects: 1000, events: 12_000 },
  rows: [
    baseline,
    defaults,
    drop,
    lazy,
    { id: "trickle", label: "Lazy, generationChanged, one at a time" },
    { id: "old", label: "Old events", targets: { cpu: 0.07 } },
    { id: "repeated", label: "Repeated events", targets: { cpu: 0.07 } },
  ],
})

const liveSdk = (
  id: string,
  label: string,
  options: Omit<Watcher, "library">,
  targets: Row["targets"] = {},
): LiveRow => ({
  id,
  label,
  watcher: { library: "effect-kube", ...options },
  targets,
})

const liveRows: ReadonlyArray<LiveRow> = [
  { id: "baseline", label: "Baseline", watcher: { library: "baseline" } },
  { id: "client-node", label: "@kubernetes/client-node", watcher: { library: "client-node" } },
  {
    id: "client-go",
    label: "client-go, protobuf (kube-controller-manager, Pod GC only)",
    watcher: { library: "client-go" },
  },
  liveSdk("listen", "listen, every change", { listen: true }, { cpu: 0.9, rss: 1 }),
  liveSdk("listen-drop", "listen, drop managedFields", { listen: true, ...DROP }, { cpu: 0.7 }),
  liveSdk("subscribe", "subscribe, every change", {}, { cpu: 1.15, rss: 1 }),
  liveSdk("chunks", "subscribe, every change, runForEachChunk", { byChunk: true }, { cpu: 1.15, rss: 1 }),
  liveSdk("lazy", "subscribe, lazy, generationChanged", LAZY, { cpu: 0.6 }),
  liveSdk(
    "batch",
    "subscribe, lazy, generationChanged, batchWindow 25 ms",
    { ...LAZY, batchWindow: "25 millis" },
    { cpu: 0.4 },
  ),
  liveSdk(
    "fetch",
    "subscribe, lazy, generationChanged, FetchHttpClient",
    { ...LAZY, transport: "fetch" },
    { cpu: 1.05 },
  ),
]

/** The targets and the peers are for Node. */
const live = (runtime: Runtime, name: string): Suite => ({
  id: runtime === "node" ? "live" : `live-${runtime}`,
  title: `Watching 1,000 Pods on a real API server, on ${name}`,
  unit: "event",
  rounds: 3,
  worker: "live",
  runtime,
  size: { objects: 1000, warmUp: 4000, events: 4000 },
  rows:
    runtime === "node"
      ? liveRows
      : liveRows
          .filter(({ watcher }) => watcher.library === "baseline" || watcher.library === "effect-kube")
          .map((row) => ({ ...row, targets: {} })),
})

export const SUITES: ReadonlyArray<Suite> = [
  live("node", "Node"),
  live("bun", "Bun"),
  live("deno", "Deno"),
  {
    id: "live-controller",
    title: "Bringing 1,000 custom objects to rest on a real API server",
    unit: "object",
    rounds: 3,
    worker: "live-controller",
    size: { objects: 1000 },
    rows: [
      { id: "baseline", label: "Baseline", library: "baseline" },
      { id: "controller", label: "Controller.run", library: "effect-kube", targets: { cpu: 1.5, requests: 1 } },
    ],
  },
  {
    id: "live-webhook",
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
    id: "watch",
    title: "Watching 5,000 Pods through 60,000 events",
    unit: "event",
    rounds: 5,
    worker: "http",
    rows: on(pods, [
      baseline,
      ...peers,
      { ...defaults, targets: { cpu: 1.1 } },
      { ...drop, targets: { cpu: 0.7, heap: 0.4 } },
      { ...lazy, targets: { cpu: 0.35, heap: 0.6 } },
      sdk("lazy-drop", "Lazy, generationChanged, drop", { ...LAZY, ...DROP }),
      sdk("metadata", "Metadata only, drop", { metadataOnly: true, ...DROP }),
    ]),
  },
  {
    id: "sync",
    title: "First sync of 20,000 Pods",
    unit: "object",
    rounds: 3,
    worker: "http",
    rows: on({ objects: 20_000, events: 0 }, [
      { ...baseline, label: "Baseline: one unpaged list" },
      ...peers,
      { ...defaults, targets: { cpu: 1.15, stall: 0.15 } },
      drop,
      sdk("lazy", "Lazy", { decode: "lazy" }),
    ]),
  },
  {
    id: "features",
    extra: true,
    title: "Hooks, subscribers and custom resources",
    unit: "event",
    rounds: 3,
    worker: "http",
    rows: [
      ...on(fewer, [
        baseline,
        sdk("plugins", "Three plugins, each with both hooks", { plugins: true }),
        sdk("subscribers", "Ten subscribers", { subscribers: 10 }),
      ]),
      ...on(
        { ...fewer, custom: true },
        [baseline, defaults, lazy, sdk("schema", "Schema", { schema: true })],
        "custom",
      ),
    ],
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
        { ...fewer, tls: true },
        [baseline, defaults, lazy, sdk("fetch", "Lazy, FetchHttpClient", { ...LAZY, transport: "fetch" })],
        "TLS",
      ),
      ...on({ ...fewer, packed: true }, [baseline, defaults, drop, lazy], "64 KB chunks"),
    ],
  },
  {
    id: "scale",
    extra: true,
    title: "Watching 50,000 Pods through 60,000 events",
    unit: "event",
    rounds: 3,
    worker: "http",
    rows: on({ ...pods, objects: 50_000 }, [baseline, defaults, lazy]),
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
  ...SHARD_SUITES,
  inMemory("node", "Node"),
  inMemory("bun", "Bun"),
  inMemory("deno", "Deno"),
]
