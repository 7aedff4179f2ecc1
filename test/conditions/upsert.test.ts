import { describe, expect, it } from "@effect/vitest"
import { Either } from "effect"
import { Conditions } from "effect-kube"
import { at, condition, types } from "./fixtures.js"

const attempt = (list, inputs, options) => Conditions.upsert(list, inputs, { now: 9999, ...options })
const upsert = (...args) => Either.getOrThrow(attempt(...args))
const ready = { type: "Ready", status: "True", reason: "Seen" }

describe("the transition time", () => {
  const old = [condition("Ready")]
  const supplied = { lastTransitionTime: at(5) }

  it.each([
    ["standard", "a new type is now", [], {}, 9],
    ["standard", "a new type is the one supplied", [], supplied, 5],
    ["standard", "a changed status is now", old, { status: "False" }, 9],
    ["standard", "a changed status is the one supplied", old, { status: "False", ...supplied }, 5],
    ["standard", "a changed reason is kept", old, { reason: "Other", ...supplied }, 1],
    ["standard", "a changed message is kept", old, { message: "other" }, 1],
    ["legacy", "a new type is now", [], {}, 9],
    ["legacy", "a new type is the one supplied", [], supplied, 5],
    ["legacy", "a changed status is now, whatever was supplied", old, { status: "False", ...supplied }, 9],
    ["legacy", "a changed reason is now", old, { reason: "Other", ...supplied }, 9],
    ["legacy", "a changed message is now", old, { message: "other" }, 9],
    ["legacy", "a changed severity is now", old, { severity: "Info" }, 9],
  ])("in the %s variant, of %s", (variant, _, list, change, second) => {
    expect(upsert(list, { ...ready, ...change }, { variant })).toMatchObject([
      { ...ready, ...change, lastTransitionTime: at(second) },
    ])
  })

  it.each(["standard", "legacy"])("stays, with all else, when the same %s state is set", (variant) => {
    expect(upsert(old, { ...ready, ...supplied }, { variant })[0]).toBe(old[0])
  })

  it("is in UTC and cut to whole seconds", () => {
    const [set] = upsert([], { ...ready, lastTransitionTime: "2025-01-02T03:04:05.999+02:00" })
    expect(set.lastTransitionTime).toBe("2025-01-02T01:04:05Z")
  })
})

describe("the state", () => {
  it("takes a missing string for an empty one, and a missing generation for 0", () => {
    const bare = { type: "Ready", status: "True", reason: "Seen" }
    expect(upsert([bare], { ...ready, message: "" }, { generation: 0 })[0]).toBe(bare)
  })

  it("includes the generation in the standard variant, which stamps it and keeps the time", () => {
    expect(upsert([condition("Ready", "True", { observedGeneration: 1 })], ready, { generation: 2 })).toEqual([
      condition("Ready", "True", { observedGeneration: 2 }),
    ])
  })

  it("has no generation and no empty strings in the legacy variant", () => {
    expect(upsert([], { ...ready, reason: "" }, { variant: "legacy", generation: 2 })).toStrictEqual([
      { type: "Ready", status: "True", lastTransitionTime: at(9) },
    ])
  })

  it("drops an old message and severity, and keeps fields that it does not know", () => {
    const old = condition("Ready", "False", { message: "down", severity: "Error", lastProbeTime: at(2) })
    expect(upsert([old], ready, { variant: "legacy" })).toEqual([
      { ...ready, lastTransitionTime: at(9), lastProbeTime: at(2) },
    ])
  })
})

describe("the list", () => {
  const inputs = ["Deleting", "a", "Paused", "Ready", "Z", "Available", "B"].map((type) => ({ ...ready, type }))

  it.each([
    ["standard", {}, ["Available", "Ready", "B", "Z", "a", "Paused", "Deleting"]],
    ["legacy", { variant: "legacy" }, ["Ready", "Available", "B", "Deleting", "Paused", "Z", "a"]],
    ["caller's", { order: (a, b) => a.length - b.length }, ["a", "Z", "B", "Ready", "Paused", "Deleting", "Available"]],
  ])("is in the %s order", (_, options, expected) => {
    expect(types(upsert(undefined, inputs, options))).toEqual(expected)
  })

  it("holds one condition of each type, and is a copy", () => {
    const list = Object.freeze([condition("A"), condition("A", "False")].map(Object.freeze))
    expect(upsert(list, [ready, { ...ready, status: "False" }])).toMatchObject([{ status: "False" }, list[0]])
  })
})

describe("the limits", () => {
  it.each([
    ["a type of 316 characters", { type: "t".repeat(316) }],
    ["a message of 32768 characters, however they are encoded", { message: "😀".repeat(32_768) }],
    ["a reason of 1024 characters", { reason: "r".repeat(1024) }],
    ["a reason of one letter", { reason: "r" }],
    ["a reason with punctuation", { reason: "a,b:c1_" }],
  ])("allow %s", (_, change) => {
    expect(upsert([], { ...ready, ...change })).toMatchObject([{ message: "", ...change }])
  })

  it.each([
    ["type", ""],
    ["type", "t".repeat(317)],
    ["status", "true"],
    ["message", "m".repeat(32_769)],
    ...["", "1a", "_a", "a b", "a-b", "a,", "a:", "r".repeat(1025)].map((reason) => ["reason", reason]),
    ["lastTransitionTime", "yesterday"],
    ["lastTransitionTime", "2025-13-01T00:00:00Z"],
    ["severity", "Error"],
  ])("refuse a bad %s (%#)", (field, value) => {
    const { left } = attempt([], { ...ready, [field]: value })
    expect(left).toMatchObject({ _tag: "InvalidInput", detail: expect.stringMatching(`^its ${field} `) })
  })

  it("allow any reason in the legacy variant, but only the three severities", () => {
    expect(upsert([], { ...ready, reason: "not ready" }, { variant: "legacy" })).toHaveLength(1)
    expect(attempt([], { ...ready, severity: "Fatal" }, { variant: "legacy" }).left.detail).toMatch("severity")
  })

  it("refuse a present that is no time", () => {
    expect(attempt([], ready, { now: Number.NaN }).left.field).toBe("now")
  })
})
