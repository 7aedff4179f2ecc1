import { NodeRuntime } from "@effect/platform-node"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Kube } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { WebhookServer } from "effect-kube/webhook-server"
import { webhooks } from "./hooks.js"
import { operator } from "./operator.js"

// In a Pod, the API server calls the hooks through their Service. A local control plane calls this machine.
const inPod = process.env.POD_NAME !== undefined
const local = { service: undefined, port: 0, url: (port: number) => `https://127.0.0.1:${port}` }
const servers = Layer.merge(
  WebhookServer.layer(inPod ? webhooks : { ...webhooks, ...local }),
  HealthServer.layer(inPod ? {} : { host: "127.0.0.1", port: 0 }),
)

// The webhook server completes the definition, and converts before the operator's informers list.
// `runMain` turns SIGINT and SIGTERM into a graceful stop, which also releases the Lease.
operator().pipe(
  Effect.provide(servers),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
