import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { globalValue } from "effect/GlobalValue"
import * as Redacted from "effect/Redacted"
import { Cluster } from "../model/cluster.js"
import type { Id } from "../model/Resource.js"

/** A connection, as far as it says which cluster it leads to and what a bare name means there. */
export interface ClusterConnection {
  readonly server: string
  readonly headers: Redacted.Redacted<unknown>
  readonly namespace: string
}

/** A wrapper that is made with `{ ...connection }` copies this, and so shares the informers and health of the original. */
const ClusterKey: unique symbol = Symbol.for("effect-kube/Cluster")

/** A cluster, and the headers of the connection that it was made for. */
interface Attached {
  readonly cluster: Cluster
  readonly headers: ClusterConnection["headers"]
}

/** Gives a connection its cluster. `route` is whatever besides the URL and the headers chooses that, such as a proxy. */
export const attachCluster = (connection: ClusterConnection, route: ReadonlyArray<unknown>): Cluster => {
  const { server, headers } = connection
  const attached: Attached = { cluster: new Cluster(server, [Redacted.value(headers), ...route]), headers }
  Reflect.set(connection, ClusterKey, attached)
  return attached.cluster
}

/** A connection's cluster. One that was built by hand, or copied with another server or headers, gets one on first use. */
export const clusterOf = (connection: ClusterConnection & { readonly [ClusterKey]?: Attached }): Cluster => {
  const attached = connection[ClusterKey]
  return attached?.cluster.server === connection.server && attached.headers === connection.headers
    ? attached.cluster
    : attachCluster(connection, [])
}

type WatchObserver = (resource: Id, connection: ClusterConnection) => void

/**
 * Set by an informer around its watch, for a `WatchStream` that wraps or replaces the default one. Its Stream does not
 * say where it reads from, so the code that finally lists or watches names its connection.
 */
export const currentWatchObserver: FiberRef.FiberRef<WatchObserver | undefined> = globalValue(
  "effect-kube/currentWatchObserver",
  () => FiberRef.unsafeMake<WatchObserver | undefined>(undefined),
)

/** Tells the informer that this fiber works for, if there is one, where a resource is being read from. */
export const announceWatch = (resource: Id, connection: ClusterConnection): Effect.Effect<void> =>
  Effect.map(FiberRef.get(currentWatchObserver), (observe) => observe?.(resource, connection))
