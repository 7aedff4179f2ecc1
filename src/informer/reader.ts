import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { Source } from "../model/source.js"

/** A controller's handler or mapper. While it waits for an informer, the keys behind it wait too. */
export interface Reader {
  /** The namespace of the key that a handler runs for. */
  readonly namespace: string | undefined
  /** The controller is starting, so its `syncTimeout` bounds a wait. */
  isStarting(): boolean
  /** It has to wait for this informer, which the controller's health report must then include. */
  waitsFor(source: Source): void
}

/** Hears when a fiber begins to wait for an informer to sync, and when that wait ends. */
export interface SyncWaits {
  onBegin(): void
  onEnd(): void
}

/** Set inside `Sharding.run`, where such a fiber may be about to run a controller. */
export const currentSyncWaits: FiberRef.FiberRef<SyncWaits | undefined> = globalValue(
  "effect-kube/currentSyncWaits",
  () => FiberRef.unsafeMake<SyncWaits | undefined>(undefined),
)

export const countedAsSyncWait = <E>(wait: Effect.Effect<void, E>): Effect.Effect<void, E> =>
  Effect.flatMap(FiberRef.get(currentSyncWaits), (waits) =>
    waits === undefined
      ? wait
      : Effect.acquireUseRelease(
          Effect.sync(() => waits.onBegin()),
          () => wait,
          () => Effect.sync(() => waits.onEnd()),
        ),
  )

/** Set around each handler and mapper, and `undefined` anywhere else. */
export const currentReader: FiberRef.FiberRef<Reader | undefined> = globalValue("effect-kube/currentReader", () =>
  FiberRef.unsafeMake<Reader | undefined>(undefined),
)
