import { createHash } from "node:crypto"
import { at } from "../src/internal/json.js"
import type { Variant } from "./variants.js"

/** What the server sends. */
export interface Workload {
  readonly objects: number
  readonly events: number
  readonly variant?: Variant
  readonly tls?: boolean
  /** Packs events into HTTP chunks of 64 KB, as a buffering proxy would. The API server sends one a chunk. */
  readonly packed?: boolean
}

/** Who reads it. The options are effect-kube's. */
export interface Reader {
  readonly library: "baseline" | "effect-kube" | "client-node"
  readonly transport?: "fetch"
  readonly managedFields?: "drop"
  readonly generationChanged?: boolean
  readonly schema?: boolean
  readonly plugins?: boolean
  /** So many subscribers, in place of one listener. */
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
  /** Microseconds of CPU for each object of the first sync. */
  readonly sync?: number
  /** As `heap`, but after the first sync and before any update. */
  readonly rest?: number
  /** The longest pause of the event loop, in milliseconds. */
  readonly stall?: number
  /** Bytes of resident memory of the whole process. */
  readonly rss?: number
  /** Bytes of heap that a controller holds beside its informer, in all. */
  readonly held?: number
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

export const PODS = "/api/v1/pods"

const digestOf = (object: unknown): string =>
  createHash("md5")
    .update(JSON.stringify(["metadata", "spec", "status", "data"].map((part) => at(object, part))))
    .digest("base64")

/** The version and a digest of each object, by uid. */
export type Digests = Readonly<Record<string, { readonly version: unknown; readonly content: string }>>

export const digestsOf = (objects: ReadonlyArray<unknown>): Digests =>
  Object.fromEntries(
    objects.map((object) => [
      at(object, "metadata", "uid"),
      { version: at(object, "metadata", "resourceVersion"), content: digestOf(object) },
    ]),
  )
