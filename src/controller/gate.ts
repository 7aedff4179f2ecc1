import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type * as Scope from "effect/Scope"
import type { ClientService } from "../client/service.js"
import type { KeyShard } from "../model/explanation.js"
import type { ShardingHealth } from "../model/health.js"
import type { Source } from "../model/source.js"
import type { Dispatcher } from "./dispatcher.js"
import type { ResolvedOptions } from "./options.js"

/** Says which of a controller's keys may run in this process. */
export interface Gate {
  admits(key: string): boolean
  /** A key was due, or was going to be, and is not admitted. */
  onRefused(key: string): void
  /**
   * Call this once the informers have synced. For as long as the scope lasts, it queues the keys that it comes to admit,
   * and then calls `onOpened`. `forget` is called for a deleted object's key that will not run here after all.
   */
  start(forget: (key: string) => void, onOpened: () => void): Effect.Effect<unknown, never, Scope.Scope>
  shardOf(key: string): KeyShard
  health(): ShardingHealth
}

/** The controller whose queue is gated. */
export interface Gated {
  readonly settings: ResolvedOptions
  readonly client: ClientService
  readonly dispatcher: Dispatcher
  /** Its informers, the one that it is for first. They are added as they are acquired. */
  readonly sources: ReadonlyArray<Source>
}

export type MakeGate = (controller: Gated) => Effect.Effect<Gate, never, Scope.Scope>

/** Set inside `Sharding.run`, and `undefined` anywhere else. A controller reads it once, as it starts. */
export const currentMakeGate: FiberRef.FiberRef<MakeGate | undefined> = globalValue("effect-kube/currentMakeGate", () =>
  FiberRef.unsafeMake<MakeGate | undefined>(undefined),
)
