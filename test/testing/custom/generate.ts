// Seeded schemas, and values that mostly fit them.
import { isRecord } from "../../../src/internal/json.js"

const WORDS = ["", "a", "b", "ab", "abc", "A-1", "żó🙂", "10", "a.b", "1Gi", "https://a.example/b", "192.0.2.1"]
const NAMES = ["a", "b", "c", "size", "namespace", "x-y", "k.l"]
const SPELLED = { namespace: "__namespace__", "x-y": "x__dash__y", "k.l": "k__dot__l" }
const PATTERNS = ["^[a-z]*$", "^a", "\\d", "^.{0,3}$", "(?i)^[[:alpha:]]", "^\\pL+\\z", "b|0"]
const FORMATS = {
  "date-time": ["2024-02-29T12:00:00Z", "2025-01-01T00:00:00.5+01:00", "2023-02-29T12:00:00Z", "2024-01-01"],
  date: ["2024-02-29", "1999-12-31", "2024-13-01", "24-01-01"],
  duration: ["90s", "1h30m", "3 days", "0", "1", "soon"],
  byte: ["aGk=", "YWJj", "aGk", "", "a-_b"],
  uuid: ["123e4567-e89b-12d3-a456-426614174000", "123E4567E89B12D3A456426614174000", "123e4567"],
  uuid4: [
    "123e4567-e89b-42d3-a456-426614174000",
    "123e4567-e89b-42d3-b456-426614174000",
    "123e4567-e89b-42d3-c456-426614174000",
  ],
  ipv4: ["192.0.2.1", "192.0.02.1", "192.0.2.256", "::1", "::ffff:192.0.2.1"],
  ipv6: ["2001:db8::1", "::", "192.0.2.1", "1::2::3", "::ffff:192.0.2.1", "fe80::1%a"],
  cidr: ["192.0.2.0/24", "2001:db8::/32", "192.0.2.0/33", "192.0.2.0", "192.0.02.0/024"],
  hostname: ["a.example", "a-b", "ab-c", "a.b1", "-a.example", "a..example"],
  uri: ["https://a.example/b?c#d", "/a", "a/b", "mailto:a", "http://a b/", "http://a:b/", "/%zz"],
  email: ["a@b.example", "A <a@b>", "a", "a@", "a b@c"],
  mac: ["00:00:5e:00:53:01", "0000.5e00.5301", "00:00:5e:00:53", "00:00-5e:00:53:01"],
  isbn: ["0321751043", "978-0321751041", "0321751044"],
  creditcard: ["4111 1111 1111 1111", "4111111111111111", "4111111111111112"],
  ssn: ["000-00-0000", "000 00 0000", "000000000"],
  hexcolor: ["#fff", "A0B1C2", "#ffff"],
  rgbcolor: ["rgb(0, 10,255)", "rgb(1,2,3)", "rgb(1,2,256)"],
  bsonobjectid: ["507f1f77bcf86cd799439011", "507F1F77BCF86CD799439011", "507f"],
  "k8s-short-name": ["a-1", "1a", "a.b", "A"],
  "k8s-long-name": ["a.b", "a", "a_b"],
  unheard: ["a", "b"],
}
const TYPED_FORMATS = ["date-time", "date", "duration", "byte"]
const STRAYS = [null, "a", 1, 1.5, true, [], ["a"], {}, { z: 1 }]

const RULES = {
  string: [
    "self.size() < 4",
    "self != 'ab'",
    "!self.startsWith('A')",
    "self.matches('^[^.]*$')",
    "self.lowerAscii() == self",
    "!isQuantity(self) || quantity(self).isLessThan(quantity('1G'))",
    "!isURL(self) && !isIP(self)",
    "self.find('[0-9]+') != '10'",
  ],
  integer: ["self != 3", "self % 2 == 0 || self < 5", "12 / self > 1", "self in [1, 2, 3, 4, 6]"],
  number: ["self * 2.0 != 3.0", "self < 6"],
  boolean: ["self"],
  array: [
    "self.size() != 2",
    "self.all(a, self.exists_one(b, a == b))",
    "size(self) == 0 || self[0] == self[size(self) - 1]",
  ],
  map: ["!('b' in self)", "self.all(key, key.size() < 5)", "self.size() != 2"],
  either: ["type(self) == int ? self < 5 : self != 'a'", "self != 2"],
  duration: ["self < duration('1h')"],
  "date-time": ["self.getFullYear() < 2025"],
  date: ["self > timestamp('2000-01-01T00:00:00Z')"],
  byte: ["size(self) < 3"],
}
const GROWS = { integer: "self >= oldSelf", string: "self.startsWith(oldSelf)", array: "oldSelf.all(a, a in self)" }

