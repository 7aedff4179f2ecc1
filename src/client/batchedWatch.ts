import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"

/**
 * True around the request of a watch with a `batchWindow`. An `HttpClient` that can should give that request a socket
 * of its own, and offer a `ReadControl` with its body. It cannot be an argument, since it must pass through
 * `aroundRequest` hooks and wrappers of the `HttpClient`, whose requests have no such field.
 */
export const isBatchedWatch: FiberRef.FiberRef<boolean> = globalValue("effect-kube/isBatchedWatch", () =>
  FiberRef.unsafeMake(false),
)
