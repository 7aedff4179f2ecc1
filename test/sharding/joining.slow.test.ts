import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Controller, Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always, onCluster } from "../support/watching.js"
import { createAll, holders, join } from "./stage.js"

const { Secret } = Kinds
const secrets = Informer.make(Secret)
const forbid = (cluster) => cluster.inject(Fault.fail(403), { client: "b", resource: Secret, ...always })
const second = (informer) =>
  Controller.run({ name: "second", for: Effect.succeed(informer), reconcile: () => Effect.void })
const tally = Effect.map(holders, (all) => all.sort().join(""))

for (const [what, around] of [
  ["before its controller", (controller) => Effect.zipRight(secrets, controller)],
  [
    "before one of its two controllers",
    (controller) => Effect.all([controller, Effect.flatMap(secrets, second)], { concurrency: 2 }),
  ],
])
  it.effect(
    `a replica takes no shard while it waits for an informer ${what}`,
    onCluster(function* ({ cluster }) {
      const refusal = yield* forbid(cluster)
      yield* Effect.all([createAll, join("a"), join("b", { around }), advance("8 seconds")])
      expect(yield* tally).toBe("aaaa")
      yield* Effect.all([refusal.release, advance("25 seconds")])
      expect(yield* tally).toBe("aabb")
    }),
  )

it.effect(
  "a replica whose controller has ended leaves its shards to the others, until it runs one again",
  onCluster(function* () {
    const [ends, resumes] = [yield* Effect.makeLatch(), yield* Effect.makeLatch()]
    const around = (controller) => Effect.all([Effect.raceAll([controller, ends.await]), resumes.await, controller])
    yield* Effect.all([createAll, join("a"), join("b", { around }), advance("6 seconds")])
    expect(yield* tally).toBe("aabb")
    yield* Effect.all([ends.open, advance("22 seconds")])
    expect(yield* tally).toBe("aaaa")
    yield* Effect.all([resumes.open, advance("6 seconds")])
    expect(yield* tally).toBe("aabb")
  }),
)
