import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import type { Client } from "../client/Client.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { ReconcileTimeout, SyncTimeout } from "./errors.js"
import type { Child, Handlers, Settings, Sources, Trigger, Watch } from "./options.js"
import { type AnyOptions, start } from "./start.js"

export { ReconcileTimeout, SyncTimeout } from "./errors.js"
export type { Child, Handlers, Settings, Sources, Trigger, Watch } from "./options.js"
export { type Requeue, requeueAfter } from "./requeue.js"
export { type Owned, owned, type SourceOptions, type Watched, watch } from "./sources.js"

/** What can stop a controller, apart from the errors of its own handlers, sources and triggers. */
export type Failure = ClientError | InformerStopped | ReconcileTimeout | SyncTimeout

/**
 * Runs a controller until it is interrupted or fails. It needs whatever its informers and handlers need.
 *
 * A handler's failure is retried, and ends the controller only if `onError` calls it fatal. On interruption, running
 * handlers get the grace period to finish. Each run of a handler has a `Scope` of its own.
 *
 * Inside a handler, informers show the controller's own writes at once, and those writes do not wake the same key.
 */
export function run<
  A extends KubeObject,
  E,
  R,
  E1,
  R1,
  E2 = never,
  R2 = never,
  E3 = never,
  R3 = never,
  Children extends ReadonlyArray<Child> = [],
  Watches extends ReadonlyArray<Watch> = [],
  Triggers extends ReadonlyArray<Trigger> = [],
  E4 = never,
  R4 = never,
>(
  options: Sources<A, E, R, Children, Watches, Triggers> & Handlers<A, E1, R1, E2, R2, E3, R3, E4, R4> & Settings,
): Effect.Effect<
  never,
  Failure | E | E1 | E2 | E3 | E4 | ErrorOf<Children[number] | Watches[number] | Triggers[number]>,
  | Client
  | Exclude<R | R1 | R2 | R3 | R4 | ContextOf<Children[number] | Watches[number] | Triggers[number]>, Scope.Scope>
>
export function run<A extends KubeObject>(options: AnyOptions<A>): Effect.Effect<never, unknown, unknown> {
  return start(options)
}

// Every Effect is also a Stream.
type ErrorOf<T> = T extends Stream.Stream<infer _A, infer E, infer _R> ? E : never
type ContextOf<T> = T extends Stream.Stream<infer _A, infer _E, infer R> ? R : never
