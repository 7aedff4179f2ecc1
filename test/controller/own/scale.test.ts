import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Ledger } from "../../../src/controller/own/ledger.js"
import { ConfigMap, create, edit, names, onCluster } from "../../support/watching.js"
import { object } from "../../support/wire.js"
import { release, stage } from "./stage.js"

it.effect.each([false, true])("while the watch lags, byIndex indexes each write once (opaque: %s)", (opaqueVersions) =>
  onCluster(
    function* () {
      let calls = 0
      const value = (map) => {
        calls++
        return [map.data.value]
      }
      const s = yield* stage(opaqueVersions ? "annotation" : "versions", { indexes: { value } })
      const hold = yield* s.holdEvents
      const under = (value) => Effect.map(s.own(s.informer.byIndex("value", value)), names)
      for (let n = 0; n < 100; n++) {
        yield* s.own(create(`map-${n}`, { data: { value: `${n}` } }))
        expect(yield* under(`${n}`)).toEqual([`map-${n}`])
      }
      expect(calls).toBe(100)

      yield* s.update("map-1", "2")
      expect([yield* under("1"), yield* under("2")]).toEqual([[], ["map-1", "map-2"]])
      yield* edit("map-2", "other")
      yield* release(hold)
      yield* s.holdEvents
      yield* s.own(s.client.create(ConfigMap, { metadata: { name: "last" }, data: { value: "2" } }))
      expect(yield* under("2")).toEqual(["last", "map-1"])
    },
    { opaqueVersions },
  )(),
)

it.each([
  ["one watch", undefined],
  ["a watch for each namespace", []],
])("catching up with own writes one event at a time takes linear work, on %s", (_, namespaces) => {
  const count = 500
  const stored = new Map()
  const reached = new Map()
  let reads = 0
  const cache = {
    namespaces,
    versionIn: (namespace) => {
      reads++
      return reached.get(namespaces && namespace) ?? "1"
    },
    versionOf: (key) => stored.get(key)?.metadata.resourceVersion,
    get: (key) => stored.get(key),
  }
  const echoes = []
  const ledger = new Ledger(cache, "ordered", (_, writtenByKey) => echoes.push(writtenByKey))
  const writes = Array.from({ length: count }, (_, n) => {
    const { metadata, ...rest } = object("a", n + 2)
    return { key: `n${n}/a`, written: { ...rest, metadata: { ...metadata, namespace: `n${n}` } } }
  })
  for (const { key, written } of writes.toReversed()) {
    const claim = { writtenByKey: key, follows: "nothing" }
    ledger.end(ledger.begin(key, undefined, written.metadata.namespace), { object: written, claim })
  }

  reads = 0
  for (const [n, { key, written }] of writes.entries()) {
    expect(ledger.overlay.size).toBe(count - n)
    const change = { _tag: "Added", key, object: written, initial: false, fromSnapshot: false }
    stored.set(key, written)
    reached.set(namespaces && written.metadata.namespace, written.metadata.resourceVersion)
    ledger.onStoreChange(change)
    ledger.deliverOrHold(change, true)
    ledger.onBatchEnd()
  }
  expect(echoes).toEqual(writes.map(({ key }) => key))
  expect(ledger.size).toBe(0)
  expect(reads).toBeLessThanOrEqual(2 * count)
})
