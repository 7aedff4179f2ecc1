import type * as Effect from "effect/Effect"
import type { ApiRequest, ApiResponse } from "../model/api.js"
import type { Change } from "../model/change.js"
import type { ClientError, DecodeError, PluginError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"

/**
 * Why an informer listed.
 *
 * - `start`: it is the first list.
 * - `expired`: the server answered 410.
 * - `short-watch`: a watch ended within a second, with no event.
 * - `version-too-large`: the server said that it has not reached the watch's version.
 * - `bad-event`: a line of the watch was broken, past a limit, or an error.
 * - `dropped-events`: an event that came out of order may have held a change.
 * - `stale-snapshot`: the last list was older than the cache, and was discarded.
 * - `server-behind`: a probe found the server behind the watch.
 */
export type ListCause =
  | "start"
  | "expired"
  | "short-watch"
  | "version-too-large"
  | "bad-event"
  | "dropped-events"
  | "stale-snapshot"
  | "server-behind"

/**
 * Why events went no further: `old` ones would have gone back in time, `repeated` ones were stored already,
 * `filtered` ones were rejected by a filter, and `own-write` ones were a controller's own echo.
 */
export type DropReason = "old" | "repeated" | "filtered" | "own-write"

/**
 * Something that happened to an informer or an election. `resource` is a name such as `deployments.apps`.
 * An informer with `namespaces` reports on the watch of each, and names it in `namespace`.
 */
export type LifecycleEvent =
  | {
      readonly _tag: "Synced"
      readonly resource: string
      readonly namespace?: string | undefined
      readonly version: string
      readonly objects: number
    }
  | {
      readonly _tag: "Relisted"
      readonly resource: string
      readonly namespace?: string | undefined
      readonly version: string
      readonly cause: ListCause
    }
  | {
      readonly _tag: "RolledBack"
      readonly resource: string
      readonly namespace?: string | undefined
      readonly from: string
      readonly to: string
    }
  | { readonly _tag: "Dropped"; readonly resource: string; readonly reason: DropReason; readonly count: number }
  | { readonly _tag: "Undecodable"; readonly resource: string; readonly key: string; readonly error: DecodeError }
  | {
      readonly _tag: "WatchFailed"
      readonly resource: string
      readonly namespace?: string | undefined
      readonly error: ClientError
      /** The watch has failed in this same way since it last worked. */
      readonly repeated: boolean
    }
  | { readonly _tag: "WatchRecovered"; readonly resource: string; readonly namespace?: string | undefined }
  | { readonly _tag: "FilterFailed"; readonly resource: string; readonly key: string; readonly error: PluginError }
  | {
      readonly _tag: "Leadership"
      /** The Lease, as `namespace/name`. */
      readonly lease: string
      /** `observed` means that another process holds the lease. */
      readonly state: "acquired" | "lost" | "released" | "observed"
      readonly holder: string
    }

/** The reconcile that `aroundReconcile` wraps. */
export interface ReconcileInfo {
  readonly controller: string
  readonly resource: Id
  readonly key: string
  /** How many times in a row this key has failed before. */
  readonly failures: number
}

/** A named set of hooks. Array order is the only order, and a failure names the plugin and the hook. */
export interface Plugin {
  readonly name: string
  /**
   * Rewrites each incoming object before it is stored, left to right. It must keep name, namespace, uid and version,
   * and the resource's type. If it throws, the object is reported and the store keeps the last good one.
   */
  readonly transform?: ((object: Live, resource: Id) => Live) | undefined
  /** Decides, after the store has changed, whether anyone is told. The first `false` wins. If it throws, they are. */
  readonly filter?: ((change: Change, resource: Id) => boolean) | undefined
  /** Wraps each attempt at a request, up to the response's headers. The first plugin is outermost. */
  readonly aroundRequest?:
    | ((
        request: ApiRequest,
        next: (request: ApiRequest) => Effect.Effect<ApiResponse, ClientError>,
      ) => Effect.Effect<ApiResponse, unknown>)
    | undefined
  /** Wraps each reconcile. The first plugin is outermost. If it fails, that reconcile has failed. */
  readonly aroundReconcile?:
    | (<A, E>(info: ReconcileInfo, next: Effect.Effect<A, E>) => Effect.Effect<A, unknown>)
    | undefined
  /**
   * Called for each `Warning` header of each response, such as for an unknown field or a deprecated API. The request
   * waits for it. A failure is logged.
   */
  readonly onWarning?: ((text: string, request: ApiRequest) => Effect.Effect<void, unknown>) | undefined
  /** Called for lifecycle events, in order and off the hot path. A failure is logged. */
  readonly onLifecycle?: ((event: LifecycleEvent) => Effect.Effect<void, unknown>) | undefined
}
