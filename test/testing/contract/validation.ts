import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds, Resource, Scale } from "effect-kube"
import { until } from "../../support/until.js"
import { DO_NOT_COMPILE, FAIL, HOLD, SUBJECT, VALUE } from "../custom/expressions.js"
import { merge, refusal } from "./stage.js"

const Definition = Kinds.CustomResourceDefinition
const string = { type: "string", maxLength: 20 }
const integer = { type: "integer" }
const object = (properties, more) => ({ type: "object", properties, ...more })
const list = (items, more) => ({ type: "array", items, maxItems: 10, ...more })
const set = (items) => list(items, { "x-kubernetes-list-type": "set" })
const keyed = (item) =>
  list({ ...item, required: ["name"] }, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] })
const ruled = (schema, ...rules) => ({
  ...schema,
  "x-kubernetes-validations": rules.map((rule) => (typeof rule === "string" ? { rule } : rule)),
})

const namesIn = ({ namespace }) => ({
  group: `${namespace}.example.com`,
  version: "v1",
  kind: "Gadget",
  plural: "gadgets",
})

const definitionOf = (stage, properties, subresources = { status: {} }) => {
  const { group, kind, plural } = namesIn(stage)
  const version = { name: "v1", served: true, storage: true, subresources }
  const versions = [{ ...version, schema: { openAPIV3Schema: object(properties) } }]
  return {
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: "Namespaced", names: { kind, plural }, versions },
  }
}

const define = (stage, properties, subresources) =>
  Effect.gen(function* () {
    const Gadget = Resource.make(namesIn(stage))
    yield* stage.client.apply(Definition, definitionOf(stage, properties, subresources))
    yield* until("gadgets are served", stage.client.list(Gadget))
    return Gadget
  })

const gadget = (spec, name = "a") => ({ metadata: { name }, spec })
const DRY = { dryRun: true }

/** Each cause's field and reason, in order. None if the write succeeds. */
const causesOf = (write) =>
  write.pipe(
    Effect.as([]),
    Effect.catchTag("Invalid", ({ code, causes }) => {
      expect(code).toBe(422)
      return Effect.succeed(causes.map(({ field, reason }) => `${field} ${reason.replace("FieldValue", "")}`).sort())
    }),
  )

/** The causes for which a definition with this spec is refused, by their paths from the spec's schema. */
const faultsOf = (stage, spec) =>
  Effect.map(causesOf(stage.client.create(Definition, definitionOf(stage, { spec }), DRY)), (causes) =>
    causes.map((cause) => cause.replace("spec.validation.openAPIV3Schema.properties[spec].", "")),
  )

const RULE = "x-kubernetes-validations[0]"

