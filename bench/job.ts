import { type PodState, podOf } from "../src/cli/bench/workload.js"
import { isRecord } from "../src/internal/json.js"

/** What the server sends. */
export interface Workload {
  readonly objects: number
  /** With none, the first sync is what is measured. */
  readonly events: number
  /** The same Pods as a custom resource, whose keys the server sorts. */
  readonly custom?: boolean
  readonly tls?: boolean
  /** Packs events into HTTP chunks of 64 KB, as a buffering proxy would. The API server sends one a chunk. */
  readonly packed?: boolean
}

/** Who reads it. The options are effect-kube's. */
export interface Reader {
  readonly library: "baseline" | "effect-kube" | "client-node" | "fluent-client"
  readonly transport?: "fetch"
  readonly decode?: "lazy"
  readonly managedFields?: "drop"
  readonly generationChanged?: boolean
  readonly metadataOnly?: boolean
  readonly schema?: boolean
  readonly plugins?: boolean
  readonly subscribers?: number
}

/** One run of one reader, in a process of its own. */
export interface Job {
  readonly workload: Workload
  readonly reader: Reader
  readonly server: string
  readonly kubeconfig: string
}

/** What one run measured. */
export interface Sample {
  /** Microseconds of CPU for each event, object or operation. */
  readonly cpu?: number
  /** Reconciles a second, by all replicas together. */
  readonly throughput?: number
  /** Seconds from a replica's end until all its keys have run again. A table has their median, and the slowest. */
  readonly handover?: number
  readonly slowestHandover?: number
  /** Bytes held for each object, on the heap or off it. */
  readonly heap?: number
  /** The longest pause of the event loop, in milliseconds. */
  readonly stall?: number
  /** Bytes of resident memory of the whole process. */
  readonly rss?: number
  /** Requests other than watches, for each object. */
  readonly requests?: number
  /** Bytes of checkpoint for each object and child. */
  readonly checkpoint?: number
}

/** A cache that has synced. */
export interface Cache {
  readonly list: () => Promise<ReadonlyArray<unknown>>
}

/** Starts a cache that calls `onUpdate` for each update that it delivers. */
export type Start = (job: Job, onUpdate: () => void) => Promise<Cache>

export const CUSTOM = { group: "bench.example", version: "v1", kind: "Widget", plural: "widgets" } as const

export const pathOf = ({ custom }: Workload): string =>
  custom ? `/apis/${CUSTOM.group}/${CUSTOM.version}/${CUSTOM.plural}` : "/api/v1/pods"

const sorted = (value: unknown): unknown => {
  if (Array.isArray(value)) return value.map(sorted)
  if (!isRecord(value)) return value
  const keys = Object.keys(value).sort()
  return Object.fromEntries(keys.map((key) => [key, sorted(value[key])]))
}

/** An object as the server sends it in a watch. */
export const objectOf = (state: PodState, form: "pod" | "custom" | "metadata"): unknown => {
  const pod = podOf(state)
  if (form === "pod") return pod
  return form === "metadata"
    ? { kind: "PartialObjectMetadata", apiVersion: "meta.k8s.io/v1", metadata: pod.metadata }
    : sorted({ ...pod, apiVersion: `${CUSTOM.group}/${CUSTOM.version}`, kind: CUSTOM.kind })
}
