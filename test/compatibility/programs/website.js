// One replica of the Website operator, or its manifests. It is copied beside the example of each release.
import { NodeKeyValueStore, NodeRuntime } from "@effect/platform-node"
import { Effect, Either, Layer } from "effect"
import { Deploy, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { WebhookServer } from "effect-kube/webhook-server"
import deploy from "./deploy.js"
import { operator } from "./operator.js"

const { SERVICE_PORT, URL, STATE, PRINT_MANIFESTS } = process.env
const address = URL
  ? { service: undefined, url: URL }
  : { service: { ...deploy.webhooks.service, port: Number(SERVICE_PORT) } }
const webhooks = { ...deploy.webhooks, ...address }

if (PRINT_MANIFESTS) console.log(JSON.stringify(Either.getOrThrow(Deploy.manifests({ ...deploy, webhooks }))))
else {
  const aroundReconcile = ({ key }, next) => Effect.tap(next, () => console.log(`Reconciled ${key}`))
  operator().pipe(
    Effect.provide(WebhookServer.layer({ ...webhooks, host: "127.0.0.1", port: 0, shutdownDelay: "1 second" })),
    Effect.provide(NodeKeyValueStore.layerFileSystem(STATE)),
    Effect.provide(
      Layer.provide(Kube.layer({ plugins: [{ name: "reconciles", aroundReconcile }] }), Kubeconfig.layer()),
    ),
    NodeRuntime.runMain,
  )
}
