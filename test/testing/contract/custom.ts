import { expect } from "@effect/vitest"
import { Effect, Either, Schema } from "effect"
import { Client, Crd, CustomResource, Kinds, Resource } from "effect-kube"
import { merge, refusal } from "./stage.js"

const string = { type: "string" }
const object = (properties) => ({ type: "object", properties })
const keyed = (key) => ({
  type: "array",
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": [key],
  items: { ...object({ [key]: string, value: string }), required: [key] },
})
const SCHEMA = object({
  spec: object({
    size: { type: "integer", default: 1 },
    colour: string,
    parts: keyed("name"),
    tags: { type: "array", items: string },
    free: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  }),
  status: object({ phase: string }),
})

/** Installs a resource in a group of the scenario's own. */
const install = ({ client, namespace }, { hasStatus = true, scope = "Namespaced" } = {}) => {
  const Widget = Resource.make({
    group: `${namespace}.example.com`,
    version: "v1",
    kind: "Widget",
    plural: "widgets",
    scope,
  })
  const definition = {
    shortNames: [],
    categories: [],
    printerColumns: [],
    hasStatus,
    hasConditions: () => false,
    schema: () => Either.right(SCHEMA),
  }
  return Effect.as(Effect.provideService(Crd.install({ ...Widget, definition }), Client, client), Widget)
}
const widget = (spec, more) => ({ metadata: { name: "a" }, spec, ...more })

export const custom = {
  *"a custom resource is defaulted, pruned, and sent with sorted keys"(stage) {
    const Widget = yield* install(stage)
    const a = yield* stage.client.create(
      Widget,
      widget({ unknown: 1, colour: null, tags: [], free: { b: null, a: {} } }),
    )
    expect(JSON.stringify(a.spec)).toBe('{"free":{"a":{},"b":null},"size":1,"tags":[]}')
    const list = yield* stage.raw({ verb: "list", resource: Widget })
    expect(Object.keys(list)).toEqual(["apiVersion", "items", "kind", "metadata"])
    expect(Object.keys(list.items[0])).toEqual(["apiVersion", "kind", "metadata", "spec"])
    expect(list.items).toEqual([a])
  },

  *"a custom resource takes no blind update and no strategic patch"(stage) {
    const { client } = stage
    const Widget = yield* install(stage, { scope: "Cluster" })
    const a = yield* client.create(Widget, widget({}))
    expect(a.metadata.namespace).toBeUndefined()
    expect(yield* refusal(client.update(Widget, widget({})))).toBe("Invalid 422 metadata.resourceVersion")
    expect(yield* refusal(client.patch(Widget, a, { type: "strategic", body: {} }))).toBe("Rejected 415")
    expect(yield* refusal(client.list(Widget, { fields: "spec.colour=red" }))).toBe("Invalid 400")
  },

  *"with a status subresource, status leaves the generation alone"(stage) {
    const { client } = stage
    const Widget = yield* install(stage)
    const a = yield* client.create(Widget, widget({}, { status: { phase: "Ignored" } }))
    expect([a.status, a.metadata.generation]).toEqual([undefined, 1])
    const change = merge({ metadata: { labels: { a: "b" } }, spec: { size: 2 }, status: { phase: "Done" } })
    const status = yield* client.patch(Widget, a, change, { subresource: "status" })
    expect([status.spec, status.status, status.metadata.labels]).toEqual([{ size: 1 }, { phase: "Done" }, undefined])
    expect(yield* client.patch(Widget, a, change, { subresource: "status" })).toEqual(status)
    expect([status.metadata.generation, (yield* client.patch(Widget, a, change)).metadata.generation]).toEqual([1, 2])
  },

  *"without one, status is ordinary content"(stage) {
    const { client } = stage
    const Widget = yield* install(stage, { hasStatus: false })
    const a = yield* client.create(Widget, widget({}))
    const done = merge({ status: { phase: "Done" } })
    expect(yield* refusal(client.patch(Widget, a, done, { subresource: "status" }))).toBe("NotFound 404")
    expect(yield* client.patch(Widget, a, done)).toMatchObject({
      metadata: { generation: 2 },
      status: { phase: "Done" },
    })
  },

  *"an apply follows the schema's list types"(stage) {
    const Widget = yield* install(stage)
    const apply = (fieldManager, spec) => stage.client.apply(Widget, widget(spec), { fieldManager })
    const first = yield* apply("one", { size: 5, tags: ["a"], parts: [{ name: "x" }], free: { a: { b: 1 } } })
    expect(first.metadata.managedFields[0].fieldsV1["f:spec"]).toEqual({
      "f:size": {},
      "f:tags": {},
      "f:parts": { 'k:{"name":"x"}': { ".": {}, "f:name": {} } },
      "f:free": { "f:a": { ".": {}, "f:b": {} } },
    })
    expect(yield* refusal(apply("two", { tags: ["b"] }))).toBe("Conflict 409 .spec.tags")
    expect((yield* apply("two", { parts: [{ name: "y" }] })).spec.parts).toEqual([{ name: "x" }, { name: "y" }])
    expect((yield* apply("one", { colour: "red" })).spec).toEqual({ size: 1, colour: "red", parts: [{ name: "y" }] })
  },

  *"a Schema keeps the fields that it does not mention, and reports an object that it refuses"(stage) {
    const { client } = stage
    const Widget = yield* install(stage)
    const Small = CustomResource.make({ ...Widget, spec: Schema.Struct({ size: Schema.Literal(1, 2) }) })
    const a = yield* client.get(Small, yield* client.create(Widget, widget({ colour: "red" })))
    const updated = yield* client.update(Small, { ...a, spec: { ...a.spec, size: 2 } })
    expect(updated.spec).toEqual({ size: 2, colour: "red" })
    yield* client.patch(Widget, a, merge({ spec: { size: 3 } }))
    expect(yield* Effect.flip(client.get(Small, a))).toMatchObject({ _tag: "DecodeError", key: `${stage.namespace}/a` })
  },

  *"deleting a definition deletes its objects and ends its watches"(stage) {
    const { client } = stage
    const Widget = yield* install(stage)
    const events = yield* stage.watchFrom(Widget, yield* client.create(Widget, widget({})))
    yield* client.delete(Kinds.CustomResourceDefinition, { name: `widgets.${Widget.group}` })
    expect(yield* events.take(2)).toMatchObject([{ type: "DELETED" }, { type: "the end" }])
  },
}
