import { KeyValueStore } from "@effect/platform"
import { Effect, Option, Random, Stream } from "effect"
import { Controller, Informer, Kinds, LeaderElection, Sharding } from "effect-kube"
import { KINDS } from "../../../../src/testing/simulation/scenario.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { oneOf, percent, weighted } from "../chance.js"
import { BUILT, LEFT, lastRound, nothingIsLeft, shopsAreBuilt } from "./outcome.js"
import { Referee } from "./referee.js"
import { designer, laggerOf, makePeace, openShop, rivalsFor, rollOut, slowProxy } from "./rivals.js"
import { controllerFor, install, Shop } from "./shops.js"

/** An operator that keeps children through `Child`, among rivals who copy, take and delete them. */

/**
 * Under these the server shows the past with nothing to reveal it. A delete is made safe by asking the server, and a
 * child whose event was dropped as out of order can go unseen.
 */
const PAST = ["reorder", "stale-list", "rollback"]
const FAULTS = KINDS.filter((kind) => !PAST.includes(kind))

const TIMES = { leaseDuration: "8 seconds", renewDeadline: "7 seconds", retryPeriod: "4 seconds" }

const drawOptions = Effect.gen(function* () {
  const mode = yield* weighted(["run", 21], ["elected", 4], ["sharded", 2], ["passes", 2], ["overlapping passes", 1])
  const ownWrites = yield* oneOf("versions", "versions", "versions", "annotation", "off")
  return {
    mode,
    ownWrites,
    opaqueVersions: ownWrites !== "versions" && (yield* percent(30)),
    checkpoint: mode.endsWith("passes") ? yield* percent(80) : mode !== "sharded" && (yield* percent(25)),
    shops: yield* weighted([1, 3], [2, 1]),
    namespaces: yield* percent(8),
    everywhere: yield* percent(75),
    cleanup: yield* percent(30),
    proxy: yield* percent(30),
    // A bit for each rival. A few of them at a time reach states that all together would sweep away.
    cast: yield* Random.nextIntBetween(0, 2 ** 16),
    concurrency: yield* oneOf(1, 2),
    seconds: mode === "elected" || mode === "sharded" ? 12 : 5,
  }
})

const memoryStore = () => {
  const values = new Map()
  return KeyValueStore.makeStringOnly({
    get: (key) => Effect.sync(() => Option.fromNullable(values.get(key))),
    set: (key, value) => Effect.sync(() => void values.set(key, value)),
    remove: (key) => Effect.sync(() => void values.delete(key)),
  })
}

/** `overrides` fixes some of the options that a seed would draw. Its `rivals` names the only ones to take part. */
export const scenario = (overrides = {}) =>
  Effect.map(drawOptions, (drawn) => {
    const options = { ...drawn, ...overrides }
    const { mode, opaqueVersions } = options
    const shops = [
      { name: "a", namespace: "default" },
      { name: "b", namespace: options.namespaces ? "east" : "default" },
    ].slice(0, options.namespaces ? 2 : options.shops)
    const referee = new Referee()
    const last = lastRound(options)
    const actors = new Set()
    const controller = {
      ...controllerFor(options, referee),
      ...(options.namespaces && { reads: [{ resource: Kinds.Service, namespaces: ["default"] }] }),
      ...(options.checkpoint && { checkpoint: Controller.checkpoint({ revision: "1" }) }),
    }

    const watchShops = Informer.make(
      Shop,
      options.namespaces ? { namespaces: ["default", "east"] } : { namespace: "default" },
    )
    const control = (start, informer) =>
      Effect.gen(function* () {
        const { sawOrphaning } = yield* referee.enlist
        const note = ({ _tag, object: { metadata } }) =>
          Effect.sync(
            () => _tag === "Updated" && metadata.finalizers?.includes("orphan") && sawOrphaning.add(metadata.uid),
          )
        // By then the controller listens too.
        yield* Effect.forkScoped(Effect.delay(Stream.runForEach(informer.subscribe(), note), 1))
        return yield* start({ ...controller, for: Effect.succeed(informer) })
      }).pipe(Effect.scoped)

    /** The informer is outside the election, so a standby comes to lead with the cache that it has. */
    const running = Effect.gen(function* () {
      const work = control(Controller.run, yield* watchShops)
      const lease = { name: "shop", identity: yield* currentActor, ...TIMES }
      if (mode === "sharded") return yield* Sharding.run(work, { ...lease, shards: 2 })
      return yield* mode === "elected" ? LeaderElection.run(work, lease) : work
    })
    /** Passes come often at first, and then rarely, since most of a run is spent waiting for rest. */
    const passes = Effect.gen(function* () {
      const { loop, duration } = yield* CurrentWorld
      while (true) {
        yield* Effect.scoped(Effect.flatMap(watchShops, (informer) => control(Controller.once, informer)))
        yield* Effect.sleep(loop.elapsed < duration ? yield* Random.nextIntBetween(500, 4000) : 9000)
      }
    })
    const process = Effect.flatMap(currentActor, (actor) =>
      Effect.acquireUseRelease(
        Effect.sync(() => actors.add(actor)),
        () => (mode.endsWith("passes") ? passes : running),
        () => Effect.sync(() => actors.delete(actor)),
      ),
    ).pipe(Effect.provideService(KeyValueStore.KeyValueStore, memoryStore()))

    const all = { ...rivalsFor(shops, referee), lagger: laggerOf(actors) }
    const chosen = options.rivals ?? Object.keys(all).filter((_, at) => options.cast & (1 << at))
    /** Steps come in twos, so that one meets the run which the other has set off. */
    const step = Effect.flatten(oneOf(all.stocker, ...chosen.map((name) => all[name])))
    const pause = Effect.flatMap(Random.nextIntBetween(0, 250), Effect.sleep)
    return {
      cluster: { opaqueVersions },
      faults: options.faults ?? FAULTS,
      duration: options.seconds * 1000,
      unchecked: mode === "overlapping passes" ? ["one-run-per-key"] : [],
      plugins: [last.plugin, ...(options.proxy ? [slowProxy] : [])],
      setup: Effect.all([
        Effect.log(JSON.stringify(options)),
        referee.setup,
        rollOut,
        install,
        designer,
        ...shops.map(openShop),
        Effect.forkDaemon(makePeace(referee)),
      ]),
      processes: mode === "run" || mode === "passes" ? { worker: process } : { worker1: process, worker2: process },
      rivals: { rival: Effect.all([Effect.ignore(step), pause, Effect.ignore(step)]) },
      eventually: { [BUILT]: shopsAreBuilt, [LEFT]: nothingIsLeft(referee), "the last round begins": last.begin },
    }
  })
