import { layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { install, recorder, scenarios } from "./statusScenarios.js"

const Live = Layer.effectDiscard(install).pipe(
  Layer.provideMerge(Kube.layer({ plugins: [recorder] })),
  Layer.provide(TestCluster.layer()),
)

layer(Live, { excludeTestServices: true, timeout: "2 minutes" })("Status.set in memory", (it) => {
  for (const [name, body] of Object.entries(scenarios)) it.effect(name, () => Effect.scoped(Effect.gen(body)))
})
