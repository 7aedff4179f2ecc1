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

/** A kind of trouble that a simulation causes. */
export type FaultKind = (typeof KINDS)[number]

/** A property that every simulation checks. */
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
