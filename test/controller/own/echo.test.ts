import { expect, it } from "vitest"
import { isOnlyWhatWasSent } from "../../../src/controller/own/echo.js"

const web = { name: "web", image: "web:1", imagePullPolicy: "Always" }
const applied = { "f:spec": { "f:paused": {} } }
const before = {
  metadata: {
    labels: { app: "web" },
    generation: 1,
    managedFields: [{ manager: "me", operation: "Apply", apiVersion: "v1", fieldsV1: applied }],
  },
  spec: { replicas: 1, paused: true, containers: [web] },
}
const with_ = (spec, metadata) => ({ metadata: { ...before.metadata, ...metadata }, spec: { ...before.spec, ...spec } })
const labels = { labels: { app: "web", mine: "yes" } }
const LABEL = { metadata: { labels: { mine: "yes" } } }
const sidecar = { name: "proxy", image: "proxy:1" }
const containers = (...all) => ({ spec: { paused: true, containers: all } })

it.each([
  ["a label", true, "update", with_({}, labels), with_({}, { ...labels, generation: 2, resourceVersion: "9" })],
  ["a label, and the replicas with it", false, "update", with_({}, labels), with_({ replicas: 2 }, labels)],
  ["a label, and a new field with it", false, "merge", LABEL, with_({ strategy: "x" }, labels)],
  ["a label, and another label with it", false, "merge", LABEL, with_({}, { labels: { ...labels.labels, x: "y" } })],
  ["a label, and a field removed with it", false, "merge", LABEL, with_({ paused: undefined }, labels)],
  ["a label, and a sidecar with it", false, "update", with_({}, labels), with_({ containers: [web, sidecar] }, labels)],
  ["a value", true, "merge", { spec: { replicas: 5 } }, with_({ replicas: 5 })],
  ["a value that was clamped", false, "merge", { spec: { replicas: 5 } }, with_({ replicas: 3 })],
  ["a removal", true, "merge", { spec: { paused: null } }, with_({ paused: undefined })],
  [
    "a new field that gains defaults",
    true,
    "merge",
    { spec: { probe: { path: "/" } } },
    with_({ probe: { path: "/", port: 80 } }),
  ],
  [
    "a step of a JSON Patch",
    true,
    "json",
    [{ op: "replace", path: "/spec/replicas", value: 2 }],
    with_({ replicas: 2 }),
  ],
  [
    "a step, and more with it",
    false,
    "json",
    [{ op: "remove", path: "/spec/paused" }],
    with_({ paused: undefined, replicas: 2 }),
  ],
  ["giving up a field that we had applied", true, "apply", LABEL, with_({ paused: undefined }, labels)],
  ["losing a field that we had not", false, "apply", LABEL, with_({ replicas: undefined }, labels)],
  [
    "an image",
    true,
    "apply",
    containers({ name: "web", image: "web:2" }),
    with_({ containers: [{ ...web, image: "web:2" }] }),
  ],
  [
    "an item that gains defaults",
    true,
    "apply",
    containers({ name: "web" }, sidecar),
    with_({ containers: [web, { ...sidecar, tty: false }] }),
  ],
  ["an injected item", false, "apply", containers({ name: "web" }), with_({ containers: [web, sidecar] })],
  [
    "an injected member of an item",
    false,
    "strategic",
    containers({ name: "web" }),
    with_({ containers: [{ ...web, tty: true }] }),
  ],
  ["an item that we did not ask to remove", false, "strategic", containers(sidecar), with_({ containers: [sidecar] })],
  [
    "an item that we did",
    true,
    "strategic",
    containers(sidecar, { name: "web", $patch: "delete" }),
    with_({ containers: [sidecar] }),
  ],
])("the echo of %s is all ours: %s", (_, expected, kind, body, after) => {
  const request = { resource: { apiVersion: "v1", kind: "Thing" }, query: { fieldManager: "me" }, body }
  expect(isOnlyWhatWasSent({ kind, request }, before, after, true)).toBe(expected)
})

it("a cache without the spec tells by the generation that a write of a label has changed more", () => {
  const write = { kind: "merge", request: { resource: { kind: "Thing" }, body: LABEL } }
  const after = (generation) => ({ metadata: { ...labels, generation } })
  expect([1, 2].map((to) => isOnlyWhatWasSent(write, { metadata: before.metadata }, after(to), false))).toEqual([
    true,
    false,
  ])
})
