import { describe, expect } from "@effect/vitest"
import { Effect, Exit, Runtime, Scope, Stream } from "effect"
import { Filter, Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, onCluster, patch, remove, told } from "../support/watching.js"
import { brokenLine, object } from "../support/wire.js"

const listen = (informer, options) => {
  const seen = []
  return Effect.as(
    Informer.listen(informer, (change) => seen.push(change), options),
    seen,
  )
}
const wrapSubscribe = (informer, wrap) => ({ ...informer, subscribe: (options) => wrap(informer.subscribe(options)) })
const fail = () => {
  throw new Error("boom")
}

describe.each([
  ["an informer", (informer) => informer],
  [
    "an informer whose subscribe is wrapped",
    (informer) =>
      wrapSubscribe(
        informer,
        Stream.map((change) => change),
      ),
  ],
])("listening to %s", (kind, wrap) => {
  const make = (options) => Effect.map(Informer.make(ConfigMap, options), wrap)

  it.effect(
    "gives the initial items, before it returns unless wrapped, and then every change",
    onCluster(function* () {
      yield* Effect.all([create("a"), create("b")])
      const seen = yield* listen(yield* make())
      if (kind !== "an informer") yield* advance()
      expect(told(seen)).toEqual(["Added a", "Added b"])
      yield* Effect.all([edit("a", 1), remove("b"), create("c"), advance()])
      expect(told(seen.slice(2))).toEqual(["Updated a", "Deleted b", "Added c"])
      expect(seen.map(({ initial }) => initial)).toEqual([true, true, undefined, undefined, false])
    }),
  )

  it.effect(
    "does not wait for the first sync, and gets the initial items once",
    onCluster(function* ({ cluster }) {
      yield* create("a")
      const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
      const seen = yield* listen(yield* make({ wait: false }))
      expect(seen).toEqual([])
      yield* Effect.zipRight(hold.release, advance())
      expect(seen).toMatchObject([{ _tag: "Added", key: "default/a", initial: true }])
    }),
  )

  it.effect(
    "has no gap or repeat, whenever it starts",
    onCluster(function* () {
      yield* create("a", { data: { value: "0" } })
      const informer = yield* make()
      yield* Effect.fork(Effect.forEach([1, 2, 3, 4, 5, 6], (value) => edit("a", value)))
      const all = yield* Effect.forEach(Array.from({ length: 20 }), () =>
        Effect.zipLeft(listen(informer), Effect.yieldNow()),
      )
      yield* advance()
      const histories = all.map((seen) => seen.map(({ object }) => object.data.value).join(""))
      expect(histories).toEqual(histories.map((history) => "0123456".slice(Number(history[0]))))
      expect(new Set(histories).size).toBeGreaterThan(1)
    }),
  )

  it.effect(
    "filters, and resyncs at its own period or else the informer's",
    onCluster(function* () {
      yield* create("a")
      const informer = yield* make({ resync: "1 minute" })
      const inherited = yield* listen(informer, { filter: Filter.labelsChanged })
      const own = yield* listen(informer, { resync: "25 seconds" })
      const never = yield* listen(informer, { resync: 0 })
      yield* Effect.all([edit("a", 1), patch("a", { metadata: { labels: { x: "y" } } }), advance("1 minute")])
      expect(told(inherited)).toEqual(["Added a", "Updated a", "Resync a"])
      expect(told(own)).toEqual(["Added a", "Updated a", "Updated a", "Resync a", "Resync a"])
      expect(told(never)).toEqual(["Added a", "Updated a", "Updated a"])
    }),
  )

  it.effect(
    "logs a callback that throws, and harms nobody",
    onCluster(function* ({ log }) {
      yield* create("a")
      const informer = yield* make()
      yield* Informer.listen(informer, fail)
      const other = yield* listen(informer)
      yield* Effect.zipRight(create("b"), advance())
      expect(told(other)).toEqual(["Added a", "Added b"])
      expect(log.filter((entry) => entry.startsWith("ERROR"))).toEqual([
        "ERROR A listener of configmaps threw on default/a: boom",
        "ERROR A listener of configmaps threw on default/b: boom",
      ])
    }),
  )

  it.effect(
    "logs a filter that throws, and delivers the change",
    onCluster(function* ({ log }) {
      const seen = yield* listen(yield* make(), { filter: ({ key }) => key !== "default/a" || fail() })
      yield* Effect.all([create("a"), advance(), create("b"), advance()])
      expect(told(seen)).toEqual(["Added a", "Added b"])
      expect(log.filter((entry) => entry.startsWith("ERROR"))).toEqual([
        "ERROR The filter of a listener of configmaps threw on default/a: boom",
      ])
    }),
  )

  it.effect(
    "ends changes and resyncs when its scope closes, in silence",
    onCluster(function* ({ log }) {
      yield* create("a")
      const informer = yield* make({ resync: "1 second" })
      const seen = yield* Effect.scoped(listen(informer))
      yield* Effect.zipRight(create("b"), advance("5 seconds"))
      expect(told(seen)).toEqual(["Added a"])
      expect(log.filter((entry) => entry.startsWith("ERROR"))).toEqual([])
    }),
  )

  it.effect(
    "gives plain data, and never an object whose text is broken",
    onCluster(function* ({ cluster }) {
      const seen = yield* listen(yield* make())
      const before = yield* create("a")
      const after = yield* edit("a", 1)
      yield* Effect.zipRight(cluster.inject(Fault.raw(brokenLine("ADDED", object("broken", 999)))), advance())
      expect(told(seen)).toEqual(["Added a", "Updated a"])
      expect(structuredClone(seen[1])).toMatchObject({ object: after, old: before })
    }),
  )

  it.effect(
    "gets nothing once the informer has stopped, and cannot start then",
    onCluster(function* () {
      yield* create("a")
      const scope = yield* Scope.make()
      const informer = yield* Scope.extend(make(), scope)
      const seen = yield* listen(informer, { resync: "1 second" })
      yield* Effect.all([Scope.close(scope, Exit.void), create("b"), advance("5 seconds")])
      expect(told(seen)).toEqual(["Added a"])
      expect(yield* Effect.flip(listen(informer))).toMatchObject({ _tag: "InformerStopped" })
    }),
  )

  it.effect(
    "refuses a bad resync period",
    onCluster(function* () {
      const informer = yield* make()
      expect(yield* Effect.flip(listen(informer, { resync: "soon" }))).toMatchObject({
        _tag: "InvalidInput",
        field: "resync",
      })
    }),
  )
})

