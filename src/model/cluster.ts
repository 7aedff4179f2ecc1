import * as Redacted from "effect/Redacted"
import type { DiscoveryCache } from "./discovery.js"
import type { ControllerHealth, WebhookServerHealth } from "./health.js"
import type { Live } from "./object.js"
import type { Source } from "./source.js"

/** A controller, as health reports and the simulation see it. */
export interface RunningController {
  /** The informers that wake it, the one that it is for first. */
  readonly sources: ReadonlyArray<Source>
  health(): ControllerHealth
  /** How many keys its queue holds, due or not. */
  queueSize(): number
  /** Asks for a reconcile. */
  enqueue(key: string): void
  /** What it has written that an informer's store does not show yet. */
  overlayOf(source: Source): ReadonlyMap<string, Live> | undefined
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
  readonly #webhookServers = new Set<() => WebhookServerHealth>()
  readonly #discovery: DiscoveryCache = { started: 0, outdated: 0 }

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

  get webhookServers(): Set<() => WebhookServerHealth> {
    return this.#webhookServers
  }

  get discovery(): DiscoveryCache {
    return this.#discovery
  }

  /** A layer that is provided twice is built twice, so two values can stand for one server. */
  isSameServer(other: Cluster): boolean {
    return (
      this === other || (this.server === other.server && Redacted.value(this.route) === Redacted.value(other.route))
    )
  }
}
