import { describe, expect, it } from "@effect/vitest"
import { Effect, Either } from "effect"
import { Fault } from "effect-kube/testing"
import { matchesApplied } from "../../../src/controller/own/matcher.js"
import { advance, ConfigMap, edit, onCluster, patch, remove } from "../../support/watching.js"
import { MODES, release, stage, WRITE } from "./stage.js"

describe.each(MODES)("a controller's apply, by $mode, opaque versions: $opaqueVersions", ({ mode, opaqueVersions }) => {
  const applying = (name, test, options = {}) =>
    it.effect(
      name,
      onCluster(
        function* ({ cluster }) {
          const s = yield* stage(mode, options)
          const apply = (data) => s.own(s.client.apply(ConfigMap, { metadata: { name: "a" }, data }))
          const first = yield* apply({ value: "10", extra: "x" })
          yield* advance()
          yield* cluster.clearRequests
          const sent = cluster.requests({
            verb: "patch",
            where: ({ query }) => query.fieldManager === "tester" && !query.dryRun,
          })
          yield* test({ ...s, cluster, apply, first, sent })
        },
        { opaqueVersions },
      ),
    )

  applying("hides the create, and sends nothing while its own fields match", function* (s) {
    expect(s.told()).toEqual([])
    yield* patch("a", { data: { foreign: "y" } })
    yield* advance()
    expect((yield* s.apply({ extra: "x", value: "10" })).data).toEqual({ value: "10", extra: "x", foreign: "y" })
    expect(yield* s.sent).toEqual([])
  })

  applying("carries the cached version, so that its echo is hidden", function* (s) {
    expect((yield* s.apply({ value: "10" })).data).toEqual({ value: "10" })
    yield* advance()
    expect(yield* s.sent).toMatchObject([{ body: { metadata: { resourceVersion: s.first.metadata.resourceVersion } } }])
    expect(s.told()).toEqual([])
  })

  applying("goes again without the version after a conflict, and hides nothing", function* (s) {
    const held = yield* s.holdEvents
    yield* edit("a", "11")
    yield* s.apply({ value: "12" })
    yield* release(held)
    expect((yield* s.sent).map(({ status }) => status)).toEqual([409, 200])
    expect(s.told()).toEqual(["Updated 11", "Updated 12"])
  })

  applying("is sent after the controller's own delete, though the cache still has the object", function* (s) {
    yield* s.holdEvents
    yield* s.own(remove("a"))
    expect((yield* s.apply({ value: "10", extra: "x" })).metadata.uid).not.toBe(s.first.metadata.uid)
  })

  applying("is sent after a write whose outcome is unknown, until one is answered", function* (s) {
    yield* s.holdEvents
    yield* s.cluster.inject(Fault.loseResponse(), WRITE)
    yield* Effect.flip(s.apply({ value: "11" }))
    yield* s.apply({ value: "10", extra: "x" })
    expect((yield* s.client.get(ConfigMap, s.first)).data).toEqual({ value: "10", extra: "x" })
  })

  const codec = {
    ...ConfigMap.codec,
    identity: false,
    decode: (map) => (map.data.value === "bad" ? Either.left("bad") : Either.right(map)),
  }
  applying(
    "is sent while the cache keeps an old object in place of one that it cannot decode",
    function* (s) {
      yield* Effect.zipRight(edit("a", "bad"), advance())
      expect(yield* s.read("a")).toBe("10")
      yield* Effect.zipRight(s.apply({ value: "10", extra: "x" }), advance())
      yield* s.apply({ value: "10", extra: "x" })
      expect((yield* s.sent).map(({ status }) => status)).toEqual([409, 200])
    },
    { resource: { ...ConfigMap, codec } },
  )

  applying("is still hidden after the controller has deleted an object that a finalizer keeps", function* (s) {
    yield* Effect.all([patch("a", { metadata: { finalizers: ["example.com/a"] } }), s.own(remove("a")), advance()])
    s.changes.length = 0
    yield* Effect.zipRight(s.apply({ value: "11" }), advance())
    expect(s.told()).toEqual([])
  })

  for (const [what, options] of Object.entries({
    "managedFields are dropped": { managedFields: "drop" },
    "objects are transformed": { transform: (object) => ({ ...object }) },
  })) {
    applying(
      `is sent, and changes nothing, when ${what}`,
      function* (s) {
        const { metadata } = yield* s.apply({ value: "10", extra: "x" })
        expect(yield* s.sent).toHaveLength(1)
        expect(metadata.resourceVersion).toBe(s.first.metadata.resourceVersion)
      },
      options,
    )
  }
})

