import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { ConfigMap, Deployment, deployment, merge, named, refusal } from "./stage.js"

const json = (...body) => ({ type: "json", body })
const images = (object) => object.spec.template.spec.containers.map(({ name, image }) => `${name}=${image}`)
const withContainers = (containers) => ({ spec: { template: { spec: { containers } } } })

export const patches = {
  *"a merge patch sets fields, removes those that are null, and replaces lists"({ client }) {
    const a = yield* client.create(ConfigMap, named("a", { finalizers: ["a.io/x"] }, { x: "1", y: "1", z: "1" }))
    const body = { metadata: { finalizers: ["a.io/y"] }, data: { x: "2", y: null } }
    const { data, metadata } = yield* client.patch(ConfigMap, a, merge(body))
    expect([data, metadata.finalizers]).toEqual([{ x: "2", z: "1" }, ["a.io/y"]])
  },

  *"a JSON Patch runs its operations in order"({ client }) {
    const a = yield* client.create(ConfigMap, named("a", { finalizers: ["a.io/x"] }, { x: "1", y: "2", z: "3" }))
    const patch = json(
      { op: "test", path: "/data", value: { z: "3", y: "2", x: "1" } },
      { op: "test", path: "/metadata/labels", value: null },
      { op: "add", path: "/metadata/labels", value: {} },
      { op: "add", path: "/metadata/labels/a.io~1b", value: "c" },
      { op: "add", path: "/metadata/finalizers/-", value: "a.io/y" },
      { op: "copy", from: "/data/x", path: "/data/constructor" },
      { op: "move", from: "/data/y", path: "/data/moved" },
      { op: "replace", path: "/data/x", value: "9" },
      { op: "remove", path: "/data/z" },
    )
    const { data, metadata } = yield* client.patch(ConfigMap, a, patch)
    expect(Object.entries(data).sort().join(" ")).toBe("constructor,1 moved,2 x,9")
    expect(metadata).toMatchObject({ labels: { "a.io/b": "c" }, finalizers: ["a.io/x", "a.io/y"] })
  },

  *"a JSON Patch that cannot be applied is invalid, and changes nothing"({ client }) {
    const a = yield* client.create(ConfigMap, named("a", { finalizers: ["a.io/x"] }))
    for (const bad of [
      { op: "test", path: "/data/k", value: "other" },
      { op: "remove", path: "/data/toString" },
      { op: "add", path: "/metadata/labels/a", value: "b" },
      { op: "add", path: "/metadata/finalizers/5", value: "a.io/y" },
      { op: "remove", path: "/metadata/finalizers/5" },
    ]) {
      const patch = json({ op: "add", path: "/data/new", value: "1" }, bad)
      expect(yield* refusal(client.patch(ConfigMap, a, patch)), JSON.stringify(bad)).toBe("Invalid 422")
    }
    expect(yield* client.get(ConfigMap, a)).toEqual(a)
  },

  *"a strategic patch merges lists by key, and obeys directives"({ client }) {
    const web = yield* client.create(Deployment, deployment("web"))
    const patch = (body) => client.patch(Deployment, web, { type: "strategic", body })
    const after = (...containers) => Effect.map(patch(withContainers(containers)), images)
    expect(yield* after({ name: "log", image: "log:1" })).toEqual(["log=log:1", "web=web:1"])
    expect(yield* after({ name: "web", image: "web:2" })).toEqual(["log=log:1", "web=web:2"])
    expect(yield* after({ name: "log", $patch: "delete" })).toEqual(["web=web:2"])
    expect(yield* after({ name: "new", image: "new:1" }, { $patch: "replace" })).toEqual(["new=new:1"])
    yield* patch({ metadata: { finalizers: ["a.io/x", "a.io/y"] } })
    const { metadata } = yield* patch({ metadata: { "$deleteFromPrimitiveList/finalizers": ["a.io/x"] } })
    expect(metadata.finalizers).toEqual(["a.io/y"])
  },
}

const owners = ({ metadata }) =>
  Object.fromEntries(
    metadata.managedFields.map(({ manager, operation, subresource, fieldsV1 }) => [
      [manager, operation, subresource].filter(Boolean).join(" "),
      fieldsV1,
    ]),
  )
const as = (fieldManager, more) => ({ fieldManager, ...more })
const keys = (...names) => ({
  "f:data": Object.fromEntries(names.map((name) => [name === "." ? "." : `f:${name}`, {}])),
})

