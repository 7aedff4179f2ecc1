import { Clock, Effect, Fiber, Layer, Logger } from "effect"
import { Client, Controller, Health, Informer, Kinds, Kube, Sharding } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { shardOf } from "../../src/sharding/format.js"
import { advance, ConfigMap, create } from "../support/watching.js"

export const SHARDS = 4

/** A name whose key falls into a shard. */
export const nameIn = (shard, prefix = "o") => {
  for (let n = 0; ; n++) if (shardOf(`default/${prefix}${n}`, SHARDS) === shard) return `${prefix}${n}`
}

/** One name in each shard, by shard. */
export const NAMES = [0, 1, 2, 3].map((shard) => nameIn(shard))

export const createAll = Effect.forEach(NAMES, (name) => create(name))

export const leases = Effect.flatMap(Client, (client) => Effect.map(client.list(Kinds.Lease), ({ items }) => items))

/** Who holds each shard's Lease, without the UUID. */
export const holders = Effect.map(leases, (all) =>
  all.filter(({ metadata }) => metadata.name.includes("-shard-")).map(({ spec }) => spec.holderIdentity.split("_")[0]),
)

/** Starts a replica with a connection of its own. `around` gets its controller, and gives the work to be sharded. */
export const join = (name, { reconcile = () => Effect.void, sharding, around = (work) => work, ...options } = {}) =>
  Effect.gen(function* () {
    const cluster = yield* TestCluster
    const replica = { runs: [], warnings: [], events: [] }
    const logger = Logger.make(({ logLevel, message }) => {
      if (logLevel._tag === "Warning") replica.warnings.push(String(message))
    })
    const onLifecycle = (event) =>
      Effect.sync(() => event._tag === "Leadership" && replica.events.push(`${event.state} ${event.lease}`))
    const services = yield* Layer.build(
      Kube.layer({ plugins: [{ name: "spy", onLifecycle }] }).pipe(
        Layer.provide(cluster.connect(name)),
        Layer.merge(Logger.replace(Logger.defaultLogger, logger)),
      ),
    )
    const controller = Controller.run({
      name: "tester",
      for: Informer.make(ConfigMap),
      concurrency: 4,
      reconcile: (object) =>
        Effect.flatMap(Clock.currentTimeMillis, (now) => {
          replica.runs.push(object.metadata.name)
          replica.lastRunAt = now
          return reconcile(object)
        }),
      ...options,
    })
    replica.fiber = yield* around(controller).pipe(
      Sharding.run({ name: "work", shards: SHARDS, identity: name, ...sharding }),
      Effect.provide(services),
      Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
      Effect.tagMetrics("replica", name),
      Effect.forkScoped,
    )
    replica.health = Effect.map(Effect.provide(Health.report, services), ({ controllers }) => controllers[0]?.sharding)
    replica.held = Effect.map(replica.health, ({ held }) => held)
    replica.explain = (name) => Effect.provide(Controller.explain("tester", { name }), services)
    replica.probe = Effect.provide(Health.handler, services)
    replica.stop = Effect.zipRight(Fiber.interruptFork(replica.fiber), advance())
    /** The runs since this was last asked, sorted. */
    replica.ran = () => replica.runs.splice(0).sort()
    // A stop waits for a clock that no longer moves, if a reconcile is running or a request is being held.
    yield* Effect.addFinalizer(() => Effect.all([cluster.heal, replica.stop, advance("1 minute")]))
    yield* advance()
    return replica
  })

export const namesIn = (...shards) => shards.map((shard) => NAMES[shard]).sort()
