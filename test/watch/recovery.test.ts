import { describe, expect, it } from "vitest"
import { statusError } from "../../src/client/status.js"
import { Backoff } from "../../src/watch/backoff.js"
import { Recovery } from "../../src/watch/recovery.js"

const status = (code, body = {}) => statusError({ verb: "watch", resource: "pods" }, code, body)

const listedAt = (version) => {
  const backoff = new Backoff(800, 30_000)
  const recovery = new Recovery({ streaming: false, staleFirstList: false, backoff, random: () => 0 })
  recovery.listed(version)
  return recovery
}

describe("the mark", () => {
  const huge = "1234567890".repeat(4)
  it.each([
    ["10", "9", false],
    ["9", "10", true],
    ["10", "10", true],
    [`${huge}2`, `${huge}1`, false],
    [`${huge}1`, `${huge}2`, true],
    ...["", "0", "007", "-1", "abc"].map((version) => ["10", version, true]),
    ["abc", "1", true],
  ])("at %j, %j passes: %s", (mark, version, passes) => {
    const recovery = listedAt(mark)
    expect(recovery.accept(version)).toBe(passes)
    expect(recovery.step).toEqual({ _tag: "watch", cursor: passes ? version : mark })
  })

  it("is not lowered by a version that has no order", () => {
    const recovery = listedAt("10")
    expect(["abc", "9", "11"].map((version) => recovery.accept(version))).toEqual([true, false, true])
  })

  it("is reset by each snapshot", () => {
    const recovery = listedAt("100")
    recovery.listed("5")
    expect(recovery.accept("6")).toBe(true)
  })
})

describe("backoff", () => {
  it("doubles from 800 ms up to 30 s", () => {
    const backoff = new Backoff(800, 30_000)
    const waits = Array.from({ length: 8 }, () => backoff.next(0, 0))
    expect(waits).toEqual([800, 1600, 3200, 6400, 12_800, 25_600, 30_000, 30_000])
  })

  it("adds its random share on top, also at the cap", () => {
    expect(new Backoff(800, 30_000).next(0, 0.5)).toBe(1200)
    expect(new Backoff(30_000, 30_000).next(0, 0.75)).toBe(52_500)
  })

  it.each([
    [119_999, 1600],
    [120_000, 800],
  ])("after %i ms of working, the second trouble waits %i ms", (now, wait) => {
    const backoff = new Backoff(800, 30_000)
    backoff.next(0, 0)
    backoff.working(0)
    expect(backoff.next(now, 0)).toBe(wait)
  })
})

it("a relist that is asked for many times backs off once", () => {
  const recovery = listedAt("10")
  for (let i = 0; i < 5; i++) recovery.requestRelist("dropped-events", 0)
  expect(recovery.wait(0)).toBe(800)
})

it("a relist does not shorten the wait that the server asked for", () => {
  const recovery = listedAt("10")
  recovery.failed("watch", status(429, { details: { retryAfterSeconds: 60 } }), "event", 0)
  recovery.requestRelist("dropped-events", 0)
  expect(recovery.wait(0)).toBe(60_000)
})

it("a server that keeps calling the version too large is not hammered", () => {
  const recovery = listedAt("10")
  const tooLarge = status(504, { message: "Too large resource version" })
  recovery.failed("watch", tooLarge, "request", 0)
  expect(recovery.wait(0)).toBe(0)
  recovery.failed("list", tooLarge, "request", 0)
  expect(recovery.wait(0)).toBe(1600)
})

it("quiet watches that a proxy ends early add up to a probe", () => {
  const recovery = listedAt("10")
  const steps = [0, 1, 2, 3, 4].map((minute) => {
    recovery.opening(minute * 60_000)
    recovery.ended(false, (minute + 1) * 60_000)
    return recovery.step._tag
  })
  expect(steps).toEqual(["watch", "watch", "watch", "watch", "probe"])
})

it("opaque versions are never probed", () => {
  const recovery = listedAt("abc")
  recovery.failed("watch", status(500), "request", 0)
  expect(recovery.step).toEqual({ _tag: "watch", cursor: "abc" })
})
