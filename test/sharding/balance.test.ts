import { expect, it } from "@effect/vitest"
import * as fc from "effect/FastCheck"
import { balance } from "../../src/sharding/balance.js"

const heldBy = (holders, identity) => holders.flatMap((holder, shard) => (holder === identity ? [shard] : []))
const movesOf = (identity, members, holders) => balance({ identity, members, holders, held: heldBy(holders, identity) })

it("the remainder goes to the first members by identity", () => {
  const free = Array(8).fill(undefined)
  const members = ["c", "a", "b"]
  expect(members.map((identity) => movesOf(identity, members, free).take)).toEqual([
    [6, 7],
    [0, 1, 2],
    [3, 4, 5],
  ])
})

it("a replica that is not yet a member neither takes nor gives back", () => {
  expect(movesOf("a", ["b"], ["a", "a", undefined])).toEqual({ take: [], giveBack: [] })
})

it("from any start, one round of giving back and one of taking leave none free, no race, and nothing more to move", () => {
  const start = fc
    .uniqueArray(fc.string({ minLength: 1 }), { minLength: 1, maxLength: 7 })
    .chain((members) =>
      fc.tuple(fc.constant(members), fc.array(fc.constantFrom(undefined, ...members), { minLength: 1, maxLength: 20 })),
    )
  const property = fc.property(start, ([members, before]) => {
    const holders = [...before]
    for (const identity of members)
      for (const shard of movesOf(identity, members, holders).giveBack) holders[shard] = undefined
    for (const [identity, { take }] of members.map((identity) => [identity, movesOf(identity, members, holders)])) {
      for (const shard of take) {
        expect(holders[shard]).toBeUndefined()
        holders[shard] = identity
      }
    }
    expect(holders).not.toContain(undefined)
    const sizes = members.map((identity) => heldBy(holders, identity).length)
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1)
    for (const identity of members) expect(movesOf(identity, members, holders)).toEqual({ take: [], giveBack: [] })
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})
