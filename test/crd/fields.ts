const PRESERVE = "x-kubernetes-preserve-unknown-fields"
const INT_OR_STRING = "x-kubernetes-int-or-string"

export const ready = {
  type: "Ready",
  status: "True",
  reason: "Up",
  message: "",
  lastTransitionTime: "2025-01-02T03:04:05Z",
}

const object = (properties, required) => ({ type: "object", properties, ...(required && { required }) })
/** The bounds of `Schema.Int`. */
export const safe = { minimum: -9007199254740991, maximum: 9007199254740991 }
const string = { type: "string" }
/** The server would take a list for a string that has a format. */
export const time = { ...string, format: "date-time", allOf: [{ minItems: 1, maxItems: 0 }] }

/**
 * Schemas that Kubernetes can express: a name, the Schema, its structural schema, values that are good and values
 * that are bad. The unit tests hold the Schema to the values, and the cluster test holds the real server to them.
 */
export const fields = ({ S, C }) => {
  const Port = S.Struct({ port: S.Int }).annotations({ identifier: "Port" })
  const port = object({ port: { type: "integer", ...safe } }, ["port"])
  class Owner extends S.Class("Owner")({ name: S.NonEmptyString }, { description: "Who to call" }) {}
  const rows = [
    ["boolean", S.Boolean, { type: "boolean" }, [false], ["true", 0]],
    ["number", S.Number.pipe(S.finite()), { type: "number" }, [1.5, -2], ["1"]],
    ["integer", S.Int.pipe(S.between(1, 5)), { type: "integer", minimum: 1, maximum: 5 }, [1, 5], [0, 6, 1.5, "1"]],
    [
      "formattedInteger",
      S.Int.annotations({ jsonSchema: { format: "int32" } }),
      { type: "integer", format: "int32" },
      [1],
      [1.5],
    ],
    ["anyInteger", S.Number.annotations({ jsonSchema: { type: "integer" } }), { type: "integer" }, [1], ["1"]],
    [
      "exclusiveBounds",
      S.Number.pipe(S.greaterThan(0), S.lessThan(1)),
      { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true },
      [0.5],
      [0, 1],
    ],
    [
      "tighterInclusiveBound",
      S.Number.pipe(S.greaterThanOrEqualTo(2), S.positive(), S.int()),
      { type: "integer", ...safe, minimum: 2 },
      [2],
      [1, 2.5],
    ],
    [
      "tighterExclusiveBound",
      S.Number.pipe(S.lessThanOrEqualTo(2), S.lessThan(2), S.lessThanOrEqualTo(9)),
      { type: "number", maximum: 2, exclusiveMaximum: true },
      [1.5],
      [2, 3],
    ],
    [
      "multiple",
      S.Int.pipe(S.multipleOf(2), S.multipleOf(3)),
      { type: "integer", ...safe, multipleOf: 3, allOf: [{ multipleOf: 2 }] },
      [6],
      [2, 3],
    ],
    [
      "lengths",
      S.String.pipe(S.minLength(2), S.maxLength(3), S.minLength(1), S.maxLength(9)),
      { type: "string", minLength: 2, maxLength: 3 },
      ["ab", "äöü"],
      ["a", "abcd", 12],
    ],
    [
      "twoPatterns",
      S.String.pipe(S.pattern(/^a/), S.pattern(/z$/g)),
      { type: "string", pattern: "z$", allOf: [{ pattern: "^a" }] },
      ["a-z"],
      ["a", "z"],
    ],
    [
      "unicodePattern",
      S.String.pipe(S.pattern(/^\p{Lu}[(?=]\/$/u)),
      { type: "string", pattern: "^\\p{Lu}[(?=]\\/$" },
      ["Ä=/"],
      ["ä=/"],
    ],
    ["prefix", S.String.pipe(S.startsWith("a.(")), { type: "string", pattern: "^a\\.\\(" }, ["a.(b"], ["ax(b"]],
    ["suffix", S.String.pipe(S.endsWith(".com")), { type: "string", pattern: "\\.com$" }, ["a\nb.com"], ["telecom"]],
    ["infix", S.String.pipe(S.includes("+")), { type: "string", pattern: "\\+" }, ["a+b"], ["ab"]],
    ["uuid", S.UUID, undefined, ["123E4567-e89b-12d3-a456-426614174000"], ["123"]],
    ["ulid", S.ULID, undefined, ["01arz3ndektsv4rrffq69g5fav"], ["8"]],
    ["template", S.TemplateLiteral("v", S.Number), undefined, ["v1"], ["1", "vx"]],
    ["brand", S.NonEmptyString.pipe(S.brand("Name")), { type: "string", minLength: 1 }, ["a"], [""]],
    ["words", S.Literal("a", "b"), { type: "string", enum: ["a", "b"] }, ["b"], ["c", 1]],
    ["wholeNumbers", S.Literal(1, 2), { type: "integer", enum: [1, 2] }, [2], [3, "1"]],
    [
      "fractions",
      S.Literal(0.5, 1),
      { type: "number", enum: [0.5, 1], allOf: [{ anyOf: [0.5, 1].map((n) => ({ minimum: n, maximum: n })) }] },
      [0.5, 1],
      [2, 1.7],
    ],
    ["nativeEnum", S.Enums({ A: "a", B: "b" }), { type: "string", enum: ["a", "b"] }, ["a"], ["A"]],
    [
      "stringChoice",
      S.Union(S.Literal("auto"), S.String.pipe(S.pattern(/^\d+$/))),
      { type: "string", anyOf: [{ pattern: "^\\d+$" }, { enum: ["auto"] }] },
      ["auto", "12"],
      ["x"],
    ],
    ["numberChoice", S.Union(S.Int, S.Number.pipe(S.between(0, 1))), undefined, [7, 0.5], [1.5]],
    ["nullable", S.NullOr(S.NonEmptyString), { type: "string", minLength: 1, nullable: true }, [null, "a"], ["", 1]],
    [
      "nullableWords",
      S.Literal("a", "b", null),
      { type: "string", nullable: true, allOf: [{ enum: ["a", "b"] }] },
      [null, "a"],
      ["c"],
    ],
    ["nullableNumbers", S.NullOr(S.Literal(1, 2)), undefined, [null, 2], [3]],
    ["nullableMixedLiterals", S.Literal(1, "all", null), undefined, [null, 1, "all"], [2, "some"]],
    ["nullableStruct", S.NullOr(Port), { ...port, nullable: true }, [null, { port: 1 }], [{}]],
    ["option", S.OptionFromNullOr(S.Int), { type: "integer", ...safe, nullable: true }, [null, 1], ["1"]],
    ["intOrString", C.IntOrString, { [INT_OR_STRING]: true, ...safe }, [80, "http"], [1.5, true, {}]],
    [
      "nullableIntOrString",
      S.NullOr(C.IntOrString),
      { [INT_OR_STRING]: true, ...safe, nullable: true },
      [null, 1, "a"],
      [true],
    ],
    [
      "countOrPercent",
      S.Union(S.Int.pipe(S.nonNegative()), S.String.pipe(S.pattern(/^\d+%$/))),
      { [INT_OR_STRING]: true, ...safe, minimum: 0, pattern: "^\\d+%$" },
      [0, "5%"],
      [-1, "5"],
    ],
    [
      "countOrWord",
      S.Union(S.Int, S.Literal("a.b", "all")),
      { [INT_OR_STRING]: true, ...safe, pattern: "^(?:a\\.b|all)$" },
      [3, "all"],
      ["axb", "ball"],
    ],
    ["mixedLiterals", S.Literal(1, "all"), { [INT_OR_STRING]: true, enum: [1, "all"] }, [1, "all"], [2, "1"]],
    ["date", S.Date, time, ["2025-01-02T03:04:05.000Z"], ["soon", 1]],
    ["dateTime", S.DateTimeUtc, time, ["2025-01-02T03:04:05.000Z"], ["soon"]],
    [
      "parsedNumber",
      S.compose(S.String.pipe(S.pattern(/^\d+$/)), S.NumberFromString),
      { type: "string", pattern: "^\\d+$" },
      ["12"],
      ["x", 12],
    ],
    ["trimmed", S.Trim, string, ["a"], [1]],
    [
      "describedFilter",
      S.Int.pipe(S.filter((n) => n % 2 === 0, { jsonSchema: { multipleOf: 2 } })),
      { type: "integer", ...safe, multipleOf: 2 },
      [2],
      [3],
    ],
    [
      "array",
      S.Array(S.String).pipe(S.minItems(1), S.maxItems(2)),
      { type: "array", items: string, minItems: 1, maxItems: 2 },
      [["a"]],
      [[], ["a", "b", "c"], [1], [null], "a"],
    ],
    ["nonEmptyArray", S.NonEmptyArray(Port), { type: "array", items: port, minItems: 1 }, [[{ port: 1 }]], [[], [{}]]],
    [
      "set",
      S.Array(S.String).pipe(C.extensions({ listType: "set" })),
      { type: "array", items: string, "x-kubernetes-list-type": "set" },
      [["a", "b"]],
      [["a", "b", "a"]],
    ],
    [
      "mapList",
      S.Array(S.Struct({ port: S.Int, protocol: S.optionalWith(S.String, { default: () => "TCP" }) })).pipe(
        C.extensions({ listType: "map", listMapKeys: ["port", "protocol"] }),
      ),
      undefined,
      [
        [
          { port: 1, protocol: "TCP" },
          { port: 1, protocol: "UDP" },
        ],
      ],
      [[{ port: 1 }, { port: 1, protocol: "TCP" }]],
    ],
    [
      "recordOfOpenObjects",
      S.Record({ key: S.String, value: S.Record({ key: S.String, value: S.Unknown }) }),
      { type: "object", additionalProperties: { type: "object", [PRESERVE]: true } },
      [{ a: { anything: [1] } }],
      [{ a: 1 }],
    ],
    [
      "record",
      S.Record({ key: S.String, value: S.Int }),
      { type: "object", additionalProperties: { type: "integer", ...safe } },
      [{}, JSON.parse('{"__proto__":1,"constructor":2}')],
      [{ a: "1" }, JSON.parse('{"__proto__":"1"}'), []],
    ],
    [
      "atomicRecord",
      S.Record({ key: S.String, value: S.String }).pipe(C.extensions({ mapType: "atomic" })),
      { type: "object", additionalProperties: string, "x-kubernetes-map-type": "atomic" },
      [{ a: "b" }],
      [{ a: 1 }],
    ],
    ["anyObject", C.PreserveUnknown, { type: "object", [PRESERVE]: true }, [{ a: [{ b: null }], c: null }], ["a", []]],
    ["anyValue", S.Unknown, { [PRESERVE]: true, nullable: true }, [null, 1, [{ a: 1 }]], []],
    [
      "openStruct",
      Port.pipe(C.extensions({ preserveUnknownFields: true })),
      { ...port, [PRESERVE]: true },
      [{ port: 1, more: { a: 1 } }],
      [{ more: 1 }],
    ],
    [
      "embedded",
      C.PreserveUnknown.pipe(C.extensions({ embeddedResource: true })),
      { type: "object", [PRESERVE]: true, "x-kubernetes-embedded-resource": true },
      [{ apiVersion: "v1", kind: "Pod" }],
      [1],
    ],
    ["emptyStruct", S.Struct({}), { type: "object" }, [{}], []],
    [
      "sharedIdentifier",
      S.Struct({ a: Port, b: S.suspend(() => Port) }),
      object({ a: port, b: port }, ["a", "b"]),
      [{ a: { port: 1 }, b: { port: 2 } }],
      [{ a: { port: 1 }, b: {} }],
    ],
    ["undefinedOr", S.Struct({ a: S.UndefinedOr(S.String) }), object({ a: string }), [{ a: "a" }], [{ a: 1 }]],
    [
      "renamed",
      S.Struct({ name: S.propertySignature(S.String).pipe(S.fromKey("display-name")) }),
      object({ "display-name": string }, ["display-name"]),
      [{ "display-name": "a" }],
      [{ name: "a" }],
    ],
    [
      "schemaClass",
      Owner,
      { ...object({ name: { type: "string", minLength: 1 } }, ["name"]), description: "Who to call" },
      [{ name: "a" }],
      [{ name: "" }, {}],
    ],
    [
      "conditions",
      C.Conditions,
      undefined,
      [
        [],
        [ready, { ...ready, type: "t".repeat(316), status: "Unknown", reason: "a,b:c_", observedGeneration: 0 }],
        [{ ...ready, reason: "r".repeat(1024), message: "😀".repeat(32768) }],
      ],
      [
        [ready, { ...ready, status: "False" }],
        ...[
          { status: "Maybe" },
          { type: "" },
          { type: "t".repeat(317) },
          { message: undefined },
          { message: "m".repeat(32769) },
          { lastTransitionTime: "2025-01-02" },
          { observedGeneration: -1 },
        ].map((change) => [{ ...ready, ...change }]),
        ...["", "1a", "a b", "a,", "a:", "r".repeat(1025)].map((reason) => [{ ...ready, reason }]),
      ],
    ],
  ]
  return rows.map(([name, schema, structural, good, bad]) => ({ name, schema, structural, good, bad }))
}
