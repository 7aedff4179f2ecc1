import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { ApiRequest } from "../model/api.js"
import type { Cluster } from "../model/cluster.js"
import type { ClientError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { Source } from "../model/source.js"

// The path of a write inside a reconcile:
//
//   put                   client/verbs.ts             completes the manifest
//   makeOwnedWriter       client/ownedWrite.ts        with `{ owner }`, checks who controls the child
//   OwnWriter.intercept   controller/own/writer.ts    skips a needless apply, and notes the write in the ledger
//   requestText           client/transport.ts         sends it, through the plugins
//   Ledger.end            controller/own/ledger.ts    keeps the answer, by which the watch's echo is recognized

/** A write on its way out. Dry runs are not writes. */
export interface Write {
  readonly cluster: Cluster
  readonly kind: "create" | "update" | "merge" | "strategic" | "json" | "apply" | "delete"
  readonly request: ApiRequest
  /** The caller vouches that this write changes the object. */
  readonly claim: boolean
  /**
   * For an apply that a cached state has allowed. It asks the server, and fails if the apply is not allowed after all.
   * It runs before a controller is replaced, and before the apply is sent again because the cached version conflicted.
   */
  readonly recheck?: Effect.Effect<unknown, ClientError> | undefined
}

export interface Answer {
  readonly json: unknown
  /** The write made a new object, as an apply may. */
  readonly created: boolean
}

export type Send = (request: ApiRequest) => Effect.Effect<Answer, ClientError>

/** An informer's copy of an object, as the server's unaltered JSON. */
export interface CachedCopy {
  readonly json: Live
  /** If the copy is stale, the running reconcile is sure to run again. Only then can it prove a write needless. */
  readonly requeuesIfStale: boolean
}

/** The controller on whose behalf a fiber writes. */
export interface Writer {
  /** The default field manager. */
  readonly name: string
  /** The `Client` hands each write to this, which sends it, changes it first, or answers it without sending. */
  readonly intercept: (write: Write, send: Send) => Effect.Effect<Answer, ClientError>
  /** False if the controller has been told not to follow its own writes. */
  readonly overlaysWrites: boolean
  /** The informers that this controller follows or has read. */
  sources(): ReadonlyArray<Source>
  /** What this controller has written that an informer's store does not show yet. */
  overlayOf(source: Source): ReadonlyMap<string, Live> | undefined
  /** An object as this controller's informers show it. */
  cachedCopy(cluster: Cluster, resource: Id, key: string): Effect.Effect<CachedCopy | undefined>
}

/**
 * The controller that the running fiber works for. `OwnWriter.runAs` sets it around each reconcile and mapper, and the
 * `Client` and informers' reads consult it. Outside a controller it is `undefined`, and writes go straight out.
 */
export const currentWriter: FiberRef.FiberRef<Writer | undefined> = globalValue("effect-kube/currentWriter", () =>
  FiberRef.unsafeMake<Writer | undefined>(undefined),
)

/** Changes each request of the running fiber before the plugins see it. An admission hook's dry run sets it. */
export const currentRewrite: FiberRef.FiberRef<((request: ApiRequest) => ApiRequest) | undefined> = globalValue(
  "effect-kube/currentRewrite",
  () => FiberRef.unsafeMake<((request: ApiRequest) => ApiRequest) | undefined>(undefined),
)
