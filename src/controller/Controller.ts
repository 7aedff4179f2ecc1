import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { isDryRun } from "../client/dryRun.js"
import type { ConditionMerge } from "../conditions/ConditionMerge.js"
import type { ContextOf, ErrorOf } from "../edition/effect3/runtime.js"
import type { Requirements } from "../informer/Informer.js"
import type { InformerStopped } from "../model/informerErrors.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Client } from "../writes/Client.js"
import type { ChildSet, ListedIn } from "./children/declaration.js"
import type { ReconcileTimeout, SyncTimeout } from "./errors.js"
import { runOnce } from "./once.js"
import type { AnyOptions, Described, Handlers, Owns, Relations, Settings, Sources, Trigger, Watch } from "./options.js"
import type { Budget, PassResult } from "./pass.js"
import { hasHandlers, runPlan } from "./plan/plan.js"
import type { Plan } from "./plan/result.js"
import type { Readable } from "./references/cache.js"
import { start } from "./start.js"

export type {
  CauseType,
  ControllerOverview,
  ControllerWarning,
  ExplainedRun,
  Explanation,
  IgnoredChange,
  IgnoredReason,
  InformerOverview,
  KeyShard,
  KeyState,
  KeyStatus,
  Overview,
  RunCause,
  RunOutcome,
  RunWrite,
  Via,
} from "../model/explanation.js"
export { type Checkpoint, type CheckpointOptions, checkpoint } from "./checkpoint/options.js"
export { ReconcileTimeout, SyncTimeout, UnknownController } from "./errors.js"
export { explain, overview } from "./explain/explain.js"
export type {
  Described,
  Handlers,
  Owns,
  Reconciled,
  Relations,
  Settings,
  Sources,
  Trigger,
  Uses,
  Watch,
} from "./options.js"
export type { Budget, PassResult } from "./pass.js"
export { formatPlan, planExitCode } from "./plan/format.js"
export type { Plan, PlannedChange, PlannedField, Unplanned } from "./plan/result.js"
export type { Readable } from "./references/cache.js"
export { read } from "./references/read.js"
export { type Requeue, requeueAfter, requeueAt } from "./requeue.js"
export { type Owned, owned, type SourceOptions, type Watched, watch } from "./sources.js"
export { wait } from "./wait.js"

/** What can stop a controller, apart from the errors of its own handlers, sources and triggers. */
export type Failure = ClientError | InformerStopped | ReconcileTimeout | SyncTimeout

/** The services that an option needs, if it is given. */
type Needs<Given, Services> = [Given] extends [never] ? never : Services

/**
 * Runs a controller until it is interrupted or fails. It needs whatever its informers and handlers need.
 *
 * A handler's failure is retried, and ends the controller only if `onError` calls it fatal. On interruption, running
 * handlers get the grace period to finish. Each run of a handler has a `Scope` of its own.
 *
 * Inside a handler, informers show the controller's own writes at once, and those writes do not wake the same key.
 */
export function run<
  A extends KubeObject,
  E = never,
  R = Requirements,
  E1 = unknown,
  R1 = unknown,
  E2 = never,
  R2 = never,
  E3 = never,
  R3 = never,
  E4 = never,
  R4 = never,
  Owning extends ReadonlyArray<Owns> = [],
  Watches extends ReadonlyArray<Watch> = [],
  Triggers extends ReadonlyArray<Trigger> = [],
  E5 = never,
  R5 = never,
  Children extends ReadonlyArray<ChildSet> = [],
  Reads extends ReadonlyArray<Readable> = [],
  Condition extends string = never,
>(
  options: Sources<A, E, R, Owning, Watches, Triggers, E5, R5> &
    Relations<Children, Reads, Condition> &
    Handlers<A, E1, R1, E2, R2, E3, R3, E4, R4> &
    Settings,
): Effect.Effect<
  never,
  Failure | E | E1 | E2 | E3 | E4 | E5 | ErrorOf<Owning[number] | Watches[number] | Triggers[number]>,
  | Client
  | Exclude<
      R | R1 | R2 | R3 | R4 | R5 | ContextOf<Owning[number] | Watches[number] | Triggers[number]>,
      Scope.Scope | ListedIn<Children[number]>
    >
  | Needs<Children[number] | Reads[number], Requirements>
  | Needs<Condition, ConditionMerge>
> &
  Described
export function run<A extends KubeObject>(options: AnyOptions<A>): Effect.Effect<never, unknown, unknown> & Described {
  return Object.assign(start(options), { uses: options })
}

