import type * as Cause from "effect/Cause"
import * as Redacted from "effect/Redacted"
import { makeKeyedLock } from "../internal/keyedLock.js"
import type { DiscoveryCache } from "./discovery.js"
import type { ControllerOverview, Explanation } from "./explanation.js"
import type { ControllerHealth, WebhookServerHealth } from "./health.js"
import type { Live, ObjectRef } from "./object.js"
import type { Source } from "./source.js"
import { Views } from "./views.js"

/** A controller, as health reports and the simulation see it. */
export interface RunningController {
  readonly name: string
  /** The informers that wake it, the one that it is for first, and those that a handler has waited for. */
  readonly sources: ReadonlyArray<Source>
  health(): ControllerHealth
  explain(ref: string | ObjectRef): Explanation
  overview(): ControllerOverview
  /** How many keys its queue holds, due or not. */
  queueSize(): number
  /** Asks for a reconcile. */
  enqueue(key: string): void
  /** What it has written that an informer's store does not show yet. */
  overlayOf(source: Source): ReadonlyMap<string, Live> | undefined
  /** Whether a change has reached one of its informers, and has yet to enqueue its keys. */
  hasChangesInFlight(): boolean
  /** Makes the keys that wait for a debounce or a retry due now. Says whether there were any. */
  skipDelays(): boolean
}

/** Hears how the controllers on a connection fare. A test uses it to say why they do not come to rest. */
export interface ControllerObserver {
  /** A handler starts. */
  onRun(controller: string, key: string): void
  /** It has failed. `willRetry` is false if `onError` has called the failure terminal or fatal. */
  onFailure(controller: string, key: string, cause: Cause.Cause<unknown>, willRetry: boolean): void
  /** The controller has ended, by a failure or an interruption. */
  onStop(controller: string, cause: Cause.Cause<unknown>): void
}

/** A way to read one object. Each needs another right: a `patch` that is empty and a dry run is answered with the object. */
export type ReadVerb = "get" | "list" | "patch"

/** What the writes on one connection share. */
export interface WriteState {
  readonly views: Views
  /** Makes the writes to one object take turns, where each rests on the object's version. */
  readonly withLock: ReturnType<typeof makeKeyedLock>
  /** By resource and namespace, the verb that was allowed after the first choice had been refused. */
  readonly allowedReads: Map<string, ReadVerb>
}

/** What the watches and followed logs on one connection have found out about the way to the server. */
export interface NetworkState {
  /** How many of their requests the server has accepted. */
  successes: number
  /** Those that are waiting out an outage. Each is told how many are woken with it. */
  readonly waiting: Set<(count: number) => void>
  /** In a browser, by verb and resource: true if a WebSocket has opened, or else why none can. */
  readonly sockets: Map<string, true | string>
  /** In a browser: those that hold one of its HTTP connections, each with the reason why it is no WebSocket. */
  readonly heldConnections: Set<{ readonly reason: string }>
}

/**
 * One API server, and what this program runs on one connection to it.
 * Its fields are private, so that logging a connection cannot print a cache.
 */
export class Cluster {
  readonly server: string
  /** Whatever besides the URL chooses the cluster, as when a gateway serves several. It may hold credentials. */
  readonly route: Redacted.Redacted
  readonly #informers = new Set<Source>()
  readonly #controllers = new Set<RunningController>()
  readonly #observers = new Set<ControllerObserver>()
  readonly #webhookServers = new Set<() => WebhookServerHealth>()
  readonly #discovery: DiscoveryCache = { started: 0, outdated: 0 }
  readonly #writes: WriteState = { views: new Views(), withLock: makeKeyedLock(), allowedReads: new Map() }
  readonly #network: NetworkState = { successes: 0, waiting: new Set(), sockets: new Map(), heldConnections: new Set() }

  constructor(server: string, route: ReadonlyArray<unknown>) {
    this.server = server
    this.route = Redacted.make(JSON.stringify(route))
  }

  /** The informers whose scopes are open. */
  get informers(): Set<Source> {
    return this.#informers
  }

  get controllers(): Set<RunningController> {
    return this.#controllers
  }

  get observers(): Set<ControllerObserver> {
    return this.#observers
  }

  get webhookServers(): Set<() => WebhookServerHealth> {
    return this.#webhookServers
  }

  get discovery(): DiscoveryCache {
    return this.#discovery
  }

  get writes(): WriteState {
    return this.#writes
  }

  get network(): NetworkState {
    return this.#network
  }

  /** A layer that is provided twice is built twice, so two values can stand for one server. */
  isSameServer(other: Cluster): boolean {
    return (
      this === other || (this.server === other.server && Redacted.value(this.route) === Redacted.value(other.route))
    )
  }
}
