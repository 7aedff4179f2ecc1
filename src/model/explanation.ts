// What a controller can say of its keys. All of it is plain JSON, and a time is in milliseconds since the epoch.
import type { ShardingHealth } from "./health.js"

/** The option of a controller that an informer came from. */
export type Via = "for" | "owns" | "watches" | "children" | "reads"

/**
 * - `added`, `updated`, `deleted`: an object has changed.
 * - `undecodable`: the key's object has a new state that cannot be decoded, or one in such a state has gone.
 * - `start`: an informer's first list.
 * - `checkpoint`: the key was pending in the checkpoint, or an object has changed since that was saved.
 * - `resync`, `retry`, `requeue`: the time for one has come.
 * - `trigger`: one of the `triggers`.
 * - `shard`: this replica has gained the key's shard.
 * - `namespace`: the key was held until every informer had listed its namespace.
 * - `rollback`: the server has gone back in time.
 * - `overflow`: changes came faster than a mapper or a wrapped Stream took them, so every key runs.
 * - `mapper-failed`: so every key runs.
 * - `unselected`: the object has the finalizer, and has left the informer's selectors.
 * - `test`: a test has asked for the run.
 * - `more`: stands for `count` causes beyond those that are kept.
 */
export type CauseType =
  | "added"
  | "updated"
  | "deleted"
  | "undecodable"
  | "start"
  | "checkpoint"
  | "resync"
  | "retry"
  | "requeue"
  | "trigger"
  | "shard"
  | "namespace"
  | "rollback"
  | "overflow"
  | "mapper-failed"
  | "unselected"
  | "test"
  | "more"

/** One reason for a run. It names an object and its fields, and never holds a value. */
export interface RunCause {
  readonly type: CauseType
  /** The key of the object that changed. For a cause without one, such as a retry, it is the key that runs. */
  readonly key: string
  /** That object's resource, such as `deployments.apps`. */
  readonly resource: string
  /** What an update changed, such as `data.password`. For `reads` it is known once a run has read the new state. */
  readonly paths: ReadonlyArray<string>
  /** More paths have changed than are listed. */
  readonly morePaths?: true
  /** How many changes to this object, by one manager, were merged into this cause. */
  readonly count: number
  readonly via?: Via
  /** When the controller heard of the change, or of the last of them. */
  readonly at?: number
  /** The field manager that made the change, where `managedFields` shows it. */
  readonly manager?: string
  /** The key of this controller whose run made the change, which may be the key itself. */
  readonly writtenBy?: string
  /** The cause in a few words, as in the log and on the span. */
  readonly text: string
}

/** A request to change an object, or one that was not needed. */
export interface RunWrite {
  readonly verb: "create" | "update" | "patch" | "apply" | "delete"
  readonly resource: string
  readonly key: string
  readonly subresource?: string
  /** It is `skipped` if the cache shows that it would change nothing, and `pending` until it is answered. */
  readonly outcome: "sent" | "skipped" | "failed" | "pending"
  /** The tag of its error, such as `Conflict`. */
  readonly error?: string
}

/** `waiting` is a run that has ended early, as `Child.ready` ends one. A `terminal` failure is not retried. */
export type RunOutcome = "running" | "succeeded" | "requeued" | "waiting" | "failed" | "terminal" | "interrupted"

/** One run of a key's handler. */
export interface ExplainedRun {
  readonly causes: ReadonlyArray<RunCause>
  readonly startedAt: number
  /** How long it was due before it got a worker. */
  readonly waitedMillis: number
  /** So far, if it is running. */
  readonly durationMillis: number
  readonly outcome: RunOutcome
  /** Why it failed. */
  readonly error?: string
  /** What it waits for. */
  readonly waitingFor?: string
  readonly requeueAfterMillis?: number
  readonly writes: ReadonlyArray<RunWrite>
  /** How many writes came after those that are listed. */
  readonly moreWrites?: number
}

/**
 * - `own-write`: the key's own run made the change.
 * - `filter`, `plugin-filter`: a filter of the controller, or of a plugin, rejected it.
 * - `owner-deleted`: it is a child of an object that is gone.
 * - `absent`, `no-handler`: the key's turn came, and there was no object, or no handler for it, as when `manages` refuses it.
 */
export type IgnoredReason = "own-write" | "filter" | "plugin-filter" | "owner-deleted" | "absent" | "no-handler"

