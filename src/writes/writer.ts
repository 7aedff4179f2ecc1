import type * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import type { Answer, Send } from "../client/verbs.js"
import type { ApiRequest } from "../model/api.js"
import type { Cluster } from "../model/cluster.js"
import type { ClientError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { CacheSource } from "../model/source.js"
import type { Subject } from "./identity.js"

export type WriteKind = "create" | "update" | "merge" | "strategic" | "json" | "apply" | "delete"

/** A write on its way out. Dry runs are not writes. */
export interface Write {
  readonly cluster: Cluster
  readonly kind: WriteKind
  readonly request: ApiRequest
  /** The caller vouches that this write changes the object. */
  readonly claim: boolean
  /**
   * Present if the request's `resourceVersion` is not the caller's, but was added because the write is allowed only in
   * this state of the object. A conflict then goes back to the loop that added it.
   */
  readonly guardedBy?: Live | "absence" | undefined
}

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
  /** Takes each write that has been allowed, and sends it, changes it first, or answers it without sending. */
  readonly intercept: (write: Write, send: Send) => Effect.Effect<Answer, ClientError>
  /** Hears of a write that was found needless before it came to `intercept`. */
  onSkipped(kind: WriteKind, request: ApiRequest): void
  /** False if the controller has been told not to follow its own writes. */
  readonly overlaysWrites: boolean
  /** The object that the running handler was called for. */
  readonly subject: Subject | undefined
  /** The informers that this controller follows or has read. */
  sources(): ReadonlyArray<CacheSource>
  /** What this controller has written that an informer's store does not show yet. */
  overlayOf(source: CacheSource): ReadonlyMap<string, Live> | undefined
  /** An object as this controller's informers show it. */
  cachedCopy(cluster: Cluster, resource: Id, key: string): CachedCopy | undefined
}

/**
 * The controller that the running fiber works for. `OwnWriter.runAs` sets it around each reconcile and mapper, and the
 * `Client` and informers' reads consult it, so that it passes through the user's handler and any wrapper of the
 * `Client`. Outside a controller it is `undefined`, and writes go straight out.
 */
export const currentWriter: FiberRef.FiberRef<Writer | undefined> = globalValue("effect-kube/currentWriter", () =>
  FiberRef.unsafeMake<Writer | undefined>(undefined),
)