describe("the matcher", () => {
  const port = (containerPort, rest) => ({ containerPort, ...rest })
  const owns = { ".": {}, "f:containerPort": {} }
  const fieldsV1 = {
    "f:metadata": { "f:annotations": { "f:stamp": {} }, "f:finalizers": { 'v:"a/b"': {} } },
    "f:spec": {
      "f:args": {},
      "f:constructor": {},
      "f:ports": { 'k:{"containerPort":80,"protocol":"TCP"}': owns, 'k:{"containerPort":81,"protocol":"TCP"}': owns },
    },
  }
  const entry = { manager: "me", operation: "Apply", apiVersion: "v1", fieldsV1 }
  const live = (changes) => ({
    metadata: {
      uid: "u",
      annotations: { stamp: "s" },
      finalizers: ["c/d", "a/b"],
      managedFields: [{ ...entry, ...changes }],
    },
    spec: { args: ["x"], constructor: "c", other: 1, ports: [79, 80, 81].map((n) => port(n, { protocol: "TCP" })) },
  })
  const desired = (spec, metadata) => ({
    apiVersion: "v1",
    metadata: { name: "a", finalizers: ["a/b"], ...metadata },
    spec: { args: ["x"], constructor: "c", ports: [port(80), port(81)], ...spec },
  })

  it.each([
    ["the same fields, beside defaults, other managers' and the stamp", true, desired(), live()],
    ["an undefined field", true, desired({ absent: undefined }), live()],
    ["another value", false, desired({ constructor: "d" }), live()],
    ["another atomic list", false, desired({ args: ["x", "y"] }), live()],
    ["a field no longer set", false, desired({ args: undefined }), live()],
    ["a field that has the value but is somebody else's", false, desired({ other: 1 }), live()],
    ["an item no longer set", false, desired({ ports: [port(80)] }), live()],
    ["another item", false, desired({ ports: [port(80), port(79)] }), live()],
    ["another key field", false, desired({ ports: [port(80), port(81, { protocol: "UDP" })] }), live()],
    ["items in another order", false, desired({ ports: [port(81), port(80)] }), live()],
    ["another member of a set", false, desired({}, { finalizers: ["c/d"] }), live()],
    ["another uid", false, desired({}, { uid: "v" }), live()],
    ["owning nothing", false, desired(), live({ manager: "you" })],
    ["owning through an update", false, desired(), live({ operation: "Update" })],
    ["owning the status", false, desired(), live({ subresource: "status" })],
    ["owning in another API version", false, desired(), live({ apiVersion: "v2" })],
  ])("%s: %s", (_, expected, wanted, found) => {
    expect(matchesApplied(wanted, found, { manager: "me", subresource: undefined, ignore: "stamp" })).toBe(expected)
  })
})

it("a manifest that holds a cached part itself matches only while the manager owns all of that part", () => {
  const spec = Object.freeze({ a: 1, b: 2 })
  const matchesOwning = (fields) => {
    const entry = { manager: "m", operation: "Apply", apiVersion: "v1", fieldsV1: { "f:spec": fields } }
    const live = { metadata: { managedFields: [entry] }, spec }
    return matchesApplied({ apiVersion: "v1", spec }, live, { manager: "m", ignore: "" })
  }
  const all = { "f:a": {}, "f:b": {} }
  expect([all, all, { "f:a": {} }, { ...all, "f:c": {} }, all].map(matchesOwning)).toEqual([
    true,
    true,
    false,
    false,
    true,
  ])
})
