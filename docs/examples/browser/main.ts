// A live view of a cluster. kubectl serves the page and the API on one origin, so the page holds no credentials.
//   npx esbuild main.ts --bundle --minify --format=esm --outdir=dist
//   kubectl proxy --www=. --www-prefix=/cluster/
// The proxy refuses to run commands unless you add --reject-paths='^/api/.*/pods/.*/attach'. It does not check which
// site a WebSocket comes from, so any page in your browser can then run them too: use a cluster that you can spare.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Connection, Kube } from "effect-kube"
import { type Kind, kinds } from "./kinds.js"
import { runPodPanel } from "./pod.js"
import { showFailure, showScope, showSnapshot } from "./tables.js"

const namespace = new URLSearchParams(location.search).get("namespace") || undefined
showScope(namespace)

// Each watch is a WebSocket, so there may be more of them than the six connections that a browser allows.
const follow = (kind: Kind) =>
  kind.snapshots(namespace).pipe(
    Stream.runForEach((snapshot) => Effect.sync(() => showSnapshot(kind, snapshot))),
    Effect.catchAll((error) => Effect.sync(() => showFailure(kind, error))),
  )

Effect.all([...kinds.map(follow), runPodPanel], { concurrency: "unbounded" }).pipe(
  Effect.scoped,
  Effect.provide(Kube.layer()),
  Effect.provide([Connection.layer({ server: location.origin }), FetchHttpClient.layer]),
  Effect.tapErrorCause(Effect.logError),
  Effect.runFork,
)
