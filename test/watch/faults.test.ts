import { describe, expect } from "@effect/vitest"
import { Effect, Layer, Stream } from "effect"
import { Connection, Kube } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, always, create, onCluster } from "../support/watching.js"
import { line, object } from "../support/wire.js"
import { kinds, only, reads, said, stream, watch } from "./stage.js"

const live = (events) => said(events.slice(events.findIndex(({ _tag }) => _tag === "Connected") + 1))

describe("timing", () => {
  it.effect(
    "each watch draws its own timeout between 300 and 600 s",
    onCluster(function* ({ cluster }) {
      yield* watch()
      yield* advance("90 minutes")
      const timeouts = (yield* cluster.requests({ verb: "watch" })).map(({ query }) => Number(query.timeoutSeconds))
      expect(new Set(timeouts).size).toBeGreaterThan(3)
      expect(timeouts.filter((seconds) => !(seconds >= 300 && seconds <= 600))).toEqual([])
    }),
  )

  it.effect(
    "a watch that is silent for its timeout and 5 s is aborted and resumed",
    onCluster(function* ({ cluster }) {
      const events = yield* watch()
      yield* cluster.inject(Fault.stall())
      yield* create("a")
      yield* advance(Number((yield* reads)[1].query.timeoutSeconds) * 1000 + 4999)
      expect(live(events)).toEqual([])
      yield* advance("2 seconds")
      expect(live(events)).toEqual(["Failed TransportError", "Connected", "Added a"])
      expect(yield* cluster.openRequests()).toBe(1)
    }),
  )

  it.effect(
    "no more than two watches open in a second",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.respond(200, line("ADDED", object("a", 900))), { verb: "watch", ...always })
      yield* watch()
      yield* advance(1600)
      expect((yield* cluster.requests({ verb: "watch" })).map(({ time }) => time)).toEqual([0, 500, 1000, 1500])
    }),
  )

  it.effect(
    "connecting does not reset the backoff",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.cut(), { times: 4 })
      yield* watch()
      yield* advance("30 seconds")
      const times = (yield* cluster.requests({ verb: "watch" })).map(({ time }) => time)
      expect(times[4] - times[3]).toBeGreaterThanOrEqual(6400)
    }),
  )

  it.effect(
    "a backoff that would not wait is refused",
    onCluster(function* () {
      const error = yield* Effect.flip(Stream.runDrain(stream({ backoff: { initial: 0 } })))
      expect(error).toMatchObject({ _tag: "InvalidInput", field: "backoff" })
    }),
  )
})

