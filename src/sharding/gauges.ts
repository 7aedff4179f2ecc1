import type { GaugeSeries } from "../internal/gauges.js"
import { gaugeOfLease } from "../leader/gauge.js"
import { keyOf } from "../model/object.js"
import { shardLeaseName } from "./format.js"
import type { ShardingSettings } from "./settings.js"

export const MEMBERS = "effect_kube_sharding_members"
export const SHARD_HELD = "effect_kube_shard_held"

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
