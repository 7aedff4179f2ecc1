import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Connection, Filter, Informer, Kinds, Kube } from "effect-kube"
import type { StartWatcher, WatcherJob } from "./job.js"

/** Loads only the transport that is used. */
const transportOf = async (job: WatcherJob): Promise<Layer.Layer<Connection | HttpClient, unknown>> =>
  job.watcher.transport === "fetch"
    ? Layer.merge(Connection.layer({ server: job.server, token: job.token }), (await import("./fetchLayer.js")).layer)
    : (await import("effect-kube/kubeconfig")).Kubeconfig.layer({ path: job.kubeconfig })

/** An informer with one listener or subscriber. It runs until the process ends, and its failure ends the process. */
export const sdkWatcher: StartWatcher = async (job, onUpdate) => {
  const { batchWindow, generationChanged, listen } = job.watcher
  const filter = generationChanged ? Filter.generationChanged : undefined
  const kube = Layer.provide(Kube.layer(), await transportOf(job))
  return new Promise((resolve) => {
    const program = Effect.gen(function* () {
      const pods = yield* Informer.make(Kinds.Pod, { batchWindow })
      let missing = (yield* pods.list).length
      const onChange = (change: { readonly _tag: string }): void => {
        if (change._tag === "Updated") onUpdate()
        else if (change._tag === "Added" && --missing === 0) resolve({ list: () => Effect.runPromise(pods.list) })
      }
      if (listen) yield* Informer.listen(pods, onChange, { filter })
      else yield* Stream.runForEach(pods.subscribe({ filter }), (change) => Effect.sync(() => onChange(change)))
      yield* Effect.never
    })
    void program.pipe(Effect.scoped, Effect.provide(kube), Effect.runPromise)
  })
}
