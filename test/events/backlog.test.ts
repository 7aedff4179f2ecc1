import { describe, expect, it } from "@effect/vitest"
import { Backlog } from "../../src/events/backlog.js"

const MINUTE = 60_000
const objectOf = (name, metadata = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Website",
  metadata: { name, namespace: "shop", uid: `uid-${name}`, resourceVersion: "1", ...metadata },
})
const site = objectOf("site")

const setUp = (instance = "pod-0") => {
  const backlog = new Backlog({ reporter: "website", instance, nonce: "abc" })
  const add = (details = {}, now = 0, object = site) =>
    backlog.add(object, { reason: "Applied", action: "Deploy", ...details }, now, now)
  const write = (...args) => {
    add(...args)
    return backlog.take()
  }
  return { backlog, add, write }
}

describe("an Event", () => {
  it("names its objects, its reporter and a time with six fractional digits", () => {
    const { event } = setUp().write({ note: "Done", related: objectOf("other") }, 1)
    const reference = { apiVersion: "example.com/v1", kind: "Website", namespace: "shop", resourceVersion: "1" }
    expect(event).toEqual({
      metadata: { name: "site.abc0", namespace: "shop" },
      eventTime: "1970-01-01T00:00:00.001000Z",
      reportingController: "website",
      reportingInstance: "pod-0",
      regarding: { ...reference, name: "site", uid: "uid-site" },
      related: { ...reference, name: "other", uid: "uid-other" },
      type: "Normal",
      reason: "Applied",
      action: "Deploy",
      note: "Done",
    })
  })

  it("about a cluster-scoped object goes to the default namespace", () => {
    const { event } = setUp().write({}, 0, objectOf("node", { namespace: undefined }))
    expect([event.metadata.namespace, event.regarding.namespace]).toEqual(["default", undefined])
  })

  it("has its texts cut by bytes", () => {
    const long = "é".repeat(2000)
    const { event } = setUp(long).write({ reason: long, action: long, note: long })
    const texts = [event.reason, event.action, event.reportingInstance, event.note]
    expect(texts.map((text) => text.length)).toEqual([64, 64, 64, 512])
  })
})

describe("a series", () => {
  it("starts at 2 and keeps the first note, whatever the object's version", () => {
    const { write } = setUp()
    const first = write({ note: "first" })
    expect(first.series).toBeUndefined()
    expect(write({ note: "second" }, 1000, objectOf("site", { resourceVersion: "2" }))).toBe(first)
    expect(first).toMatchObject({
      event: { note: "first" },
      series: { count: 2, lastObservedTime: "1970-01-01T00:00:01.000000Z" },
    })
  })

  it("lasts until 6 minutes pass without a repeat", () => {
    const { write } = setUp()
    const names = [0, 6 * MINUTE, 12 * MINUTE, 18 * MINUTE + 1].map((now) => write({}, now).event.metadata.name)
    expect(names).toEqual(["site.abc0", "site.abc0", "site.abc0", "site.abc1"])
  })

  it.each([
    ["type", { type: "Warning" }, site],
    ["reason", { reason: "Other" }, site],
    ["action", { action: "Other" }, site],
    ["related object", { related: objectOf("other") }, site],
    ["object of the same name", {}, objectOf("site", { uid: "reborn" })],
  ])("does not take in another %s", (_, details, object) => {
    const { write } = setUp()
    write()
    expect(write(details, 0, object).series).toBeUndefined()
  })

  it("is one write for all the repeats that come while it waits", () => {
    const { add, backlog } = setUp()
    for (let i = 0; i < 100; i++) expect(add()).toBe("waiting")
    expect(backlog.take().series.count).toBe(100)
    expect(backlog.take()).toBeUndefined()
  })
})

describe("the limits", () => {
  it("pass a burst of 25 per object and type, then one every 5 minutes", () => {
    const { add } = setUp()
    const outcomes = Array.from({ length: 26 }, (_, i) => add({ reason: `R${i}` }))
    expect(outcomes).toEqual([...Array(25).fill("waiting"), "rate-limited"])
    expect([add({ type: "Warning" }), add({}, 0, objectOf("other"))]).toEqual(["waiting", "waiting"])
    const later = [5 * MINUTE - 1, 5 * MINUTE, 5 * MINUTE].map((now, i) => add({ reason: `L${i}` }, now))
    expect(later).toEqual(["rate-limited", "waiting", "rate-limited"])
  })

  it("count the repeats that they hold back into the next write", () => {
    const { write } = setUp()
    expect(Array.from({ length: 40 }, () => write()).filter(Boolean)).toHaveLength(25)
    expect(write({}, 5 * MINUTE).series.count).toBe(41)
  })

  it("let 1000 wait, in order, and drop the rest", () => {
    const { add, backlog } = setUp()
    const outcomes = Array.from({ length: 1001 }, (_, i) => add({}, 0, objectOf(`o${i}`)))
    expect(outcomes).toEqual([...Array(1000).fill("waiting"), "overflow"])
    expect(backlog.take().event.regarding.name).toBe("o0")
    expect(add()).toBe("waiting")
  })

  it.each([
    [4095, undefined],
    [4096, { series: undefined }],
  ])("remember an object through at most 4095 others: %d", (others, expected) => {
    const { write } = setUp()
    for (let i = 0; i < 25; i++) write()
    for (let i = 0; i < others; i++) write({}, 0, objectOf(`o${i}`))
    const entry = write()
    expect(entry && { series: entry.series }).toStrictEqual(expected)
  })
})
