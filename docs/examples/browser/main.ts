// A live table of Pods. kubectl serves the page and the API on one origin, so the page holds no credentials.
//   npx esbuild main.ts --bundle --minify --format=esm --outdir=dist
//   kubectl proxy --www=. --www-prefix=/pods/
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Connection, Informer, Kinds, Kube } from "effect-kube"
import { showHealth, showPods, showScope } from "./view.js"

const namespace = new URLSearchParams(location.search).get("namespace") || undefined
showScope(namespace ?? "all namespaces")

const program = Effect.gen(function* () {
  const pods = yield* Informer.make(Kinds.Pod, { namespace, managedFields: "drop", wait: false })
  const redraw = Effect.gen(function* () {
    const health = yield* pods.health
    showHealth(health)
    if (health.synced) showPods(yield* pods.list, Date.now())
  })
  // A burst of changes is drawn once. The tick keeps ages and health fresh while nothing changes.
  yield* Stream.merge(Stream.chunks(pods.subscribe()), Stream.tick("1 second")).pipe(Stream.runForEach(() => redraw))
})

program.pipe(
  Effect.scoped,
  Effect.provide(Kube.layer()),
  Effect.provide([Connection.layer({ server: location.origin }), FetchHttpClient.layer]),
  Effect.catchAll((error) => Effect.sync(() => showHealth({ state: "stopped", error }))),
  Effect.runFork,
)
