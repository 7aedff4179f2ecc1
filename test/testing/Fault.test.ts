import { describe, expect, it } from "@effect/vitest"
import { Cause, Effect, Fiber, Option } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, ConfigMap, create, names, onCluster } from "../support/watching.js"
import { tap } from "./wire.js"

const stored = Effect.flatMap(Client, (client) => Effect.map(client.list(ConfigMap), ({ items }) => names(items)))
const createAll = (letters) => Effect.forEach([...letters], (name) => create(name))
const outcome = (effect) => Effect.match(effect, { onSuccess: () => "ok", onFailure: ({ _tag }) => _tag })
const test = (name, body) => it.effect(name, onCluster(body))

describe("request faults", () => {
  for (const [name, fault, expected, left] of [
    ["fail", Fault.fail(503, { message: "away" }), { code: 503, reason: "ServiceUnavailable", detail: "away" }, []],
    ["expire", Fault.expire(), { _tag: "Expired", code: 410 }, []],
    ["respond", Fault.respond(502, "<html>"), { _tag: "ServerError", code: 502, detail: "<html>" }, []],
    ["refuse", Fault.refuse(), { _tag: "TransportError" }, []],
    ["loseResponse", Fault.loseResponse(), { _tag: "TransportError" }, ["a"]],
  ]) {
    test(`${name} fails one request, which ${left.length ? "took" : "had no"} effect`, function* ({ cluster }) {
      const { reached } = yield* cluster.inject(fault)
      expect(yield* Effect.flip(create("a"))).toMatchObject(expected)
      yield* reached
      expect(yield* stored).toEqual(left)
    })
  }

  test("throttle asks for a wait, which the client keeps", function* ({ cluster }) {
    yield* cluster.inject(Fault.throttle({ retryAfterSeconds: 7 }))
    const writing = yield* Effect.fork(create("a"))
    yield* advance("7 seconds")
    yield* Fiber.join(writing)
    expect(yield* cluster.requests()).toMatchObject([
      { time: 0, status: 429 },
      { time: 7000, status: 201 },
    ])
  })

  for (const [name, meanwhile] of [
    ["holdRequest", []],
    ["holdResponse", ["a"]],
  ]) {
    test(`${name} keeps a write waiting until release`, function* ({ cluster }) {
      const hold = yield* cluster.inject(Fault[name]())
      const writing = yield* Effect.fork(create("a"))
      yield* hold.reached
      yield* advance()
      expect([yield* stored, yield* Fiber.poll(writing)]).toEqual([meanwhile, Option.none()])
      yield* hold.release
      yield* Fiber.join(writing)
      expect(yield* stored).toEqual(["a"])
    })
  }

  test("a held request that its client gave up never arrives", function* ({ cluster }) {
    const hold = yield* cluster.inject(Fault.holdRequest())
    const writing = yield* Effect.fork(create("a"))
    yield* hold.reached
    yield* Fiber.interrupt(writing)
    yield* hold.release
    yield* advance()
    expect([yield* stored, yield* cluster.openRequests()]).toEqual([[], 0])
  })

  test("staleList shows the past, on all its pages", function* ({ cluster }) {
    const [, b] = yield* createAll("abc")
    yield* cluster.inject(Fault.staleList(b.metadata.resourceVersion))
    const list = yield* (yield* Client).list(ConfigMap, { pageSize: 1 })
    expect([names(list.items), list.resourceVersion]).toEqual([["a", "b"], b.metadata.resourceVersion])
    expect(yield* stored).toEqual([..."abc"])
  })
})

