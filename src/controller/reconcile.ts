import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Scope from "effect/Scope"
import type { ConditionMerge } from "../conditions/ConditionMerge.js"
import { cut } from "../events/text.js"
import type { Informer } from "../informer/Informer.js"
import { firstToEnd } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import type { Cluster } from "../model/cluster.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Source } from "../model/source.js"
import type { Composed } from "../plugin/hooks.js"
import { isOwnerDeleting } from "../writes/ownership.js"
import { reportOutcome } from "./condition.js"
import type { Dispatcher } from "./dispatcher.js"
import { ReconcileTimeout } from "./errors.js"
import type { Journal } from "./explain/journal.js"
import type { RunRecord } from "./explain/record.js"
import { describeWakes } from "./explain/wake.js"
import { describeSafely, fitForLog } from "./failures.js"
import type { HeldKeys } from "./heldKeys.js"
import type { Lifecycle } from "./lifecycle.js"
import type { ControllerMetrics } from "./metrics.js"
import type { AnyHandlers, ResolvedOptions } from "./options.js"
import type { OwnWriter } from "./own/writer.js"
import type { ReconcileRequest, ReconcileResult } from "./queue.js"
import { delayOf, isRequeue } from "./requeue.js"
import { CurrentRun, type Handling, Run } from "./run.js"

/** How much of an error is remembered, in bytes. */
const LONGEST_ERROR = 1024

export interface Dependencies<A extends KubeObject, R> {
  readonly cluster: Cluster
  readonly settings: ResolvedOptions
  readonly lifecycle: Lifecycle<A, R>
  readonly handling: Handling
  readonly heldKeys: HeldKeys
  readonly onError: AnyHandlers<A, R>["onError"]
  /** Reads go through the informer, which somebody may have wrapped, and everything else through its source. */
  readonly informer: Informer<A>
  readonly source: Source<A>
  readonly hooks: Composed
  readonly writer: OwnWriter
  readonly dispatcher: Dispatcher
  readonly metrics: ControllerMetrics
  readonly journal: Journal
  /** Whether debug lines are logged. If not, none is put together. */
  readonly logsRuns: boolean
  readonly observer?: RunObserver | undefined
}

/** Hears of each run of a handler. A key for which there is nothing to do has none. */
export interface RunObserver {
  onStart(key: string): void
  /** Not called for a run that is interrupted. */
  onEnd(key: string, exit: Exit.Exit<unknown, unknown>): void
}

