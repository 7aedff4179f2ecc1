import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Wait } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { sample } from "./builtIns.js"
import { merge } from "./stage.js"

const WORKLOADS = "Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job Pod PersistentVolumeClaim"

export const readiness = {
  *"the statuses that readyWorkloads writes are valid, and ready"({ client }) {
    const samples = [
      ...WORKLOADS.split(" ").map((kind) => sample(kind)),
      sample("Service", { type: "LoadBalancer", allocateLoadBalancerNodePorts: false }),
      sample("Ingress"),
      sample("PodDisruptionBudget", { maxUnavailable: 1 }),
    ]
    const reported = yield* Effect.flatMap(TestCluster, ({ admin }) =>
      Effect.forEach(samples, ([resource, manifest]) =>
        Effect.zipRight(admin.create(resource, manifest), admin.get(resource, manifest)),
      ),
    ).pipe(Effect.provide(TestCluster.layer({ readyWorkloads: true })))
    for (const [index, [resource, manifest]] of samples.entries()) {
      const { status } = reported[index]
      const created = yield* client.create(resource, manifest)
      expect(created.status).not.toMatchObject(status)
      const written = yield* client.patch(resource, created, merge({ status }), { subresource: "status" })
      expect(written.status).toMatchObject(status)
      expect([resource.kind, Wait.readiness(resource, written).state]).toEqual([resource.kind, "Ready"])
    }
  },
}
