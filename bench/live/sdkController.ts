import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Client, Conditions, Controller, Informer, Kinds, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { CONCURRENCY, type ControllerJob, childDataOf, FIELD_MANAGER, READY, type SyncedController } from "./job.js"
import { Widget } from "./widget.js"

type Hooks = Parameters<SyncedController["run"]>[0]

/** The README's operator, with two children. It runs until the process ends, and its failure ends the process. */
export const sdkController = ({ kubeconfig, namespace }: ControllerJob): Promise<SyncedController> =>
  new Promise((resolve) => {
    const program = Effect.gen(function* () {
      const widgets = yield* Informer.make(Widget, { namespace })
      const configMaps = yield* Informer.make(Kinds.ConfigMap, { namespace })
      const secrets = yield* Informer.make(Kinds.Secret, { namespace })
      const caches = Effect.all({ widgets: widgets.list, configMaps: configMaps.list, secrets: secrets.list })
      const { onStart, onEnd } = yield* Effect.async<Hooks>((resume) =>
        resolve({ run: (hooks) => resume(Effect.succeed(hooks)), caches: () => Effect.runPromise(caches) }),
      )
      yield* Controller.run({
        name: FIELD_MANAGER,
        for: Effect.succeed(widgets),
        owns: [Effect.succeed(configMaps), Effect.succeed(secrets)],
        concurrency: CONCURRENCY,
        reconcile: (widget) =>
          Effect.gen(function* () {
            onStart()
            const client = yield* Client
            const metadata = { name: widget.metadata.name, namespace }
            const data = childDataOf(widget.spec)
            yield* client.apply(Kinds.ConfigMap, { metadata, data: data.configMap }, { owner: widget })
            yield* client.apply(Kinds.Secret, { metadata, data: data.secret }, { owner: widget })
            yield* Conditions.set(Widget, widget, READY)
            onEnd()
          }),
        onError: () => "fatal",
      })
    })
    const kube = Layer.provide(Kube.layer(), Kubeconfig.layer({ path: kubeconfig }))
    void program.pipe(Effect.scoped, Effect.provide(kube), Effect.runPromise)
  })
