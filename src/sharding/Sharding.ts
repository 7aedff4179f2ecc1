import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { dual } from "effect/Function"
import * as Scope from "effect/Scope"
import { currentMakeGate, type MakeGate } from "../controller/gate.js"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import { scopeGauges } from "../edition/gauges.js"
import { currentSyncWaits, type SyncWaits } from "../informer/reader.js"
import { afterStop, currentForcedStop } from "../internal/stopping.js"
import { stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import type { InvalidInput } from "../model/KubeError.js"
import { makeReporter } from "../plugin/reporter.js"
import { Client } from "../writes/Client.js"
import { ShardGate } from "./gate.js"
import { gaugesOfSharding, Replica } from "./replica.js"
import { Rounds } from "./rounds.js"
import { type Options, shardingSettingsOf } from "./settings.js"
import { Shard } from "./shard.js"

export type { Options } from "./settings.js"

/**
 * Runs `work` beside the rounds until it ends or the caller is interrupted, and then stops both.
 * They run as daemons, since children would hear of the caller's interruption at once and in no order.
 */
const runBeside = <A, E, R>(work: Effect.Effect<A, E, R>, rounds: Rounds): Effect.Effect<A, E, R> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.gen(function* () {
      const start = <B, E2, R2>(effect: Effect.Effect<B, E2, R2>) => Effect.forkDaemon(Effect.interruptible(effect))
      const over = yield* Effect.makeLatch()
      const worker = yield* start(work)
      const runner = yield* start(rounds.run())
      worker.addObserver(() => over.unsafeOpen())
      runner.addObserver(() => over.unsafeOpen())

      const waited = yield* Effect.exit(restore(over.await))
      const stopping = yield* start(Effect.zipLeft(Fiber.interrupt(runner), rounds.stop))
      const exit = yield* Fiber.interrupt(worker)
      const roundsExit = yield* Effect.flatten(Fiber.await(stopping))
      const died = Exit.isFailure(roundsExit) && Cause.isDie(roundsExit.cause) ? roundsExit.cause : undefined
      return yield* afterStop(exit, died ?? (Exit.isFailure(waited) ? waited.cause : undefined))
    }),
  )

const share = <A, E, R>(work: Effect.Effect<A, E, R>, options: Options, scope: Scope.Scope) =>
  Effect.gen(function* () {
    const client = yield* Client
    const settings = yield* shardingSettingsOf(options, client.connection.namespace, yield* uuid)
    const labels = yield* inheritedLabels
    yield* Scope.extend(scopeGauges(gaugesOfSharding(settings), labels), scope)
    const report = yield* Scope.extend(makeReporter, scope)
    const forcedStop = yield* FiberRef.get(currentForcedStop)
    const replica = new Replica(client, settings, yield* stopwatch, report, labels, forcedStop)
    for (let index = 0; index < settings.count; index++) replica.shards.push(new Shard(index, replica))
    const rounds = new Rounds(replica)
    const makeGate: MakeGate = (controller) =>
      Effect.acquireRelease(
        Effect.sync(() => {
          const gate = new ShardGate(replica, controller, () => rounds.joinSoon())
          replica.gates.add(gate)
          return gate
        }),
        (gate) => Effect.sync(() => replica.gates.delete(gate)),
      )
    const syncWaits: SyncWaits = {
      onBegin: () => void replica.syncWaits++,
      onEnd: () => --replica.syncWaits === 0 && rounds.joinSoon(),
    }
    const gated = Effect.scoped(work).pipe(
      Effect.locally(currentMakeGate, makeGate),
      Effect.locally(currentSyncWaits, syncWaits),
    )
    return yield* runBeside(gated, rounds)
  })

/**
 * Runs `work` on every replica, and has each controller in it reconcile only the keys of the shards that this replica
 * holds. Each shard is a Lease, and the replicas divide them evenly. Every replica still caches everything.
 *
 * - A replica joins once its controllers can work, and leaves again if none of them can.
 * - A shard that is gained has all its keys reconciled, once the caches show what its last holder wrote.
 * - A shard is given back only when its running keys have ended. If it is lost, they are interrupted at once, and the
 *   replica carries on with the others.
 * - The work gets a `Scope` of its own. When it ends or is interrupted, every shard is given back.
 *
 * It needs `get`, `list`, `create`, `update` and `delete` on Leases. This is not fencing: a process that is paused can
 * write after it has lost a shard, so writes still need preconditions.
 *
 * @example
 * controller.pipe(Sharding.run({ name: "website", shards: 16 }))
 */
export const run: {
  (
    options: Options,
  ): <A, E, R>(work: Effect.Effect<A, E, R>) => Effect.Effect<A, E | InvalidInput, Exclude<R, Scope.Scope> | Client>
  <A, E, R>(
    work: Effect.Effect<A, E, R>,
    options: Options,
  ): Effect.Effect<A, E | InvalidInput, Exclude<R, Scope.Scope> | Client>
} = dual(2, <A, E, R>(work: Effect.Effect<A, E, R>, options: Options) =>
  Effect.scopedWith((scope) => share(work, options, scope)),
)
