import type * as Effect from "effect/Effect"
import type { ClientService } from "../client/service.js"
import { gauge, type InheritedLabels } from "../edition/effect3/metrics.js"
import type { GaugeSeries } from "../edition/gauges.js"
import { concurrently } from "../internal/concurrently.js"
import { firstToEnd } from "../internal/race.js"
import { gaugeOfLease } from "../leader/elector.js"
import { keyOf } from "../model/object.js"
import type { Report } from "../plugin/reporter.js"
import { shardLeaseName } from "./format.js"
import type { ShardGate } from "./gate.js"
import type { ShardingSettings } from "./settings.js"
import type { Shard } from "./shard.js"

const MEMBERS = "effect_kube_sharding_members"
const SHARD_HELD = "effect_kube_shard_held"

export const gaugesOfSharding = ({ name, namespace, count }: ShardingSettings): Array<GaugeSeries> => {
  const sharding = keyOf({ name, namespace })
  const ofShard = (shard: number): Array<GaugeSeries> => [
    [SHARD_HELD, { sharding, shard: String(shard) }],
    gaugeOfLease(keyOf({ name: shardLeaseName(name, shard), namespace })),
  ]
  return [[MEMBERS, { sharding }], ...[...Array(count).keys()].flatMap(ofShard)]
}

/** One process's part in a sharding: what its shards, its rounds and its controllers' gates share. */
export class Replica {
  readonly shards: Array<Shard> = []
  readonly gates = new Set<ShardGate>()
  /** How many informers the work is waiting for. */
  syncWaits = 0
  /** How many live replicas the last list showed. */
  members = 0

  /** `forcedStop` completes when the work has to end at once, as when an election around the sharding is lost. */
  constructor(
    readonly client: ClientService,
    readonly settings: ShardingSettings,
    readonly now: () => number,
    readonly report: Report,
    private readonly labels: InheritedLabels,
    private readonly forcedStop: Effect.Effect<void>,
  ) {}

  get held(): Array<number> {
    return this.shards.filter((shard) => shard.mayRun).map(({ index }) => index)
  }

  /** Whether it could work on a shard by now. It joins no sooner. */
  get mayJoin(): boolean {
    return this.syncWaits === 0 && this.gates.size > 0 && [...this.gates].every(({ isStarting }) => !isStarting)
  }

  /** Whether any of its controllers is running. It leaves if none has been for as long as a Lease lasts. */
  get isWorking(): boolean {
    return [...this.gates].some(({ isStarting }) => !isStarting)
  }

  onMembers(live: number): void {
    this.members = live
    gauge(MEMBERS, "Live replicas that share the shards", { sharding: keyOf(this.settings) }, this.labels)(live)
  }

  /** Call this when a shard begins to be held, and when its Lease is released or lost. */
  onHeld(shard: number, isHeld: boolean): void {
    const labels = { sharding: keyOf(this.settings), shard: String(shard) }
    gauge(SHARD_HELD, "1 while this replica holds the shard", labels, this.labels)(isHeld ? 1 : 0)
    if (isHeld) for (const gate of this.gates) gate.onGained(shard)
  }

  /** Ends once none of a shard's keys is running. They are interrupted as soon as `lost` completes. */
  drain(shard: number, lost: Effect.Effect<void>): Effect.Effect<unknown> {
    const drains = Array.from(this.gates, (gate) => gate.drain(shard, firstToEnd(lost, this.forcedStop)))
    return concurrently(drains, (drain) => drain)
  }
}
