import { expect, it } from "vitest"
import { Head } from "../../src/watch/head.js"

const identity = { name: "a", generateName: "a-", namespace: "n", uid: "u", resourceVersion: "7" }
const pod = (metadata) => ({ kind: "Pod", apiVersion: "v1", metadata: { ...identity, ...metadata }, spec: {} })
const peek = (text) => {
  const head = Head.peek(text, 0)
  return head?.finish(text) && [head.key, head.uidIn(text), head.version, head.endIn(text)]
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
])("the identity and the end are found with %s", (_, object) => {
  const text = JSON.stringify(object)
  expect(peek(text)).toEqual(["n/a", "u", "7", text.length])
})

it.each(["name", "namespace", "uid", "resourceVersion"])(
  "an escaped or empty %s is left to the full parse",
  (field) => {
    for (const value of ["a\\b", ""])
      expect(peek(JSON.stringify(pod({ [field]: value, generation: 3 })))).toBeUndefined()
  },
)
