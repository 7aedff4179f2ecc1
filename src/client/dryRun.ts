import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import { isRecord } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"

/** True while an admission hook answers a dry run. */
const inDryRun: FiberRef.FiberRef<boolean> = globalValue("effect-kube/inDryRun", () => FiberRef.unsafeMake(false))

export const asDryRun = (request: ApiRequest): ApiRequest => {
  const { verb, query, body } = request
  if (verb === "get" || verb === "list" || verb === "watch") return request
  // The server ignores the query of a delete that has a body.
  const options = verb === "delete" && isRecord(body) && { body: { ...body, dryRun: ["All"] } }
  return { ...request, query: { ...query, dryRun: "All" }, ...options }
}

/** Makes a dry run of every write that the effect sends, through any `Client`. */
export const withDryRun = <A, E, R>(effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.locally(effect, inDryRun, true)

/** Whether the running fiber is inside {@link withDryRun}. */
export const isDryRun: Effect.Effect<boolean> = /* @__PURE__ */ FiberRef.get(inDryRun)
