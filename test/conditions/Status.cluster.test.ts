import { layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { install, recorder, scenarios } from "./statusScenarios.js"

const Live = Layer.effectDiscard(install).pipe(
  Layer.provideMerge(Kube.layer({ plugins: [recorder] })),
  Layer.provide(ControlPlane.layer()),
)

layer(Live, { excludeTestServices: true, timeout: "2 minutes" })("Status.set on a real server", (it) => {
  for (const [name, body] of Object.entries(scenarios)) it.effect(name, () => Effect.scoped(Effect.gen(body)))
})
