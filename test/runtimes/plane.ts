import { readFileSync } from "node:fs"
import { Effect, Layer, ManagedRuntime, Redacted } from "effect"
import { Client, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { afterAll } from "vitest"

/** A real control plane for one test file, for tests that are written with promises. */
export const startPlane = async (options) => {
  const runtime = ManagedRuntime.make(Layer.provideMerge(Client.layer, ControlPlane.layer(options)))
  afterAll(() => runtime.dispose())
  const run = (effect) => runtime.runPromise(effect)
  const [plane, client] = await run(Effect.all([ControlPlane, Client]))

  const setStatus = (pod, status) =>
    run(client.patch(Kinds.Pod, pod, { type: "merge", body: { status } }, { subresource: "status" }))
  return {
    ...plane,
    token: Redacted.value(plane.token),
    ca: readFileSync(plane.caFile, "utf8"),
    run,
    client,
    setStatus,
    /** There are no nodes, so the test plays the kubelet. */
    addPod: async (metadata, status) => {
      const spec = { containers: [{ name: "main", image: "nginx" }] }
      const pod = await run(client.create(Kinds.Pod, { metadata, spec }))
      return status ? setStatus(pod, status) : pod
    },
  }
}
