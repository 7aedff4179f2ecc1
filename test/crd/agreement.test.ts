import { describe, expect, it } from "@effect/vitest"
import { Either } from "effect"
import { Crd } from "effect-kube"
import { libraries } from "../edition/effect3/libraries.js"
import { columns } from "./columns.js"
import { edges } from "./edges.js"

const metadata = { name: "a" }

describe.each(libraries)("with $name", (library) => {
  const { S, C, declare } = library

  it.each(edges(library))("the codec reads and writes what the server admits: $name", ({ field, good }) => {
    const { codec } = declare({ spec: S.Struct({ field }) })
    for (const value of good) {
      expect(Either.flatMap(codec.decode({ metadata, spec: { field: value } }), codec.encode).left).toBeUndefined()
    }
  })

  it.each([
    ["2025-01-02T03:04:05,5Z", "2025-01-02T03:04:05.500Z"],
    ["2025-01-02t03:04:05.123456z", "2025-01-02T03:04:05.123Z"],
    ["2025-01-02T03:04:05+25:00", "2025-01-01T02:04:05.000Z"],
    ["2025-01-02T03:04:05-00:90Tea", "2025-01-02T04:34:05.000Z"],
    ["2025-02-30T03:04:05Z", undefined],
    ["January 2, 2025", undefined],
  ])("the time %s is %s", (at, expected) => {
    const decoded = declare({ spec: S.Struct({ at: S.Date }) }).codec.decode({ metadata, spec: { at } })
    expect(Either.getOrUndefined(decoded)?.spec.at.toISOString()).toBe(expected)
  })

  it("a rounding error is dropped from an integer that is read, and from nothing else", () => {
    const { codec } = declare({ spec: S.Struct({ count: S.Int, ratio: S.Number }) })
    const object = { metadata, spec: { count: 0.1 * 3 * 10, ratio: 0.1 * 3 * 10 } }
    expect(Either.getOrThrow(codec.decode(object)).spec).toEqual({ count: 3, ratio: 3.0000000000000004 })
    expect(codec.encode(object).left).toMatch(/^spec\.count: /)
  })

  it("a time whose annotation names another format is read as JavaScript reads it", () => {
    const at = S.Date.annotations({ jsonSchema: { type: "string", format: "date" } })
    const decoded = declare({ spec: S.Struct({ at }) }).codec.decode({ metadata, spec: { at: "2025-01-02" } })
    expect(Either.getOrThrow(decoded).spec.at).toEqual(new Date("2025-01-02"))
  })

  it("a filter that the server never sees still takes what JavaScript takes", () => {
    const { codec } = declare({ spec: S.Struct({ json: S.parseJson(S.String.pipe(S.minLength(2))) }) })
    expect(Either.isRight(codec.decode({ metadata, spec: { json: '"🎉"' } }))).toBe(true)
    expect(Either.isLeft(codec.decode({ metadata, spec: { json: '"a"' } }))).toBe(true)
  })

  const { schemas, shown, empty } = columns(library)
  const withColumn = (type, jsonPath, more) =>
    declare({ ...schemas, printerColumns: [{ name: "A", type, jsonPath }], ...more })

  it.each(shown)("a column of type %s may show %s", (type, path) => {
    expect(Crd.manifest(withColumn(type, path)).left).toBeUndefined()
  })

  it.each([...empty, ["string", "spec.size"]])("a column of type %s is refused the path %s", (type, path) => {
    expect(Crd.manifest(withColumn(type, path)).left).toMatchObject({
      _tag: "InvalidInput",
      field: "printerColumns[0].jsonPath",
      detail: expect.stringContaining(JSON.stringify(path)),
    })
  })

  it("a spoke's columns are held to the spoke's Schema", () => {
    const resource = withColumn("integer", ".spec.size", { version: "v2", spec: S.Struct({}) })
    const spokes = [{ resource, toHub: (it) => it, fromHub: (it) => it }]
    expect(Crd.manifest(C.versions({ hub: declare(schemas), spokes })).left.detail).toBe(
      'in version v2, the Schema has no field ".spec.size"',
    )
  })
})
