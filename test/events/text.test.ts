import { expect, it } from "@effect/vitest"
import { FastCheck as fc } from "effect"
import { cut, eventName } from "../../src/events/text.js"
import { isSubdomain } from "../../src/model/selectors.js"

it.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "abc"],
  ["aéé", 4, "aé"],
  ["a😀", 4, "a"],
  ["\ufeffa", 4, "\ufeffa"],
  ["a\ud800b", 4, "a\ufffd"],
])("%j cut to %d bytes is %j", (text, bytes, expected) => {
  expect(cut(text, bytes)).toBe(expected)
})

it("a cut is the longest run of whole characters that fits", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(30), (text, bytes) => {
      const kept = cut(text, bytes)
      const [next] = text.slice(kept.length)
      expect(text.startsWith(kept)).toBe(true)
      expect(Buffer.byteLength(kept)).toBeLessThanOrEqual(bytes)
      if (next !== undefined) expect(Buffer.byteLength(kept + next)).toBeGreaterThan(bytes)
    }),
    { seed: 1 },
  )
})

it.each([
  ["my--site.v2", "my--site.v2.1f"],
  ["system:controller:Node", "system-controller-node.1f"],
  [":a..b:", "a.b.1f"],
  ["日本", "1f"],
  [`${"a".repeat(249)}-b`, `${"a".repeat(249)}.1f`],
])("an Event is named after its object, case %#", (name, expected) => {
  expect(eventName(name, "1f")).toBe(expected)
})

it("any object's name gives a valid Event name", () => {
  const unit = fc.constantFrom(..."aZ09.-:_ İ😀")
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 400, size: "max" }), (name) => isSubdomain(eventName(name, "1f"))),
    { seed: 1, numRuns: 300 },
  )
})
