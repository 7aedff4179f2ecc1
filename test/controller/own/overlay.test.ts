import { expect, it } from "@effect/vitest"
import { Option } from "effect"
import { Informer, Kinds, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { Ledger } from "../../../src/controller/own/ledger.js"
import { advance, ConfigMap, create, edit, names, onCluster, patch, remove } from "../../support/watching.js"
import { object } from "../../support/wire.js"
import { outage, release, stage } from "./stage.js"

const ten = { data: { value: "10" } }

it.effect(
  "get, list and indexes show a write at once, transformed and under its new index values",
  onCluster(function* () {
    yield* create("a", ten)
    const s = yield* stage("versions", {
      transform: (map) => ({ ...map, data: { value: `${map.data.value}!` } }),
      indexes: { value: (map) => [map.data.value] },
      managedFields: "drop",
    })
    yield* s.holdEvents
    yield* s.own(edit("a", "11"))
    yield* s.own(create("b", { data: { value: "11" } }))
    expect(yield* s.read("a")).toBe("11!")
    expect((yield* s.cached("a")).metadata.managedFields).toBeUndefined()
    expect(names(yield* s.own(s.informer.list))).toEqual(["a", "b"])
    expect(names(yield* s.own(s.informer.byIndex("value", "11!")))).toEqual(["a", "b"])
    expect(yield* s.own(s.informer.byIndex("value", "10!"))).toEqual([])
    expect(names(yield* s.own(s.informer.byIndex("namespace", "default")))).toEqual(["a", "b"])
  }),
)

it.effect(
  "informers that the controller only reads show its writes too, metadata-only ones included",
  onCluster(function* () {
    const s = yield* stage("versions")
    const other = yield* Informer.make(Resource.metadataOnly(ConfigMap))
    yield* advance()
    yield* s.holdEvents
    const written = yield* s.own(create("a", ten))
    written.metadata.name = "changed by the caller"
    const seen = Option.getOrThrow(yield* s.own(other.get("a")))
    expect(seen).toMatchObject({ kind: "PartialObjectMetadata", metadata: { name: "a" } })
    expect(seen.data).toBeUndefined()
  }),
)

it.effect(
  "dry runs, deletes and objects outside the informer's namespace or selectors are not laid over it",
  onCluster(function* () {
    const labels = { mine: "yes" }
    yield* create("kept", { metadata: { labels } })
    const s = yield* stage("versions", { namespace: "default", labels, fields: { "metadata.name": { not: "field" } } })
    yield* s.holdEvents
    yield* s.own(s.client.create(ConfigMap, { metadata: { name: "dry", labels } }, { dryRun: true }))
    yield* s.own(create("elsewhere", { metadata: { namespace: "kube-system", labels } }))
    yield* s.own(create("unlabelled"))
    yield* s.own(create("field", { metadata: { labels } }))
    expect(s.writer.size).toBe(0)
    yield* s.own(remove("kept"))
    expect(names(yield* s.own(s.informer.list))).toEqual(["kept"])
  }),
)

it.effect(
  "a write without a precondition is shown at once but still told, unless the caller insists",
  onCluster(function* () {
    yield* create("a", ten)
    const s = yield* stage("versions")
    const held = yield* s.holdEvents
    yield* s.own(edit("a", "11"))
    expect(yield* s.read("a")).toBe("11")
    const body = { data: { value: "12" } }
    yield* s.own(s.client.patch(ConfigMap, { name: "a" }, { type: "merge", body }, { claim: true }))
    yield* release(held)
    expect(s.told()).toEqual(["Updated 11"])
  }),
)

it.effect(
  "a JSON Patch that tests the version is conditional, and a conditional write that changes nothing claims nothing",
  onCluster(function* () {
    const { metadata } = yield* create("a", ten)
    const s = yield* stage("versions")
    const body = [
      { op: "test", path: "/metadata/resourceVersion", value: metadata.resourceVersion },
      { op: "replace", path: "/data/value", value: "11" },
    ]
    yield* s.own(s.client.patch(ConfigMap, { name: "a" }, { type: "json", body }))
    yield* advance()
    const held = yield* s.holdEvents
    yield* s.own(s.client.update(ConfigMap, yield* edit("a", "12")))
    yield* release(held)
    expect(s.told()).toEqual(["Updated 12"])
  }),
)

it.effect(
  "an echo that overtakes a foreign event is told, since it stands for both",
  onCluster(function* ({ cluster }) {
    yield* create("a", ten)
    const s = yield* stage("versions")
    yield* cluster.inject(Fault.reorder([1, 0]))
    const latest = yield* edit("a", "11")
    yield* s.own(s.client.update(ConfigMap, { ...latest, data: { value: "12" } }))
    yield* advance()
    expect(s.told()).toEqual(["Updated 12"])
  }),
)

it.effect(
  "removing the last finalizer is neither claimed nor laid over the store",
  onCluster(function* () {
    yield* create("a", { ...ten, metadata: { finalizers: ["example.com/a"] } })
    const s = yield* stage("versions")
    const held = yield* s.holdEvents
    yield* remove("a")
    const { metadata } = yield* s.client.get(ConfigMap, { name: "a" })
    yield* s.own(patch("a", { metadata: { finalizers: [], resourceVersion: metadata.resourceVersion } }))
    expect(s.writer.size).toBe(0)
    yield* release(held)
    expect(s.told()).toEqual(["Updated 10", "Deleted 10"])
  }),
)

it.effect(
  "a rollback clears what was written, and a reused version is not mistaken for ours",
  onCluster(function* ({ cluster }) {
    yield* create("a", ten)
    const backup = yield* cluster.snapshot
    yield* edit("a", "11")
    const s = yield* stage("versions")
    yield* cluster.inject(Fault.stall(), { verb: "watch" })
    yield* s.update("a", "12")
    yield* backup.rollBack
    yield* cluster.heal
    yield* advance("30 seconds")
    expect(yield* s.read("a")).toBe("10")
    expect(s.writer.size).toBe(0)
    yield* edit("a", "foreign 11")
    yield* edit("a", "foreign 12")
    yield* advance()
    expect(s.told().slice(-2)).toEqual(["Updated foreign 11", "Updated foreign 12"])
  }),
)

it.effect(
  "on opaque versions, comparing hides nothing and keeps nothing",
  onCluster(
    function* () {
      yield* create("a", ten)
      const s = yield* stage("versions")
      yield* s.update("a", "11")
      yield* advance()
      expect(s.told()).toEqual(["Updated 11"])
      expect(s.writer.size).toBe(0)
    },
    { opaqueVersions: true },
  ),
)

it.effect(
  "when turned off, writes are told and are not shown early",
  onCluster(function* () {
    yield* create("a", ten)
    const s = yield* stage("off")
    const held = yield* s.holdEvents
    yield* s.update("a", "11")
    expect(yield* s.read("a")).toBe("10")
    yield* release(held)
    expect(s.told()).toEqual(["Updated 11"])
  }),
)

it.effect(
  "even when turned off, a new object that is deleted before the watch has shown it is announced as deleted",
  onCluster(function* () {
    const s = yield* stage("off")
    const recover = yield* outage
    yield* s.own(create("a", ten))
    expect(yield* s.read("a")).toBeUndefined()
    yield* remove("a")
    yield* recover
    expect([s.told(), s.writer.size]).toEqual([["Deleted 10"], 0])
  }),
)

it.effect(
  "a rollback that one informer reports also takes undone writes out of the others",
  onCluster(function* ({ cluster }) {
    const s = yield* stage("annotation")
    const secrets = yield* Informer.make(Kinds.Secret)
    const backup = yield* cluster.snapshot
    yield* cluster.inject(Fault.holdEvents(), { resource: Kinds.Secret })
    yield* s.own(s.client.create(Kinds.Secret, { metadata: { name: "undone" } }))
    yield* create("a", ten)
    yield* advance()
    expect(names(yield* s.own(secrets.list))).toEqual(["undone"])
    yield* backup.rollBack
    yield* advance("30 seconds")
    expect(yield* s.own(secrets.list)).toEqual([])
  }),
)

const bare = () => {
  const cache = { version: "10", versionIn: () => cache.version, versionOf: () => "10", get: () => object("a", 10) }
  const heard = []
  const ledger = new Ledger(cache, "ordered", (change, writtenByKey) =>
    heard.push([change.object.metadata.resourceVersion, writtenByKey]),
  )
  const event = (version) => {
    const change = { _tag: "Updated", key: "default/a", object: object("a", version), old: object("a", version - 1) }
    ledger.onStoreChange(change)
    ledger.deliverOrHold(change, true)
  }
  const write = (version) => ({ object: object("a", version), claim: { writtenByKey: "me", follows: "anything" } })
  return { cache, heard, ledger, event, write }
}

it("an entry leaves when a bookmark reaches its version, and a claim hides only once", () => {
  const { cache, heard, ledger, event, write } = bare()
  ledger.end(ledger.begin("default/a", "10"), write(11))
  event(11)
  event(11)
  expect(heard).toEqual([
    ["11", "me"],
    ["11", undefined],
  ])
  expect(ledger.overlay.size).toBe(1)
  cache.version = "15"
  ledger.onBatchEnd()
  expect(ledger.size).toBe(0)
})

it("a late response does not replace a newer one", () => {
  const { ledger, write } = bare()
  const [first, second] = [ledger.begin("default/a", "10"), ledger.begin("default/a", "10")]
  ledger.end(second, write(12))
  ledger.end(first, write(11))
  expect(ledger.overlay.get("default/a").metadata.resourceVersion).toBe("12")
})

it("writes that overlap without end cannot hold an event back for ever", () => {
  const { heard, ledger, event } = bare()
  const first = ledger.begin("default/a", "10")
  event(11)
  ledger.begin("default/a", "11")
  event(12)
  ledger.end(first, "refused")
  expect(heard).toEqual([["11", undefined]])
})

it("what is held and what is claimed are both bounded, by delivering", () => {
  const held = bare()
  held.ledger.begin("default/a", "10")
  for (let version = 11; version <= 1010; version++) held.event(version)
  expect(held.heard).toHaveLength(1000 - 256)

  const { heard, ledger, event, write } = bare()
  for (let version = 11; version <= 1010; version++) ledger.end(ledger.begin("default/a", "10"), write(version))
  for (let version = 11; version <= 1010; version++) event(version)
  expect(heard.filter(([, writtenByKey]) => writtenByKey === "me")).toHaveLength(64)
})

it.effect(
  "while the cache lacks an event that was dropped, repeating its write does not wake the writer again",
  onCluster(function* ({ cluster }) {
    yield* create("a", ten)
    const s = yield* stage("versions")
    yield* cluster.inject(Fault.reorder([1, 0]))
    yield* s.own(edit("a", "11"))
    yield* create("b", ten)
    yield* advance()
    expect(s.told()).toEqual(["Added 10", "Updated 10"])
    yield* s.own(edit("a", "11"))
    yield* advance()
    expect(s.told()).toHaveLength(2)
    yield* advance("5 seconds")
    expect(s.told().slice(2)).toEqual(["Updated 11"])
  }),
)
