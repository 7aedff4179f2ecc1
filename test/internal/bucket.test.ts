import { expect, it } from "@effect/vitest"
import { Bucket } from "../../src/internal/bucket.js"

it("reservations beyond the burst wait in line", () => {
  const bucket = new Bucket(10, 2)
  expect([0, 0, 0, 0, 150].map((now) => bucket.reserve(now))).toEqual([0, 0, 100, 200, 150])
})

it("an idle bucket saves up no more than its burst", () => {
  const bucket = new Bucket(10, 2)
  expect([0, 60_000, 60_000, 60_000].map((now) => bucket.tryTake(now))).toEqual([true, true, true, false])
})

it("refusals cost nothing, however many there are", () => {
  const bucket = new Bucket(1 / 300, 1)
  const seconds = Array.from({ length: 901 }, (_, second) => second)
  expect(seconds.filter((second) => bucket.tryTake(second * 1000))).toEqual([0, 300, 600, 900])
})
