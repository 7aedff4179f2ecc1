import { expect, it } from "@effect/vitest"
import { Effect, Exit, Fiber, Scope } from "effect"
import { Controller, Informer, LeaderElection, Prometheus, Sharding } from "effect-kube"
import { advance, ConfigMap, onCluster } from "../support/watching.js"

/** The names of the gauges that a scrape shows with a tag. */
const gaugesOf = (tag) =>
  Effect.map(Prometheus.text, (text) =>
    Array.from(text.matchAll(/^# TYPE (\w+) gauge$/gm), ([, name]) => name).filter(
      (name) => !name.startsWith("effect_fiber") && new RegExp(`^${name}{.*test="${tag}"`, "m").test(text),
    ),
  )

it.effect(
  "an informer's gauge is scraped until the last informer of that name closes, and again when another starts",
  onCluster(function* () {
    const open = Effect.tap(Scope.make(), (scope) =>
      Scope.extend(Effect.tagMetrics(Informer.make(ConfigMap), "test", "informers"), scope),
    )
    const close = (scope) => Effect.zipRight(Scope.close(scope, Exit.void), gaugesOf("informers"))
    const [first, second] = [yield* open, yield* open]
    const heard = ["effect_kube_last_heard_timestamp_seconds"]
    expect([yield* close(first), yield* close(second)]).toEqual([heard, []])
    const third = yield* open
    expect([yield* gaugesOf("informers"), yield* close(third)]).toEqual([heard, []])
  }),
)

for (const [tag, around, count] of [
  ["election", LeaderElection.run({ name: "work" }), 9],
  ["sharding", Sharding.run({ name: "work", shards: 2 }), 11],
])
  it.effect(
    `no gauge outlasts a controller and its ${tag}`,
    onCluster(function* () {
      const controller = Controller.run({ name: "tester", for: Informer.make(ConfigMap), reconcile: () => Effect.void })
      const fiber = yield* Effect.fork(Effect.tagMetrics(around(controller), "test", tag))
      yield* advance("1 second")
      expect(yield* gaugesOf(tag)).toHaveLength(count)
      yield* Fiber.interrupt(fiber)
      expect(yield* gaugesOf(tag)).toEqual([])
    }),
  )
