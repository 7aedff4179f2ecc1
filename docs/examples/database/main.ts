import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer } from "effect"
import { Kube, LeaderElection } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "./controller.js"
import { inventoryAt } from "./inventory.js"

const { HEALTH_HOST, HEALTH_PORT = "8081", INVENTORY_URL, POD_NAME } = process.env
if (!INVENTORY_URL) throw new Error("Set INVENTORY_URL to the address of the inventory")

const health = HealthServer.layer({ host: HEALTH_HOST, port: Number(HEALTH_PORT) })

controller.pipe(
  LeaderElection.run({ name: "database", identity: POD_NAME }),
  Effect.provide(Layer.merge(inventoryAt(INVENTORY_URL), health)),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
