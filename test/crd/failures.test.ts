import { describe, expect, it } from "@effect/vitest"
import { Effect, Either, Layer, Redacted } from "effect"
import { Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { guardedCodec } from "../../src/model/guardedCodec.js"
import { libraries } from "../edition/effect3/libraries.js"
import { keepsARefusedTokenToItself } from "./redacted.js"

const metadata = { name: "a" }
const SECRET = "ghp_Zq7Xw9Kv"
const LEAK = /ghp|zq7|xw9|9kv/i
const fails = (make) => (value) => {
  throw make(value)
}

describe.each(libraries)("a failure of $name", ({ S, C, declare }) => {
  const codecOf = (field) => declare({ spec: S.Struct({ field }) }).codec
  const failureOf = (schema, field) => codecOf(schema).decode({ metadata, spec: { field } }).left
  const string = (...filters) => S.String.pipe(...filters)
  const through = (convert) => S.transform(S.String, S.String, { decode: convert, encode: convert })

  it.each([
    ["a wrong type", S.Int, SECRET, /: Expected number$/],
    ["a length", string(S.maxLength(3)), SECRET, /at most 3/],
    ["a pattern", string(S.pattern(/^x+$/)), SECRET, /\^x\+\$/],
    ["a literal", S.Literal("a", "b"), SECRET, /: Expected "a" \| "b"$/],
    ["a union", S.Union(S.Int, S.Boolean), SECRET, /: Expected number \| boolean$/],
    ["a template", S.TemplateLiteral("v", S.Number), SECRET, /Expected .*v/],
    ["a struct for a string", S.String, { token: SECRET }, /: Expected string$/],
    ["a list's length", S.Array(S.String).pipe(S.maxItems(1)), [SECRET, "b"], /at most 1/],
    ["a struct's filter", S.Struct({ a: S.String }).pipe(S.filter(() => false)), { a: SECRET }, /Expected /],
    ["a set", S.Array(S.String).pipe(C.extensions({ listType: "set" })), [SECRET, SECRET], /\[1\]: is already in/],
    ["a filter that quotes it", string(S.filter((text) => `bad: ${text}`)), SECRET, /Expected /],
    ["a filter that quotes a part", string(S.filter((text) => text.slice(4, 9).toUpperCase())), SECRET, /Expected /],
    ["a filter with fixed words", string(S.filter(() => "must be odd")), SECRET, /: must be odd$/],
    ["a filter that throws", string(S.filter(fails((text) => new Error(text)))), SECRET, /Expected /],
    ["a constant message", string(S.minLength(20, { message: () => "is too short" })), SECRET, /: is too short$/],
    ["a transformation that throws", through(fails((text) => new Error(`no ${text}`))), SECRET, /Expected /],
    ["JSON.parse", through((text) => JSON.parse(text.slice(1, 4))), `x${SECRET}`, /SyntaxError/],
  ])("names the path and not the value, in either direction: %s", (_, schema, field, expected) => {
    const codec = codecOf(schema)
    for (const { left } of [codec.decode({ metadata, spec: { field } }), codec.encode({ metadata, spec: { field } })]) {
      expect(left).toMatch(/^spec\.field/)
      expect(left).toMatch(expected)
      expect(left).not.toMatch(LEAK)
    }
  })

  it("keeps the value of a Redacted field to itself", () => {
    const token = S.Redacted(string(S.minLength(40)))
    expect(failureOf(token, SECRET)).toMatch(/^spec\.field: Expected .*at least 40/)
    const written = codecOf(token).encode({ metadata, spec: { field: Redacted.make(SECRET) } }).left
    expect(written).toMatch(/^spec\.field/)
    expect(failureOf(token, SECRET) + written).not.toMatch(LEAK)
  })

  it("quotes no value under any of the library's own Schemas", () => {
    const schemas = [...Object.values(S).filter(S.isSchema), S.parseJson(S.Int)]
    const values = [SECRET, `%${SECRET}`, `"${SECRET}"`, [SECRET], { _tag: SECRET }, 73519.25, -73519]
    const failures = schemas.flatMap((schema) =>
      values.flatMap((field) => {
        const object = { metadata, spec: { field } }
        return [codecOf(schema).decode(object).left, codecOf(schema).encode(object).left]
      }),
    )
    expect(failures.filter(Boolean).length).toBeGreaterThan(500)
    expect(failures.filter((failure) => LEAK.test(failure) || /73519/.test(failure))).toEqual([])
  })

  // In Effect 4 a message annotation is a string.
  it.runIf(!("isMinLength" in S))("drops a message annotation that reads the value", () => {
    const quoting = string(S.minLength(20, { message: ({ actual }) => `bad ${btoa(actual)}` }))
    expect(failureOf(quoting, SECRET)).toBe("spec.field: Expected a string at least 20 character(s) long")
    const outer = S.Struct({ a: S.Int }).annotations({ message: () => ({ message: "no good", override: true }) })
    expect(failureOf(outer, { a: SECRET })).toBe("spec.field: no good")
  })
})

it.live("a stored value that fails a Redacted field is in no error, log or Event", () =>
  Effect.provide(keepsARefusedTokenToItself, Layer.provideMerge(Kube.layer(), TestCluster.layer())),
)

describe("a hand-written codec", () => {
  const object = { metadata, data: { token: btoa(SECRET), pin: "42" } }
  it.each([
    [({ data }) => Either.left(`data.token: ${data.token} is no token`), "data.token: <redacted> is no token"],
    [({ data }) => Either.left(`cannot use "${atob(data.token)}"`), "cannot use <redacted>"],
    [fails(({ data }) => new Error(`wrong pin ${data.pin}`)), "wrong pin <redacted>"],
    [({ data }) => JSON.parse(atob(data.token)), "a SyntaxError was thrown"],
    [() => Either.left("needs 3 keys"), "needs 3 keys"],
  ])("fails without the object's values: %#", (convert, expected) => {
    const codec = guardedCodec({ identity: false, decode: convert, encode: convert })
    expect([codec.decode(object).left, codec.encode(object).left]).toEqual([expected, expected])
  })
})
