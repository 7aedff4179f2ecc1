import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import type { HttpClient } from "@effect/platform/HttpClient"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import { Connection, CustomResource, Filter, Informer, Kinds, Kube, type Plugin } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import type { Job, Start } from "../job.js"

const { codec } = CustomResource.make({
  group: "bench.example",
  version: "v1",
  kind: "Widget",
  plural: "widgets",
  spec: Schema.Struct({
    nodeName: Schema.String,
    restartPolicy: Schema.Literal("Always", "OnFailure", "Never"),
    containers: Schema.Array(
      Schema.Struct({
        name: Schema.String,
        image: Schema.String,
        ports: Schema.Array(Schema.Struct({ name: Schema.String, containerPort: Schema.Int })),
      }),
    ),
  }),
  status: Schema.Struct({
    phase: Schema.String,
    conditions: Schema.Array(Schema.Struct({ type: Schema.String, status: Schema.String })),
  }),
})

/** Each has both synchronous hooks and keeps everything, so what is measured is the calling of them. */
const plugins = ["first", "second", "third"].map(
  (name): Plugin.Plugin => ({
    name,
    transform: (object) => object,
    filter: (change) => change.object.metadata.namespace !== "kube-system",
  }),
)

const inform = ({ reader }: Job, onUpdate: () => void) =>
  Effect.gen(function* () {
    const options = { managedFields: reader.managedFields }
    const informer: Informer.Informer = reader.schema
      ? yield* Informer.make({ ...Kinds.Pod, codec }, options)
      : yield* Informer.make(Kinds.Pod, options)
    const filter = reader.generationChanged ? Filter.generationChanged : undefined
    const onChange = (change: { readonly _tag: string }): void => {
      if (change._tag === "Updated") onUpdate()
    }
    if (reader.subscribers === undefined) yield* Informer.listen(informer, onChange, { filter })
    for (let n = reader.subscribers ?? 0; n > 0; n--) {
      const { changes, synced } = yield* informer.subscription({ filter })
      const count = Stream.runForEachChunk(changes, (chunk) => {
        for (const change of chunk) onChange(change)
        return Effect.void
      })
      yield* Effect.forkScoped(Effect.tapErrorCause(count, Effect.logError))
      yield* synced
    }
    return { list: () => Effect.runPromise<ReadonlyArray<unknown>, unknown>(informer.list) }
  })

/** An informer and its subscribers. They run until the process ends. */
export const sdk: Start = (job, onUpdate) =>
  new Promise((resolve, reject) => {
    const transport: Layer.Layer<Connection | HttpClient, unknown> =
      job.reader.transport === "fetch"
        ? Layer.merge(Connection.layer({ server: job.server }), FetchHttpClient.layer)
        : Kubeconfig.layer({ path: job.kubeconfig })
    inform(job, onUpdate)
      .pipe(
        Effect.map(resolve),
        Effect.zipRight(Effect.never),
        Effect.scoped,
        Effect.provide(Kube.layer({ plugins: job.reader.plugins ? plugins : [] })),
        Effect.provide(transport),
        Effect.runPromise,
      )
      .catch(reject)
  })
