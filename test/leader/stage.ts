import { Clock, Effect, Layer, Logger } from "effect"
import { Client, Kinds, LeaderElection, Plugin } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { advance } from "../support/watching.js"

export const lock = { name: "lock" }

export const readLease = Effect.flatMap(Client, (client) => client.get(Kinds.Lease, lock))
export const editLease = (body, ref = lock) =>
  Effect.flatMap(Client, (client) => client.patch(Kinds.Lease, ref, { type: "merge", body }))

/** Starts a replica with a connection of its own, and keeps what it did, reported and warned of. */
export const stand = (name, work = Effect.never, options = {}) =>
  Effect.gen(function* () {
    const cluster = yield* TestCluster
    const replica = { events: [], warnings: [] }
    const stamp = (field) => Effect.map(Clock.currentTimeMillis, (now) => Object.assign(replica, { [field]: now }))
    const onLifecycle = ({ state, holder }) =>
      Effect.sync(() => replica.events.push(`${state} ${holder.split("_")[0]}`))
    const logger = Logger.make(({ logLevel, message }) => {
      if (logLevel._tag === "Warning") replica.warnings.push(String(message))
    })
    const services = Layer.fresh(Client.layer).pipe(
      Layer.provide(cluster.connect(name)),
      Layer.provideMerge(Plugin.layer([{ name: "spy", onLifecycle }])),
      Layer.merge(Logger.replace(Logger.defaultLogger, logger)),
    )
    replica.fiber = yield* Effect.zipRight(stamp("began"), work).pipe(
      Effect.ensuring(stamp("ended")),
      LeaderElection.run({ ...lock, identity: name, ...options }),
      Effect.provide(services),
      Effect.forkScoped,
    )
    // A release that is being held would wait for a clock that no longer moves.
    yield* Effect.addFinalizer(() => cluster.heal)
    yield* advance(0)
    return replica
  })

/** Runs a test on a new in-memory cluster. */
export const onCluster = (test) => () =>
  Effect.flatMap(TestCluster, (cluster) => Effect.gen(() => test(cluster))).pipe(
    Effect.scoped,
    Effect.provide(Layer.provideMerge(Client.layer, TestCluster.layer())),
    Effect.provide(Logger.remove(Logger.defaultLogger)),
  )
