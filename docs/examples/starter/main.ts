import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { Kube, LeaderElection } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller, informers } from "./controller.js"

const { HEALTH_HOST, HEALTH_PORT = "8081", POD_NAME } = process.env

// The informers are outside the election, so a standby's cache is warm. `runMain` stops gracefully on SIGTERM.
controller.pipe(
  LeaderElection.run({ name: "website", identity: POD_NAME }),
  Effect.provide(Layer.merge(informers, HealthServer.layer({ host: HEALTH_HOST, port: Number(HEALTH_PORT) }))),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
