import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"

/**
 * Completes the moment the running work loses its right to run, as when an election around it is lost. Whatever grants
 * a grace period on interruption races it against this, because another replica is about to start the same work.
 */
export const currentEviction: FiberRef.FiberRef<Effect.Effect<void>> = globalValue("effect-kube/currentEviction", () =>
  FiberRef.unsafeMake<Effect.Effect<void>>(Effect.never),
)
