import { Clock, Effect, Option, Random } from "effect"
import { Client, Controller, Informer, Kinds, Sharding } from "effect-kube"
import { KINDS } from "../../../../src/testing/simulation/scenario.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { oneOf, percent, weighted } from "../chance.js"
import { everyOrderIsFilled, makeHistory, oneReplicaForEachKey, watchBalance } from "./checks.js"
import { makeTroubles } from "./troubles.js"

/**
 * Replicas under `Sharding.run`. An order is a ConfigMap. Its `value` is copied to a Secret, its `alarm` is a time at
 * which a timed requeue copies it to `rang`, and a finalizer guards its deletion.
 */

const { ConfigMap, Secret } = Kinds
const NAMES = ["a", "b", "c", "d", "e"]
const TIMES = { leaseDuration: "8 seconds", renewDeadline: "7 seconds", retryPeriod: "4 seconds" }

/** Under these a server or a watch shows the past, so a cache can be behind with nothing to show it. */
const PAST = ["reorder", "stale-list", "rollback", "garbage"]

const drawOptions = Effect.gen(function* () {
  const past = yield* percent(20)
  return {
    past,
    pauses: !past && (yield* percent(50)),
    replicas: yield* weighted([2, 3], [3, 3], [4, 1]),
    shards: yield* oneOf(2, 3, 4),
    recount: yield* percent(15),
    second: yield* percent(25),
    opaqueVersions: yield* percent(15),
    concurrency: yield* oneOf(1, 3),
    gracePeriod: yield* oneOf(500, 30_000),
    seconds: yield* weighted([14, 5], [30, 1]),
  }
})

const merge = (ref, data) =>
  Effect.flatMap(Client, (client) =>
    client.patch(ConfigMap, ref, { type: "merge", body: { metadata: { uid: ref.metadata?.uid }, data } }),
  )
const create = (name) =>
  Effect.flatMap(Client, (client) => client.create(ConfigMap, { metadata: { name }, data: { value: "0" } }))
const onSome = (step) => Effect.flatMap(oneOf(...NAMES), step)

const RIVALS = {
  editor: onSome((name) => Effect.flatMap(Random.nextInt, (value) => merge({ name }, { value: String(value) }))),
  timer: onSome((name) =>
    Effect.flatMap(Effect.zip(Clock.currentTimeMillis, Random.nextIntBetween(0, 15_000)), ([now, wait]) =>
      merge({ name }, { alarm: String(now + wait) }),
    ),
  ),
  replacer: onSome((name) =>
    Effect.flatMap(Effect.zip(Client, oneOf(ConfigMap, Secret)), ([client, resource]) =>
      Effect.orElse(create(name), () => client.delete(resource, { name })),
    ),
  ),
}

/** Some reconciles outlast a Lease, so that a shard that moves often has a key running. */
const dawdle = Effect.flatMap(weighted([0, 4], [300, 3], [3000, 2], [10_000, 1]), Effect.sleep)

const controllers = (options, see) =>
  Effect.gen(function* () {
    const { loop } = yield* CurrentWorld
    const client = yield* Client
    const [orders, copies] = [yield* Informer.make(ConfigMap), yield* Informer.make(Secret)]
    const { concurrency, gracePeriod } = options
    const ownWrites = options.opaqueVersions ? "off" : "versions"
    const common = { for: Effect.succeed(orders), concurrency, gracePeriod, ownWrites }
    const reconcile = (order) =>
      Effect.gen(function* () {
        const { metadata, data } = order
        const began = loop.elapsed
        yield* see(order, began)
        yield* see(Option.getOrUndefined(yield* copies.get(metadata.name)), began)
        yield* dawdle
        const copy = { metadata: { name: metadata.name }, data: { value: btoa(data.value) } }
        yield* see(yield* client.apply(Secret, copy, { owner: order }), began)
        if (data.rang === data.alarm) return undefined
        const wait = Number(data.alarm) - (yield* Clock.currentTimeMillis)
        return wait > 0 ? Controller.requeueAfter(wait) : yield* merge(order, { rang: data.alarm ?? null })
      })
    const cleanup = () => dawdle
    const first = Controller.run({ ...common, name: "orders", owns: [Effect.succeed(copies)], reconcile, cleanup })
    const second = Controller.run({ ...common, name: "second", reconcile: () => dawdle })
    return options.second ? Effect.raceFirst(first, second) : first
  })

/** `overrides` fixes some of the options that a seed would draw. */
export const scenario = (overrides = {}) =>
  Effect.gen(function* () {
    const options = { ...(yield* drawOptions), ...overrides }
    const { past, pauses, opaqueVersions } = options
    const { lives, enlist, pause, cutOff, lag } = makeTroubles()
    const balance = watchBalance(lives)
    const see = past || opaqueVersions ? () => Effect.void : makeHistory(lives)
    const someTime = Random.nextIntBetween(0, options.seconds * 1000)

    /** All but the first may join late, and may leave for good. */
    const replica = (at) =>
      Effect.gen(function* () {
        const joinsAt = at > 0 && (yield* percent(50)) ? yield* someTime : 0
        const leavesAt = at > 0 && (yield* percent(30)) ? joinsAt + (yield* someTime) : Number.POSITIVE_INFINITY
        const shards = options.shards + (options.recount && at % 2 === 1 ? 1 : 0)
        const work = Effect.gen(function* () {
          const sharding = { name: "orders", shards, identity: yield* currentActor, ...TIMES }
          yield* Sharding.run(yield* controllers(options, see), sharding)
        })
        const program = Effect.gen(function* () {
          const { loop } = yield* CurrentWorld
          yield* Effect.sleep(Math.max(0, joinsAt - loop.elapsed))
          yield* enlist(Effect.timeoutOption(work, Math.max(0, leavesAt - loop.elapsed)))
        })
        return [`replica${at + 1}`, program]
      })

    return {
      cluster: { opaqueVersions },
      faults: options.faults ?? KINDS.filter((kind) => past || !PAST.includes(kind)),
      duration: options.seconds * 1000,
      // The built-in checks excuse a restore and know of no pause, and the scenario's own does the opposite.
      unchecked: pauses ? ["one-leader", "one-run-per-key"] : [],
      plugins: past ? [] : [oneReplicaForEachKey(lives)],
      setup: Effect.all([Effect.log(JSON.stringify(options)), balance.setup, ...NAMES.map(create)]),
      processes: Object.fromEntries(yield* Effect.forEach(Array(options.replicas).keys(), replica)),
      rivals: { ...RIVALS, cutter: cutOff, lagger: lag, ...(pauses && { pauser: pause }) },
      eventually: { "every order is filled": everyOrderIsFilled, "the shards are evenly held": balance.check },
    }
  })
