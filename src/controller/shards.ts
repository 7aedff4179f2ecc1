import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { ShardingHealth } from "../model/health.js"

/** A controller, as the `Sharding.run` around it sees it. */
export interface ShardedController {
  /** Its informers have not synced yet, so it could do nothing with a shard. */
  readonly isStarting: boolean
  /** This replica has come to hold these shards. */
  onGained(shards: ReadonlyArray<number>): void
  /**
   * Starts no more keys of a shard, and ends once none is running. Those that are get the controller's grace period,
   * or until `forcedStop` completes.
   */
  drain(shard: number, forcedStop: Effect.Effect<void>): Effect.Effect<void>
}

/** The shards of the `Sharding.run` around a controller. */
export interface Shards {
  readonly name: string
  readonly count: number
  /** How long the shards of a replica that has died stay held, in milliseconds. */
  readonly leaseDuration: number
  shardOf(key: string): number
  /** Whether a shard's keys may start now. It reads the clock, so it is right even just after the process was paused. */
  holds(shard: number): boolean
  /** Gives the function that removes the controller. */
  addController(controller: ShardedController): () => void
  /** Call this when a controller is no longer starting. */
  onControllerStarted(): void
  health(): Omit<ShardingHealth, "catchingUp">
}

/** Set inside `Sharding.run`, and `undefined` anywhere else. A controller reads it once, as it starts. */
export const currentShards: FiberRef.FiberRef<Shards | undefined> = globalValue("effect-kube/currentShards", () =>
  FiberRef.unsafeMake<Shards | undefined>(undefined),
)