export const applies = {
  *"an apply creates, and removes what its manager no longer sets"({ client }) {
    const first = yield* client.apply(ConfigMap, named("a", { labels: { a: "b" } }, { x: "1", y: "1" }), as("one"))
    expect(owners(first)).toEqual({ "one Apply": { ...keys("x", "y"), "f:metadata": { "f:labels": { "f:a": {} } } } })
    const second = yield* client.apply(ConfigMap, named("a", {}, { x: "2" }), as("one"))
    expect([second.data, second.metadata.labels]).toEqual([{ x: "2" }, undefined])
    expect(owners(second)).toEqual({ "one Apply": keys("x") })
  },

  *"changing another manager's field conflicts, and force takes it over"({ client }) {
    yield* client.apply(ConfigMap, named("a", {}, { x: "1", y: "1" }), as("one"))
    const rival = named("a", {}, { x: "2" })
    expect(yield* Effect.flip(client.apply(ConfigMap, rival, as("two")))).toMatchObject({
      _tag: "Conflict",
      causes: [{ reason: "FieldManagerConflict", field: ".data.x", message: 'conflict with "one"' }],
    })
    const forced = yield* client.apply(ConfigMap, rival, as("two", { force: true }))
    expect(forced.data).toEqual({ x: "2", y: "1" })
    expect(owners(forced)).toEqual({ "one Apply": keys("y"), "two Apply": keys("x") })
  },

  *"a field that two managers set alike stays until both let go"({ client }) {
    yield* client.apply(ConfigMap, named("a"), as("one"))
    const shared = yield* client.apply(ConfigMap, named("a"), as("two"))
    expect(owners(shared)).toEqual({ "one Apply": keys("k"), "two Apply": keys("k") })
    expect((yield* client.apply(ConfigMap, { metadata: { name: "a" } }, as("one"))).data).toEqual({ k: "1" })
    expect((yield* client.apply(ConfigMap, { metadata: { name: "a" } }, as("two"))).data).toBeUndefined()
  },

  *"any other write takes over what it changes, without a conflict"({ client }) {
    const a = yield* client.create(ConfigMap, named("a", {}, { x: "1" }), as("maker"))
    expect(owners(a)).toEqual({ "maker Update": keys(".", "x") })
    yield* client.apply(ConfigMap, named("a", {}, { y: "1", z: "1" }), as("one"))
    const patched = yield* client.patch(ConfigMap, a, merge({ data: { x: null, y: "2" } }), as("editor"))
    expect(owners(patched)).toEqual({ "maker Update": keys(), "one Apply": keys("z"), "editor Update": keys("y") })
    expect(yield* refusal(client.apply(ConfigMap, named("a", {}, { y: "1" }), as("one")))).toBe("Conflict 409 .data.y")
  },

  *"managers own the items of a keyed list one by one"({ client }) {
    const web = { name: "web", image: "web:1", ports: [{ containerPort: 80 }], args: ["a"] }
    const first = yield* client.apply(Deployment, deployment("web", {}, [web]), as("one"))
    const ports = { 'k:{"containerPort":80,"protocol":"TCP"}': { ".": {}, "f:containerPort": {} } }
    const container = { ".": {}, "f:name": {}, "f:image": {}, "f:args": {}, "f:ports": ports }
    expect(owners(first)["one Apply"]["f:spec"]).toEqual({
      "f:selector": {},
      "f:template": {
        "f:metadata": { "f:labels": { "f:app": {} } },
        "f:spec": { "f:containers": { 'k:{"name":"web"}': container } },
      },
    })
    expect(yield* client.apply(Deployment, deployment("web", {}, [web]), as("one"))).toEqual(first)
    const second = (...list) =>
      client.apply(Deployment, { metadata: { name: "web" }, ...withContainers(list) }, as("two"))
    expect(images(yield* second({ name: "log", image: "log:1" }))).toEqual(["web=web:1", "log=log:1"])
    expect(yield* refusal(second({ name: "web", image: "web:2" }))).toBe(
      'Conflict 409 .spec.template.spec.containers[name="web"].image',
    )
    expect(images(yield* second({ name: "other", image: "other:1" }))).toEqual(["web=web:1", "other=other:1"])
  },

  *"status is applied apart from the rest, condition by condition"({ client }) {
    yield* client.apply(Deployment, deployment("web", { replicas: 1 }), as("one"))
    const set = (name, manager, type) =>
      client.apply(
        Deployment,
        { metadata: { name }, spec: { replicas: 5 }, status: { conditions: [{ type, status: "True" }] } },
        as(manager, { subresource: "status" }),
      )
    yield* set("web", "one", "A")
    yield* set("web", "two", "B")
    const last = yield* set("web", "one", "C")
    expect([last.spec.replicas, ...last.status.conditions.map(({ type }) => type)]).toEqual([1, "B", "C"])
    expect(owners(last)["one Apply status"]).toEqual({
      "f:status": { "f:conditions": { 'k:{"type":"C"}': { ".": {}, "f:status": {}, "f:type": {} } } },
    })
    expect(yield* refusal(set("missing", "one", "A"))).toBe("NotFound 404")
  },

  *"an object that was read cannot be applied as it is"({ client }) {
    expect(yield* refusal(client.apply(ConfigMap, yield* client.create(ConfigMap, named("a"))))).toBe("Invalid 400")
  },
}