describe("recovery", () => {
  const inStream = true
  const end = Fault.cut({ clean: true })
  const tooLarge = { causes: [{ reason: "ResourceVersionTooLarge" }] }
  const backoff = [800, 1600]
  const atOnce = [0, 0]
  // A request fault needs a new request, so the open watch is ended for it.
  const answer = (fault) => [fault, end]
  const deep = `{"type":"ADDED","object":{"metadata":${JSON.stringify(object("a", 900).metadata)},"x":${"[".repeat(2e5)}${"]".repeat(2e5)}}}\n`

  for (const [what, faults, failure, next, [least, most]] of [
    ["a normal end", [end], undefined, "watch", atOnce],
    [
      "an empty watch that ends within a second",
      answer(Fault.respond(200, "")),
      undefined,
      "watch list watch",
      backoff,
    ],
    ["a broken connection", [Fault.cut()], "TransportError", "probe watch", backoff],
    ["half a line", [Fault.raw('{"type":"ADD'), end], "TransportError", "probe watch", backoff],
    ["a refused connection", answer(Fault.refuse()), "TransportError", "watch probe watch", backoff],
    ["a 503", answer(Fault.fail(503)), "ServerError", "watch probe watch", backoff],
    ["a 410", answer(Fault.expire()), "Expired", "watch list watch", backoff],
    ["a 410 in the stream", [Fault.expire({ inStream })], "Expired", "list watch", backoff],
    ["the reason Gone", [Fault.fail(500, { inStream, reason: "Gone" })], "Expired", "list watch", backoff],
    ["a version that is too large", answer(Fault.fail(504, tooLarge)), "ServerError", "watch list watch", atOnce],
    ["the same in the stream", [Fault.fail(504, { ...tooLarge, inStream })], "ServerError", "list watch", atOnce],
    [
      "the same in an old server's words",
      answer(Fault.fail(504, { message: "Too large resource version: 9" })),
      "ServerError",
      "watch list watch",
      atOnce,
    ],
    ["a 429", answer(Fault.throttle({ retryAfterSeconds: 7 })), "Throttled", "watch watch", [7000, 7000]],
    ["a 429 in the stream", [Fault.throttle({ retryAfterSeconds: 7, inStream })], "Throttled", "watch", [7000, 7000]],
    [
      "a 429 that asks for less than the backoff",
      [Fault.throttle({ retryAfterSeconds: 0, inStream })],
      "Throttled",
      "watch",
      backoff,
    ],
    ["a 500 in the stream", [Fault.fail(500, { inStream })], "ServerError", "list watch", backoff],
    ["a 400 in the stream", [Fault.fail(400, { inStream })], "Invalid", "list watch", backoff],
    ["a line that is not JSON", [Fault.raw("<html>\n")], "DecodeError", "list watch", backoff],
    [
      "an object with no version",
      [Fault.raw(line("ADDED", { metadata: { name: "a" } }))],
      "DecodeError",
      "list watch",
      backoff,
    ],
    ["an endless line", [Fault.raw(new Uint8Array(2 ** 24 + 1).fill(32))], "LimitExceeded", "list watch", backoff],
    ["very deep nesting", [Fault.raw(deep)], "LimitExceeded", "list watch", backoff],
    ["a 401", answer(Fault.fail(401)), "Unauthorized", "watch watch", backoff],
    ["a 403", answer(Fault.fail(403)), "Forbidden", "watch watch", backoff],
    ["a 404", answer(Fault.fail(404)), "NotFound", "watch watch", backoff],
  ]) {
    it.effect(
      `after ${what}: ${next}`,
      onCluster(function* ({ cluster }) {
        const events = yield* watch()
        yield* advance("2 seconds")
        yield* cluster.clearRequests
        for (const fault of faults) yield* cluster.inject(fault)
        yield* advance("20 seconds")
        expect(only("Failed", events).map(({ error }) => error._tag)).toEqual(failure ? [failure] : [])
        expect(yield* kinds).toBe(next)
        const waited = (yield* reads)[faults.at(0)._tag === "Raw" ? 0 : faults.length - 1].time - 2000
        expect(waited).toBeGreaterThanOrEqual(least)
        expect(waited).toBeLessThanOrEqual(most)
        expect(yield* cluster.openRequests()).toBe(1)
      }),
    )
  }

  for (const fault of [
    Fault.refuse(),
    Fault.fail(500),
    Fault.fail(403),
    Fault.fail(404),
    Fault.respond(200, "<html>"),
  ]) {
    it.effect(
      `a first list is repeated after ${fault._tag} ${fault.code ?? ""}`,
      onCluster(function* ({ cluster }) {
        yield* cluster.inject(fault, { times: 2 })
        yield* watch()
        yield* advance("5 seconds")
        expect(yield* kinds).toBe("list list list watch")
      }),
    )
  }

  it.effect(
    "each attempt after a 401 asks for the credentials again",
    onCluster(function* ({ cluster }) {
      let asked = 0
      const connection = Connection.layer({
        server: "https://test-cluster.invalid",
        token: Effect.sync(() => `token-${++asked}`),
      })
      yield* cluster.inject(Fault.fail(401), { times: 2 })
      yield* Effect.provide(watch(), Layer.provide(Kube.layer(), connection))
      yield* advance("5 seconds")
      expect([yield* kinds, asked]).toEqual(["list list list watch", 4])
    }),
  )

  for (const [verb, code] of [
    ["list", 400],
    ["list", 422],
    ["watch", 400],
    ["watch", 422],
  ]) {
    it.effect(
      `a ${code} on a ${verb} ends the stream`,
      onCluster(function* ({ cluster }) {
        yield* cluster.inject(Fault.fail(code), { verb })
        expect(yield* Effect.flip(Stream.runDrain(stream()))).toMatchObject({
          _tag: "Invalid",
          code,
          operation: { verb },
        })
      }),
    )
  }
})
