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

/** Set around each handler and mapper, and `undefined` anywhere else. */
export const currentReader: FiberRef.FiberRef<Reader | undefined> = globalValue("effect-kube/currentReader", () =>
  FiberRef.unsafeMake<Reader | undefined>(undefined),
)
