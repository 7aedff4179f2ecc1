import { describe, expect, it } from "@effect/vitest"
import { Either, FastCheck as fc } from "effect"
import {
  formatFields,
  formatLabels,
  matchesFields,
  matchesLabels,
  parseFields,
  parseLabels,
} from "../../src/model/selectors.js"

const labels = (selector) => Either.getOrThrow(parseLabels(selector))
const fields = (selector) => Either.getOrThrow(parseFields(selector))
const soup = (...tokens) => fc.array(fc.constantFrom(...tokens), { maxLength: 9 }).map((parts) => parts.join(""))

describe("labels", () => {
  it.each([
    [undefined, ""],
    [" ", ""],
    [" a == b , c != d ,e, ! f", "a=b,c!=d,e,!f"],
    ["a in(y, x,y),b notin (z), n > 1", "a in (x,y),b!=z,n>1"],
    [{ "example.com/a": "", b: { not: "c" } }, "example.com/a=,b!=c"],
    [{ a: { in: ["x", ""] }, b: { notIn: ["x", "y"] } }, "a in (,x),b notin (x,y)"],
    [{ a: { exists: true }, b: { exists: false } }, "a,!b"],
    [{ selector: { matchLabels: { a: "b" }, matchExpressions: [{ key: "c", operator: "DoesNotExist" }] } }, "a=b,!c"],
    [{ selector: "x" }, "selector=x"],
    [{ selector: { not: "x" } }, "selector!=x"],
  ])("%j is sent as %j", (selector, text) => {
    expect(formatLabels(labels(selector))).toBe(text)
  })

  it.each([
    ...["a,", "a in (b", "a b", "a=b=c", "a>x", "=b", "a/b/c", "-a", "a".repeat(64), "a,".repeat(40_000)].map((s) => [
      s.slice(0, 20),
      s,
    ]),
    ["a value that would add a term", { a: "b,c=d" }],
    ["a key that would add a term", { "a,b": "c" }],
    ["a missing value, which must not select everything", { a: undefined }],
    ["a missing selector, which must not select everything", { selector: undefined }],
    ["an empty set", { a: { in: [] } }],
    ["a set that is no array", { a: { in: "b" } }],
    ["two operators", { a: { not: "b", exists: true } }],
    ["an unknown operator", { selector: { matchExpressions: [{ key: "a", operator: "constructor" }] } }],
    ["__proto__, which Kubernetes does not allow as a key", JSON.parse('{"__proto__":"a"}')],
  ])("%s is refused", (_, selector) => {
    expect(parseLabels(selector).left).toMatchObject({ _tag: "InvalidInput", field: "labels" })
  })

  it.each([
    ["constructor", {}, false],
    ["!toString", {}, true],
    ["constructor=a", { constructor: "a" }, true],
    ["a!=b", undefined, true],
    ["a=", {}, false],
    ["a>1", { a: "x" }, false],
    ["a>9007199254740992", { a: "9007199254740993" }, true],
  ])("%s on %j is %s", (selector, object, expected) => {
    expect(matchesLabels(labels(selector), object)).toBe(expected)
  })
})

describe("fields", () => {
  it.each(["a", "=b", "a=b=c", "a=b\\", "a=\\x", "a b=c", { a: 1 }, { "a,b": "c" }])("%j is refused", (selector) => {
    expect(parseFields(selector).left).toMatchObject({ _tag: "InvalidInput", field: "fields" })
  })

  it("an absent or inherited field counts as empty", () => {
    const selector = fields("spec.nodeName=,constructor.name==,spec.on=true,spec.x!=y")
    expect([true, false].map((on) => matchesFields(selector, { spec: { on } }))).toEqual([true, false])
  })

  it("any value comes through as one term", () => {
    const survives = (value) =>
      expect(fields(formatFields(fields({ a: value })))).toEqual([{ path: "a", equal: true, value }])
    fc.assert(
      fc.property(soup("a", ",", "=", "!", "\\", " ", "\n", "😀"), (v) => void survives(v)),
      { seed: 1, numRuns: 1000 },
    )
  })
})

it.each([
  ["labels", parseLabels, formatLabels, matchesLabels],
  ["fields", parseFields, formatFields, matchesFields],
])("fuzzed %s are refused, or mean the same once formatted", (_, parse, format, matches) => {
  const noise = soup("a", "b", "1", "a=b", " in (", " notin (", ..."=!,()<> /\\\n\0é", "a in (b,1)", "constructor")
  const objects = [{}, { a: "" }, { a: "b" }, { a: "1", b: "a" }, { b: "11", 1: "b" }]
  const tally = { refused: 0, parsed: 0 }
  for (const text of fc.sample(noise, { seed: 1, numRuns: 20_000 })) {
    const parsed = parse(text)
    tally[Either.isLeft(parsed) ? "refused" : "parsed"]++
    if (Either.isLeft(parsed)) continue
    const verdicts = (requirements) => objects.map((object) => matches(requirements, object))
    expect(verdicts(Either.getOrThrow(parse(format(parsed.right)))), text).toEqual(verdicts(parsed.right))
  }
  expect(Math.min(...Object.values(tally))).toBeGreaterThan(1000)
})
