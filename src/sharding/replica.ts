import * as Effect from "effect/Effect"
import type { ClientService } from "../client/service.js"
import type { ShardedController, Shards } from "../controller/shards.js"
import { gauge, type InheritedLabels } from "../edition/effect3/metrics.js"
import type { SyncWaits } from "../informer/reader.js"
import { firstToEnd } from "../internal/race.js"
import { keyOf } from "../model/object.js"
import type { Report } from "../plugin/reporter.js"
import { shardOf } from "./format.js"
import { MEMBERS, SHARD_HELD } from "./gauges.js"
import { Rounds } from "./rounds.js"
import type { ShardingSettings } from "./settings.js"
import { Shard, type ShardDependencies } from "./shard.js"

export interface ReplicaDependencies {
  readonly client: ClientService
  readonly settings: ShardingSettings
  readonly now: () => number
  readonly report: Report
  readonly labels: InheritedLabels
  /** Completes when the work has to end at once, as when an election around the sharding is lost. */
  readonly forcedStop: Effect.Effect<void>
}

/** One process's part in a sharding. */
export interface Replica {
  /** What the controllers under it see. */
  readonly shards: Shards
  /** The work's waits for informers, which keep it from joining. */
  readonly syncWaits: SyncWaits
  readonly run: Effect.Effect<never>
  /** Call this once `run` has ended. Each shard is released as soon as its own keys have ended. */
  readonly stop: Effect.Effect<void>
}

/** Joins the shards' Leases to the controllers, the health report and the metrics. */
export const makeReplica = (dependencies: ReplicaDependencies): Replica => {
  const { settings, labels, forcedStop } = dependencies
  const { name, count } = settings
  const sharding = keyOf(settings)
  const controllers = new Set<ShardedController>()
  let syncWaits = 0
  let members = 0

  const onMembers = (live: number): void => {
    members = live
    const description = "Live replicas that share the shards"
    gauge(MEMBERS, description, { sharding }, labels)(live)
  }
  const onHeld: ShardDependencies["onHeld"] = (shard, isHeld) => {
    const description = "1 while this replica holds the shard"
    const metric = gauge(SHARD_HELD, description, { sharding, shard: String(shard) }, labels)
    metric(isHeld ? 1 : 0)
  }
  const drain: ShardDependencies["drain"] = (shard, lost) =>
    Effect.forEach([...controllers], (controller) => controller.drain(shard, firstToEnd(lost, forcedStop)), {
      concurrency: "unbounded",
      discard: true,
    })

  const all = Array.from({ length: count }, (_, index) => new Shard(index, { ...dependencies, onHeld, drain }))
  for (const { index } of all) onHeld(index, false)
  const held = (): Array<number> => all.filter((shard) => shard.mayRun).map(({ index }) => index)
  const working = (): number => [...controllers].filter(({ isStarting }) => !isStarting).length
  const rounds = new Rounds({
    ...dependencies,
    shards: all,
    mayJoin: () => syncWaits === 0 && controllers.size > 0 && working() === controllers.size,
    isWorking: () => working() > 0,
    onMembers,
    onGained: (gained) => {
      for (const controller of controllers) controller.onGained(gained)
    },
  })

  return {
    shards: {
      name,
      count,
      leaseDuration: settings.leaseSeconds * 1000,
      shardOf: (key) => shardOf(key, count),
      holds: (shard) => all[shard]?.mayRun ?? false,
      addController: (controller) => {
        controllers.add(controller)
        controller.onGained(held())
        return () => controllers.delete(controller)
      },
      onControllerStarted: () => rounds.joinSoon(),
      health: () => ({ name, shards: count, members, held: held() }),
    },
    syncWaits: {
      onBegin: () => void syncWaits++,
      onEnd: () => {
        if (--syncWaits === 0) rounds.joinSoon()
      },
    },
    run: rounds.run(),
    stop: Effect.suspend(() =>
      Effect.all([rounds.leave(), ...all.map((shard) => shard.stop())], { concurrency: "unbounded", discard: true }),
    ).pipe(Effect.map(() => onMembers(0))),
  }
}
