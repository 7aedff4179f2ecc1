import { describe, expect, it } from "@effect/vitest"
import { Either, Option } from "effect"
import * as Crd from "../../src/operations/crd/Crd.js"
import { libraries } from "../edition/effect3/libraries.js"
import { fields, safe, time } from "./fields.js"

describe.each(libraries)("a manifest from $name", (library) => {
  const { S, C, declare } = library
  const manifest = (options) => Crd.manifest(declare(options))
  const root = (options) =>
    Either.getOrThrowWith(manifest(options), (error) => error).spec.versions[0].schema.openAPIV3Schema
  const field = (schema) => root({ spec: S.Struct({ field: schema }) }).properties.spec.properties.field
  const withDefault = (schema, value, options) => S.optionalWith(schema, { default: () => value, ...options })

  it("holds the names, the status subresource and the printer columns", () => {
    const column = { name: "Size", type: "integer", jsonPath: ".spec.size", priority: 1, description: "How big" }
    const { metadata, spec } = manifest({
      scope: "Cluster",
      spec: S.Struct({ size: S.Int }),
      status: S.Struct({ url: S.String }),
      shortNames: ["wd"],
      categories: ["all"],
      printerColumns: [column],
      description: "A widget",
    }).pipe(Either.getOrThrow)
    expect(metadata).toEqual({ name: `widgets.${spec.group}` })
    expect(spec).toStrictEqual({
      group: declare({ spec: S.Struct({}) }).group,
      scope: "Cluster",
      names: {
        kind: "Widget",
        listKind: "WidgetList",
        plural: "widgets",
        singular: "widget",
        shortNames: ["wd"],
        categories: ["all"],
      },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [column],
          schema: {
            openAPIV3Schema: {
              type: "object",
              description: "A widget",
              required: ["spec"],
              properties: {
                apiVersion: { type: "string" },
                kind: { type: "string" },
                metadata: { type: "object" },
                spec: { type: "object", required: ["size"], properties: { size: { type: "integer", ...safe } } },
                status: { type: "object", properties: { url: { type: "string" } } },
              },
            },
          },
        },
      ],
    })
  })

  it("is namespaced and has no status subresource unless asked", () => {
    const { spec } = Either.getOrThrow(manifest({ spec: S.Struct({}) }))
    expect(spec.scope).toBe("Namespaced")
    expect(Object.keys(spec.versions[0])).toEqual(["name", "served", "storage", "schema"])
  })

  it.each(fields(library).filter((row) => row.structural))("describes $name", ({ schema, structural }) => {
    expect(field(schema)).toStrictEqual(structural)
  })

  it("makes conditions a map list keyed by type", () => {
    expect(field(C.Conditions)).toMatchObject({
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["type"],
      items: { required: ["type", "status", "reason", "message", "lastTransitionTime"] },
    })
  })

  it("gathers the validation rules of every call, beside the constraints", () => {
    const rules = [{ rule: "self > 1" }, { rule: "self == oldSelf", message: "is immutable" }]
    const schema = S.Int.pipe(
      C.extensions({ validations: [rules[0]] }),
      S.lessThanOrEqualTo(9),
      C.extensions({ validations: [rules[1]] }),
    )
    expect(field(schema)).toStrictEqual({ type: "integer", ...safe, maximum: 9, "x-kubernetes-validations": rules })
  })

  const described = { description: "a number of replicas" }
  it.each([
    ["a plain schema", S.String.annotations(described)],
    ["a built-in filter", S.Int.annotations(described)],
    ["the schema below a filter", S.Number.annotations(described).pipe(S.int(), S.positive())],
    ["the schema inside an optional field", S.optional(S.Int.annotations(described))],
    [
      "an optional field, over its schema's",
      S.optional(S.Int.annotations({ description: "no" })).annotations(described),
    ],
    ["a field with a default", withDefault(S.Int, 1).annotations(described)],
    ["the schema inside a field with a default", withDefault(S.Int.annotations(described), 1)],
    ["a transformation", S.Date.annotations(described)],
    ["conditions", C.Conditions.annotations(described)],
  ])("keeps the user's description of %s", (_, schema) => {
    expect(field(schema).description).toBe(described.description)
  })

  it("has none of the library's own descriptions", () => {
    const accepted = [...Object.values(S).filter(S.isSchema), ...fields(library).map((row) => row.schema)]
      .concat(
        S.String.pipe(S.length(2)),
        S.String.pipe(S.length({ min: 1, max: 2 })),
        S.Array(S.Int).pipe(S.itemsCount(1)),
        S.split(","),
      )
      .filter((schema) => schema !== S.ArrayFormatterIssue)
      .flatMap((schema) => Option.toArray(Either.getRight(manifest({ spec: S.Struct({ schema }) }))))
    expect(accepted.length).toBeGreaterThan(80)
    expect(JSON.stringify(accepted).match(/"description":"[^"]*"/g)).toEqual(['"description":"Who to call"'])
  })

  it.each([
    ["a value", withDefault(S.Int, 3), 3],
    ["false", withDefault(S.Boolean, false, { exact: true }), false],
    ["a nullable field's value", withDefault(S.String, "", { nullable: true }), ""],
    ["a decoding default", S.optional(S.Int).pipe(S.withDecodingDefault(() => 0)), 0],
    ["the JSON form of a date", withDefault(S.Date, new Date(0)), "1970-01-01T00:00:00.000Z"],
    ["a struct", withDefault(S.Struct({ a: withDefault(S.Int, 1) }), { a: 2 }), { a: 2 }],
    ["an optional field's annotation", S.optional(S.Int.annotations({ default: 4 })), 4],
    ["nothing for a required field's annotation", S.Int.annotations({ default: 4 }), undefined],
    ["nothing for an Option", S.optionalWith(S.Int, { as: "Option" }), undefined],
    [
      "nothing for a constructor default",
      S.propertySignature(S.Int).pipe(S.withConstructorDefault(() => 1)),
      undefined,
    ],
  ])("gives as a default %s", (_, schema, expected) => {
    expect(field(schema).default).toEqual(expected)
  })

  it("defaults a spec that needs no field, so that the defaults inside it apply", () => {
    const spec = S.Struct({ size: withDefault(S.Int, 1) })
    expect(root({ spec }).properties.spec.default).toEqual({})
    expect(root({ spec }).required).toBeUndefined()
    const ruled = root({ spec: spec.pipe(C.extensions({ validations: [{ rule: "self.size > 1" }] })) })
    expect(ruled.properties.spec.default).toBeUndefined()
    expect(ruled.required).toEqual(["spec"])
  })

  it("leaves a filter with an empty jsonSchema to the Schema alone", () => {
    expect(field(S.String.pipe(S.filter(() => true, { jsonSchema: {} })))).toEqual({ type: "string" })
    expect(field(S.Date.pipe(S.filter(() => true, { jsonSchema: {} })))).toEqual(time)
  })

  it("takes an annotation with a type as the whole JSON form", () => {
    const jsonSchema = { type: "string", pattern: "^https://" }
    expect(field(S.NumberFromString.annotations({ jsonSchema }))).toEqual(jsonSchema)
    expect(field(S.NumberFromString.pipe(S.filter(() => true, { jsonSchema })))).toEqual(jsonSchema)
  })

  const Tree = S.Struct({ children: S.Array(S.suspend(() => Tree)) })
  const endless = () => S.Struct({ next: S.optional(S.suspend(endless)) })
  const matching = (source, flags) => S.String.pipe(S.pattern(new RegExp(source, flags)))
  const keyedBy = (key) => S.Array(S.Struct({ key })).pipe(C.extensions({ listType: "map", listMapKeys: ["key"] }))
  const tagged = (type, fields) => S.Struct({ type: S.Literal(type), ...fields })
  let calls = 0
  it.each([
    ["recursion", Tree, ".children[*].children[*]", "recursive"],
    ["recursion through a function", endless(), ".next".repeat(33), "recursive"],
    ["a union of structs", S.Union(S.Struct({ a: S.Int }), S.Struct({ b: S.Int })), "", "not structural"],
    ["a union whose tag repeats", S.Union(tagged("a"), tagged("a", { b: S.Int })), "", "unless it has a tag"],
    [
      "a union's field with two types",
      S.Union(tagged("a", { x: S.Int }), tagged("b", { x: S.String })),
      ".x",
      "its own name",
    ],
    ["a union's field that CEL cannot name", S.Union(tagged("a", { "1x": S.Int }), tagged("b")), ".1x", "CEL"],
    ["an immutable member of a union", S.Union(C.immutable(tagged("a")), tagged("b")), "", "whole union"],
    ["an immutable scalar member", S.Union(C.immutable(S.Int), S.String), "", "whole union"],
    ["an immutable field in a plain list", S.Array(S.Struct({ a: C.immutable(S.Int) })), "[*].a", 'listType "map"'],
    ["an immutable value of unknown type", S.Struct({ a: S.optional(C.immutable(S.Unknown)) }), ".a", "unknown type"],
    ["an immutable field that CEL cannot name", S.Struct({ "1x": S.optional(C.immutable(S.Int)) }), ".1x", "CEL"],
    ["a union of a string and a boolean", S.Array(S.Union(S.String, S.Boolean)), "[*]", "(string, boolean)"],
    ["a union of a string and a fraction", S.Union(S.String, S.Number), "", "not structural"],
    ["listed integers or any string", S.Union(S.Literal(1), S.String), "", "int-or-string"],
    [
      "a rule on a member of a union",
      S.Union(S.Int.pipe(C.extensions({ validations: [{ rule: "self > 1" }] })), S.String),
      "",
      "whole union",
    ],
    ["a tuple", S.Tuple(S.Int, S.Int), "", "tuples"],
    ["a tuple with a rest", S.Tuple([S.String], S.Int), "", "tuples"],
    ["a lookahead", matching("^(?!a)"), "", "lookaround (?!"],
    ["a lookbehind", matching("[a](?<=a)"), "", "lookaround (?<="],
    ["a backreference", matching("(a)\\1"), "", "\\1"],
    ["a named backreference", matching("(?<x>a)\\k<x>"), "", "\\k"],
    ["a \\u escape", matching("\\u00e4"), "", "\\u"],
    ["a class of everything", matching("[^]"), "", "[^]"],
    ["what RE2 reads as a named class", matching("[[:alpha:]]"), "", "[:"],
    ["a count over 1000", matching("a{1,1001}"), "", "{1,1001}"],
    ["a property escape without the u flag", matching("\\p{L}"), "", "u flag"],
    ...["i", "m", "s", "y"].map((flag) => [`the ${flag} flag`, matching("a", flag), "", "flags"]),
    [
      "uniqueItems",
      S.Array(S.Int).pipe(S.filter(() => true, { jsonSchema: { uniqueItems: true } })),
      "",
      "uniqueItems",
    ],
    ["an unknown keyword", S.String.pipe(S.filter(() => true, { jsonSchema: { $ref: "#/a" } })), "", "$ref"],
    ["a filter with no JSON Schema", S.Struct({ "a.b": S.Int.pipe(S.filter((n) => n !== 3)) }), '["a.b"]', "filter"],
    [
      "such a filter below one that has it",
      S.String.pipe(
        S.filter(() => true),
        S.minLength(1),
      ),
      "",
      "filter",
    ],
    [
      "such a filter on a struct with defaults",
      S.Struct({ a: withDefault(S.Int, 1) }).pipe(S.filter(() => true)),
      "",
      "filter",
    ],
    ["a filter on a decoded value", S.Trim.pipe(S.minLength(1)), "", "decoded value"],
    ["a parser of any string", S.NumberFromString, "", "give the string a pattern"],
    ["a bigint", S.BigIntFromSelf, "", "JSON value"],
    ["a bigint literal", S.Literal(1n), "", "JSON value"],
    ["a class instance", S.DateFromSelf, "", "JSON value"],
    ["null alone", S.Null, "", "null"],
    ["a symbol key", S.Struct({ [Symbol.for("k")]: S.Int }), '["Symbol(k)"]', "symbol"],
    ["constrained record keys", S.Record({ key: S.NonEmptyString, value: S.Int }), "", "keys"],
    ["a struct that is also a record", S.Struct({ a: S.Int }, { key: S.String, value: S.Int }), "", "not both"],
    ["a default that breaks its constraint", withDefault(S.Positive, 0), "", "default is not valid"],
    ["a default that throws", S.optionalWith(S.Int, { default: () => JSON.parse("") }), "", "default is not valid"],
    [
      "a default of the current time",
      S.optionalWith(S.Date, { default: () => new Date(Date.now() - (Date.now() % 500)) }),
      "",
      "default changes",
    ],
    ["a default that varies", S.optionalWith(S.Int, { default: () => calls++ }), "", "default changes"],
    ["an optional list key", keyedBy(S.optional(S.Int)), "", 'list key "key"'],
    ["a list key that is no scalar", keyedBy(S.Array(S.Int)), "", 'list key "key"'],
    ["a map list with no keys", S.Array(S.Int).pipe(C.extensions({ listType: "map" })), "", "needs listMapKeys"],
    ["list keys with no map list", S.Array(S.Int).pipe(C.extensions({ listMapKeys: ["a"] })), "", "needs listType"],
    ["a list type on a string", S.String.pipe(C.extensions({ listType: "set" })), "", "only an array"],
  ])("refuses %s, with the field's path", (_, schema, below, why) => {
    const error = Either.getOrThrow(Either.flip(manifest({ spec: S.Struct({ outer: S.Struct({ field: schema }) }) })))
    expect(error).toMatchObject({ _tag: "InvalidInput", field: `spec.outer.field${below}` })
    expect(error.detail).toContain(why)
  })

  it("refuses a status whose fields it cannot make optional", () => {
    class Status extends S.Class("Status")({ url: S.String }) {}
    expect(manifest({ spec: S.Struct({}), status: Status }).left.field).toBe("status.url")
  })
})
