import type * as Duration from "effect/Duration"
import type { ClientError } from "./KubeError.js"

/** How an informer is doing. */
export interface Health {
  readonly name: string
  /** Such as `deployments.apps`. */
  readonly resource: string
  /** A `failing` watch keeps trying, and the cache may be stale meanwhile. */
  readonly state: "starting" | "watching" | "failing" | "stopped"
  /** The first snapshot has been stored, or with `namespaces`, each has stored one or been refused. It stays true through relists. */
  readonly synced: boolean
  /** Why it is failing, or what stopped it. */
  readonly error: ClientError | undefined
  /** The time since the server was last heard from. A quiet resource can be healthy and silent for ten minutes. */
  readonly silentFor: Duration.Duration | undefined
  /** The `resourceVersion` that the cache has reached. With `namespaces`, only each of those has one. */
  readonly version: string | undefined
  readonly objects: number
  /** With the `namespaces` option: how the watch of each is doing. An entry's `name` is the namespace. */
  readonly namespaces?: ReadonlyArray<Health> | undefined
}

/** Which of a controller's shards this replica holds. */
export interface ShardingHealth {
  /** The name that was given to `Sharding.run`. */
  readonly name: string
  /** How many shards there are. They are numbered from 0. */
  readonly shards: number
  /** How many live replicas share them, as last seen. */
  readonly members: number
  /** The shards that this replica holds, apart from those that it is giving back. */
  readonly held: ReadonlyArray<number>
  /** Those of `held` whose keys wait until the controller's caches have caught up with the server. */
  readonly catchingUp: ReadonlyArray<number>
}

/** How a webhook server is doing. */
export interface WebhookServerHealth {
  readonly name: string
  /** A `stopping` server still answers, while its Service takes it out of the endpoints. */
  readonly state: "starting" | "listening" | "stopping"
  /** Why it cannot keep its certificate or `caBundle` current. It goes on serving the certificate that it has. */
  readonly error: string | undefined
}

/** How a controller is doing. A standby that waits to lead has none. */
export interface ControllerHealth {
  readonly name: string
  /** It is `starting` until its informers have synced. */
  readonly state: "starting" | "running"
  /** How many keys are due and have no worker. */
  readonly waiting: number
  /** How many wait for a retry, a requeue or a debounce. */
  readonly delayed: number
  /** How many have failed in their last run, and are retried. `Controller.overview` names them. */
  readonly failing: number
  readonly running: number
  /** How long the oldest running reconcile has taken so far. */
  readonly longestRunning: Duration.Duration
  /** The key of that reconcile. */
  readonly longestRunningKey?: string | undefined
  /** Present under `Sharding.run`. */
  readonly sharding?: ShardingHealth | undefined
}
