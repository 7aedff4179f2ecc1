import { expect } from "@effect/vitest"
import { Clock, Effect, Stream } from "effect"
import { Informer, ResyncScheduler } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { it } from "../support/paths.js"
import { advance, ConfigMap, create, edit, onCluster, record, remove, told } from "../support/watching.js"

const withOneObject = (options) => Effect.zipRight(create("a"), Informer.make(ConfigMap, options))

/** The times at which a new subscriber is resynced. */
const resyncTimes = (informer, options) =>
  record(
    informer.subscribe(options).pipe(
      Stream.filter(({ _tag }) => _tag === "Resync"),
      Stream.mapEffect(() => Clock.currentTimeMillis),
    ),
  )

it.effect(
  "a resync replays the store with no request and no transform, old and new being one object",
  onCluster(function* ({ cluster }) {
    let transforms = 0
    const informer = yield* withOneObject({ transform: (json) => ({ ...json, run: ++transforms }) })
    const seen = yield* record(informer.subscribe({ resync: "10 seconds" }))
    yield* Effect.all([
      cluster.inject(Fault.holdEvents()),
      edit("a", "missed"),
      cluster.clearRequests,
      advance("10 seconds"),
    ])
    expect(told(seen)).toEqual(["Added a", "Resync a"])
    expect(seen[1].object).toBe(seen[0].object)
    expect(seen[1].old).toBe(seen[0].object)
    expect([transforms, yield* cluster.requests()]).toEqual([1, []])
  }),
)

it.effect(
  "a bare informer never resyncs, however eager the scheduler",
  onCluster(function* () {
    const run = (_, resync) => Effect.zipRight(resync, Effect.never)
    const informer = yield* Effect.provideService(withOneObject(), ResyncScheduler, { run })
    expect(yield* resyncTimes(informer)).toEqual([])
  }),
)

it.effect(
  "each subscriber has its own exact period, counted from when it subscribed",
  onCluster(function* () {
    const informer = yield* withOneObject({ resync: "3 seconds" })
    const inherits = yield* resyncTimes(informer)
    const never = yield* resyncTimes(informer, { resync: 0 })
    const tiny = yield* resyncTimes(informer, { resync: 10 })
    yield* advance(250)
    const late = yield* resyncTimes(informer, { resync: 1700 })
    yield* advance(5750)
    expect({ inherits, never, tiny, late }).toEqual({
      inherits: [3000, 6000],
      never: [],
      tiny: [1000, 2000, 3000, 4000, 5000, 6000],
      late: [1950, 3650, 5350],
    })
  }),
)

it.effect(
  "no resync comes before the sync, and missed ones are not made up",
  onCluster(function* ({ cluster }) {
    const list = yield* cluster.inject(Fault.holdResponse(), { verb: "list" })
    const times = yield* resyncTimes(yield* withOneObject({ wait: false, resync: "10 seconds" }))
    yield* Effect.all([advance("35 seconds"), list.release, advance("10 seconds")])
    expect(times).toEqual([35_000, 45_000])
  }),
)

it.effect(
  "a relist neither causes a resync nor restarts its timer",
  onCluster(function* ({ cluster, reported }) {
    const times = yield* resyncTimes(yield* withOneObject({ resync: "10 seconds" }))
    yield* Effect.all([advance("4 seconds"), cluster.inject(Fault.expire({ inStream: true })), advance("16 seconds")])
    expect([times, reported("Relisted").length]).toEqual([[10_000, 20_000], 1])
  }),
)

it.effect(
  "a slow subscriber's resyncs stay in order with live changes",
  onCluster(function* () {
    const { changes } = yield* (yield* withOneObject()).subscription({ resync: "1 second" })
    for (const write of [Effect.void, edit("a", 1), remove("a")]) yield* Effect.zipRight(write, advance("1 second"))
    const seen = yield* record(changes)
    expect(told(seen)).toEqual(["Added a", "Resync a", "Updated a", "Resync a", "Deleted a"])
    expect(seen[3].object).toBe(seen[2].object)
  }),
)

it.effect("a period beyond a 32-bit timer is honoured", () =>
  Effect.gen(function* () {
    let runs = 0
    yield* Effect.fork(
      (yield* ResyncScheduler).run(
        "30 days",
        Effect.sync(() => runs++),
      ),
    )
    yield* advance("59 days")
    expect(runs).toBe(1)
  }).pipe(Effect.provide(ResyncScheduler.layer)),
)

it.effect(
  "an informer uses a replacement ResyncScheduler",
  onCluster(function* () {
    const now = yield* Effect.makeLatch()
    const run = (_, resync) => Effect.zipRight(now.whenOpen(resync), Effect.never)
    const times = yield* resyncTimes(
      yield* Effect.provideService(withOneObject({ resync: "1 second" }), ResyncScheduler, { run }),
    )
    yield* Effect.all([advance(4321), now.open, advance()])
    expect(times).toEqual([4321])
  }),
)
