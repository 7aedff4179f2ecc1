import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Controller, Informer } from "effect-kube"
import { ConfigMap, create, onCluster } from "../support/watching.js"

const KEYS = 12

// Nothing here is timed: it counts the handlers that run between two turns of the event loop.
for (const concurrency of [1, 4]) {
  it.live(
    `the event loop gets a turn after each handler that computes for long, with ${concurrency} workers`,
    onCluster(function* () {
      for (let i = 0; i < KEYS; i++) yield* create(`m${i}`)
      const done = yield* Effect.makeLatch()
      const turns = []
      let turn = 0
      const reconcile = () =>
        Effect.sync(() => {
          for (const end = performance.now() + 12; performance.now() < end; );
          setImmediate(() => turn++)
          if (turns.push(turn) === KEYS) done.unsafeOpen()
        })
      yield* Effect.forkScoped(Controller.run({ name: "busy", for: Informer.make(ConfigMap), concurrency, reconcile }))
      yield* done.await
      // When another timer falls due during a handler, Node can run ours in the very turn that set it.
      expect(new Set(turns).size).toBeGreaterThanOrEqual(KEYS - 2)
    }),
  )
}
