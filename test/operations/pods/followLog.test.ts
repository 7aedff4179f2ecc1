import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Client, Informer, Kinds, Pods } from "effect-kube"
import { Fault, TestLogs } from "effect-kube/testing"
import { LogCursor } from "../../../src/operations/pods/logCursor.js"
import { advance, always, onCluster } from "../../support/watching.js"
import { pod } from "../../testing/contract/subresources.js"

const log = { verb: "get", subresource: "log" }

const test = (name, body) =>
  it.effect(
    name,
    onCluster(function* ({ cluster }) {
      const [client, logs] = yield* Effect.all([Client, TestLogs])
      yield* advance("1 hour")
      const web = yield* client.create(Kinds.Pod, pod("web"))
      const write = (text) => Effect.zipRight(logs.write(web, text), advance())
      const follow = function* (options) {
        const lines = []
        const all = Pods.logs(web, { follow: true, ...options })
        const fiber = yield* Effect.fork(Stream.runForEach(all, (line) => Effect.sync(() => lines.push(line))))
        yield* advance()
        return { lines, fiber, error: Effect.flip(Fiber.join(fiber)) }
      }
      /** Runs `meanwhile` while no log can be read. */
      const outage = function* (meanwhile, cut) {
        yield* cluster.inject(Fault.refuse(), { ...log, ...always })
        yield* cluster.inject(Fault.cut(cut), log)
        yield* advance("3 seconds")
        yield* meanwhile
        yield* advance("3 seconds")
        yield* cluster.heal
        yield* advance("1 minute")
      }
      yield* body({ cluster, client, web, write, exit: logs.exit(web), follow, outage })
    }),
  )

test("equal lines with equal times are neither lost nor repeated", function* ({ cluster, write, follow, outage }) {
  const { lines, fiber } = yield* follow()
  yield* write("a\nx\n\nx")
  yield* cluster.inject(Fault.cut(), log)
  yield* write("x\na")
  yield* outage(write("x"))
  yield* write("live")
  expect(lines).toEqual(["a", "x", "", "x", "x", "a", "x", "live"])
  yield* Fiber.interrupt(fiber)
  expect(yield* cluster.openRequests()).toBe(0)
})

for (const clean of [false, true])
  test(`a ${clean ? "clean" : "broken"} end inside a timestamp, a character or a line leaves each line whole`, function* ({
    cluster,
    write,
    follow,
  }) {
    yield* write("start")
    const { lines } = yield* follow()
    const written = ["start"]
    for (let afterBytes = 0; afterBytes < 45; afterBytes += afterBytes < 28 ? 7 : 1) {
      yield* cluster.inject(Fault.cut({ afterBytes, clean }), log)
      written.push(`ż${afterBytes}`, "🙂")
      yield* write(written.slice(-2).join("\n"))
      yield* advance("61 seconds")
    }
    expect(lines).toEqual(written)
  })

for (const [options, before, expected] of [
  [{ tail: 1 }, "a\nb", ["b"]],
  [{ tail: 0 }, "a\nb", []],
  [{ tail: 0 }, undefined, []],
  [{ tail: 1 }, undefined, []],
  [{ since: "1 second" }, undefined, []],
])
  test(`${JSON.stringify(options)} limits only the start of ${before ? "a" : "an empty"} log`, function* (stage) {
    if (before) yield* stage.write(before)
    const { lines } = yield* stage.follow(options)
    yield* stage.outage(stage.write("1\n2\n3"))
    yield* stage.write("4")
    expect(lines).toEqual([...expected, "1", "2", "3", "4"])
  })

test("timestamps show only if asked for, and else do not count as length", function* ({ write, follow, outage }) {
  const own = "2020-01-01T00:00:00Z own"
  const [plain, stamped] = [yield* follow({ maxLineBytes: own.length }), yield* follow({ timestamps: true })]
  yield* write(own)
  yield* outage(write("b"))
  expect(plain.lines).toEqual([own, "b"])
  expect(stamped.lines).toEqual([`1970-01-01T01:00:00.000000000Z ${own}`, "1970-01-01T01:00:03.000000000Z b"])
})

for (const before of [["first"], []])
  test(`after ${before.length} lines and a restart in an outage, the old run is read to its end`, function* (stage) {
    const { write, exit, follow, outage } = stage
    for (const line of before) yield* write(line)
    const { lines, fiber } = yield* follow()
    yield* outage(Effect.all([write("last words"), exit, write("next run")]))
    yield* Fiber.join(fiber)
    expect(lines).toEqual([...before, "last words"])
  })

