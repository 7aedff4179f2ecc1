// One pass, or only the syncing of its informers, in a process of its own.
import * as KeyValueStore from "@effect/platform/KeyValueStore"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as NodePath from "@effect/platform-node/NodePath"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Client, Conditions, Controller, Informer, Kinds, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { readJob, serve } from "./commands.js"
import { type Access, CONCURRENCY, childDataOf, FIELD_MANAGER, READY } from "./job.js"
import { startProfile } from "./profile.js"
import { Widget } from "./widget.js"

export interface PassJob extends Access {
  readonly namespace: string
  /** The folder of the checkpoint's files. */
  readonly store: string
  readonly profile: string | undefined
}

/** `cpu` is in microseconds, from the first list until the watches have closed. */
interface Measured {
  readonly cpu: number
  /** The objects in the caches after a sync, and the keys that ran or were left in a pass. */
  readonly count: number
}

export type PassCommands = Record<"sync" | "pass", () => Promise<Measured>>

const { kubeconfig, namespace, store, profile } = readJob<PassJob>()

const widgets = Informer.make(Widget, { namespace })
const configMaps = Informer.make(Kinds.ConfigMap, { namespace })
const secrets = Informer.make(Kinds.Secret, { namespace })

const sync = Effect.gen(function* () {
  let objects = 0
  for (const { health } of [yield* widgets, yield* configMaps, yield* secrets]) objects += (yield* health).objects
  return objects
}).pipe(Effect.scoped)

const pass = Controller.once({
  name: FIELD_MANAGER,
  for: widgets,
  owns: [configMaps, secrets],
  checkpoint: Controller.checkpoint({ revision: "1" }),
  concurrency: CONCURRENCY,
  reconcile: (widget) =>
    Effect.gen(function* () {
      const client = yield* Client
      const metadata = { name: widget.metadata.name, namespace }
      const data = childDataOf(widget.spec)
      yield* client.apply(Kinds.ConfigMap, { metadata, data: data.configMap }, { owner: widget })
      yield* client.apply(Kinds.Secret, { metadata, data: data.secret }, { owner: widget })
      yield* Conditions.set(Widget, widget, READY)
    }),
  onError: () => "fatal",
}).pipe(Effect.map(({ reconciled, left }) => reconciled.length + left.length))

await serve(async (): Promise<PassCommands> => {
  const runtime = ManagedRuntime.make(
    Layer.merge(
      Layer.provide(Kube.layer(), Kubeconfig.layer({ path: kubeconfig })),
      Layer.provide(KeyValueStore.layerFileSystem(store), [NodeFileSystem.layer, NodePath.layer]),
    ),
  )
  await runtime.runPromise(Effect.void)
  const measure = async (run: () => Promise<number>): Promise<Measured> => {
    const stopProfile = await startProfile(profile)
    const began = cpuMicros()
    const count = await run()
    const cpu = cpuMicros() - began
    await stopProfile()
    return { cpu, count }
  }
  return { sync: () => measure(() => runtime.runPromise(sync)), pass: () => measure(() => runtime.runPromise(pass)) }
})
