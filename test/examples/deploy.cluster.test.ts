import { expect, layer } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { isGone, onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { launch } from "./processes.js"

const running = { status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] } }

/** Does a kubelet's part, once the Deployment has that many Pods. */
const startPods = (count, beforehand) =>
  Effect.gen(function* () {
    const client = yield* Client
    const listed = Effect.map(
      client.list(Kinds.Pod, { namespace: "shop" }),
      ({ items }) => items.length === count && items,
    )
    const pods = yield* until(`there are ${count} Pods`, listed)
    beforehand()
    for (const pod of pods)
      yield* client.patch(Kinds.Pod, pod, { type: "merge", body: running }, { subresource: "status" })
  })

layer(realServer({ controllerManager: true }), onRealServer)("the deploy example", (it) => {
  it.scoped("applies a folder, waits for it, scales the Deployment and deletes it all", () =>
    Effect.gen(function* () {
      const { kubeconfig } = yield* ControlPlane
      const { printed, exited } = yield* launch("docs/examples/deploy/main.ts", { KUBECONFIG: kubeconfig })
      yield* startPods(1, () => expect(printed).toEqual([]))
      yield* startPods(3, () => expect(printed.join("")).not.toContain("Scaled"))
      expect([yield* exited, ...printed.join("").trim().split("\n")]).toEqual([
        0,
        "Ready: Namespace, CustomResourceDefinition, Deployment, Banner",
        "Scaled: 3 replicas are available",
        "Deleted: Banner, Deployment, CustomResourceDefinition, Namespace",
      ])
      expect(yield* isGone(Kinds.Namespace, "shop")).toBe(true)
      expect(yield* isGone(Kinds.CustomResourceDefinition, "banners.example.com")).toBe(true)
    }),
  )
})