const kindOf = (schema) => {
  if (schema["x-kubernetes-int-or-string"]) return "either"
  if (TYPED_FORMATS.includes(schema.format)) return schema.format
  return schema.additionalProperties ? "map" : schema.type
}

/**
 * A real server compares an object's fields in random order, so a value of the wrong type may or may not hide a
 * difference. A schema therefore either has rules on lists and objects, or is given stored objects with such values.
 */
export const generator = (dice) => {
  const rulesOnContainers = dice.chance(0.75)
  let keepsTypes = false
  const maybe = (chance, make) => (dice.chance(chance) ? make() : {})
  const some = (choices, least, most) => dice.shuffle(choices).slice(0, dice.between(least, most))

  const objectRules = ({ properties = {} }) => {
    const fields = Object.keys(properties).filter((name) => properties[name].type)
    const [a, b = a] = some(fields, 2, 2).map((name) => SPELLED[name] ?? name)
    if (!a) return ["true"]
    return [`!has(self.${a}) || has(self.${b})`, `self.${a} == self.${a}`, `self.?${a}.hasValue() || !has(self.${b})`]
  }

  const rule = (schema, correlated) => {
    const kind = kindOf(schema)
    const field = dice.pick(Object.keys(schema.properties ?? {}))
    const transitions = [
      { rule: "self == oldSelf" },
      { rule: GROWS[kind] ?? "self != oldSelf" },
      { rule: "!oldSelf.hasValue() || oldSelf.value() == self", optionalOldSelf: true },
    ]
    const chosen =
      correlated && dice.chance(0.3) ? dice.pick(transitions) : { rule: dice.pick(RULES[kind] ?? objectRules(schema)) }
    return {
      ...chosen,
      ...maybe(0.3, () => ({ message: "not so" })),
      ...maybe(0.2, () => ({ reason: `FieldValue${dice.pick(["Invalid", "Forbidden", "Required", "Duplicate"])}` })),
      ...maybe(field ? 0.4 : 0, () => ({ fieldPath: `['${field}']` })),
      ...maybe(kind === "map" ? 0.4 : 0, () => ({ fieldPath: ".b" })),
    }
  }

  const bounds = (step) => ({
    ...maybe(0.3, () => ({ minimum: dice.between(0, 2) * step, exclusiveMinimum: dice.chance(0.3) })),
    ...maybe(0.3, () => ({ maximum: dice.between(4, 9) + step, exclusiveMaximum: dice.chance(0.3) })),
    ...maybe(0.1, () => ({ multipleOf: dice.pick([2, step]) })),
  })
  const branches = (make) =>
    maybe(0.12, () => {
      const keyword = dice.pick(["allOf", "anyOf", "oneOf", "not"])
      return { [keyword]: keyword === "not" ? make() : [make(), make()] }
    })

  const SCALARS = [
    () => ({
      type: "string",
      maxLength: dice.pick([3, 30, 30]),
      ...maybe(0.2, () => ({ minLength: dice.between(1, 2) })),
      ...maybe(0.25, () => ({ pattern: dice.pick(PATTERNS) })),
      ...branches(() => dice.pick([{ pattern: dice.pick(PATTERNS) }, { maxLength: 2 }, { format: "ipv4" }])),
    }),
    () => ({ type: "string", maxLength: 30, enum: some(WORDS, 1, 3) }),
    () => ({
      type: "string",
      maxLength: 40,
      format: dice.pick(dice.chance(0.3) ? TYPED_FORMATS : Object.keys(FORMATS)),
    }),
    () => ({ type: "integer", ...bounds(1), ...maybe(0.3, () => ({ format: "int32" })), ...branches(() => bounds(1)) }),
    () => ({ type: "integer", ...maybe(0.3, () => ({ enum: [1, 2, 4] })) }),
    () => ({ type: "number", ...bounds(dice.pick([0.5, 1.5])) }),
    () => ({ type: "boolean" }),
    () => ({
      "x-kubernetes-int-or-string": true,
      maxLength: 30,
      ...maybe(0.5, () => ({ anyOf: [{ type: "integer" }, { type: "string" }] })),
    }),
  ]

  const object = (depth, correlated, most = 3) => {
    const names = some(NAMES, 1, most)
    const properties = Object.fromEntries(names.map((name) => [name, field(depth + 1, correlated)]))
    const branch = () => {
      const name = dice.pick(names)
      return { required: [name], ...maybe(0.4, () => ({ properties: { [name]: { minimum: 2, minLength: 2 } } })) }
    }
    return {
      type: "object",
      properties,
      ...maybe(0.4, () => ({ required: some(names, 1, 2) })),
      ...maybe(0.1, () => ({ "x-kubernetes-preserve-unknown-fields": true })),
      ...maybe(0.1, () => ({ "x-kubernetes-map-type": "atomic" })),
      ...branches(branch),
    }
  }
  const list = (items, more) => ({
    type: "array",
    items,
    maxItems: dice.between(2, 5),
    ...maybe(0.2, () => ({ minItems: 1 })),
    ...more,
  })
  const CONTAINERS = [
    object,
    (depth) => list(schema(depth + 1, false)),
    () => list(dice.pick(SCALARS)(), { "x-kubernetes-list-type": "set" }),
    (depth, correlated) => {
      const { properties } = object(depth, correlated, 2)
      const keys = {
        id: { type: "string", maxLength: 30 },
        ...maybe(0.3, () => ({ n: { type: "integer", default: 1 } })),
      }
      const items = withRules({ type: "object", properties: { ...properties, ...keys }, required: ["id"] }, correlated)
      return list(items, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": Object.keys(keys) })
    },
    (depth, correlated) => ({
      type: "object",
      additionalProperties: schema(depth + 1, correlated),
      maxProperties: dice.between(2, 4),
      ...maybe(0.2, () => ({ minProperties: 1 })),
    }),
    (depth, correlated) => ({
      type: "object",
      "x-kubernetes-embedded-resource": true,
      ...(dice.chance(0.5)
        ? { "x-kubernetes-preserve-unknown-fields": true }
        : { properties: { spec: schema(depth + 1, correlated) } }),
    }),
  ]

  const withRules = (node, correlated) => ({
    ...node,
    ...maybe(rulesOnContainers || !["object", "array"].includes(node.type) ? 0.35 : 0, () => ({
      "x-kubernetes-validations": [rule(node, correlated)],
    })),
  })
  const schema = (depth, correlated) =>
    withRules(dice.pick(dice.chance(0.7 - 0.25 * depth) ? CONTAINERS : SCALARS)(depth, correlated), correlated)
  const field = (depth, correlated) => {
    if (dice.chance(0.04)) return { "x-kubernetes-preserve-unknown-fields": true }
    if (dice.chance(0.08)) return { type: "integer", minimum: 1, default: 2 }
    return { ...schema(depth, correlated), ...maybe(0.1, () => ({ nullable: true })) }
  }

  const word = (node) => {
    const choices = node.enum ?? FORMATS[node.format] ?? WORDS
    return dice.pick(dice.chance(0.7) ? choices.slice(0, node.format ? 2 : 5) : choices)
  }
  const embedded = (slips) => ({
    ...(!dice.chance(slips) && { apiVersion: dice.chance(slips) ? dice.pick(["", "a/b/c"]) : "v1" }),
    ...(!dice.chance(slips) && { kind: dice.chance(slips) ? dice.pick(["", "1st", "a.b"]) : "Pod" }),
    ...maybe(0.5, () => ({
      metadata: dice.chance(2 * slips)
        ? dice.pick([{ name: "a/b" }, { labels: { a: "-" } }, { namespace: "A" }])
        : { name: "A" },
    })),
  })

  /** `slips` is the chance, at each part, of a mistake in its structure. */
  const value = (node, slips) => {
    if ((!keepsTypes && dice.chance(slips)) || (!node.type && kindOf(node) !== "either")) return dice.pick(STRAYS)
    if (node.nullable && dice.chance(0.3)) return null
    const type = node.type ?? dice.pick(["integer", "string"])
    if (keepsTypes && TYPED_FORMATS.includes(node.format)) return dice.pick(FORMATS[node.format].slice(0, 2))
    if (type === "string") return dice.chance(slips) ? dice.pick(WORDS) : word(node)
    if (type === "integer") return dice.chance(slips) ? 2 ** 40 : dice.pick(node.enum ?? [0, 1, 2, 2, 3, 4, 4, 6, 10])
    if (type === "number") return dice.between(1, 12) / 2
    if (type === "boolean") return dice.chance(0.8)
    if (type === "array") return Array.from({ length: dice.pick([0, 1, 1, 2, 2, 3]) }, () => value(node.items, slips))
    const names = node.additionalProperties
      ? some(NAMES, 0, 3)
      : Object.keys(node.properties ?? {}).filter((name) =>
          dice.chance(node.required?.includes(name) ? 1 - slips : 0.7),
        )
    return {
      ...Object.fromEntries(
        names.map((name) => [name, value(node.additionalProperties ?? node.properties[name], slips)]),
      ),
      ...maybe(node.additionalProperties ? 0 : slips, () => ({ undeclared: dice.pick(STRAYS) })),
      ...(node["x-kubernetes-embedded-resource"] && embedded(slips)),
    }
  }

  /** A value that an older definition let in. */
  const storedValue = (node, slips) => {
    keepsTypes = rulesOnContainers
    const stored = value(node, slips)
    keepsTypes = false
    return stored
  }

  /** A value with one part changed, removed or moved. */
  const edited = (node, old, slips) => {
    if (Array.isArray(old) && node.items && old.length > 0 && dice.chance(0.8)) {
      const index = dice.between(0, old.length - 1)
      return dice.pick([
        () => old.toReversed(),
        () => [value(node.items, slips), ...old],
        () => old.toSpliced(index, 1),
        () => old.with(index, edited(node.items, old[index], slips)),
      ])()
    }
    const name = isRecord(old) && dice.pick(node.additionalProperties ? NAMES : Object.keys(node.properties ?? {}))
    if (!name || dice.chance(0.05)) return value(node, slips)
    const { [name]: before, ...rest } = old
    return dice.chance(0.1)
      ? rest
      : { ...rest, [name]: edited(node.additionalProperties ?? node.properties[name], before, slips) }
  }

  const root = () => ({
    type: "object",
    properties: { spec: withRules(object(-1, true, 4), true), status: withRules(object(0, true), true) },
    ...maybe(0.2, () => ({ required: ["spec"] })),
    ...maybe(0.2, () => ({
      "x-kubernetes-validations": [
        { rule: dice.pick(["self.metadata.name != 'b'", "has(self.spec) || !has(self.status)"]) },
      ],
    })),
  })

  const MISTAKES = [
    { type: undefined },
    { items: { type: "text" } },
    { type: "array" },
    { type: "object" },
    { default: 1 },
    { default: "ab" },
    { default: { z: 1 } },
    { default: {} },
    { default: [] },
    { nullable: true },
    { pattern: "(?<=a)b" },
    { uniqueItems: true },
    { $ref: "#/a" },
    { required: [] },
    { additionalProperties: false },
    { additionalProperties: true },
    { anyOf: [{ type: "string" }] },
    { oneOf: [{ properties: { z: { minimum: 1 } } }] },
    { not: { description: "a", default: 1 } },
    { "x-kubernetes-list-type": "map" },
    { "x-kubernetes-list-type": "set" },
    { "x-kubernetes-list-type": "atomic" },
    { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a"] },
    { "x-kubernetes-map-type": "whole" },
    { "x-kubernetes-embedded-resource": true },
    { "x-kubernetes-preserve-unknown-fields": false },
    ...[
      { rule: "self >" },
      { rule: "self.size() > 0" },
      { rule: "self > 0" },
      { rule: "has(self.a)" },
      { rule: "self" },
      { rule: "self == oldSelf" },
      { rule: " " },
      { rule: "true", optionalOldSelf: true },
      { rule: "true", fieldPath: ".a" },
      { rule: "true", reason: "Because" },
      { rule: "true", message: "a\nb" },
      { rule: "true", messageExpression: "self" },
    ].map((it) => ({ "x-kubernetes-validations": [it] })),
  ]

  /** A schema with keywords added to one node, which mostly makes it invalid. */
  const spoiled = (node, depth = 0) => {
    const name = dice.pick(Object.keys(node.properties ?? {}))
    const below = ["items", "additionalProperties"].find((keyword) => node[keyword])
    if (dice.chance(depth === 0 ? 0.1 : 0.3) || !(name || below)) return { ...node, ...dice.pick(MISTAKES) }
    if (below) return { ...node, [below]: spoiled(node[below], depth + 1) }
    return { ...node, properties: { ...node.properties, [name]: spoiled(node.properties[name], depth + 1) } }
  }

  return { root, value, storedValue, edited, spoiled }
}