for (const [during, cause] of [
  ["a live event", () => Effect.all([create("b"), create("c")])],
  ["a relist", (cluster) => Effect.all([cluster.inject(Fault.cut()), create("b"), create("c"), cluster.compact])],
]) {
  it.effect(
    `a listener that another adds during ${during} gets each object once`,
    onCluster(function* ({ cluster }) {
      yield* create("a")
      const informer = yield* Informer.make(ConfigMap)
      const runSync = Runtime.runSync(yield* Effect.runtime())
      let inner = []
      yield* Informer.listen(informer, ({ key }) => {
        if (key === "default/b") inner = runSync(listen(informer))
      })
      yield* Effect.all([advance(), cause(cluster), advance("10 seconds"), edit("a", 1), advance()])
      expect(told(inner)).toEqual(["Added a", "Added b", "Added c", "Updated a"])
    }),
  )
}

it.effect(
  "a listener whose scope another closes does not get the change under way",
  onCluster(function* () {
    const informer = yield* Informer.make(ConfigMap)
    const scope = yield* Scope.make()
    yield* Informer.listen(informer, () => Effect.runSync(Scope.close(scope, Exit.void)))
    const seen = yield* Scope.extend(listen(informer), scope)
    yield* Effect.zipRight(create("a"), advance())
    expect(seen).toEqual([])
  }),
)

it.effect(
  "a wrapper of subscribe is honoured, whether it changes the Stream or the options",
  onCluster(function* () {
    const informer = yield* Informer.make(ConfigMap)
    const filter = ({ key }) => key !== "default/a"
    const first = yield* listen(wrapSubscribe(informer, Stream.filter(filter)))
    const second = yield* listen({ ...informer, subscribe: (options) => informer.subscribe({ ...options, filter }) })
    yield* Effect.all([create("a"), create("b"), advance()])
    expect([told(first), told(second)]).toEqual([["Added b"], ["Added b"]])
  }),
)