test("a log whose place is gone fails, and gives no line of another run", function* ({ write, exit, follow, outage }) {
  yield* write("first")
  const { lines, error } = yield* follow()
  yield* outage(Effect.all([exit, write("second"), exit, write("third")]))
  expect([(yield* error).message, lines]).toEqual([expect.stringContaining("without a gap"), ["first"]])
})

test("a deleted Pod ends its log, and is an error if lines may be missing", function* (stage) {
  yield* stage.write("a")
  const broken = yield* stage.follow()
  yield* stage.cluster.inject(Fault.cut(), log)
  const open = yield* stage.follow()
  yield* stage.client.delete(Kinds.Pod, stage.web)
  yield* advance("1 minute")
  yield* Fiber.join(open.fiber)
  expect((yield* broken.error)._tag).toBe("NotFound")
})

test("lines that an answer leaves out before its proper end still come", function* ({ cluster, write, exit, follow }) {
  yield* Effect.zipRight(write("a\nb"), exit)
  for (const afterBytes of [0, 33]) {
    yield* cluster.inject(Fault.cut({ clean: true, afterBytes }), {
      ...log,
      ...always,
      where: ({ query }) => "follow" in query,
    })
    const { lines, fiber } = yield* follow({ resume: false })
    yield* Fiber.join(fiber)
    expect(lines).toEqual(["a", "b"])
    yield* cluster.heal
  }
})

test("a first request that fails and a right that is gone are errors", function* ({ cluster, follow }) {
  yield* cluster.inject(Fault.refuse(), log)
  expect((yield* (yield* follow()).error)._tag).toBe("TransportError")
  const { error } = yield* follow()
  yield* cluster.inject(Fault.cut(), log)
  yield* cluster.inject(Fault.fail(403), { ...log, ...always })
  yield* advance("1 minute")
  expect((yield* error)._tag).toBe("Forbidden")
})

test("a dead connection is replaced, and a quiet one is kept", function* ({ cluster, write, follow }) {
  yield* write("a")
  const { lines } = yield* follow()
  yield* advance("1 hour")
  expect(yield* cluster.requests({ where: ({ query }) => "follow" in query })).toHaveLength(1)
  yield* cluster.inject(Fault.stall(), log)
  yield* write("b")
  yield* advance("6 minutes")
  expect(lines).toEqual(["a", "b"])
})

test("a watch's success brings a log back", function* ({ cluster, write, follow }) {
  const { lines } = yield* follow()
  yield* cluster.inject(Fault.refuse(), { ...log, ...always })
  yield* cluster.inject(Fault.cut(), log)
  yield* advance("5 minutes")
  yield* cluster.clearRequests
  while ((yield* cluster.requests()).length === 0) yield* advance("1 second")
  yield* cluster.heal
  yield* write("a")
  yield* Informer.make(Kinds.Secret)
  yield* advance("1 second")
  expect(lines).toEqual(["a"])
})

it("a cursor finds its place among times that are out of order, in any zone", () => {
  const [a, b, c] = ["01.000000100", "01.000000050", "00.999999999"].map((at) => `2026-05-01T12:00:${at}+02:00 text`)
  const cursor = new LogCursor()
  for (const line of [a, b]) cursor.moveTo(line)
  const seek = cursor.seek()
  expect([cursor.sinceTime, [a, b, c].filter((line) => seek.isNew(line))]).toEqual(["2026-05-01T10:00:00Z", [c]])
})

test("a first line that is written as the log is cut, before a restart, is not lost in silence", function* ({
  cluster,
  write,
  exit,
  follow,
}) {
  const { lines, fiber } = yield* follow()
  yield* cluster.inject(Fault.refuse(), { ...log, ...always })
  yield* cluster.inject(Fault.cut(), log)
  yield* Effect.all([
    advance("1 millis"),
    write("crash"),
    exit,
    write("next run"),
    advance("3 seconds"),
    cluster.heal,
    advance("1 minute"),
    exit,
    advance("1 minute"),
  ])
  expect([(yield* Effect.flip(Fiber.join(fiber))).message, lines]).toEqual([
    expect.stringContaining("without a gap"),
    [],
  ])
})
