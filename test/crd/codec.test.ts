import { describe, expect, it } from "@effect/vitest"
import { Either, FastCheck, Option } from "effect"
import { libraries } from "../edition/effect3/libraries.js"
import { fields, ready } from "./fields.js"

const metadata = { name: "a", uid: "1", resourceVersion: "1", labels: { a: "b" }, future: [1] }
const must = (result) => Either.getOrThrowWith(result, (message) => new Error(message))
const wire = (value) => JSON.parse(JSON.stringify(value))

describe.each(libraries)("the codec from $name", (library) => {
  const { S, C, declare } = library
  const roundTrip = ({ codec }, json) => wire(must(codec.encode(must(codec.decode(json)))))

  it.each(fields(library))("tells good from bad in $name", ({ schema, good, bad }) => {
    const resource = declare({ spec: S.Struct({ field: schema }) })
    for (const field of good) expect(roundTrip(resource, { metadata, spec: { field } }).spec).toEqual({ field })
    for (const field of bad)
      expect(resource.codec.decode(wire({ metadata, spec: { field } })).left).toMatch(/^spec\.field/)
  })

  it("leaves its input alone, although a transformation changes what it is given", () => {
    const decode = (value) => Object.assign(value, { secret: undefined })
    const field = S.transform(S.Unknown, S.Unknown, { decode, encode: (value) => value })
    const json = { metadata, spec: { field: { secret: "kept" } } }
    must(declare({ spec: S.Struct({ field }) }).codec.decode(json))
    expect(json.spec.field).toEqual({ secret: "kept" })
  })

  it("encodes a value that refers to itself, as a Chunk and a BigDecimal do", () => {
    class Loop {
      self = this
    }
    const field = S.transform(S.Unknown, S.Unknown, { decode: () => new Loop(), encode: () => "loop" })
    expect(roundTrip(declare({ spec: S.Struct({ field }) }), { metadata, spec: { field: "" } }).spec.field).toBe("loop")
  })

  it("decodes into the program's types, fills in defaults, and leaves its input alone", () => {
    const { codec } = declare({
      spec: S.Struct({
        at: S.Date,
        size: S.optionalWith(S.Int, { default: () => 1 }),
        note: S.optionalWith(S.String, { as: "Option" }),
      }),
    })
    const json = Object.freeze({ metadata, spec: Object.freeze({ at: "1970-01-01T00:00:00Z" }) })
    expect(must(codec.decode(json))).toStrictEqual({
      metadata,
      spec: { at: new Date(0), size: 1, note: Option.none() },
    })
    expect(codec.identity).toBe(false)
  })

  it("reads a missing spec as an empty one", () => {
    const optional = declare({ spec: S.Struct({ size: S.optionalWith(S.Int, { default: () => 1 }) }) })
    expect(must(optional.codec.decode({ metadata })).spec).toEqual({ size: 1 })
    expect(declare({ spec: S.Struct({ size: S.Int }) }).codec.decode({ metadata }).left).toMatch(
      /^spec\.size: (is missing|Missing key)$/,
    )
  })

  const plain = S.Struct({ conditions: C.Conditions, url: S.String })
  it.each([
    ["plain fields", plain],
    ["a default", S.Struct({ ...plain.fields, count: S.optionalWith(S.Int, { default: () => 0 }) })],
    ["a validation rule", plain.pipe(C.extensions({ validations: [{ rule: "true" }] }))],
  ])("takes a status with %s when it is absent, or holds only conditions", (_, status) => {
    const resource = declare({ spec: S.Struct({}), status })
    expect(must(resource.codec.decode({ metadata }))).not.toHaveProperty("status")
    expect(roundTrip(resource, { metadata, status: { conditions: [ready] } }).status.conditions).toEqual([ready])
    expect(resource.codec.decode({ metadata, status: { url: 1 } }).left).toMatch(/^status\.url: /)
  })

  it("keeps unknown fields at every depth, whatever they are called", () => {
    const Leaf = S.Struct({ at: S.Date })
    class Boxed extends S.Class("Boxed")({ leaf: Leaf }) {}
    const resource = declare({
      spec: S.Struct({
        list: S.Array(Leaf).pipe(S.minItems(1)),
        record: S.Record({ key: S.String, value: Leaf }),
        map: S.MapFromRecord({ key: S.String, value: Leaf }),
        defaulted: S.optionalWith(Leaf, { default: () => ({ at: new Date(0) }) }),
        option: S.optionalWith(Leaf, { as: "Option" }),
        nullable: S.NullOr(Leaf),
        boxed: Boxed,
      }),
      status: S.Struct({ conditions: C.Conditions }),
    })
    const name = FastCheck.oneof(
      FastCheck.constantFrom("__proto__", "constructor", "valueOf", "_tag", ""),
      FastCheck.string().map((text) => `x${text}`),
    )
    FastCheck.assert(
      FastCheck.property(name, FastCheck.jsonValue({ maxDepth: 2 }), (key, value) => {
        const extra = { [key]: value }
        const leaf = { at: "2025-01-02T03:04:05.000Z", ...extra }
        const json = wire({
          ...extra,
          metadata: { ...metadata, ...extra },
          spec: {
            ...extra,
            list: [leaf],
            record: { [key]: leaf },
            map: { [key]: leaf },
            defaulted: leaf,
            option: leaf,
            nullable: leaf,
            boxed: { leaf, ...extra },
          },
          status: { ...extra, conditions: [{ ...ready, ...extra }] },
        })
        expect(roundTrip(resource, json)).toEqual(json)
        const { spec } = must(resource.codec.decode(json))
        expect(spec.boxed).toBeInstanceOf(Boxed)
        expect(Object.entries(spec.record).map(([found, { at }]) => [found, at])).toEqual([[key, new Date(leaf.at)]])
        expect([...spec.map.keys()]).toEqual([key])
      }),
      { seed: 1, numRuns: 100 },
    )
  })

  it("passes on a status that it has no Schema for", () => {
    const json = { metadata, spec: {}, status: { any: 1 } }
    expect(roundTrip(declare({ spec: S.Struct({}) }), json)).toEqual(json)
  })

  const { codec } = declare({
    spec: S.Struct({
      ports: S.optional(S.Array(S.Struct({ port: S.Int, protocol: S.optional(S.Literal("TCP", "UDP")) }))),
      env: S.optional(S.Record({ key: S.String, value: S.Int })),
      name: S.optional(S.String.pipe(S.minLength(3, { message: () => "is too short" }))),
    }),
    status: S.Struct({ conditions: C.Conditions }),
  })
  it.each([
    // The editions word these differently.
    [{ spec: { ports: [{ port: 1 }, {}] } }, /^spec\.ports\[1\]\.port: (is missing|Missing key)$/],
    [{ spec: { ports: [{ port: 1, protocol: "X" }] } }, /^spec\.ports\[0\]\.protocol: Expected "TCP" \| "UDP"$/],
    [{ spec: { env: { "a.b": "1" } } }, /^spec\.env\["a\.b"\]: Expected number$/],
    [{ spec: { env: { ["__proto__"]: "1" } } }, /^spec\.env\["__proto__"\]: Expected number$/],
    [{ spec: { name: "a" } }, /^spec\.name: is too short$/],
    [{ spec: {}, status: { conditions: [ready, ready] } }, /^status\.conditions\[1\]: is already in the list$/],
  ])("names the path of a failure in either direction: %j", (object, message) => {
    expect(codec.decode({ metadata, ...object }).left).toMatch(message)
    expect(codec.encode({ metadata, ...object }).left).toMatch(message)
  })

  it("cuts a message that lists very many choices", () => {
    const choice = S.Literal(...Array.from({ length: 200 }, (_, i) => `choice-${i}`))
    const { codec } = declare({ spec: S.Struct({ choice }) })
    expect(codec.decode({ metadata, spec: { choice: "x" } }).left.length).toBeLessThan(400)
  })

  it("fails instead of throwing", () => {
    const boom = () => {
      throw new Error("boom")
    }
    const throwing = declare({ spec: S.transform(S.Unknown, S.Unknown, { decode: boom, encode: boom }) }).codec
    expect(throwing.decode({ metadata, spec: {} }).left).toBe("spec: boom")
    expect(throwing.encode({ metadata, spec: {} }).left).toBe("spec: boom")
    expect(codec.encode(null).left).toBe("it is not an object")
    expect(codec.encode({ spec: {} }).left).toBe("metadata: is missing")
    const deep = JSON.parse(`${"[".repeat(100_000)}${"]".repeat(100_000)}`)
    expect(codec.decode({ metadata, spec: { deep } }).left).toMatch(/^spec: /)
  })
})