describe("stream faults", () => {
  for (const [name, fault, expected] of [
    ["cut breaks a watch", Fault.cut(), ["TransportError"]],
    ["cut can fall inside a line", Fault.cut({ afterBytes: 5 }), ['{"typ', "TransportError"]],
    ["a clean cut ends the body", Fault.cut({ afterBytes: 5, clean: true }), ['{"typ', "end"]],
    ["an error in the stream ends it", Fault.expire({ inStream: true }), ["ERROR 410", "end"]],
    ["raw sends its bytes", Fault.raw("garbage\n"), ["garbage\n", ..."abcd"]],
    ["reorder changes the order of the next events", Fault.reorder([2, 0, 1]), [..."cabd"]],
    ["reorder can lose and repeat", Fault.reorder([1, 1]), [..."bbcd"]],
  ]) {
    for (const open of [true, false]) {
      test(`${name}, ${open ? "when it is open" : "when it opens"}`, function* ({ cluster }) {
        if (!open) yield* cluster.inject(fault)
        const struck = yield* tap()
        if (open) yield* cluster.inject(fault)
        const later = yield* tap()
        yield* createAll("abcd")
        expect(yield* struck.seen).toEqual(expected)
        expect(yield* later.seen).toEqual([..."abcd"])
      })
    }
  }

  test("stall holds back bytes, and the end of the body", function* ({ cluster }) {
    const watch = yield* tap({ timeoutSeconds: "10" })
    const stall = yield* cluster.inject(Fault.stall({ afterBytes: 2 }))
    yield* create("a")
    yield* advance("10 seconds")
    expect(yield* watch.seen).toEqual(['{"'])
    yield* stall.release
    expect(yield* watch.seen).toEqual(["a", "end"])
  })

  test("split changes the chunks and not the content", function* ({ cluster }) {
    const watch = yield* tap()
    yield* cluster.inject(Fault.split(50))
    yield* createAll("ab")
    expect(yield* watch.seen).toEqual(["a", "b"])
    expect(Math.max(...watch.chunks.map(({ length }) => length))).toBe(50)
  })

  test("replay repeats the latest events, even from before the watch", function* ({ cluster }) {
    yield* createAll("abc")
    const watch = yield* tap({ resourceVersion: yield* cluster.version })
    yield* cluster.inject(Fault.replay(2))
    expect(yield* watch.seen).toEqual(["b", "c"])
  })

  test("holdEvents holds from the named object on, keeps order, and outlasts a reconnect", function* ({ cluster }) {
    const first = yield* tap()
    const hold = yield* cluster.inject(Fault.holdEvents(), { name: "b" })
    yield* createAll("abc")
    yield* hold.reached
    const second = yield* tap()
    expect([yield* first.seen, yield* second.seen]).toEqual([["a"], ["a"]])
    yield* hold.release
    expect([yield* first.seen, yield* second.seen]).toEqual([[..."abc"], [..."abc"]])
  })

  test("a reorder that is released early gives up what it has collected", function* ({ cluster }) {
    const watch = yield* tap()
    yield* cluster.inject(Fault.reorder([2, 1, 0]))
    yield* createAll("ab")
    yield* cluster.heal
    expect(yield* watch.seen).toEqual(["a", "b"])
  })

  test("other verbs are touched only if the target names them", function* ({ cluster }) {
    yield* cluster.inject(Fault.cut(), always)
    expect(yield* outcome(stored)).toBe("ok")
    yield* cluster.inject(Fault.cut({ afterBytes: 10 }), { verb: "list" })
    expect(yield* outcome(stored)).toBe("TransportError")
  })

  test("skipOpen waits for a new watch", function* ({ cluster }) {
    const old = yield* tap()
    yield* cluster.inject(Fault.cut(), { skipOpen: true })
    expect([yield* (yield* tap()).seen, yield* old.seen]).toEqual([["TransportError"], []])
  })
})

describe("targets", () => {
  test("faults take turns in the order of injection, each as often as it was asked to", function* ({ cluster }) {
    yield* cluster.inject(Fault.fail(403), { times: 2 })
    yield* cluster.inject(Fault.refuse())
    const outcomes = yield* Effect.replicateEffect(outcome(stored), 4)
    expect(outcomes).toEqual(["Forbidden", "Forbidden", "TransportError", "ok"])
  })

  test("every field of a target has to match", function* ({ cluster }) {
    const exact = { client: "default", verb: "write", resource: ConfigMap, namespace: "default", name: "a" }
    const others = { client: "x", verb: "get", resource: Kinds.Pod, namespace: "x", name: "x", subresource: "status" }
    for (const [field, other] of Object.entries({ ...others, where: () => false })) {
      yield* cluster.inject(Fault.refuse(), { ...exact, [field]: other })
    }
    yield* cluster.inject(Fault.fail(403), { ...exact, ...always })
    expect(yield* outcome(create("a"))).toBe("Forbidden")
    yield* cluster.heal
    expect(yield* outcome(create("a"))).toBe("ok")
  })

  test("a count that makes no sense is a defect that names it", function* ({ cluster }) {
    for (const [fault, target, message] of [
      [Fault.refuse(), { times: 0 }, "Invalid times"],
      [Fault.split(0), {}, "Invalid bytes"],
      [Fault.cut({ afterBytes: -1 }), {}, "Invalid afterBytes"],
      [Fault.reorder([0.5]), {}, "Invalid order"],
    ]) {
      const cause = yield* Effect.flip(Effect.sandbox(cluster.inject(fault, target)))
      expect(Cause.squash(cause).message).toContain(message)
    }
  })
})
