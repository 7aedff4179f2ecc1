import { expect, it } from "vitest"
import { estimateOf, isWithinSpread } from "../../../src/cli/bench/ranking.js"
import { blocksOf, sampleOf, timeRound } from "../../../src/cli/bench/timing.js"

it.each([
  ["a steady difference of a few percent", [100, 100, 100, 100, 100], [108, 108, 108, 108, 108], true],
  ["a nanosecond or two", [3, 3, 3, 3, 3], [5, 5, 5, 5, 5], true],
  ["rounds that scatter over each other", [60, 80, 100, 150, 170], [90, 100, 160, 200, 210], true],
  ["twice the time", [98, 99, 100, 101, 104], [195, 199, 200, 202, 210], false],
  ["twice the time, with one disturbed round", [98, 99, 100, 101, 900], [195, 199, 200, 202, 210], false],
])("whether %s is within the spread", (_, one, other, within) => {
  expect(isWithinSpread(estimateOf(one), estimateOf(other))).toBe(within)
})

it("on a machine that slows down and is interrupted, equal subjects come out equal and a dearer one dearer", () => {
  let [time, calls] = [0, 0]
  const costing = (millis) => () => {
    const took = millis * (1 + time / 500) + (++calls % 97 === 0 ? 5 : 0)
    time += took
    return took
  }
  const passes = [costing(0.02), costing(0.04), costing(0.02)]
  const rounds = Array.from({ length: 9 }, (_, round) => timeRound(passes, 20, round, () => time))
  for (const [one, dearer, same] of rounds) {
    expect(same / one).toBeCloseTo(1, 1)
    expect(dearer / one).toBeCloseTo(2, 1)
  }
})

it("a long capture is timed on runs of changes from its whole length", () => {
  const blocks = blocksOf(Array.from({ length: 100_000 }, (_, index) => index).filter(sampleOf(100_000)))
  expect(blocks.flat()).toHaveLength(5000)
  expect([blocks[0][0], blocks[0][99], blocks.at(-1)[0]]).toEqual([0, 99, 98_000])
})
