import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { ConnectionService } from "./Connection.js"

/** A write on its way out. Dry runs are not writes. */
export interface Write {
  readonly connection: ConnectionService
  readonly kind: "create" | "update" | "merge" | "strategic" | "json" | "apply" | "delete"
  readonly request: ApiRequest
  /** The caller vouches that this write changes the object. */
  readonly claim: boolean
}

export interface Answer {
  readonly json: unknown
  /** The write made a new object, as an apply may. */
  readonly created: boolean
}

export type Send = (request: ApiRequest) => Effect.Effect<Answer, ClientError>

/** The controller on whose behalf a fiber writes. */
export interface Writer {
  /** The default field manager. */
  readonly name: string
  /** Sends the write, changes it, or answers it without sending. */
  readonly around: (write: Write, send: Send) => Effect.Effect<Answer, ClientError>
}

export const currentWriter: FiberRef.FiberRef<Writer | undefined> = globalValue("effect-kube/currentWriter", () =>
  FiberRef.unsafeMake<Writer | undefined>(undefined),
)
