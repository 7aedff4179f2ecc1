import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { Informer } from "../informer/Informer.js"
import { firstToEnd } from "../internal/race.js"
import { describeFailure } from "../internal/thrown.js"
import { sleep } from "../internal/time.js"
import type { Cluster } from "../model/cluster.js"
import type { KubeObject } from "../model/object.js"
import type { Source } from "../model/source.js"
import type { Composed } from "../plugin/hooks.js"
import { isOwnerDeleting } from "../writes/ownership.js"
import type { Dispatcher } from "./dispatcher.js"
import { ReconcileTimeout } from "./errors.js"
import type { HeldKeys } from "./heldKeys.js"
import type { AnyHandlers, Lifecycle } from "./lifecycle.js"
import type { ControllerMetrics } from "./metrics.js"
import type { ResolvedOptions } from "./options.js"
import type { OwnWriter } from "./own/writer.js"
import type { ReconcileRequest, ReconcileResult } from "./queue.js"
import { isRequeue } from "./requeue.js"

export interface Dependencies<A extends KubeObject, R> {
  readonly cluster: Cluster
  readonly settings: ResolvedOptions
  readonly lifecycle: Lifecycle<A, R>
  readonly heldKeys: HeldKeys
  readonly onError: AnyHandlers<A, R>["onError"]
  /** Reads go through the informer, which somebody may have wrapped, and everything else through its source. */
  readonly informer: Informer<A>
  readonly source: Source<A>
  readonly hooks: Composed
  readonly writer: OwnWriter
  readonly dispatcher: Dispatcher
  readonly metrics: ControllerMetrics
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
): ((request: ReconcileRequest) => Effect.Effect<ReconcileResult, never, R>) => {
  const { settings, lifecycle, heldKeys, onError, informer, source, hooks, writer, dispatcher, metrics } = dependencies
  const { name: controller, timeout } = settings

  const withTimeout = (key: string, work: Effect.Effect<unknown, unknown>): Effect.Effect<unknown, unknown> => {
    if (!Number.isFinite(timeout)) return work
    const late = Effect.flatMap(sleep(timeout), () => {
      metrics.timeouts(1)
      return new ReconcileTimeout({ controller, key, after: Duration.millis(timeout) })
    })
    return firstToEnd(work, late)
  }

  const handleFailure = (key: string, cause: Cause.Cause<unknown>): Effect.Effect<ReconcileResult> =>
    Effect.gen(function* () {
      const failure = Cause.isDie(cause) ? Option.none() : Cause.failureOption(cause)
      // Trying again cannot help, and nothing is wrong: the deletion's next step wakes the key.
      if (Option.isSome(failure) && [...Cause.failures(cause)].every((error) => isOwnerDeleting(error))) {
        yield* Effect.logDebug(
          `Reconciling ${source.resourceName} ${key} waits for the next change: ${describeFailure(failure.value)}`,
        )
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
        yield* Effect.logError(`${subject} died, and will be retried`, cause)
      } else {
        const next = verdict === "retry" ? "will be retried" : "waits for the next change"
        yield* Effect.logWarning(`${subject} failed, and ${next}: ${describeFailure(failure.value)}`)
      }
      if (verdict === "terminal") metrics.terminal(1)
      // A fatal failure leaves its key in the queue, where a checkpoint finds it.
      if (verdict !== "retry") return verdict === "fatal" ? "failed" : "finished"
      metrics.retries(1)
      return "failed"
    })

  const run = ({ key, failures, waited }: ReconcileRequest, work: Effect.Effect<unknown, unknown, R>) =>
    Effect.gen(function* () {
      const context = yield* Effect.context<R>()
      const started = dispatcher.now()
      metrics.waited(waited / 1000)
      dependencies.observer?.onStart(key)
      for (const observer of dependencies.cluster.observers) observer.onRun(controller, key)
      const info = { controller, resource: source.resource, key, failures }
      // The handler gets a scope that ends with the run, and inherits whatever a plugin provides around it.
      const scoped = Effect.mapInputContext(Effect.scoped(work), (inner: Context.Context<never>) =>
        Context.merge(context, inner),
      )
      const exit = yield* withTimeout(key, hooks.aroundReconcile(info, scoped)).pipe(
        Effect.withSpan("reconcile", {
          root: true,
          captureStackTrace: false,
          attributes: { controller, resource: source.resourceName, key },
        }),
        Effect.exit,
      )
      metrics.time((dispatcher.now() - started) / 1000)
      dependencies.observer?.onEnd(key, exit)
      if (Exit.isFailure(exit)) return yield* handleFailure(key, exit.cause)
      if (!isRequeue(exit.value)) {
        metrics.success(1)
        return "finished"
      }
      metrics.requeued(1)
      return { after: Duration.toMillis(exit.value.after) }
    })

  const reconcile = (request: ReconcileRequest): Effect.Effect<ReconcileResult, never, R> =>
    informer.get(request.key).pipe(
      Effect.flatMap((found): Effect.Effect<ReconcileResult, never, R> => {
        const work = lifecycle.workFor(request.key, Option.getOrUndefined(found))
        return work === undefined ? Effect.succeed("finished") : run(request, work)
      }),
      // A stopped informer stops the controller, and so does an `onError` that throws.
      Effect.catchAllCause((cause) =>
        Effect.sync((): ReconcileResult => {
          dispatcher.fail(cause)
          return "failed"
        }),
      ),
      Effect.annotateLogs({ controller, key: request.key }),
      (effect) => writer.runAs(request.key, effect),
    )

  return (request) => (heldKeys.hold(request.key, request.priority) ? Effect.succeed("finished") : reconcile(request))
}
