import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { advance, onCluster } from "../support/watching.js"
import { createAll, join, leases, NAMES } from "./stage.js"

it.effect(
  "each replica says who holds a key, and the holder that it ran the key for gaining its shard",
  onCluster(function* () {
    yield* createAll
    const replicas = [yield* join("one"), yield* join("two")]
    for (let step = 0; step < 8; step++) yield* advance("2 seconds")
    const holders = new Set()
    for (const [index, name] of NAMES.entries()) {
      const lease = `work-shard-${index}`
      const holder = (yield* leases).find(({ metadata }) => metadata.name === lease).spec.holderIdentity
      const told = yield* Effect.forEach(replicas, (replica) => replica.explain(name))
      const [here, there] = holder.startsWith("one") ? told : told.reverse()
      const shard = { index, lease: `default/${lease}`, holder }
      expect(here).toMatchObject({ state: "idle", shard: { ...shard, isHere: true } })
      expect(here.runs.at(-1).causes).toMatchObject([{ type: "shard" }])
      expect(there).toMatchObject({ state: "elsewhere", shard: { ...shard, isHere: false } })
      expect(there.summary).toContain(`the replica ${holder} holds`)
      holders.add(holder)
    }
    expect(holders.size).toBe(2)
  }),
)