/** A change that led to no run. */
export interface IgnoredChange extends RunCause {
  readonly reason: IgnoredReason
  readonly at: number
}

/** Something that is probably a fault in the controller, or in its surroundings. It has been logged too. */
export interface ControllerWarning {
  readonly type: "loop" | "fight" | "long-run" | "unseen-write"
  /** The key that was running. */
  readonly key: string
  /** The object that it is about, unless that is a run. */
  readonly object?: { readonly resource: string; readonly key: string }
  readonly path?: string
  /** The other field manager. */
  readonly rival?: string
  readonly message: string
  /** When it was last seen. */
  readonly at: number
}

/**
 * - `queued`: it is due, and has no worker.
 * - `delayed`: it waits for a retry, a requeue or a debounce.
 * - `held`: it waits until the informers have listed its namespace, or have caught up with its shard.
 * - `idle`: it waits for a change.
 * - `elsewhere`: this replica does not hold its shard.
 * - `unknown`: the controller has no such object, and remembers none.
 */
export type KeyState = "running" | "queued" | "delayed" | "held" | "idle" | "elsewhere" | "unknown"

/** A key's shard. */
export interface KeyShard {
  readonly index: number
  /** The key of the shard's Lease. */
  readonly lease: string
  /** The identity in that Lease, as last seen. Absent if nobody holds it. */
  readonly holder?: string
  /** Whether that is this replica. */
  readonly isHere: boolean
}

/** Where a key stands. */
export interface KeyStatus {
  readonly key: string
  readonly state: KeyState
  /** How many runs in a row have failed. */
  readonly failures: number
  /** When its next run is due, if it has one ahead. */
  readonly dueAt?: number
  /** Since when it has been running. */
  readonly runningSince?: number
  /** The error of its last run, if that failed. */
  readonly error?: string
  /** How often it has run in the last one to two minutes. */
  readonly recentRuns: number
}

/** What a controller remembers of one key. */
export interface Explanation extends KeyStatus {
  readonly controller: string
  /** What the controller is for, such as `databases.example.com`. It is empty until that informer has been made. */
  readonly resource: string
  /** The state, in a sentence. */
  readonly summary: string
  /** Its last runs, oldest first. One that is under way comes last. */
  readonly runs: ReadonlyArray<ExplainedRun>
  /** The causes that its next run has so far. */
  readonly pending: ReadonlyArray<RunCause>
  /** The last changes that did not wake it, oldest first. */
  readonly ignored: ReadonlyArray<IgnoredChange>
  readonly warnings: ReadonlyArray<ControllerWarning>
  /** Present under `Sharding.run`. */
  readonly shard?: KeyShard
}

/** An informer's health, as JSON. */
export interface InformerOverview {
  readonly name: string
  readonly resource: string
  readonly state: "starting" | "watching" | "failing" | "stopped"
  readonly synced: boolean
  readonly objects: number
  readonly version?: string
  readonly error?: string
  readonly silentSeconds?: number
  readonly namespaces?: ReadonlyArray<InformerOverview>
}

/** One controller at a glance. Each list of keys has the first 20. */
export interface ControllerOverview {
  readonly name: string
  readonly state: "starting" | "running"
  /** What it is for. Absent until that informer has been made. */
  readonly for?: {
    readonly resource: string
    readonly kind: string
    readonly group: string
    readonly plural: string
    readonly namespaced: boolean
  }
  /** How many keys there are in each state. A failing key is in one of the others too. */
  readonly counts: {
    readonly running: number
    readonly queued: number
    readonly delayed: number
    readonly failing: number
  }
  /** The keys whose last run failed, most failures first. */
  readonly failing: ReadonlyArray<KeyStatus>
  /** Those that are queued, delayed or held, the first due first. */
  readonly waiting: ReadonlyArray<KeyStatus>
  /** The longest running first. */
  readonly running: ReadonlyArray<KeyStatus>
  /** By `recentRuns`. */
  readonly busiest: ReadonlyArray<KeyStatus>
  /** Those of the last hour, oldest first. */
  readonly warnings: ReadonlyArray<ControllerWarning>
  readonly informers: ReadonlyArray<InformerOverview>
  readonly sharding?: ShardingHealth
}

/** The controllers that run on one connection. */
export interface Overview {
  /** When this was taken. */
  readonly at: number
  readonly controllers: ReadonlyArray<ControllerOverview>
}
