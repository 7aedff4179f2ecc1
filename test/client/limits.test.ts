import { expect, it } from "@effect/vitest"
import { Effect, Either, Fiber } from "effect"
import { Client } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { listingOf, Pager } from "../../src/client/pager.js"
import { advance, always, ConfigMap, create, onCluster } from "../support/watching.js"
import { talkTo } from "./loopback.js"

const a = { name: "a" }
const failure = (effect) => Effect.map(Effect.flip(effect), ({ _tag, detail }) => `${_tag}: ${detail}`)
const nested = (depth) => `{"metadata":{"name":"a"},"x":${"[".repeat(depth)}${"]".repeat(depth)}}`

for (const [status, options, expected] of [
  [500, {}, "ServerError: the response is longer than 1048576 bytes"],
  [200, { maxResponseBytes: 100_000 }, "LimitExceeded: the response is longer than 100000 bytes"],
]) {
  it.scopedLive(`a ${status} with a huge body fails without waiting for its end, and hangs up`, () =>
    Effect.gen(function* () {
      const closed = Effect.unsafeMakeLatch()
      const { client } = yield* talkTo((response) => {
        response.on("close", () => closed.unsafeOpen()).writeHead(status)
        response.write(Buffer.alloc(8 * 2 ** 20, "x"))
      }, options)
      expect(yield* failure(client.get(ConfigMap, a))).toBe(expected)
      yield* closed.await
    }),
  )
}

it.scopedLive("a list that never ends stops at maxObjects", () =>
  Effect.gen(function* () {
    const page = (n) => JSON.stringify({ items: Array(10).fill({ metadata: a }), metadata: { continue: `${n}` } })
    const { client, requests } = yield* talkTo((response, _, n) => response.end(page(Math.min(n, 100))))
    const error = yield* failure(client.list(ConfigMap, { maxObjects: 25 }))
    expect([error, requests.length]).toEqual(["LimitExceeded: the list has more than 25 objects (maxObjects)", 3])
  }),
)

it.each([
  ["with no objects", () => [], 1000],
  ["with an object now and then", (page) => (page % 999 === 0 ? [a] : []), 100_000],
])("a list %s that never ends stops at a number of pages", (_, items, limit) => {
  const pager = new Pager(Either.getOrThrow(listingOf(ConfigMap, {})))
  let pages = 1
  const accept = () => pager.accept({ items: items(pages), version: "1", token: `${pages}` }, 50)
  while (pages < 200_000 && Either.isRight(accept())) pages++
  expect(pages).toBe(limit)
})

it.effect(
  "a server that repeats a page is found out at once",
  onCluster(function* ({ cluster }) {
    yield* cluster.inject(Fault.respond(200, '{"items":[],"metadata":{"continue":"same"}}'), always)
    expect(yield* failure((yield* Client).list(ConfigMap))).toBe(
      "LimitExceeded: the server keeps sending the same page",
    )
    expect(yield* cluster.requests()).toHaveLength(2)
  }),
)

it.effect(
  "a long reason is cut short",
  onCluster(function* ({ cluster }) {
    yield* cluster.inject(Fault.respond(502, "x".repeat(500_000)))
    expect((yield* Effect.flip(create("a"))).detail).toHaveLength(4096)
  }),
)

it.effect(
  "very deep nesting is a typed error in an object, a list, a refusal and a write",
  onCluster(function* ({ cluster }) {
    const client = yield* Client
    const answered = (status, body, call) => Effect.zipRight(cluster.inject(Fault.respond(status, body)), call)
    const tooDeep = "LimitExceeded: the response is nested more than 100000 levels deep"
    const get = client.get(ConfigMap, a)
    expect(yield* failure(answered(200, nested(100_000), get))).toBe(tooDeep)
    expect(yield* failure(answered(200, `{"items":[${nested(100_000)}]}`, client.list(ConfigMap)))).toBe(tooDeep)
    expect(yield* failure(answered(403, nested(200_000), get))).toBe(tooDeep.replace("LimitExceeded", "Forbidden"))
    const deepest = yield* answered(200, nested(99_999), get)
    expect(yield* Effect.flip(client.update(ConfigMap, deepest))).toMatchObject({ _tag: "InvalidInput", field: "body" })
  }),
)

for (const [when, fault] of [
  ["before its answer", Fault.holdResponse()],
  ["within its answer", Fault.stall({ afterBytes: 10 })],
]) {
  it.effect(
    `a server that goes silent ${when} is given up after a minute`,
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(fault, { verb: "create" })
      const writing = yield* Effect.fork(failure(create("a")))
      yield* advance("59 seconds")
      expect(yield* cluster.openRequests()).toBe(1)
      yield* advance("1 second")
      expect(yield* Fiber.join(writing)).toBe("TransportError: the server sent nothing for 60 s")
      expect(yield* cluster.openRequests()).toBe(0)
    }),
  )
}
