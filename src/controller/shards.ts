import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"

/** The shards of the `Sharding.run` around a controller. */
export interface Shards {
  readonly name: string
  readonly count: number
}

/** Set inside `Sharding.run`, and `undefined` anywhere else. A controller reads it once, as it starts. */
export const currentShards: FiberRef.FiberRef<Shards | undefined> = globalValue("effect-kube/currentShards", () =>
  FiberRef.unsafeMake<Shards | undefined>(undefined),
)
