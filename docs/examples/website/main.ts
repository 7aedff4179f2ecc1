import { NodeRuntime } from "@effect/platform-node"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Crd, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { operator } from "./operator.js"
import { Website } from "./Website.js"

// `runMain` turns SIGINT and SIGTERM into a graceful stop, which also releases the Lease.
Crd.install(Website).pipe(
  Effect.zipRight(operator()),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
