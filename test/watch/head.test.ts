import { Filter } from "effect-kube"
import { expect, it } from "vitest"
import { Head } from "../../src/watch/head.js"
import { readLine } from "../../src/watch/lines.js"
import { makeStore } from "../store/stage.js"
import { itemOptionsOf } from "./wiring.js"

const identity = { name: "a", generateName: "a-", namespace: "n", uid: "u", resourceVersion: "7" }
const pod = (metadata) => ({ kind: "Pod", apiVersion: "v1", metadata: { ...identity, ...metadata }, spec: {} })
const peek = (text) => {
  const head = Head.peek(text, 0)
  return (
    head?.finish(text) && [head.key, head.uidIn(text), head.version, head.fieldIn(text, "generation"), head.endIn(text)]
  )
}

it.each([
  ["the server's own order", pod({ generation: 3 })],
  ["a list's item, which has no kind", { metadata: pod({ generation: 3 }).metadata }],
  ["a field in between", { metadata: { name: "a", namespace: "n", selfLink: "/", ...identity, generation: 3 } }],
  ["the namespace last", { metadata: { name: "a", uid: "u", resourceVersion: "7", generation: 3, namespace: "n" } }],
  ["a decoy that looks like the usual start", { data: pod({ name: "b" }), ...pod({ generation: 3 }) }],
  ["a decoy in the generated name", pod({ generateName: '","namespace":"x","uid":"y', generation: 3 })],
  ["a great many strings in a row", pod({ finalizers: Array(1_000_000).fill("]}"), generation: 3 })],
  ["a great many escapes", pod({ annotations: { a: '\\"}'.repeat(1_000_000) }, generation: 3 })],
])("the identity, the generation and the end are found with %s", (_, object) => {
  const text = JSON.stringify(object)
  expect(peek(text)).toEqual(["n/a", "u", "7", "3", text.length])
})

it.each(["name", "namespace", "uid", "resourceVersion"])(
  "an escaped or empty %s is left to the full parse",
  (field) => {
    for (const value of ["a\\b", ""])
      expect(peek(JSON.stringify(pod({ [field]: value, generation: 3 })))).toBeUndefined()
  },
)

it.each([
  [{ generation: 3 }, { generation: 3 }, false],
  [{ generation: 3 }, { generation: 4 }, true],
  [{ generation: 3 }, { generation: 3, deletionTimestamp: "now" }, true],
  [{ generation: 3, deletionTimestamp: "now" }, { generation: 3, deletionTimestamp: "now" }, false],
  [{ generation: 2 ** 40 }, { generation: 2 ** 40 }, false],
  [{ generation: 2 ** 40 }, { generation: 2 ** 40 + 1 }, true],
  [{ generation: 0 }, { generation: 0 }, true],
  [{}, {}, true],
])("from text alone, %j to %j counts as a change of generation: %s", (before, after, expected) => {
  const { store } = makeStore({ decode: "lazy" })
  const verdicts = []
  for (const metadata of [before, { ...after, resourceVersion: "8" }]) {
    const line = JSON.stringify({ type: "MODIFIED", object: pod(metadata) })
    const event = { ...readLine(itemOptionsOf("lazy", false), line, () => false), inSnapshot: false }
    store.apply(event, (change) => verdicts.push(Filter.generationChanged(change)))
  }
  expect(verdicts).toEqual([true, expected])
})
