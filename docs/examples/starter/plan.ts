import { NodeRuntime } from "@effect/platform-node"
import { Console, Effect, Layer } from "effect"
import { Controller, Kube } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "./controller.js"

// Every write is a dry run. The exit code is 0 for no change, 2 for some, and 1 for a failure.
Controller.plan(controller).pipe(
  Effect.tap((plan) => Console.log(Controller.formatPlan(plan))),
  Effect.tap((plan) => Effect.sync(() => (process.exitCode = Controller.planExitCode(plan)))),
  Effect.provide(Kube.layer().pipe(Layer.provide(Kubeconfig.layer()))),
  NodeRuntime.runMain,
)
