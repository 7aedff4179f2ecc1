import { deepStrictEqual, ok } from "node:assert"
import { Effect } from "effect"
import { Client, Kinds, Version } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { LEASES } from "../../../../src/testing/simulation/wire.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"

export const ONE_REPLICA = "one replica for each key"
export const NO_STEP_BACK = "no key goes back in time as it moves"

const list = (resource, options) =>
  Effect.flatMap(Client, (client) => Effect.map(client.list(resource, options), ({ items }) => items))

/**
 * No reconcile begins while another replica runs that key, under any controller. The one excuse is that the other is
 * paused, or has only this instant gone on. A replica that has been paused has no excuse for beginning one.
 */
export const oneReplicaForEachKey = (lives) => {
  const runs = new Set()
  const begin = (key) =>
    Effect.gen(function* () {
      const { loop } = yield* CurrentWorld
      const run = { key, life: lives.get(yield* currentActor) }
      for (const other of runs) {
        const { actor, held, resumedAt } = other.life
        if (other.key !== key || other.life === run.life || held || resumedAt === loop.elapsed) continue
        yield* Simulation.check(ONE_REPLICA, false, `${run.life.actor} began ${key} while ${actor} was running it`)
      }
      runs.add(run)
      return run
    })
  return {
    name: "one-replica",
    aroundReconcile: ({ key }, next) =>
      Effect.acquireUseRelease(
        begin(key),
        () => next,
        (run) => Effect.sync(() => runs.delete(run)),
      ),
  }
}

/** No reconcile finds an object older than another replica has found it or left it. */
export const makeHistory = (lives) => {
  const latest = new Map()
  return (object, began) =>
    Effect.gen(function* () {
      const { actor, resumedAt } = lives.get(yield* currentActor)
      // A reconcile that spans a pause may have outlived its shard.
      if (object === undefined || resumedAt >= began) return
      const { name, resourceVersion } = object.metadata
      const key = `${object.kind} ${name}`
      const last = latest.get(key)
      if (last === undefined || Version.compare(resourceVersion, last.resourceVersion) === "newer")
        return void latest.set(key, { actor, resourceVersion })
      const holds = last.actor === actor || last.resourceVersion === resourceVersion
      const detail = `${actor} has ${key} @${resourceVersion}, and ${last.actor} had @${last.resourceVersion}`
      yield* Simulation.check(NO_STEP_BACK, holds, detail)
    })
}

export const everyOrderIsFilled = Effect.gen(function* () {
  const [orders, copies] = [yield* list(Kinds.ConfigMap), yield* list(Kinds.Secret)]
  deepStrictEqual(
    copies.map(({ metadata, data }) => [metadata.ownerReferences[0].uid, atob(data.value)]),
    orders.map(({ metadata, data }) => [metadata.uid, data.value]),
  )
  for (const { metadata, data } of orders)
    deepStrictEqual([metadata.name, metadata.deletionTimestamp, data.rang], [metadata.name, undefined, data.alarm])
})

/** Gives the setup that follows the Leases, and the check that the shards are evenly held and have stopped moving. */
export const watchBalance = (lives) => {
  let movedAt = 0
  const setup = Effect.map(CurrentWorld, ({ wire, loop }) =>
    wire.listeners.push(({ resource, before, after }) => {
      const [from, to] = [before, after].map((stored) => stored?.object.spec?.holderIdentity)
      if (resource === LEASES && from !== to) movedAt = loop.elapsed
    }),
  )
  const check = Effect.gen(function* () {
    const { loop } = yield* CurrentWorld
    ok(loop.elapsed - movedAt > 7000, "a Lease has only just changed hands")
    const leases = (yield* list(Kinds.Lease, { labels: "effect-kube/sharding" })).map(({ metadata, spec }) => ({
      isShard: metadata.name.includes("-shard-"),
      count: Number(metadata.annotations["effect-kube/shards"]),
      holder: spec.holderIdentity,
    }))
    const [shards, members] = [true, false].map((wanted) => leases.filter(({ isShard }) => isShard === wanted))
    deepStrictEqual(members.map(({ holder }) => holder.split("_")[0]).sort(), [...lives.keys()].sort())
    const eligible = members.filter(({ count }) => count === shards.length)
    const sizes = eligible.map(({ holder }) => shards.filter((shard) => shard.holder === holder).length)
    const held = sizes.reduce((sum, size) => sum + size, 0)
    ok(held > 0 && held === shards.length, `${held} of ${shards.length} shards are held`)
    ok(Math.max(...sizes) - Math.min(...sizes) <= 1, `the shares are ${sizes}`)
  })
  return { setup, check }
}
