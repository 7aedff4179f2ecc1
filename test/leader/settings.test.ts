import { describe, expect, it } from "@effect/vitest"
import { Duration, Either } from "effect"
import { settingsOf } from "../../src/leader/settings.js"

const check = (options) => settingsOf({ name: "website", ...options }, "shop", "1234")

describe("election options", () => {
  it("default to 15, 10 and 2 seconds, the connection's namespace, and a name plus a UUID", () => {
    expect(Either.getOrThrow(check({}))).toEqual({
      name: "website",
      namespace: "shop",
      identity: "website_1234",
      leaseSeconds: 15,
      renewDeadline: 10_000,
      retryPeriod: 2000,
      requestTimeout: 5000,
    })
  })

  it("add the UUID to an identity that is given, too", () => {
    expect(Either.getOrThrow(check({ identity: "pod-0" })).identity).toBe("pod-0_1234")
  })

  it.each([
    [300, 1],
    [1000, 1],
    [2001, 3],
  ])("round a duration of %d ms up to %d s, so never down to 0", (leaseDuration, seconds) => {
    expect(Either.getOrThrow(check({ leaseDuration, renewDeadline: 200, retryPeriod: 50 })).leaseSeconds).toBe(seconds)
  })

  it("give a request at least a second", () => {
    expect(Either.getOrThrow(check({ renewDeadline: 1500, retryPeriod: 100 })).requestTimeout).toBe(1000)
  })

  it.each([
    ["name", { name: "" }],
    ["name", { name: undefined }],
    ["name", { name: "My Operator" }],
    ["name", { name: "a".repeat(254) }],
    ["namespace", { namespace: "" }],
    ["namespace", { namespace: "a.b" }],
    ["namespace", { namespace: "a".repeat(64) }],
    ["identity", { identity: "" }],
    ["identity", { identity: "\ud800" }],
    ["leaseDuration", { leaseDuration: "10 seconds" }],
    ["leaseDuration", { leaseDuration: Duration.infinity }],
    ["leaseDuration", { leaseDuration: "soon" }],
    ["renewDeadline", { renewDeadline: 2400 }],
    ["renewDeadline", { renewDeadline: Number.NaN }],
    ["retryPeriod", { retryPeriod: 0 }],
    ["retryPeriod", { retryPeriod: -1 }],
  ])("are refused for a bad %s, case %#", (field, options) => {
    expect(Either.getOrThrow(Either.flip(check(options)))).toMatchObject({ _tag: "InvalidInput", field })
  })
})
