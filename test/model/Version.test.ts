import { expect, it } from "@effect/vitest"
import { FastCheck as fc } from "effect"
import { Version } from "effect-kube"

it.each([
  ["9", "10"],
  ["9007199254740992", "9007199254740993"],
  [`${"9".repeat(39)}8`, "9".repeat(40)],
  ["9".repeat(40), `1${"0".repeat(40)}`],
])("%s is older than %s", (older, newer) => {
  expect([Version.compare(older, newer), Version.compare(newer, older)]).toEqual(["older", "newer"])
})

it.each(["", "0", "007", "-1", "+1", "abc", "1e3", "1.0", " 1", "1\n", "١", "1/", "1:"])(
  "%j is the same as itself, and incomparable with any other",
  (opaque) => {
    expect(Version.isOrderable(opaque)).toBe(false)
    expect(Version.compare(opaque, opaque)).toBe("same")
    expect([Version.compare(opaque, "7"), Version.compare("7", opaque)]).toEqual(["incomparable", "incomparable"])
  },
)

it("versions of any size are ordered as the numbers that they spell", () => {
  const version = fc.oneof(fc.bigInt(1n, 120n), fc.bigInt(1n, 10n ** 45n))
  const agrees = (a, b) => Version.compare(`${a}`, `${b}`) === (a === b ? "same" : a < b ? "older" : "newer")
  fc.assert(fc.property(version, version, agrees), { seed: 1, numRuns: 2000 })
})
