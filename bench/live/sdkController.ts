import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Child, Client, Conditions, Controller, Informer, Kinds, Kube, type Live } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { clusterOf } from "../../src/client/cluster.js"
import { CONCURRENCY, type ControllerJob, childDataOf, FIELD_MANAGER, READY, type SyncedController } from "./job.js"
import { Widget } from "./widget.js"

type Hooks = Parameters<SyncedController["run"]>[0]
type Widgets = Informer.Informer<Parameters<typeof Widget.codec.encode>[0]>

const [Config, Credentials] = [Child.make("config", Kinds.ConfigMap), Child.make("credentials", Kinds.Secret)]
const settings = { name: FIELD_MANAGER, concurrency: CONCURRENCY, onError: (): "fatal" => "fatal" }

/** Starts the informers of the children, and gives the controller that applies them with `{ owner }`. */
const withOwner = (widgets: Widgets, namespace: string) =>
  Effect.map(
    Effect.all([Informer.make(Kinds.ConfigMap, { namespace }), Informer.make(Kinds.Secret, { namespace })]),
    ([configMaps, secrets]) =>
      ({ onStart, onEnd }: Hooks) =>
        Controller.run({
          ...settings,
          for: Effect.succeed(widgets),
          owns: [Effect.succeed(configMaps), Effect.succeed(secrets)],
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
        }),
  )

/** The same with `Child`. It starts the informers of the children itself, so their start is part of its cost. */
const withChildren = (widgets: Widgets) =>
  Effect.succeed(({ onStart, onEnd }: Hooks) =>
    Controller.run({
      ...settings,
      for: Effect.succeed(widgets),
      children: [Config, Credentials],
      condition: READY.type,
      reconcile: (widget) =>
        Effect.gen(function* () {
          onStart()
          const metadata = { name: widget.metadata.name }
          const data = childDataOf(widget.spec)
          yield* Child.apply(Config, { metadata, data: data.configMap })
          yield* Child.apply(Credentials, { metadata, data: data.secret })
          onEnd()
        }),
    }),
  )

/** An operator with two children. It runs until the process ends, and its failure ends the process. */
export const sdkController = ({ kubeconfig, namespace, library }: ControllerJob): Promise<SyncedController> =>
  new Promise((resolve) => {
    const program = Effect.gen(function* () {
      const widgets = yield* Informer.make(Widget, { namespace })
      const run = library === "children" ? yield* withChildren(widgets) : yield* withOwner(widgets, namespace)
      const { informers } = clusterOf((yield* Client).connection)
      const cached = (plural: string): Array<Live> =>
        [...informers]
          .filter(({ resource }) => resource.plural === plural)
          .flatMap((source) => source.keys().flatMap((key) => source.get(key) ?? []))
      const caches = async () => ({
        widgets: cached(Widget.plural),
        configMaps: cached("configmaps"),
        secrets: cached("secrets"),
      })
      yield* run(
        yield* Effect.async<Hooks>((resume) => resolve({ run: (hooks) => resume(Effect.succeed(hooks)), caches })),
      )
    })
    const kube = Layer.provide(Kube.layer(), Kubeconfig.layer({ path: kubeconfig }))
    void program.pipe(Effect.scoped, Effect.provide(kube), Effect.runPromise)
  })
