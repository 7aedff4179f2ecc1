import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { SourceStatus } from "../model/source.js"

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

/** Set while a checkpoint runs a mapper, so that it knows what the mapper's answer depends on. */
export const currentReadLog: FiberRef.FiberRef<ReadLog | undefined> = globalValue("effect-kube/currentReadLog", () =>
  FiberRef.unsafeMake<ReadLog | undefined>(undefined),
)