/** Gives the function that runs one key: read it, call the handler that fits, and say what its result means for the queue. */
export const makeReconciler = <A extends KubeObject, R>(
  dependencies: Dependencies<A, R>,
): ((request: ReconcileRequest) => Effect.Effect<ReconcileResult, never, R | ConditionMerge>) => {
  const { settings, lifecycle, heldKeys, onError, informer, source, hooks, writer, dispatcher, metrics } = dependencies
  const { name: controller, timeout, condition } = settings
  const { journal, logsRuns } = dependencies
  const { references } = dependencies.handling

  const withTimeout = (key: string, work: Effect.Effect<unknown, unknown>): Effect.Effect<unknown, unknown> => {
    if (!Number.isFinite(timeout)) return work
    const late = Effect.flatMap(sleep(timeout), () => {
      metrics.timeouts(1)
      return new ReconcileTimeout({ controller, key, after: Duration.millis(timeout) })
    })
    return firstToEnd(work, late)
  }

  const handleFailure = (run: Run, record: RunRecord, cause: Cause.Cause<unknown>): Effect.Effect<ReconcileResult> =>
    Effect.gen(function* () {
      const { key } = run
      const failure = Cause.isDie(cause) ? Option.none() : Cause.failureOption(cause)
      record.outcome = "failed"
      record.detail = cut(
        describeSafely(
          Option.getOrElse(failure, () => Cause.squash(cause)),
          run,
        ),
        LONGEST_ERROR,
      )
      // Trying again cannot help, and nothing is wrong: the deletion's next step wakes the key.
      if (Option.isSome(failure) && [...Cause.failures(cause)].every((error) => isOwnerDeleting(error))) {
        record.outcome = "waiting"
        return "finished"
      }
      const verdict = (Option.isSome(failure) && onError?.(failure.value)) || "retry"
      for (const observer of dependencies.cluster.observers)
        observer.onFailure(controller, key, cause, verdict === "retry")
      metrics.error(1)
      metrics.errors(1)
      const subject = `Reconciling ${source.resourceName} ${key}`
      if (verdict === "fatal") dispatcher.fail(cause)
      else if (Option.isNone(failure)) {
        metrics.defects(1)
        yield* Effect.logError(`${subject} died, and will be retried`, fitForLog(cause, run))
      } else {
        const next = verdict === "retry" ? "will be retried" : "waits for the next change"
        yield* Effect.logWarning(`${subject} failed, and ${next}: ${describeSafely(failure.value, run)}`)
      }
      if (verdict === "terminal") {
        metrics.terminal(1)
        record.outcome = "terminal"
      }
      // A fatal failure leaves its key in the queue, where a checkpoint finds it.
      if (verdict !== "retry") return verdict === "fatal" ? "failed" : "finished"
      metrics.retries(1)
      return "failed"
    })

  /** Leaves a key depending on what a run has read, or on nothing. */
  const keepDependencies = (key: string, read: Run["read"] | undefined): void => {
    for (const cache of references) cache.dependencies.narrow(key, read?.get(cache))
  }

  /** The object that gets a run's outcome as its condition. The run may have failed before it came to a handler. */
  const subjectOf = ({ key, owner }: Run, cached: Live | undefined): Live | undefined =>
    owner ?? (cached && !lifecycle.isManaged(cached) ? undefined : (source.undecodable.get(key)?.json ?? cached))

  const withCondition = (
    run: Run,
    cached: Live | undefined,
    work: Effect.Effect<unknown, unknown>,
  ): Effect.Effect<unknown, unknown, ConditionMerge> =>
    condition === undefined
      ? work
      : Effect.flatMap(Effect.exit(work), (exit) => {
          const object = subjectOf(run, cached)
          return object === undefined ? exit : reportOutcome(run, object, condition, exit)
        })

  const runWork = (
    { key, failures, waited }: ReconcileRequest,
    record: RunRecord,
    cached: Live | undefined,
    work: Effect.Effect<unknown, unknown, R>,
  ): Effect.Effect<ReconcileResult, never, R | ConditionMerge> =>
    Effect.gen(function* () {
      const context = yield* Effect.context<R>()
      const run = new Run(dependencies.handling, key)
      const started = dispatcher.now()
      journal.begin(record, started)
      metrics.waited(waited / 1000)
      dependencies.observer?.onStart(key)
      for (const observer of dependencies.cluster.observers) observer.onRun(controller, key)
      const info = { controller, resource: source.resource, key, failures }
      // The handler gets a scope that ends with the run, and inherits whatever a plugin provides around it.
      const scoped = Effect.scopedWith((scope) =>
        Effect.mapInputContext(work, (inner: Context.Context<never>) =>
          Context.add(Context.add(Context.merge(context, inner), CurrentRun, run), Scope.Scope, scope),
        ),
      )
      const handled = withCondition(run, cached, withTimeout(key, hooks.aroundReconcile(info, scoped)))
      const attributes = { controller, resource: source.resourceName, key }
      const spanOptions = { root: true, captureStackTrace: false, attributes }
      const exit = yield* Effect.exit(
        Effect.useSpan("reconcile", spanOptions, (span) =>
          // Not before the handler has ended, since that can read its span.
          Effect.onExit(Effect.withParentSpan(handled, span), () => {
            span.attribute("causes", describeWakes(record.causes))
            return Effect.void
          }),
        ),
      )
      record.duration = dispatcher.now() - started
      metrics.time(record.duration / 1000)
      dependencies.observer?.onEnd(key, exit)
      if (Exit.isFailure(exit)) return yield* handleFailure(run, record, exit.cause)
      keepDependencies(key, run.read)
      const after = isRequeue(exit.value)
        ? delayOf(exit.value, yield* Clock.currentTimeMillis)
        : Number.POSITIVE_INFINITY
      record.outcome = run.waiting ? "waiting" : Number.isFinite(after) ? "requeued" : "succeeded"
      if (run.waiting) record.detail = cut(run.waiting.message, LONGEST_ERROR)
      if (!Number.isFinite(after)) {
        metrics.success(1)
        return "finished"
      }
      record.requeueAfter = after
      metrics.requeued(1)
      return { after }
    })

  const logRun = (record: RunRecord): Effect.Effect<void> =>
    Effect.suspend(() => Effect.logDebug(`Reconciling ${source.resourceName} ${record.key}: ${record.describe()}`))

  const reconcile = (
    request: ReconcileRequest,
    record: RunRecord,
  ): Effect.Effect<ReconcileResult, never, R | ConditionMerge> =>
    informer.get(request.key).pipe(
      Effect.flatMap((found): Effect.Effect<ReconcileResult, never, R | ConditionMerge> => {
        const cached = Option.getOrUndefined(found)
        const work = lifecycle.workFor(request.key, cached)
        if (work !== undefined) {
          const running = runWork(request, record, cached, work)
          return logsRuns ? Effect.ensuring(running, logRun(record)) : running
        }
        journal.ignore(request.key, request.causes, cached === undefined ? "absent" : "no-handler")
        keepDependencies(request.key, undefined)
        return Effect.succeed("finished")
      }),
      // A stopped informer stops the controller, and so does an `onError` that throws.
      Effect.catchAllCause((cause) =>
        Effect.sync((): ReconcileResult => {
          dispatcher.fail(cause)
          return "failed"
        }),
      ),
      Effect.annotateLogs({ controller, key: request.key }),
      (effect) => writer.runAs(request.key, effect, record),
    )

  return (request) => (heldKeys.hold(request) ? Effect.succeed("finished") : reconcile(request, journal.open(request)))
}
