// A pass with a checkpoint. It runs on a release when that is recorded, and on today's code.
import { KeyValueStore } from "@effect/platform"
import { Effect, Layer, Option } from "effect"
import { Client, Controller, Informer, Kinds } from "effect-kube"

export const namespace = "passes"

/** What the pass lists. */
export const passResources = [Kinds.ConfigMap, Kinds.Secret, Kinds.ServiceAccount]

const reconcile = (map) =>
  Effect.gen(function* () {
    const { name } = map.metadata
    if (name === "failing") return yield* Effect.fail("no")
    if (name === "timed") return Controller.requeueAfter("30 minutes")
    yield* (yield* Client).apply(Kinds.Secret, { metadata: { name }, data: { value: btoa(name) } }, { owner: map })
  })

/** Keeps its checkpoint in the Map `values`, and in several parts. */
export const pass = (values) =>
  Controller.once({
    name: "audit",
    for: Informer.make(Kinds.ConfigMap, { namespace }),
    owns: [Informer.make(Kinds.Secret, { namespace, labels: "!skip" })],
    watches: [Controller.watch(Informer.make(Kinds.ServiceAccount, { namespace }), () => [`${namespace}/watching`])],
    reconcile,
    backoff: { initial: "10 minutes" },
    checkpoint: Controller.checkpoint({ revision: "1", maxValueBytes: 1024 }),
  }).pipe(
    Effect.provide(
      Layer.succeed(
        KeyValueStore.KeyValueStore,
        KeyValueStore.makeStringOnly({
          get: (key) => Effect.sync(() => Option.fromNullable(values.get(key))),
          set: (key, value) => Effect.sync(() => values.set(key, value)),
          remove: (key) => Effect.sync(() => values.delete(key)),
          clear: Effect.sync(() => values.clear()),
          size: Effect.sync(() => values.size),
        }),
      ),
    ),
  )
