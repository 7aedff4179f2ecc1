import * as Cause from "effect/Cause"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Inspectable from "effect/Inspectable"
import * as Option from "effect/Option"
import type { ClientService } from "../client/Client.js"
import type { Informer } from "../informer/Informer.js"
import { CoreKey } from "../informer/reflector.js"
import { isRecord } from "../internal/json.js"
import { describeThrown } from "../internal/thrown.js"
import { sleep } from "../internal/time.js"
import { type KubeObject, type Live, splitKey } from "../model/object.js"
import type { Composed } from "../plugin/hooks.js"
import type { Dispatcher } from "./dispatcher.js"
import { ReconcileTimeout } from "./errors.js"
import { withFinalizer } from "./finalizers.js"
import type { Meters } from "./metrics.js"
import type { Checked, Handlers } from "./options.js"
import type { OwnWriter } from "./own/writer.js"
import type { Ending, Turn } from "./queue.js"
import { Requeue } from "./requeue.js"

export type AnyHandlers<A, R> = Handlers<A, unknown, R, unknown, R, unknown, R>

export interface Parts<A extends KubeObject, R> {
  readonly settings: Checked
  readonly handlers: AnyHandlers<A, R>
  readonly informer: Informer<A>
  readonly client: ClientService
  readonly hooks: Composed
  readonly writer: OwnWriter
  readonly dispatcher: Dispatcher
  readonly meters: Meters
}

/** A tagged error often has fields and no message. */
const describeFailure = (error: unknown): string =>
  isRecord(error) && "_tag" in error && !error.message ? Inspectable.toStringUnknown(error, 0) : describeThrown(error)

/** Gives the way to run one key: read it, call the handler that fits, and say what its result means for the queue. */
export const makeTurn = <A extends KubeObject, R>(
  parts: Parts<A, R>,
): ((turn: Turn) => Effect.Effect<Ending, never, R>) => {
  const { settings, handlers, informer, hooks, writer, dispatcher, meters } = parts
  const { reconcile, cleanup, onGone, onError } = handlers
  const { name: controller, timeout } = settings
  const core = informer[CoreKey]
  const present = cleanup
    ? withFinalizer(parts.client, core, settings.finalizer, { reconcile, cleanup })
    : (object: Live<A>) => Effect.suspend(() => reconcile(object))

  const limited = (key: string, work: Effect.Effect<unknown, unknown>): Effect.Effect<unknown, unknown> => {
    if (!Number.isFinite(timeout)) return work
    const late = Effect.flatMap(sleep(timeout), () => {
      meters.timeouts(1)
      return new ReconcileTimeout({ controller, key, after: Duration.millis(timeout) })
    })
    return Effect.raceFirst(work, late)
  }

  const failed = (key: string, cause: Cause.Cause<unknown>): Effect.Effect<Ending> =>
    Effect.gen(function* () {
      const failure = Cause.isDie(cause) ? Option.none() : Cause.failureOption(cause)
      const verdict = (Option.isSome(failure) && onError?.(failure.value)) || "retry"
      meters.error(1)
      meters.errors(1)
      const subject = `Reconciling ${core.resourceName} ${key}`
      if (verdict === "fatal") dispatcher.fail(cause)
      else if (Option.isNone(failure)) {
        meters.defects(1)
        yield* Effect.logError(`${subject} died, and will be retried`, cause)
      } else {
        const next = verdict === "retry" ? "will be retried" : "waits for the next change"
        yield* Effect.logWarning(`${subject} failed, and ${next}: ${describeFailure(failure.value)}`)
      }
      if (verdict === "terminal") meters.terminal(1)
      if (verdict !== "retry") return "finished"
      meters.retries(1)
      return "failed"
    })

  const run = ({ key, failures, waited }: Turn, work: Effect.Effect<unknown, unknown, R>) =>
    Effect.gen(function* () {
      const context = yield* Effect.context<R>()
      const started = dispatcher.now()
      meters.waited(waited / 1000)
      const info = { controller, resource: core.options.resource, key, failures }
      // The handler gets a scope that ends with the run, and inherits whatever a plugin provides around it.
      const scoped = Effect.mapInputContext(Effect.scoped(work), (inner: Context.Context<never>) =>
        Context.merge(context, inner),
      )
      const exit = yield* limited(key, hooks.aroundReconcile(info, scoped)).pipe(
        Effect.withSpan("reconcile", { root: true, attributes: { controller, resource: core.resourceName, key } }),
        Effect.exit,
      )
      meters.time((dispatcher.now() - started) / 1000)
      if (Exit.isFailure(exit)) return yield* failed(key, exit.cause)
      if (!(exit.value instanceof Requeue)) {
        meters.success(1)
        return "finished"
      }
      meters.requeued(1)
      return { after: Duration.toMillis(exit.value.after) }
    })

  return (turn) =>
    informer.get(turn.key).pipe(
      Effect.flatMap((found): Effect.Effect<Ending, never, R> => {
        const work = Option.isSome(found)
          ? present(found.value)
          : onGone && Effect.suspend(() => onGone(splitKey(turn.key)))
        return work === undefined ? Effect.succeed("finished") : run(turn, work)
      }),
      // A stopped informer stops the controller, and so does an `onError` that throws.
      Effect.catchAllCause((cause) =>
        Effect.sync((): Ending => {
          dispatcher.fail(cause)
          return "finished"
        }),
      ),
      Effect.annotateLogs({ controller, key: turn.key }),
      (effect) => writer.as(turn.key, effect),
    )
}