export const validation = {
  *"a custom resource must have its definition's types, required fields and bounds"(stage) {
    const Gadget = yield* define(stage, {
      spec: object(
        {
          name: { type: "string", minLength: 2, maxLength: 3, pattern: "^\\pL+\\z" },
          size: { type: "integer", minimum: 2, maximum: 8, exclusiveMaximum: true, multipleOf: 2 },
          colour: { type: "string", enum: ["red"] },
          since: { type: "string", format: "date-time" },
          port: { "x-kubernetes-int-or-string": true },
          notes: list({ type: "string", nullable: true }, { minItems: 1 }),
          counts: list(integer),
          limits: { type: "object", additionalProperties: integer },
        },
        { required: ["name"] },
      ),
    })
    const create = (spec) => causesOf(stage.client.create(Gadget, gadget({ name: "żół", ...spec }), DRY))
    expect(yield* create({ size: 6, colour: "red", since: "2024-02-29T00:00:00Z", port: "a", notes: [null] })).toEqual(
      [],
    )
    const misnamed = stage.client.create(Gadget, gadget({ name: "a" }, "A"))
    expect(yield* causesOf(misnamed)).toEqual(["metadata.name Invalid", "spec.name Invalid"])
    for (const [spec, cause] of [
      [{ name: null }, "spec.name Required"],
      [{ name: "a" }, "spec.name Invalid"],
      [{ name: "abcd" }, "spec.name TooLong"],
      [{ name: "ab\n" }, "spec.name Invalid"],
      [{ size: "2" }, "spec.size TypeInvalid"],
      [{ size: 0 }, "spec.size Invalid"],
      [{ size: 3 }, "spec.size Invalid"],
      [{ size: 8 }, "spec.size Invalid"],
      [{ colour: "blue" }, "spec.colour NotSupported"],
      [{ since: "2023-02-29T00:00:00Z" }, "spec.since TypeInvalid"],
      [{ port: true }, "spec.port TypeInvalid"],
      [{ notes: [] }, "spec.notes Invalid"],
      [{ counts: [1, null] }, "spec.counts[1] TypeInvalid"],
      [{ counts: Array(11).fill(1) }, "spec.counts TooMany"],
      [{ limits: { cpu: "1" } }, "spec.limits.cpu TypeInvalid"],
    ]) {
      expect(yield* create(spec), JSON.stringify(spec)).toEqual([cause])
    }
  },

  *"branches, list types and embedded resources are checked"(stage) {
    const Gadget = yield* define(stage, {
      spec: object({
        source: object({ git: string, url: string }, { oneOf: [{ required: ["git"] }, { required: ["url"] }] }),
        user: { ...string, not: { enum: ["root"] } },
        tags: set(string),
        parts: keyed(object({ name: string, size: integer })),
        template: object({ data: string }, { "x-kubernetes-embedded-resource": true }),
      }),
    })
    const create = (spec) => causesOf(stage.client.create(Gadget, gadget(spec), DRY))
    expect(yield* create({ source: {} })).toEqual(["<nil> Invalid", "spec.source.git Required"])
    expect(yield* create({ source: { git: "a", url: "b" } })).toEqual(["<nil> Invalid"])
    expect(yield* create({ user: "root" })).toEqual(["<nil> Invalid"])
    expect(yield* create({ tags: ["a", "b", "a"] })).toEqual(["spec.tags[2] Duplicate"])
    expect(yield* create({ parts: [{ name: "a" }, { name: "a", size: 1 }] })).toEqual(["spec.parts[1] Duplicate"])
    expect(yield* create({ template: { apiVersion: "v1", metadata: { name: "a/b" } } })).toEqual([
      "spec.template.kind Required",
      "spec.template.metadata.name Invalid",
    ])
    const template = { apiVersion: "v1", kind: "Note", data: "a" }
    const stored = yield* stage.client.create(Gadget, gadget({ template: { ...template, undeclared: 1 } }))
    expect(stored.spec).toEqual({ template })
  },

  *"every kind of write is validated, the status and the scale too"(stage) {
    const { client } = stage
    const size = object({ size: { type: "integer", maximum: 5 } })
    const scale = { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" }
    const Gadget = yield* define(stage, { spec: size, status: size }, { status: {}, scale })
    const a = yield* client.create(Gadget, gadget({ size: 1 }))
    for (const write of [
      client.update(Gadget, { ...a, spec: { size: 6 } }),
      client.patch(Gadget, a, merge({ spec: { size: 6 } })),
      client.patch(Gadget, a, { type: "json", body: [{ op: "replace", path: "/spec/size", value: 6 }] }),
      client.apply(Gadget, gadget({ size: 6 }), { force: true }),
      client.apply(Gadget, gadget({ size: 6 }, "b")),
      Scale.set(Gadget, a, 6),
    ]) {
      expect(yield* causesOf(write)).toEqual(["spec.size Invalid"])
    }
    const status = client.patch(Gadget, a, merge({ status: { size: 6 } }), { subresource: "status" })
    expect(yield* causesOf(status)).toEqual(["status.size Invalid"])
    expect(yield* causesOf(client.patch(Gadget, a, merge({ spec: { size: -1 } })))).toEqual([".spec.size Invalid"])
    expect((yield* client.list(Gadget)).items).toEqual([a])
  },

  *"a rule sees the value, and on an update the one that it replaces"(stage) {
    const { client } = stage
    const part = ruled(object({ name: string, size: integer }), "self.size >= oldSelf.size")
    const Gadget = yield* define(stage, {
      spec: ruled(
        object({ min: integer, max: integer, engine: ruled(string, "self == oldSelf"), parts: keyed(part) }),
        {
          rule: "self.min <= self.max",
          message: "min is over max",
        },
      ),
    })
    const create = (spec) => client.create(Gadget, gadget(spec))
    expect((yield* Effect.flip(create({ min: 2, max: 1 }))).message).toContain("min is over max")
    expect(yield* causesOf(create({ min: 2 }))).toEqual(["spec Invalid"])
    const parts = (...sizes) => sizes.map(([name, size]) => ({ name, size }))
    const a = yield* create({ min: 1, max: 2, engine: "x", parts: parts(["a", 1], ["b", 5]) })
    const change = (spec) => causesOf(client.patch(Gadget, a, merge({ spec }), DRY))
    expect(yield* change({ engine: "y" })).toEqual(["spec.engine Invalid"])
    expect(yield* change({ engine: null, parts: parts(["c", 0], ["b", 5], ["a", 2]) })).toEqual([])
    expect(yield* change({ parts: parts(["b", 4], ["a", 9]) })).toEqual(["spec.parts[0] Invalid"])
  },

  *"an apply of an undeclared field, a wrong type, a null or a repeated key is refused"(stage) {
    const free = { type: "object", "x-kubernetes-preserve-unknown-fields": true }
    const Gadget = yield* define(stage, {
      spec: object({ size: integer, tags: set(string), pairs: set(list(string)), free }),
    })
    const apply = (spec, more) => stage.client.apply(Gadget, { ...gadget(spec), ...more })
    expect((yield* Effect.flip(apply({ sise: 1 }))).message).toContain(".spec.sise: field not declared in schema")
    expect(yield* refusal(apply({}, { data: {} }))).toBe("ServerError 500")
    expect(yield* refusal(apply({}, { metadata: { name: "a", lables: { a: "b" } } }))).toBe("ServerError 500")
    expect(yield* refusal(apply({ size: "1" }))).toBe("ServerError 500")
    expect(yield* refusal(apply({ tags: ["a", "a"] }))).toBe("ServerError 500")
    expect(yield* refusal(apply({ pairs: [["a", "b"]] }))).toBe("ServerError 500")
    expect(yield* causesOf(apply({ size: null }))).toEqual(["spec.size TypeInvalid"])
    expect((yield* apply({ free: { any: 1 } })).spec).toEqual({ free: { any: 1 } })
  },

  *"a definition that is not structural, or whose default is invalid, is refused"(stage) {
    for (const [spec, ...faults] of [
      [object({ a: {} }), "properties[a].type Required"],
      [{ type: "array" }, "items Required"],
      [{ type: "string", anyOf: [{ type: "string" }] }, "anyOf[0].type Forbidden"],
      [object({ a: string }, { additionalProperties: string }), "additionalProperties Forbidden"],
      [list(string, { uniqueItems: true }), "uniqueItems Forbidden"],
      [{ type: "string", pattern: "(?!a)" }, "pattern Invalid"],
      [
        { ...keyed(object({ name: string })), items: object({ name: string }) },
        "items.properties[name].default Required",
      ],
      [{ type: "integer", minimum: 1, default: 0 }, "default Invalid"],
      [object({ a: string }, { default: { b: 1 } }), "default Invalid"],
      [ruled({ type: "integer", default: 0 }, "self > 0"), "default Invalid"],
    ]) {
      expect(yield* faultsOf(stage, spec), JSON.stringify(spec)).toEqual(faults)
    }
    const mistyped = definitionOf(stage, { spec: { type: "string", required: true } })
    expect(yield* refusal(stage.client.create(Definition, mistyped))).toBe("Invalid 400")
  },

  *"a definition whose rule does not compile is refused"(stage) {
    for (const rule of ["self.size >", "self.sise > 0", "self.size", "self.size == 'a'", "self.size.shout()"]) {
      expect(yield* faultsOf(stage, ruled(object({ size: integer }), rule)), rule).toEqual([`${RULE}.rule Invalid`])
    }
    expect(yield* faultsOf(stage, list(ruled(integer, "self == oldSelf")))).toEqual([`items.${RULE}.rule Invalid`])
  },
}

/** These need a server of 1.34 or later. */
export const recentValidation = {
  *"a rule can choose its cause's field, reason and message"(stage) {
    const Gadget = yield* define(stage, {
      spec: ruled(
        object({ size: integer, name: string, labels: { type: "object", additionalProperties: string } }),
        { rule: "self.size < 5", fieldPath: ".size", messageExpression: "'%d is too many'.format([self.size])" },
        {
          rule: "self.size < 6",
          fieldPath: ".labels['a.b']",
          reason: "FieldValueForbidden",
          message: "fixed",
          messageExpression: "self.name",
        },
      ),
    })
    const create = (spec) => stage.client.create(Gadget, gadget(spec))
    expect((yield* Effect.flip(create({ size: 7 }))).causes).toEqual([
      { field: "spec.size", reason: "FieldValueInvalid", message: expect.stringMatching(/7 is too many$/) },
      { field: "spec.labels[a.b]", reason: "FieldValueForbidden", message: expect.stringMatching(/fixed$/) },
    ])
    // No rule runs on a value of the wrong type.
    expect(yield* causesOf(create({ size: 7, name: 1 }))).toEqual(["<nil> Invalid", "spec.name TypeInvalid"])
    for (const [keyword, value] of Object.entries({
      fieldPath: ".a",
      messageExpression: "self",
      optionalOldSelf: true,
    })) {
      const spec = ruled(integer, { rule: "self > 0", [keyword]: value })
      expect(yield* faultsOf(stage, spec)).toEqual([`${RULE}.${keyword} Invalid`])
    }
  },

  *"with optionalOldSelf, a transition rule also runs on a create"(stage) {
    const rule = { rule: "self <= oldSelf.orValue(0) + 1", optionalOldSelf: true }
    const Gadget = yield* define(stage, { spec: object({ step: ruled(integer, rule) }) })
    const apply = (step) => causesOf(stage.client.apply(Gadget, gadget({ step })))
    expect(yield* Effect.forEach([2, 1, 2, 4], apply)).toEqual([["spec.step Invalid"], [], [], ["spec.step Invalid"]])
  },

  *"what a stricter definition refuses may stay for as long as it does not change"(stage) {
    const { client } = stage
    const specOf = (size, name) => object({ size, name, note: string, parts: keyed(object({ name: string, size })) })
    const loose = specOf(integer, string)
    const Gadget = yield* define(stage, { spec: object({ ...loose.properties, dropped: string }) })
    const parts = [{ name: "a", size: 9 }, { name: "b" }]
    const a = yield* client.create(Gadget, gadget({ size: 9, name: "root", parts, dropped: "a" }))
    yield* define(stage, { spec: specOf({ ...integer, maximum: 5 }, ruled(string, "self != 'root'")) })
    yield* until("the definition is stricter", Effect.flip(client.create(Gadget, gadget(a.spec, "b"), DRY)))
    const change = (spec) => causesOf(client.patch(Gadget, a, merge({ spec }), DRY))
    expect(yield* change({ note: "new", parts: [{ name: "c" }, ...parts] })).toEqual([])
    expect(yield* change({ size: 8 })).toEqual(["spec.size Invalid"])
    expect(yield* change({ parts: [{ name: "b", size: 9 }] })).toEqual(["spec.parts[0].size Invalid"])
    expect((yield* client.get(Gadget, a)).spec).toEqual({ size: 9, name: "root", parts })
  },

  *"rules have the operators, macros and functions of Kubernetes' CEL"(stage) {
    const rules = [...HOLD, ...FAIL].map((rule, index) => ({ rule, message: `rule ${index}.` }))
    const Gadget = yield* define(stage, { spec: ruled(SUBJECT, ...rules) })
    const { causes } = yield* Effect.flip(stage.client.create(Gadget, gadget(VALUE)))
    const failed = rules.filter((rule) => causes.some(({ message }) => message.includes(rule.message)))
    expect(failed.map(({ rule }) => rule)).toEqual(FAIL)
  },

  *"a rule is checked against the types of the schema"(stage) {
    const faults = yield* faultsOf(stage, ruled(SUBJECT, ...DO_NOT_COMPILE))
    const passes = (_, index) => !faults.includes(`x-kubernetes-validations[${index}].rule Invalid`)
    expect(DO_NOT_COMPILE.filter(passes)).toEqual([])
  },
}
