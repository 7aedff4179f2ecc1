import { expect, it } from "@effect/vitest"
import { changedFields, changedPaths } from "../../src/model/changedPaths.js"

it.each([
  ["a value", { data: { password: "a", user: "u" } }, { data: { password: "b", user: "u" } }, ["data.password"]],
  ["the fields of a new mapping", {}, { data: { a: "1", b: "2" } }, ["data.a", "data.b"]],
  ["the fields of a removed one", { data: { a: "1" } }, {}, ["data.a"]],
  ["an empty mapping", {}, { emptyDir: {} }, ["emptyDir"]],
  ["an item by its index", { env: [{ name: "A", value: "1" }] }, { env: [{ name: "A" }] }, ["env[0].value"]],
  ["a new item as a whole", { env: [] }, { env: [{ name: "A" }] }, ["env[0]"]],
  ["a key with dots", { labels: {} }, { labels: { "a.io/b": "c" } }, ['labels["a.io/b"]']],
  ["a change of type", { a: { b: 1 } }, { a: null }, ["a"]],
  ["a key of Object.prototype", { a: {} }, { a: { constructor: "x" } }, ["a.constructor"]],
  ["a Date as one value", { a: new Date(0), b: new Date(0) }, { a: new Date(0), b: new Date(1) }, ["b"]],
  ["a new object", undefined, { metadata: { name: "a", resourceVersion: "1" } }, ["metadata.name"]],
  [
    "neither the version nor the managers",
    { metadata: { resourceVersion: "1", managedFields: [] }, spec: { resourceVersion: "1" } },
    { metadata: { resourceVersion: "2", managedFields: [{}] }, spec: { resourceVersion: "2" } },
    ["spec.resourceVersion"],
  ],
])("names %s", (_, before, after, paths) => {
  expect(changedPaths(before, after)).toEqual(paths)
})

it("does not look into a part that both states share", () => {
  const spec = new Proxy({}, { ownKeys: () => expect.unreachable() })
  expect(changedFields({ spec, list: [1] }, { spec, list: [2] })).toEqual([["list", 0]])
})

it("is bounded in number and in depth", () => {
  expect(changedPaths({ a: [] }, { a: Array(5000).fill(1) }, 3)).toEqual(["a[0]", "a[1]", "a[2]"])
  const nested = (leaf) => Array.from({ length: 50_000 }).reduce((inner) => ({ a: inner }), leaf)
  expect(changedFields(nested(1), nested(2))).toEqual([Array(32).fill("a")])
  expect(changedFields(nested(1), nested(1))).toEqual([])
})
