import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { Kube, LeaderElection } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "./controller.js"

const { HEALTH_HOST, HEALTH_PORT = "8081", POD_NAME } = process.env

// Only the replica that leads runs the controller. `runMain` stops gracefully on SIGTERM.
controller.pipe(
  LeaderElection.run({ name: "website", identity: POD_NAME }),
  Effect.provide(HealthServer.layer({ host: HEALTH_HOST, port: Number(HEALTH_PORT) })),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
