import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import { isRecord } from "../internal/json.js"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import { refuse } from "../model/input.js"
import type { ClientError, InvalidInput } from "../model/KubeError.js"
import type { ConnectionService } from "./Connection.js"

/** Sends a request, as a dry run if it is a write. */
export type SendDry = (request: ApiRequest) => Effect.Effect<ApiResponse, ClientError>

/** Stands between the requests of a dry run and their server. */
export type DryRun = (request: ApiRequest, send: SendDry, connection: ConnectionService) => ReturnType<SendDry>

/** Set while an admission hook answers a dry run, and in a plan. It has to reach every `Client`, however that is wrapped. */
export const currentDryRun: FiberRef.FiberRef<DryRun | undefined> = globalValue("effect-kube/currentDryRun", () =>
  FiberRef.unsafeMake<DryRun | undefined>(undefined),
)

/** The server passes these on to a Pod, a Service or a Node, and ignores `dryRun` for them. */
const PASSED_ON = /^(?:exec|attach|portforward|proxy)(?:\/|$)/

export const checkDryRun = ({ verb, subresource = "" }: ApiRequest): Either.Either<void, InvalidInput> =>
  PASSED_ON.test(subresource) && !(verb === "get" && subresource.startsWith("proxy"))
    ? refuse(subresource, "it has no dry run, so it is refused in a plan and in a hook that answers a dry run")
    : Either.void

export const asDryRun = (request: ApiRequest): ApiRequest => {
  const { verb, query, body } = request
  if (verb === "get" || verb === "list" || verb === "watch") return request
  // The server ignores the query of a delete that has a body.
  const options = verb === "delete" && isRecord(body) && { body: { ...body, dryRun: ["All"] } }
  return { ...request, query: { ...query, dryRun: "All" }, ...options }
}

/** Makes a dry run of every write that the effect sends, through any `Client`. */
export const withDryRun = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
  dryRun: DryRun = (request, send) => send(request),
): Effect.Effect<A, E, R> => Effect.locally(effect, currentDryRun, dryRun)

/** Whether the running fiber is inside {@link withDryRun}. */
export const isDryRun: Effect.Effect<boolean> = /* @__PURE__ */ Effect.map(
  /* @__PURE__ */ FiberRef.get(currentDryRun),
  Boolean,
)
