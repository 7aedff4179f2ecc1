import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { Client, Informer, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { operator } from "./operator.js"
import { Website } from "./Website.js"

const program = Effect.gen(function* () {
  yield* Effect.forkScoped(operator())
  const client = yield* Client
  yield* client.create(Website, { metadata: { name: "blog" }, spec: { image: "nginx" } })
  const sites = yield* Informer.make(Website)
  yield* sites.subscribe().pipe(
    Stream.mapConcat(({ object }) => object.status?.conditions ?? []),
    Stream.take(1),
    Stream.runForEach(({ type, status, message }) => Effect.log(`${type} is ${status}: ${message}`)),
  )
})

const cluster = Kube.layer().pipe(Layer.provide(TestCluster.layer({ resources: [Website] })))
await Effect.runPromise(program.pipe(Effect.scoped, Effect.provide(cluster)))
