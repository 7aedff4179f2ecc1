import { expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Kinds, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { plain, roleRef } from "./contract/builtIns.js"

const cluster = TestCluster.layer({ permissions: { watches: [Kinds.ConfigMap], applies: [Kinds.RoleBinding] } })

it.effect("a binding to a built-in role says that the role is not modelled, and passes once it is created", () =>
  Effect.gen(function* () {
    const [client, { admin }] = [yield* Client, yield* TestCluster]
    const bind = (name) => client.apply(...plain("RoleBinding", { roleRef: roleRef(name) }))
    expect((yield* Effect.flip(bind("view"))).message).toMatch(/does not model built-in roles.*ClusterRole "view"/)
    expect((yield* Effect.flip(bind("viewer"))).message).not.toContain("built-in")
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["list"] }]
    yield* admin.create(Kinds.ClusterRole, { metadata: { name: "view" }, rules })
    expect((yield* bind("view")).roleRef.name).toBe("view")
  }).pipe(Effect.provide(Layer.provideMerge(Kube.layer(), cluster))),
)
