import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds, Resource } from "effect-kube"
import { advance, ConfigMap, create, edit, onCluster } from "../../support/watching.js"
import { release, relist, stage } from "./stage.js"

const Widget = Resource.make({ group: "example.com", version: "v1", kind: "Widget", plural: "widgets" })
const stampOf = (object) => object.metadata.annotations?.["effect-kube/previous"]
const opaque = (name, test) => it.effect(name, onCluster(test, { opaqueVersions: true, resources: [Widget] }))
const ten = { data: { value: "10" } }

opaque("a create is stamped with the writer, and any other write with the version before it too", function* () {
  const s = yield* stage("annotation")
  let last = yield* s.own(create("a", ten))
  expect(stampOf(last)).toBe("writer-1")
  for (const write of [
    s.update("a", "11"),
    edit("a", "12"),
    s.client.patch(ConfigMap, last, { type: "strategic", body: { data: { value: "13" } } }),
    s.client.apply(ConfigMap, { metadata: { name: "a" }, data: { value: "14" } }),
  ]) {
    const next = yield* s.own(write)
    expect(stampOf(next)).toBe(`writer-1,${last.metadata.resourceVersion}`)
    last = next
  }
  yield* advance()
  expect(s.told()).toEqual([])
})

opaque("a foreign write keeps the stamp and is told", function* () {
  const s = yield* stage("annotation")
  yield* s.own(create("a", ten))
  expect(stampOf(yield* edit("a", "11"))).toBe("writer-1")
  yield* advance()
  yield* s.update("a", "12")
  expect(stampOf(yield* edit("a", "13"))).toMatch(/^writer-1,/)
  yield* advance()
  expect(s.told()).toEqual(["Updated 11", "Updated 13"])
})

opaque("a write that would change nothing is not made a change by its stamp", function* () {
  const s = yield* stage("annotation")
  const manifest = { metadata: { name: "a" }, ...ten }
  const { metadata } = yield* s.own(s.client.apply(ConfigMap, manifest))
  yield* advance()
  for (const write of [
    s.client.apply(ConfigMap, manifest),
    s.update("a", "10"),
    s.client.update(ConfigMap, manifest),
    edit("a", "10"),
  ]) {
    expect((yield* s.own(write)).metadata.resourceVersion).toBe(metadata.resourceVersion)
  }
})

opaque("status writes and JSON Patches carry no stamp, so they are told", function* () {
  const s = yield* stage("annotation", { resource: Widget })
  const widget = yield* s.own(s.client.create(Widget, { metadata: { name: "a" }, ...ten }))
  yield* s.own(s.client.update(Widget, { ...widget, status: { ok: true } }, { subresource: "status" }))
  const body = [{ op: "replace", path: "/data/value", value: "11" }]
  expect(stampOf(yield* s.own(s.client.patch(Widget, widget, { type: "json", body })))).toBe("writer-1")
  yield* advance()
  expect(s.told()).toEqual(["Updated 10", "Updated 11"])
})

opaque("exempt resources, and those that do not wake the controller, are never stamped", function* () {
  const s = yield* stage("annotation", { resource: Kinds.Deployment })
  const labels = { app: "a" }
  const template = { metadata: { labels }, spec: { containers: [{ name: "a", image: "a" }] } }
  const manifest = { metadata: { name: "a" }, spec: { selector: { matchLabels: labels }, template } }
  expect(stampOf(yield* s.own(s.client.apply(Kinds.Deployment, manifest)))).toBeUndefined()
  expect(stampOf(yield* s.own(create("b")))).toBeUndefined()
  yield* advance()
  expect(s.changes.map(({ _tag }) => _tag)).toEqual(["Added"])
})

opaque("a response is laid over the store only while that shows what the write was based on", function* () {
  yield* create("a", ten)
  const s = yield* stage("annotation")
  const finish = yield* s.slowly(s.update("a", "11"))
  yield* edit("a", "12")
  yield* advance()
  yield* finish
  expect(yield* s.read("a")).toBe("12")
})

opaque("the next foreign event for the key evicts it, and so does any snapshot", function* ({ cluster }) {
  yield* create("a", ten)
  const s = yield* stage("annotation")
  const held = yield* s.holdEvents
  yield* edit("a", "11")
  yield* s.own(edit("a", "12"))
  expect(yield* s.read("a")).toBe("12")
  yield* release(held)
  expect(s.told()).toEqual(["Updated 11", "Updated 12"])

  yield* s.holdEvents
  yield* s.update("a", "13")
  yield* edit("a", "14")
  yield* Effect.zipRight(relist, cluster.heal)
  yield* advance()
  expect(yield* s.read("a")).toBe("14")
  expect(s.writer.size).toBe(0)
})
