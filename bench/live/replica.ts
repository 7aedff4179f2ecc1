// One replica of a sharded controller of ConfigMaps, in a process of its own.
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Controller, Health, Informer, Kinds, Kube, Sharding } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { readJob, serve } from "./commands.js"
import type { Access } from "./job.js"

export interface ReplicaJob extends Access {
  readonly namespace: string
  readonly sharding: Omit<Sharding.Options, "name" | "namespace">
}

/** A reconcile that has ended, and when by the machine's clock. */
export type Run = readonly [name: string, endedAt: number]

export type ReplicaCommands = {
  /** How many shards it works on, or `null` while it has keys to run. */
  readonly shardsAtRest: () => Promise<number | null>
  /** The runs since this was last asked. */
  readonly runs: () => ReadonlyArray<Run>
  /** Interrupts it, as SIGTERM would, and waits until it has stopped. */
  readonly interrupt: () => Promise<void>
}

const WORKERS = 2

const { kubeconfig, namespace, sharding } = readJob<ReplicaJob>()

await serve(async (): Promise<ReplicaCommands> => {
  const runs: Array<Run> = []
  const kube = Layer.provide(Kube.layer(), Kubeconfig.layer({ path: kubeconfig }))
  const runtime = ManagedRuntime.make(Layer.merge(kube, Logger.minimumLogLevel(LogLevel.Warning)))
  const fiber = Controller.run({
    name: "waiter",
    for: Informer.make(Kinds.ConfigMap, { namespace }),
    concurrency: WORKERS,
    reconcile: ({ metadata, data }) =>
      Effect.map(data?.wait ? Effect.sleep(Number(data.wait)) : Effect.void, () =>
        runs.push([metadata.name, Date.now()]),
      ),
  }).pipe(Sharding.run({ ...sharding, name: "waiter", namespace }), Effect.tapError(Effect.logError), runtime.runFork)

  return {
    shardsAtRest: async () => {
      const [controller] = (await runtime.runPromise(Health.report)).controllers
      if (controller?.sharding === undefined) return null
      const { held, catchingUp } = controller.sharding
      return controller.waiting + controller.running + catchingUp.length === 0 ? held.length : null
    },
    runs: () => runs.splice(0),
    interrupt: () => Effect.runPromise(Effect.asVoid(Fiber.interrupt(fiber))),
  }
})
