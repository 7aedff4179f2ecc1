import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Controller, Informer, Kinds } from "effect-kube"
import { deployment, merge } from "../testing/contract/stage.js"
import { control, soon } from "./stage.js"

const { ConfigMap, Deployment, NetworkPolicy, Secret, StatefulSet } = Kinds
const metadata = { name: "a" }
const container = (rest) => deployment("a", {}, [{ name: "web", image: "web:1", ...rest }])
const claim = {
  metadata: { name: "data" },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
}
const policy = (port) => ({ metadata, spec: { podSelector: {}, ingress: [{ ports: [{ port }] }] } })

/** Reconciles one owner again and again. Gives the function that waits some runs, and counts the applies since the last call. */
const keepApplying = ({ client, namespace, requests }, resource, manifestFor) =>
  Effect.gen(function* () {
    yield* client.create(ConfigMap, { metadata })
    let [runs, counted] = [0, 0]
    yield* control({
      for: Informer.make(ConfigMap, { namespace, fields: { "metadata.name": "a" } }),
      owns: [Informer.make(resource, { namespace })],
      reconcile: (owner) =>
        client.apply(resource, manifestFor(owner), { owner }).pipe(
          Effect.map(() => runs++),
          Effect.as(Controller.requeueAfter(20)),
        ),
    })
    return Effect.gen(function* () {
      const target = runs + 10
      yield* soon("it has run some times", () => runs >= target)
      const applies = requests.filter(({ verb }) => verb === "patch").length - counted
      counted += applies
      return applies
    })
  })

export const defaults = {
  ...Object.fromEntries(
    [
      ["a claim template", StatefulSet, deployment("a", { serviceName: "a", volumeClaimTemplates: [claim] })],
      [
        "a fieldRef",
        Deployment,
        container({ env: [{ name: "A", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }] }),
      ],
      ["a port with no protocol", NetworkPolicy, policy(80)],
      ["a quantity that the server respells", Deployment, container({ resources: { limits: { cpu: "1000m" } } })],
      ["a false that it drops", Deployment, deployment("a", { paused: false })],
      ["a status that it ignores", Deployment, { ...deployment("a"), status: { replicas: 1 } }],
      ["stringData", Secret, { metadata, stringData: { a: "b" } }],
    ].map(([what, resource, manifest]) => [
      `an apply with ${what} is sent once`,
      function* (stage) {
        const applies = yield* keepApplying(stage, resource, () => manifest)
        expect(yield* applies).toBe(1)
      },
    ]),
  ),

  *"and again when the manifest changes there, or somebody else changes the object"(stage) {
    const { person } = stage
    const applies = yield* keepApplying(stage, NetworkPolicy, ({ data }) => policy(Number(data?.port ?? 80)))
    const ports = Effect.map(person.get(NetworkPolicy, metadata), ({ spec }) => spec.ingress[0].ports)
    yield* applies
    yield* person.patch(ConfigMap, metadata, merge({ data: { port: "81" } }))
    expect([yield* applies, yield* ports]).toMatchObject([1, [{ port: 81 }]])
    const ingress = [{ ports: [{ port: 81, protocol: "UDP" }] }]
    yield* person.patch(NetworkPolicy, metadata, merge({ spec: { ingress } }))
    expect(yield* applies).toBe(1)
    expect((yield* ports)[0].protocol).not.toBe("UDP")
  },
}
