import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Fault } from "effect-kube/testing"
import { SourceKey } from "../../../src/informer/service.js"
import { advance, ConfigMap, create, edit, onCluster, record, remove, told } from "../../support/watching.js"
import { MODES, outage, release, stage, WRITE } from "./stage.js"

// The object "a" starts with the value 10, and each value names the write that set it.
describe.each(MODES)("by $mode, opaque versions: $opaqueVersions", ({ mode, opaqueVersions }) => {
  const race = (name, test) =>
    it.effect(
      name,
      onCluster(
        function* (tools) {
          yield* create("a", { data: { value: "10" } })
          const s = yield* stage(mode)
          yield* test({ ...tools, ...s })
          yield* advance()
          expect(s.writer.size).toBe(0)
        },
        { opaqueVersions },
      ),
    )

  race("an echo that beats its response is hidden", function* (s) {
    const finish = yield* s.slowly(s.update("a", "11"))
    expect(yield* s.read("a")).toBe("11")
    yield* finish
    expect(s.told()).toEqual([])
  })

  race("an echo that follows its response is hidden, and reads do not wait for it", function* (s) {
    const held = yield* s.holdEvents
    yield* s.update("a", "11")
    expect(yield* s.read("a")).toBe("11")
    yield* release(held)
    expect(s.told()).toEqual([])
  })

  race("two own writes in a row are hidden, and the first echo does not take reads back", function* (s) {
    const held = yield* s.holdEvents
    yield* s.update("a", "11")
    yield* s.update("a", "12")
    const reads = []
    s.writer.watch(s.informer[SourceKey], { onChange: () => reads.push(Effect.runSync(s.read("a"))) })
    yield* release(held)
    expect(reads).toEqual(["12", "12"])
    expect(s.told()).toEqual([])
  })

  race("overlapping own writes are both hidden", function* (s) {
    const first = yield* s.slowly(s.update("a", "11"))
    const second = yield* s.slowly(s.update("a", "12"))
    yield* first
    yield* second
    expect(s.told()).toEqual([])
    expect(yield* s.read("a")).toBe("12")
  })

  race("a foreign write that follows ours, ahead of the response, is told", function* (s) {
    const finish = yield* s.slowly(s.update("a", "11"))
    yield* edit("a", "12")
    yield* advance()
    expect(s.told()).toEqual([])
    yield* finish
    expect(s.told()).toEqual(["Updated 12"])
    expect(yield* s.read("a")).toBe("12")
  })

  race("a foreign write just before ours is told, though our response comes first", function* (s) {
    const held = yield* s.holdEvents
    const latest = yield* edit("a", "11")
    yield* s.own(s.client.update(ConfigMap, { ...latest, data: { value: "12" } }))
    // Without an order, nothing proves that the response is newer than what the cache will show next.
    expect(yield* s.read("a")).toBe(mode === "versions" ? "12" : "10")
    yield* release(held)
    expect(s.told()).toEqual(["Updated 11"])
    expect(yield* s.read("a")).toBe("12")
  })

  race("a write that changes nothing does not hide the foreign one whose version it is answered with", function* (s) {
    const held = yield* s.holdEvents
    const foreign = yield* edit("a", "11")
    const answer = yield* s.own(edit("a", "11"))
    expect(answer.metadata.resourceVersion).toBe(foreign.metadata.resourceVersion)
    yield* release(held)
    expect(s.told()).toEqual(["Updated 11"])
  })

  race("a foreign write is told when ours fails", function* (s) {
    const hold = yield* s.cluster.inject(Fault.holdRequest(), WRITE)
    const fiber = yield* Effect.fork(Effect.flip(s.update("a", "12")))
    yield* hold.reached
    yield* edit("a", "11")
    yield* advance()
    expect(s.told()).toEqual([])
    yield* hold.release
    expect((yield* Fiber.join(fiber))._tag).toBe("Conflict")
    expect(s.told()).toEqual(["Updated 11"])
  })

  race("our own write is told when its response is lost", function* (s) {
    yield* s.cluster.inject(Fault.loseResponse(), WRITE)
    expect((yield* Effect.flip(s.update("a", "11")))._tag).toBe("TransportError")
    yield* advance()
    expect(s.told()).toEqual(["Updated 11"])
  })

  race("a timeout or an interruption ends the wait, and other keys never wait", function* (s) {
    yield* s.cluster.inject(Fault.holdResponse(), WRITE)
    const fiber = yield* Effect.fork(Effect.timeoutOption(s.update("a", "11"), "3 seconds"))
    yield* advance()
    yield* create("b", { data: { value: "b" } })
    yield* advance()
    expect(s.told()).toEqual(["Added b"])
    yield* advance("3 seconds")
    yield* Fiber.join(fiber)
    expect(s.told()).toEqual(["Added b", "Updated 11"])
  })

  race("a late response does not revive a deleted object", function* (s) {
    const finish = yield* s.slowly(s.update("a", "11"))
    yield* remove("a")
    yield* advance()
    yield* finish
    expect(s.told()).toEqual(["Deleted 11"])
    expect(yield* s.cached("a")).toBeUndefined()
  })

  race("a late response to a create does not either", function* (s) {
    const finish = yield* s.slowly(s.own(create("b", { data: { value: "11" } })))
    yield* remove("b")
    yield* advance()
    yield* finish
    expect(s.told()).toEqual(["Deleted 11"])
    expect(yield* s.cached("b")).toBeUndefined()
  })

  race("a relist that shows our write is told", function* (s) {
    const recover = yield* outage
    yield* s.update("a", "11")
    yield* recover
    expect(s.told()).toEqual(["Updated 11"])
  })

  race("a delete and a foreign re-create behind our write are both told", function* (s) {
    const finish = yield* s.slowly(s.update("a", "11"))
    yield* remove("a")
    yield* create("a", { data: { value: "13" } })
    yield* advance()
    yield* finish
    expect(s.told()).toEqual(["Deleted 11", "Added 13"])
    expect(yield* s.read("a")).toBe("13")
  })

  const generated = (s) =>
    s.own(s.client.create(ConfigMap, { metadata: { generateName: "b-" }, data: { value: "11" } }))

  race("a create with a generated name is told if its event comes first", function* (s) {
    yield* yield* s.slowly(generated(s))
    expect(s.told()).toEqual(["Added 11"])
  })

  race("and hidden if its response does", function* (s) {
    const held = yield* s.holdEvents
    yield* generated(s)
    yield* release(held)
    expect(s.told()).toEqual([])
  })

  race("an object that lived and died between two lists is announced as deleted", function* (s) {
    const recover = yield* outage
    yield* s.own(create("b", { data: { value: "11" } }))
    expect(yield* s.read("b")).toBe("11")
    yield* remove("b")
    yield* recover
    expect(s.changes).toMatchObject([{ _tag: "Deleted", key: "default/b", finalStateUnknown: true }])
    expect(yield* s.cached("b")).toBeUndefined()
  })

  race("also when the response comes after the second list", function* (s) {
    const recover = yield* outage
    const finish = yield* s.slowly(s.own(create("b", { data: { value: "11" } })))
    yield* remove("b")
    yield* recover
    yield* finish
    expect(s.told()).toEqual(["Deleted 11"])
    expect(yield* s.cached("b")).toBeUndefined()
  })

  const throttled = (s, meanwhile) =>
    Effect.gen(function* () {
      yield* s.cluster.inject(Fault.throttle({ retryAfterSeconds: 10 }), WRITE)
      const write = yield* Effect.fork(s.update("a", "11"))
      yield* advance()
      yield* meanwhile
      yield* advance("10 seconds")
      yield* Fiber.join(write)
      yield* advance()
    })

  race("a write that is throttled and sent again is hidden", function* (s) {
    yield* throttled(s, Effect.void)
    expect(s.told()).toEqual([])
  })

  race("but is told if the watch broke while it waited", function* (s) {
    yield* throttled(s, s.cluster.inject(Fault.throttle({ inStream: true }), { verb: "watch" }))
    expect(s.reported("WatchFailed")).toHaveLength(1)
    expect(s.told()).toEqual(["Updated 11"])
  })

  race("our own delete is told", function* (s) {
    yield* s.own(remove("a"))
    yield* advance()
    expect(s.told()).toEqual(["Deleted 10"])
  })

  race("subscribers and other controllers still hear of our writes, and do not see them early", function* (s) {
    const subscriber = yield* record(s.informer.subscribe())
    const other = yield* stage(mode, { id: "writer-2" })
    const held = yield* s.holdEvents
    yield* s.update("a", "11")
    expect(yield* other.read("a")).toBe("10")
    expect((yield* s.informer.list)[0].data.value).toBe("10")
    yield* release(held)
    expect(told(subscriber)).toEqual(["Added a", "Updated a"])
    expect(other.told()).toEqual(["Updated 11"])
  })
})
