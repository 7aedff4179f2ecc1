import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { dual } from "effect/Function"
import * as Scope from "effect/Scope"
import { currentMakeGate } from "../controller/gate.js"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import { scopeGauges } from "../edition/gauges.js"
import { currentSyncWaits } from "../informer/reader.js"
import { afterStop, currentForcedStop } from "../internal/stopping.js"
import { stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import type { ClientError, InvalidInput } from "../model/KubeError.js"
import { keyOf } from "../model/object.js"
import { makeReporter } from "../plugin/reporter.js"
import { Client } from "../writes/Client.js"
import { type Announce, describeLoss, gaugeOfLease, type Loss, makeElector } from "./elector.js"
import { type Options, settingsOf } from "./settings.js"

export type { Options } from "./settings.js"

/** This process no longer leads, and its work has been interrupted and has ended. Exit, or run for election again. */
export class LeadershipLost extends Data.TaggedError("LeadershipLost")<{
  /** The Lease, as `namespace/name`. */
  readonly lease: string
  /** The process that has taken the Lease. Absent if the renew deadline passed instead. */
  readonly holder?: string | undefined
  /** Why renewing failed, where that is known. */
  readonly cause?: ClientError | undefined
}> {
  override get message(): string {
    return `Lost Lease ${this.lease}: ${describeLoss(this)}`
  }
}

/**
 * Runs `work` to its end, and interrupts it if a guard ends first or the caller is interrupted. The guards outlast it.
 * All of them run in the scope and not as children, which would hear of the caller's interruption at once.
 */
const guarded = <A, E, R>(
  work: Effect.Effect<A, E, R>,
  guards: ReadonlyArray<Effect.Effect<never, LeadershipLost>>,
  onLoss: (cause: Cause.Cause<LeadershipLost>) => void,
): Effect.Effect<A, E | LeadershipLost, R> =>
  Effect.scopedWith((scope) =>
    Effect.uninterruptibleMask((restore) =>
      Effect.gen(function* () {
        const start = <B, E2, R2>(effect: Effect.Effect<B, E2, R2>) =>
          Effect.forkIn(Effect.interruptible(effect), scope)
        const evicted = yield* Deferred.make<void>()
        const evict = Deferred.succeed(evicted, undefined)
        const over = yield* Effect.makeLatch()
        let loss: Cause.Cause<LeadershipLost> | undefined

        const lose = (cause: Cause.Cause<LeadershipLost>): Effect.Effect<void> => {
          if (loss !== undefined) return Effect.void
          loss = cause
          onLoss(cause)
          return Effect.zipRight(evict, over.open)
        }
        for (const guard of guards) yield* start(Effect.catchAllCause(guard, lose))
        yield* start(Effect.zipRight(yield* FiberRef.get(currentForcedStop), evict))
        const worker = yield* start(Effect.locally(work, currentForcedStop, Deferred.await(evicted)))
        worker.addObserver(() => over.unsafeOpen())

        const waited = yield* Effect.exit(restore(over.await))
        const exit = yield* Fiber.interrupt(worker)
        return yield* afterStop(exit, loss ?? (Exit.isFailure(waited) ? waited.cause : undefined))
      }),
    ),
  )

const elect = <A, E, R>(work: Effect.Effect<A, E, R>, options: Options, scope: Scope.Scope) =>
  Effect.gen(function* () {
    const client = yield* Client
    const settings = yield* settingsOf(options, client.connection.namespace, yield* uuid)
    const lease = keyOf(settings)
    yield* Scope.extend(scopeGauges([gaugeOfLease(lease)], yield* inheritedLabels), scope)
    const report = yield* Scope.extend(makeReporter, scope)
    const announce: Announce = (state, holder) => report({ _tag: "Leadership", lease, state, holder })
    const elector = makeElector(client, settings, yield* stopwatch, announce)
    let state: "candidate" | "leader" | "deposed" = "candidate"

    const resign = Effect.gen(function* () {
      if (state === "deposed") return
      const released = yield* elector.release
      if (state === "leader") announce(released ? "released" : "lost", settings.identity)
    })
    yield* Scope.addFinalizer(scope, resign)
    yield* elector.campaign
    state = "leader"
    announce("acquired", settings.identity)

    const guard = (ending: Effect.Effect<Loss>) =>
      Effect.flatMap(ending, (loss) => new LeadershipLost({ lease, ...loss }))
    // No other replica runs this work, so a controller in it needs every key, whatever sharding is around the election.
    const term = Effect.scoped(work).pipe(
      Effect.locally(currentMakeGate, undefined),
      Effect.locally(currentSyncWaits, undefined),
    )
    return yield* guarded(term, [guard(elector.deadline), guard(elector.renew)], (cause) => {
      state = "deposed"
      announce("lost", settings.identity)
      for (const { holder } of Cause.failures(cause)) if (holder !== undefined) announce("observed", holder)
    })
  })

/**
 * Waits until this process holds the Lease, then runs `work` and gives its result.
 *
 * - If leadership is lost, the work is interrupted at once, and this fails with {@link LeadershipLost} when it has ended.
 * - If the work ends or is interrupted, the Lease is renewed until its finalizers have run, and is then released.
 * - The work gets a `Scope` of its own, so that what it acquires or forks ends with the term.
 *
 * This is not fencing. A process that is paused can write after its term, so writes still need preconditions.
 *
 * @example
 * operator.pipe(LeaderElection.run({ name: "website" }))
 */
export const run: {
  (
    options: Options,
  ): <A, E, R>(
    work: Effect.Effect<A, E, R>,
  ) => Effect.Effect<A, E | LeadershipLost | InvalidInput, Exclude<R, Scope.Scope> | Client>
  <A, E, R>(
    work: Effect.Effect<A, E, R>,
    options: Options,
  ): Effect.Effect<A, E | LeadershipLost | InvalidInput, Exclude<R, Scope.Scope> | Client>
} = dual(2, <A, E, R>(work: Effect.Effect<A, E, R>, options: Options) =>
  Effect.scopedWith((scope) => elect(work, options, scope)),
)
