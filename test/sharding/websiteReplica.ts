// One replica of the Website operator's controller. It appends the start and end of each reconcile to a journal.
import { appendFileSync } from "node:fs"
import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { Kube, Sharding } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller, recorder } from "../../docs/examples/website/operator.js"

const { JOURNAL, IDENTITY: identity } = process.env
const note = (what, key) => Effect.sync(() => appendFileSync(JOURNAL, `${identity} ${what} ${key}\n`))

// The pause keeps reconciles running while shards move.
const journal = {
  name: "journal",
  aroundReconcile: ({ key }, next) =>
    Effect.acquireUseRelease(
      note("begins", key),
      () => Effect.delay(next, 50),
      () => note("ends", key),
    ),
}

controller().pipe(
  Effect.provide(recorder),
  Sharding.run({ name: "website", shards: 8, identity, leaseDuration: 8000, renewDeadline: 6000, retryPeriod: 700 }),
  Effect.provide(Layer.provide(Kube.layer({ plugins: [journal] }), Kubeconfig.layer())),
  NodeRuntime.runMain,
)
