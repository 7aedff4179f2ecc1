import { describe, expect, it } from "@effect/vitest"
import { FastCheck as fc } from "effect"
import { memberOf } from "../../src/endpoints/member.js"
import { planCount, trim } from "../../src/endpoints/plan.js"
import { counted, ip, subset } from "./fixtures.js"

describe("trimming", () => {
  it.each([
    ["sorts as text", [2, 10], 1, 3, [1, 10, 2]],
    ["removes duplicates before it counts", [2, 2, 3, 3], 1, 3, [1, 2, 3]],
    ["drops the address after our own", [1, 2, 3, 4], 2, 3, [1, 2, 4]],
    ["wraps to the front", [1, 2, 3, 4], 4, 3, [2, 3, 4]],
    ["skips none after wrapping", [1, 2, 3, 4, 5], 4, 2, [3, 4]],
    ["keeps our own alone", [1, 2, 3], 3, 1, [3]],
  ])("%s", (_, found, own, count, expected) => {
    expect(trim(found.map(ip), ip(own), count)).toEqual(expected.map(ip))
  })

  it("always keeps our own address and as many as the count allows, and then has nothing to do", () => {
    const host = fc.integer({ min: 1, max: 12 })
    const property = fc.property(fc.array(host, { minLength: 1 }), host, host, (found, own, count) => {
      const member = memberOf(counted(own, { count }), "default").right
      const planned = planCount([subset(...new Set(found))], member, count)
      expect(planned[0].addresses).toContainEqual({ ip: ip(own) })
      expect(planned[0].addresses).toHaveLength(Math.min(count, new Set([...found, own]).size))
      expect(planCount(planned, member, count)).toBe(planned)
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })
})
