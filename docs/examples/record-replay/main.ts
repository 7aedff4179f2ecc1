// Run with: npx tsx docs/examples/record-replay/main.ts
import { mkdtemp, rm } from "node:fs/promises"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Informer, InformerStore, Kinds, Kube, ResyncScheduler } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { recordTo, replayFrom } from "./recording.js"

const folder = await mkdtemp(join(tmpdir(), "recording-"))

/** Starts an informer, and gives the Effect that prints its changes up to the first deletion. */
const follow = (label: string) =>
  Effect.gen(function* () {
    const informer = yield* Informer.make(Kinds.ConfigMap, { wait: false })
    const { changes } = yield* informer.subscription()
    yield* informer.synced
    return changes.pipe(
      Stream.takeUntil(({ _tag }) => _tag === "Deleted"),
      Stream.runForEach(({ _tag, key }) => Console.log(`${label}: ${_tag} ${key}`)),
    )
  })

const record = Effect.gen(function* () {
  const client = yield* Client
  const print = yield* Effect.provide(follow("recorded"), recordTo(folder))
  yield* client.create(Kinds.ConfigMap, { metadata: { name: "a" } })
  yield* client.delete(Kinds.ConfigMap, { name: "a" })
  yield* print
}).pipe(Effect.scoped, Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer())))

const replay = Effect.flatten(follow("replayed")).pipe(
  Effect.scoped,
  Effect.provide(Layer.mergeAll(replayFrom(folder), InformerStore.layer, ResyncScheduler.layer)),
)

await Effect.runPromise(Effect.zipRight(record, replay)).finally(() => rm(folder, { recursive: true }))