/**
 * Runs one pass of a controller: syncs its informers, runs the keys that are due until none is or the `budget` is spent,
 * saves the `checkpoint`, and says what happened. It takes the options of {@link run}, and ignores `debounce`.
 *
 * A retry, a requeue or a resync that falls due during the pass is for the next one. With a checkpoint, that runs those
 * and whatever has changed. Without one, every object is due in every pass, and under a budget they take turns. A
 * handler's failure is in the result, and fails the pass only if `onError` calls it fatal.
 */
export function once<
  A extends KubeObject,
  E = never,
  R = Requirements,
  E1 = unknown,
  R1 = unknown,
  E2 = never,
  R2 = never,
  E3 = never,
  R3 = never,
  E4 = never,
  R4 = never,
  Owning extends ReadonlyArray<Owns> = [],
  Watches extends ReadonlyArray<Watch> = [],
  Triggers extends ReadonlyArray<Trigger> = [],
  E5 = never,
  R5 = never,
  Children extends ReadonlyArray<ChildSet> = [],
  Reads extends ReadonlyArray<Readable> = [],
  Condition extends string = never,
>(
  options: Sources<A, E, R, Owning, Watches, Triggers, E5, R5> &
    Relations<Children, Reads, Condition> &
    Handlers<A, E1, R1, E2, R2, E3, R3, E4, R4> &
    Settings & { readonly budget?: Budget | undefined },
): Effect.Effect<
  PassResult,
  Failure | E | E1 | E2 | E3 | E4 | E5 | ErrorOf<Owning[number] | Watches[number] | Triggers[number]>,
  | Client
  | Exclude<
      R | R1 | R2 | R3 | R4 | R5 | ContextOf<Owning[number] | Watches[number] | Triggers[number]>,
      Scope.Scope | ListedIn<Children[number]>
    >
  | Needs<Children[number] | Reads[number], Requirements>
  | Needs<Condition, ConditionMerge>
> &
  Described
export function once<A extends KubeObject>(
  options: AnyOptions<A>,
): Effect.Effect<PassResult, unknown, unknown> & Described {
  return Object.assign(runOnce(options), { uses: options })
}

/**
 * Says what a controller would change, and stores nothing. It runs one pass over every object, in which each write is a
 * dry run that is compared with what is stored. It takes what {@link run} gives, before any `pipe`, or its options.
 *
 * It takes no Lease, records no Event, saves no checkpoint, runs no `cleanup` or `onGone`, and refuses `Pods.exec`.
 * It cannot hold back what a handler does outside the cluster, so such a handler must ask {@link isPlanning}.
 */
export function plan<E, R>(controller: Effect.Effect<unknown, E, R> & Described): Effect.Effect<Plan, E, R>
export function plan<
  A extends KubeObject,
  E = never,
  R = Requirements,
  E1 = unknown,
  R1 = unknown,
  E2 = never,
  R2 = never,
  E3 = never,
  R3 = never,
  E4 = never,
  R4 = never,
  Owning extends ReadonlyArray<Owns> = [],
  Watches extends ReadonlyArray<Watch> = [],
  Triggers extends ReadonlyArray<Trigger> = [],
  E5 = never,
  R5 = never,
  Children extends ReadonlyArray<ChildSet> = [],
  Reads extends ReadonlyArray<Readable> = [],
  Condition extends string = never,
>(
  options: Sources<A, E, R, Owning, Watches, Triggers, E5, R5> &
    Relations<Children, Reads, Condition> &
    Handlers<A, E1, R1, E2, R2, E3, R3, E4, R4> &
    Settings,
): Effect.Effect<
  Plan,
  Failure | E | E1 | E2 | E3 | E4 | E5 | ErrorOf<Owning[number] | Watches[number] | Triggers[number]>,
  | Client
  | Exclude<
      R | R1 | R2 | R3 | R4 | R5 | ContextOf<Owning[number] | Watches[number] | Triggers[number]>,
      Scope.Scope | ListedIn<Children[number]>
    >
  | Needs<Children[number] | Reads[number], Requirements>
  | Needs<Condition, ConditionMerge>
>
export function plan<A extends KubeObject>(given: AnyOptions<A> | Described): Effect.Effect<Plan, unknown, unknown> {
  const options = "uses" in given ? given.uses : given
  const detail = "expected what Controller.run gives, before any pipe, or its options"
  return hasHandlers(options) ? runPlan(options) : Effect.fail(new InvalidInput({ field: "controller", detail }))
}

/** Whether the running handler is part of a plan, and so must leave everything outside the cluster alone. */
export const isPlanning: Effect.Effect<boolean> = isDryRun
