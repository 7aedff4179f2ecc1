import { describe, expect, it } from "@effect/vitest"
import { Either, FastCheck as fc } from "effect"
import { Conditions } from "effect-kube"
import { at, condition } from "./fixtures.js"

const { diff, merge } = Conditions
const later = (of) => ({ ...of, lastTransitionTime: at(8) })
const before = condition("A", "Unknown")
const after = condition("A", "True", { lastTransitionTime: at(2) })
const other = condition("A", "False", { lastTransitionTime: at(3) })
const patches = { Add: diff([], [after]), Change: diff([before], [after]), Remove: diff([before], []) }

describe("a diff", () => {
  it("has Adds and Changes in the new order, and then Removes", () => {
    const [gone, kept, z, b] = ["Gone", "Kept", "Z", "B"].map((type) => condition(type))
    expect(diff([gone, before, kept], [z, kept, after, b])).toEqual([
      { _tag: "Add", after: z },
      { _tag: "Change", before, after },
      { _tag: "Add", after: b },
      { _tag: "Remove", before: gone },
    ])
  })

  it.each([
    { status: "True" },
    { reason: "Other" },
    { message: "other" },
    { observedGeneration: 1 },
    { severity: "Info" },
    { lastTransitionTime: at(2) },
  ])("sees a Change in %o", (change) => {
    expect(diff([before], [{ ...before, ...change }])).toMatchObject([{ _tag: "Change" }])
  })

  it("is empty for another order, and for another spelling of the same values", () => {
    const respelled = { ...before, message: undefined, observedGeneration: 0 }
    respelled.lastTransitionTime = "1970-01-01T01:00:01.5+01:00"
    expect(diff([before, condition("B")], [condition("B"), respelled])).toEqual([])
    expect(diff(undefined, [])).toEqual([])
  })
})

describe.each(["standard", "legacy"])("merging in the %s variant", (variant) => {
  describe.each([{ owned: ["A"] }, { force: true }])("with %o", (options) => {
    it.each([
      ["Add", [], [after]],
      ["Add", [other], [after]],
      ["Change", [], [after]],
      ["Change", [other], [after]],
      ["Change", [later(before)], [after]],
      ["Change", [later(after)], [later(after)]],
      ["Remove", [], []],
      ["Remove", [other], []],
    ])("%s wins over whatever is there (%#)", (operation, latest, expected) => {
      expect(merge(patches[operation], latest, { variant, ...options })).toEqual(Either.right(expected))
    })
  })

  it.each([
    ["Add", "sets an absent type", [], [after]],
    ["Add", "keeps the same state, with its time", [later(after)], [later(after)]],
    ["Change", "replaces what it was based on", [before], [after]],
    ["Change", "keeps the state that it wants, with its time", [later(after)], [later(after)]],
    ["Remove", "accepts an absent type", [], []],
    ["Remove", "removes the state that it saw, whatever its time", [later(before)], []],
  ])("%s %s", (operation, _, latest, expected) => {
    expect(merge(patches[operation], latest, { variant })).toEqual(Either.right(expected))
  })

  it.each([
    ["Add", "another state", other],
    ["Add", "another state that is older", { ...other, lastTransitionTime: at(0) }],
    ["Change", "an absent type", undefined],
    ["Change", "another state", other],
    ["Change", "another state that is older", { ...other, lastTransitionTime: at(0) }],
    ["Change", "the state that it saw, at another time", later(before)],
    ["Remove", "another state", other],
  ])("%s conflicts with %s", (operation, _, latest) => {
    const { left } = merge(patches[operation], latest && [latest], { variant, owned: ["B"] })
    expect(left).toMatchObject({ _tag: "ConditionConflict", type: "A", latest })
  })

  it("tells states apart by its own extra field alone", () => {
    const conflicts = (extra) => Either.isLeft(merge(patches.Add, [{ ...after, ...extra }], { variant }))
    expect(conflicts({ observedGeneration: 2 })).toBe(variant === "standard")
    expect(conflicts({ severity: "Info" })).toBe(variant === "legacy")
  })

  it("sets the time as the variant does", () => {
    const reworded = diff([before], [{ ...later(before), reason: "Other" }])
    const [merged] = merge(reworded, [before], { variant, now: 9000 }).right
    expect(merged.lastTransitionTime).toBe(variant === "legacy" ? at(9) : at(1))
  })
})

describe("a merge", () => {
  it("leaves types that it does not name, even if owned or forced, and sorts", () => {
    const latest = [condition("Z"), condition("Ready")]
    expect(merge(patches.Add, latest, { owned: ["Z"], force: true }).right).toEqual([latest[1], after, latest[0]])
  })

  it("of an empty patch gives the latest list itself, unsorted", () => {
    const latest = [condition("Z"), condition("Ready")]
    expect(merge([], latest).right).toBe(latest)
  })

  it("keeps the generation that it was given", () => {
    const patch = diff([], [{ ...after, observedGeneration: 1 }])
    expect(merge(patch, [{ ...other, observedGeneration: 7 }], { force: true }).right[0].observedGeneration).toBe(1)
  })

  it("that conflicts names the type and both sides, and applies nothing", () => {
    const latest = Object.freeze([Object.freeze({ ...other, message: "broken" })])
    const { left } = merge(diff([before], [condition("B"), after]), latest)
    expect(left).toMatchObject({ before, after, latest: latest[0] })
    expect(left.message).toBe(
      `Cannot change condition "A" from Unknown (Seen, since ${at(1)}) to True (Seen, since ${at(2)}): another writer has made it False (Seen, "broken", since ${at(3)})`,
    )
  })

  it("of two writers' different types has both, in either order, and a repeat changes nothing", () => {
    const listOf = (...names) =>
      fc.uniqueArray(
        fc
          .tuple(fc.constantFrom(...names), fc.constantFrom("True", "False"), fc.constantFrom("X", "Y"), fc.nat(3))
          .map(([type, status, reason, second]) => condition(type, status, { reason, lastTransitionTime: at(second) })),
        { selector: ({ type }) => type },
      )
    const [ours, theirs] = [listOf("A", "C", "Ready"), listOf("B", "Paused")]
    const states = (list) => list.map(({ type, status, reason }) => `${type} ${status} ${reason}`).sort()
    const apply = (list, patch) => Either.getOrThrow(merge(patch, list))
    const property = fc.property(ours, ours, theirs, theirs, (a0, a1, b0, b1) => {
      const [start, a, b] = [[...a0, ...b0], diff(a0, a1), diff(b0, b1)]
      const merged = [a, b].reduce(apply, start)
      expect(states(merged)).toEqual(states([...a1, ...b1]))
      expect([b, a].reduce(apply, start)).toEqual(merged)
      expect(apply(merged, a)).toEqual(merged)
    })
    fc.assert(property, { seed: 1, numRuns: 200 })
  })
})
