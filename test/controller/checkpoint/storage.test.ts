import { expect, it } from "@effect/vitest"
import { Effect, TestClock } from "effect"
import { decode } from "../../../src/controller/checkpoint/format.js"
import { read, write } from "../../../src/controller/checkpoint/storage.js"
import { makeStore } from "./stage.js"

const at = ({ store }) => ({ store, key: "k", maxValueBytes: 1000 })
const [OLD, NEW] = ["o".repeat(2500), "n".repeat(3500)]

it.effect("a long text is split to fit, and leaves no part behind when it is replaced", () =>
  Effect.gen(function* () {
    const stored = makeStore()
    for (const [text, values] of [
      [OLD, 5],
      [NEW, 6],
      ["x".repeat(990), 3],
      ["short", 1],
    ]) {
      yield* write(at(stored), text)
      expect([yield* read(at(stored)), stored.values.size]).toEqual([{ text }, values])
      for (const value of stored.values.values()) expect(value.length).toBeLessThanOrEqual(1000)
    }
  }),
)

it.effect("a part that is lost or changed makes the whole damaged", () =>
  Effect.gen(function* () {
    for (const damaged of [undefined, "x".repeat(1000)]) {
      const stored = makeStore()
      yield* write(at(stored), OLD)
      stored.values.set(
        stored.sets.find((key) => key.endsWith(".1")),
        damaged,
      )
      expect(yield* read(at(stored))).toBe("damaged")
    }
  }),
)

it.effect("a save that is cut off at any step leaves a whole checkpoint, and a later save removes its parts", () =>
  Effect.gen(function* () {
    const found = new Set()
    for (let steps = 0; steps < 16; steps++) {
      let left = Number.POSITIVE_INFINITY
      const stored = makeStore(() => (left-- > 0 ? Effect.void : Effect.fail("dead")))
      yield* write(at(stored), OLD)
      left = steps
      yield* Effect.ignore(write(at(stored), NEW))
      left = Number.POSITIVE_INFINITY
      found.add((yield* read(at(stored))).text)
      yield* TestClock.adjust("11 minutes")
      yield* write(at(stored), "short")
      expect([...stored.values.keys()]).toEqual(["k"])
    }
    expect(found).toEqual(new Set([OLD, NEW]))
  }),
)

it.effect("two saves and a read at once never mix, however they interleave", () =>
  Effect.gen(function* () {
    const other = "p".repeat(3500)
    for (let delay = 0; delay < 20; delay++) {
      const stored = makeStore(() => Effect.yieldNow())
      yield* write(at(stored), OLD)
      const later = (effect) => Effect.zipRight(Effect.replicateEffect(Effect.yieldNow(), delay), effect)
      const all = [later(read(at(stored))), write(at(stored), NEW), later(write(at(stored), other))]
      const [found] = yield* Effect.all(all, { concurrency: "unbounded" })
      expect([OLD, NEW, other]).toContain(found.text)
      expect([NEW, other]).toContain((yield* read(at(stored))).text)
    }
  }),
)

it("JSON of another shape does not decode", () => {
  const good = {
    identity: { revision: "1", cluster: "c", sources: "s" },
    takenAt: 0,
    sources: [],
    pending: [[0, 1, 0, 0]],
    keys: ["a"],
  }
  expect(decode(JSON.stringify(good)).pending).toEqual([{ key: "a", due: 1, failures: 0, departed: false }])
  for (const bad of [{ keys: [] }, { pending: [[0, "soon", 0, 0]] }, { sources: [null] }, { identity: 1 }])
    expect(decode(JSON.stringify({ ...good, ...bad }))).toBeUndefined()
})
