import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { expectVerdicts, sample } from "./builtIns.js"
import { merge } from "./stage.js"

const recreate = { strategy: { type: "Recreate" } }
const onDelete = { updateStrategy: { type: "OnDelete" } }
const balanced = { type: "LoadBalancer", externalTrafficPolicy: "Local", loadBalancerClass: "example.com/a" }
const inner = { type: "ClusterIP" }

export const storedDefaults = {
  *"a default that stays behind refuses a later change, unless the server drops it"({ client, minor }) {
    const write = (verb, [resource, manifest], spec) =>
      verb === "patch" ? client.patch(resource, manifest.metadata, merge({ spec })) : client[verb](resource, manifest)
    const stays = "422 spec.strategy.rollingUpdate"
    const limited = { strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1 } } }
    yield* expectVerdicts(
      minor,
      [
        ["Recreate, applied", ["Deployment", {}, "apply", recreate], stays],
        ["Recreate, patched", ["Deployment", {}, "patch", recreate], stays],
        ["Recreate, replaced", ["Deployment", {}, "update", recreate], "ok"],
        [
          "Recreate, with null",
          ["Deployment", {}, "patch", { strategy: { type: "Recreate", rollingUpdate: null } }],
          "ok",
        ],
        ["Recreate, after limits of one's own", ["Deployment", limited, "apply", recreate], "ok"],
        ["Recreate, no longer applied", ["Deployment", recreate, "apply", {}], "ok"],
        ["a StatefulSet's OnDelete", ["StatefulSet", {}, "apply", onDelete], "422 spec.updateStrategy.rollingUpdate"],
        [
          "OnDelete, after a named type",
          ["StatefulSet", { updateStrategy: { type: "RollingUpdate" } }, "apply", onDelete],
          "ok",
        ],
        ["a DaemonSet's OnDelete", ["DaemonSet", {}, "apply", onDelete], "ok"],
        [
          "a DaemonSet's surge",
          ["DaemonSet", {}, "apply", { updateStrategy: { rollingUpdate: { maxSurge: 1 } } }],
          "422 spec.updateStrategy.rollingUpdate.maxSurge",
        ],
        ["a balancer made internal, applied", ["Service", { type: "LoadBalancer" }, "apply", {}], "ok"],
        ["a balancer made internal, patched", ["Service", balanced, "patch", inner], "ok"],
        [
          "a balancer made internal, with a new policy",
          ["Service", balanced, "patch", { ...inner, externalTrafficPolicy: "Cluster" }],
          "422 spec.externalTrafficPolicy",
        ],
        [
          "a node port made internal",
          ["Service", { type: "NodePort", ports: [{ port: 80, nodePort: 30017 }] }, "patch", inner],
          "ok",
        ],
      ],
      ([kind, first, verb, second], index) =>
        Effect.zipRight(
          Effect.orDie(client.apply(...sample(kind, first, `a${index}`))),
          write(verb, sample(kind, second, `a${index}`), second),
        ),
    )
  },

  *"a default belongs to whoever creates the object, and to nobody after an apply"({ client }) {
    const rolling = (rollingUpdate) => ({ type: "RollingUpdate", rollingUpdate })
    for (const [kind, field, value] of [
      ["Deployment", "strategy", rolling({ maxSurge: "25%", maxUnavailable: "25%" })],
      ["StatefulSet", "updateStrategy", rolling({ partition: 0 })],
      ["DaemonSet", "updateStrategy", rolling({ maxSurge: 0, maxUnavailable: 1 })],
      ["Service", "type", "ClusterIP"],
    ]) {
      const owned = ({ metadata }) => metadata.managedFields[0].fieldsV1["f:spec"][`f:${field}`]
      const created = yield* client.create(...sample(kind, {}, "created"))
      const applied = yield* client.apply(...sample(kind))
      expect([created.spec[field], applied.spec[field]], kind).toEqual([value, value])
      expect([owned(created), owned(applied)], kind).toEqual([expect.anything(), undefined])
      expect((yield* client.apply(...sample(kind))).metadata, kind).toEqual(applied.metadata)
    }
  },
}
