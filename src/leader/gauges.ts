import type { GaugeSeries } from "../internal/gauges.js"
import { keyOf } from "../model/object.js"
import { shardLeaseName } from "./sharding/format.js"
import type { ShardingSettings } from "./sharding/settings.js"

export const MEMBERS = "effect_kube_sharding_members"
export const SHARD_HELD = "effect_kube_shard_held"

/** The telemetry plugin sets it, from the Lease's `Leadership` events. */
export const gaugeOfLease = (lease: string): GaugeSeries => ["leader_election_master_status", { name: lease }]

export const gaugesOfSharding = ({ name, namespace, count }: ShardingSettings): Array<GaugeSeries> => {
  const sharding = keyOf({ name, namespace })
  const ofShards = Array.from(
    { length: count },
    (_, shard): Array<GaugeSeries> => [
      [SHARD_HELD, { sharding, shard: String(shard) }],
      gaugeOfLease(keyOf({ name: shardLeaseName(name, shard), namespace })),
    ],
  )
  return [[MEMBERS, { sharding }], ...ofShards.flat()]
}
