import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import * as Redacted from "effect/Redacted"
import { Cluster } from "../model/cluster.js"
import type { Id } from "../model/Resource.js"
import type { ConnectionService } from "./service.js"

const ClusterKey: unique symbol = Symbol.for("effect-kube/Cluster")

/** A cluster, and the headers of the connection that it was made for. */
interface Attached {
  readonly cluster: Cluster
  readonly headers: ConnectionService["headers"]
}

/**
 * Gives a connection its cluster, in a field that `{ ...connection }` copies.
 * `route` is whatever besides the URL and the headers chooses the cluster, such as a proxy.
 */
export const attachCluster = (connection: ConnectionService, route: ReadonlyArray<unknown>): Cluster => {
  const { server, headers } = connection
  const attached: Attached = { cluster: new Cluster(server, [Redacted.value(headers), ...route]), headers }
  Reflect.set(connection, ClusterKey, attached)
  return attached.cluster
}

/** A connection's cluster. One that was built by hand, or copied with another server or headers, gets one on first use. */
export const clusterOf = (connection: ConnectionService & { readonly [ClusterKey]?: Attached }): Cluster => {
  const attached = connection[ClusterKey]
  return attached?.cluster.server === connection.server && attached.headers === connection.headers
    ? attached.cluster
    : attachCluster(connection, [])
}

type WatchObserver = (resource: Id, connection: ConnectionService) => void

/**
 * Set by an informer around its watch. This is how the cluster travels with a watch through any wrapper: the code that
 * finally lists or watches names its connection.
 */
export const currentWatchObserver: FiberRef.FiberRef<WatchObserver | undefined> = globalValue(
  "effect-kube/currentWatchObserver",
  () => FiberRef.unsafeMake<WatchObserver | undefined>(undefined),
)

/** Tells the informer that this fiber works for, if there is one, where a resource is being read from. */
export const announceWatch = (resource: Id, connection: ConnectionService): Effect.Effect<void> =>
  Effect.map(FiberRef.get(currentWatchObserver), (observe) => observe?.(resource, connection))
