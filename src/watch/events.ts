import type * as Duration from "effect/Duration"
import type { ListOptions } from "../client/options.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { ListCause } from "../plugin/Plugin.js"

/** An object from a list or a watch. */
export interface WatchItem<I = KubeObject> {
  readonly key: string
  readonly uid: string
  readonly version: string
  /**
   * The server's JSON. That of a `Dropped` or a repeated event is parsed on the first read, which throws a
   * `DecodeError` if its text is broken.
   */
  readonly object: Live<I>
}

/**
 * What a watch has to say. A snapshot is a `SnapshotStart`, its objects, and a `SnapshotEnd`. It counts only once
 * that end has come: another `SnapshotStart` voids it, and no live event comes in between.
 */
export type WatchEvent<I = KubeObject> =
  | {
      readonly _tag: "SnapshotStart"
      readonly cause: ListCause
      /** A rollback is suspected: the server was seen at a version before ours, so it may have reused versions. */
      readonly suspect: boolean
    }
  | { readonly _tag: "Added" | "Modified" | "Deleted"; readonly item: WatchItem<I>; readonly inSnapshot: boolean }
  | {
      readonly _tag: "SnapshotEnd"
      readonly version: string
      /** The server has gone back in time, as after a restore of etcd. */
      readonly rollback: boolean
    }
  | { readonly _tag: "Bookmark"; readonly version: string }
  | {
      /** A live event that would have gone back in time. */
      readonly _tag: "Dropped"
      readonly item: WatchItem<I>
      readonly deleted: boolean
      /**
       * You may have missed this event, so the watch lists again. If you hold this state of the key or a later one,
       * call this before taking more events, and that relist is saved.
       */
      readonly dismiss: () => void
    }
  /** The server has accepted a watch. */
  | { readonly _tag: "Connected" }
  /** A request failed or has had no answer for 5 s, and the watch will recover by itself. */
  | { readonly _tag: "Failed"; readonly error: ClientError }

/** How to list and watch. */
export interface WatchOptions extends ListOptions {
  /** Takes snapshots through the watch itself, where the server can, and falls back to pages. Off by default. */
  readonly streamingList?: boolean | undefined
  /** Lets the server answer the very first list from its cache, which may be arbitrarily stale. Off by default. */
  readonly staleFirstList?: boolean | undefined
  /** `"drop"` cuts `metadata.managedFields` out before parsing. Defaults to `"keep"`. */
  readonly managedFields?: "keep" | "drop" | undefined
  /**
   * Trades up to this much latency for less CPU, by reading all the events of such a window in one wake-up.
   * The first event after a quiet window is not delayed. Off by default.
   */
  readonly batchWindow?: Duration.DurationInput | undefined
  /** Waits after trouble double from `initial` (800 ms) up to `max` (30 s), and each gains a random 0–100%. */
  readonly backoff?:
    | { readonly initial?: Duration.DurationInput | undefined; readonly max?: Duration.DurationInput | undefined }
    | undefined
}
