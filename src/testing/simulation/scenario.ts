import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Services } from "../../Kube.js"
import type { Plugin } from "../../plugin/Plugin.js"
import type { TestClusterOptions } from "../TestCluster.js"

export const KINDS = [
  "reorder",
  "replay",
  "cut",
  "lag",
  "silence",
  "garbage",
  "expiry",
  "throttle",
  "server-error",
  "lost-response",
  "stale-list",
  "rollback",
  "restart",
  "slow-subscriber",
] as const

/**
 * A kind of trouble that a simulation causes. Besides these, every request takes 1 to 40 ms each way, and fibers are
 * preempted at random points.
 *
 * - `reorder`, `replay`: events of a watch change places, or old ones are sent again.
 * - `cut`: a watch or a response breaks or ends at any byte, or a watch comes in small chunks.
 * - `lag`, `silence`: a watch, request or response is held for up to 5 s, or 2 minutes. Some watches stay silent.
 * - `garbage`: a watch gets a broken line, or a request gets a web page.
 * - `expiry`, `throttle`, `server-error`: a 410, a 429, or a 5xx or a refused connection.
 * - `lost-response`: a write takes effect, and the connection breaks.
 * - `stale-list`: up to three lists in a row show the past.
 * - `rollback`: the server is restored from a backup, and uses versions again. That restores old Leases too, so replicas
 *   may then overlap for two lease durations.
 * - `restart`: a process is interrupted or killed.
 * - `slow-subscriber`: the simulation's own subscriber stops reading, so its backlog is merged.
 *
 * Under `opaqueVersions` there is no `reorder`, `replay`, `stale-list` or `rollback`, since no client could notice them.
 */
export type FaultKind = (typeof KINDS)[number]

/**
 * A property that every simulation checks.
 *
 * - `no-time-travel`: no subscriber sees a key go backwards, except in a rollback that is reported.
 * - `faithful-changes`: each change follows from the last, so there is no second addition and no empty update.
 * - `caches-converge`: at rest, every cache equals the server, apart from objects that do not decode.
 * - `changes-reconciled`: at rest, every process stays up, and reconciling each key again changes nothing.
 * - `writes-cease`: after the faults, only Leases go on changing.
 * - `one-run-per-key`: no key of a controller runs twice at once, in one process or across them.
 * - `one-leader`: no two processes lead one Lease at once.
 * - `conditions-kept`: no writer removes or reverts a type of condition that it has never set.
 * - `no-write-to-successor`: no write reaches another object of the same name than the one that it was meant for.
 * - `no-secret-told`: no value of a Secret is in a log, span, Event or error. Values under 10 characters count only if
 *   the scenario lists them in `secrets`.
 * - `no-defects`: no process, rival or handler dies of a defect.
 * - `no-leaks`: every process stops when it is interrupted, and leaves no request and no fiber.
 */
export type Invariant =
  | "no-time-travel"
  | "faithful-changes"
  | "caches-converge"
  | "changes-reconciled"
  | "writes-cease"
  | "one-run-per-key"
  | "one-leader"
  | "conditions-kept"
  | "no-write-to-successor"
  | "no-secret-told"
  | "no-defects"
  | "no-leaks"

/** Code that runs in a simulation. It gets the services of `Kube.layer`. */
export type Program = Effect.Effect<unknown, unknown, Services | Scope.Scope>

/** Who runs in a simulation, and what must hold. */
export interface Scenario {
  /** Programs that keep running, by name. One that fails is started again, as its Pod would be. */
  readonly processes: Readonly<Record<string, Program>>
  /** Single steps by other parties, such as an edit. Each runs many times while faults last, and may fail. */
  readonly rivals?: Readonly<Record<string, Program>> | undefined
  /** Runs first, with no faults. */
  readonly setup?: Program | undefined
  /** Checks that must all succeed some time after the faults stop. They are tried until they do. */
  readonly eventually?: Readonly<Record<string, Program>> | undefined
  /** The cluster's options, such as its custom resources. Its `permissions` bind the processes, and nobody else. */
  readonly cluster?: Omit<TestClusterOptions, "patience"> | undefined
  /** Plugins for each process. */
  readonly plugins?: ReadonlyArray<Plugin> | undefined
  /** The faults that each seed draws its mix from. Defaults to all. */
  readonly faults?: ReadonlyArray<FaultKind> | undefined
  /** Values that must reach no log, span, Event or error, besides those of the cluster's Secrets. */
  readonly secrets?: ReadonlyArray<string> | undefined
  /** Built-in invariants that these processes break on purpose. */
  readonly unchecked?: ReadonlyArray<Invariant> | undefined
  /** How long faults and rivals last, in simulated time. Defaults to 1 minute. */
  readonly duration?: Duration.DurationInput | undefined
  /**
   * How long everything may then take to come to rest. Defaults to 30 minutes, since a silent watch is given up after
   * about 10, and a reconcile's backoff reaches almost 17.
   */
  readonly patience?: Duration.DurationInput | undefined
}

/** What a run that found nothing did. */
export interface Report {
  /** Everything that happened, a line each. The same seed gives the same lines. */
  readonly trace: ReadonlyArray<string>
  /** How many faults of each kind took effect. */
  readonly faults: Readonly<Partial<Record<FaultKind, number>>>
}
