import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it, onEveryPath } from "../support/paths.js"
import { advance, ConfigMap, create, names, onCluster } from "../support/watching.js"

/** Starts an informer, and gives the function that moves the clock and says which objects have come since. */
const follow = (options) =>
  Effect.gen(function* () {
    const seen = []
    const informer = yield* Informer.make(ConfigMap, { batchWindow: "100 millis", ...options })
    yield* Informer.listen(informer, ({ object }) => seen.push(object.metadata.name))
    yield* advance()
    return (duration) => Effect.map(advance(duration), () => seen.splice(0))
  })
const write = (...all) => Effect.forEach(all, (name) => Effect.zipRight(create(name), advance()))

onEveryPath(
  "the first event after a quiet spell comes at once, and the rest together at the window's end",
  onCluster(function* () {
    const after = yield* follow()
    yield* write("a", "b", "c")
    expect(yield* after(0)).toEqual(["a"])
    expect(yield* after(99)).toEqual([])
    expect(yield* after(1)).toEqual(["b", "c"])
    yield* write("d")
    expect(yield* after(99)).toEqual([])
    expect(yield* after(1)).toEqual(["d"])
    yield* after(100)
    yield* write("e")
    expect(yield* after(0)).toEqual(["e"])
  }),
)

for (const [what, fault] of [
  ["a broken connection", Fault.cut()],
  ["the end of the watch", Fault.cut({ clean: true })],
  ["a 410", Fault.expire({ inStream: true })],
  ["a line that is not JSON", Fault.raw("nonsense\n")],
]) {
  onEveryPath(
    `events that are held at ${what} are neither lost nor repeated`,
    onCluster(function* ({ cluster }) {
      const after = yield* follow()
      yield* write("a", "b", "c")
      yield* cluster.inject(fault)
      expect(yield* after(100)).toEqual(["a", "b", "c"])
      yield* write("d")
      expect(yield* after("10 seconds")).toEqual(["d"])
    }),
  )
}

it.effect(
  "a dropped event inside a window is still made good by a relist",
  onCluster(function* ({ cluster }) {
    const after = yield* follow()
    yield* write("a")
    yield* cluster.inject(Fault.reorder([1, 0]))
    yield* write("b", "c")
    expect(yield* after("10 seconds")).toEqual(["a", "c", "b"])
  }),
)

it.effect(
  "no snapshot waits for a window",
  onCluster(function* ({ cluster }) {
    yield* write("a", "b", "c")
    yield* cluster.inject(Fault.split(200))
    for (const options of [{ streamingList: true }, { pageSize: 1 }]) {
      const informer = yield* Informer.make(ConfigMap, { batchWindow: "1 minute", ...options })
      expect(names(yield* informer.list)).toEqual(["a", "b", "c"])
    }
  }),
)

it.effect(
  "a window of zero holds nothing, and a bad one is refused before any request",
  onCluster(function* ({ cluster }) {
    for (const batchWindow of ["soon", Number.POSITIVE_INFINITY])
      expect(yield* Effect.flip(follow({ batchWindow }))).toMatchObject({ _tag: "InvalidInput", field: "batchWindow" })
    expect(yield* cluster.requests()).toEqual([])
    const after = yield* follow({ batchWindow: 0 })
    yield* write("a", "b")
    expect(yield* after(0)).toEqual(["a", "b"])
  }),
)
