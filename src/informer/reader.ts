import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { Source, SourceStatus } from "../model/source.js"

/** One `get`, `list` or `byIndex` of an informer. */
export interface CacheRead {
  readonly source: SourceStatus
  /** Equal for reads of one source that ask the same. */
  readonly query: string
  readonly objects: ReadonlyArray<unknown>
  /** What the same read would give now. */
  repeat(): ReadonlyArray<unknown>
}

/** Told of each read of an informer. */
export type ReadLog = (read: CacheRead | "failed") => void

/** A controller's handler or mapper. While it waits for an informer, the keys behind it wait too. */
export interface Reader {
  /** The namespace of the key that a handler runs for. */
  readonly namespace: string | undefined
  /** The controller is starting, so its `syncTimeout` bounds a wait. */
  isStarting(): boolean
  /** It has to wait for this informer, which the controller's health report must then include. */
  waitsFor(source: Source): void
  /** Present while a checkpoint runs a mapper, so that it knows what the mapper's answer depends on. */
  readonly log?: ReadLog | undefined
}

/** Hears when a fiber begins to wait for an informer to sync, and when that wait ends. */
export interface SyncWaits {
  onBegin(): void
  onEnd(): void
}

/** Set by `Sharding.run` around the user's Effect, where such a fiber may be about to run a controller. */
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

/** Set around each handler and mapper. These are the user's code, which reads informers with no argument of ours. */
export const currentReader: FiberRef.FiberRef<Reader | undefined> = globalValue("effect-kube/currentReader", () =>
  FiberRef.unsafeMake<Reader | undefined>(undefined),
)
