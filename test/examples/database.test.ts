import { expect, it } from "@effect/vitest"
import { Effect, Layer, TestClock } from "effect"
import { Crd, Deploy, Kinds, Kube, LeaderElection } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { controller } from "../../docs/examples/database/controller.js"
import deploy from "../../docs/examples/database/deploy.js"
import { Inventory } from "../../docs/examples/database/inventory.js"
import { ACCEPTS } from "../../docs/examples/database/policy.js"
import { Database } from "../../docs/examples/database/resource.js"

/** What the role must allow although an ordinary life of a Database does not ask for it. */
const NEEDED = {
  "to prune a member whose name has changed": ["delete configmaps", "delete services", "delete statefulsets"],
  "to label a Job that exists already as a member": ["patch jobs"],
  "to read a Database again after a conflict over its status or finalizer": ["get databases"],
  "to prove that a Database is gone once its kind is not served": ["get customresourcedefinitions"],
  "to set owner references, where the cluster enforces their permissions": ["update databases/finalizers"],
}

it.scoped("each verb of the database operator's role is used, or needed for a stated reason", () =>
  Effect.gen(function* () {
    const { admin, asAdmin, requests, settle, start } = yield* TestCluster
    const ref = { name: "orders" }
    const inventory = Layer.succeed(Inventory, { register: () => Effect.void, remove: () => Effect.void })
    yield* asAdmin(Crd.install(Database))
    yield* admin.create(Kinds.Namespace, { metadata: { name: "shop", annotations: { [ACCEPTS]: "default" } } })
    yield* admin.create(Kinds.Secret, { metadata: { name: "tls" } })
    const backup = { intervalSeconds: 2, target: { type: "volume", claim: "dumps" } }
    const spec = { image: "postgres:17", storage: "1Gi", tlsSecret: "tls", shareWith: "shop", backup }
    yield* admin.create(Database, { metadata: ref, spec: { ...spec, budget: { minAvailable: 1 } } })
    yield* start(controller.pipe(LeaderElection.run({ name: "database" }), Effect.provide(inventory)))
    for (let round = 0; round < 4; round++) yield* Effect.zipRight(settle, TestClock.adjust("2 seconds"))
    yield* Effect.zipRight(admin.patch(Database, ref, { type: "merge", body: { spec: { budget: null } } }), settle)
    yield* Effect.zipRight(admin.delete(Database, ref), settle)

    const used = (yield* requests({ client: "default" })).flatMap(({ verb, resource, subresource, status }) => {
      const target = [resource.split(".")[0], subresource].filter(Boolean).join("/")
      // An apply that makes its object needs both verbs.
      return (status === 201 ? [verb, "create"] : [verb]).map((verb) => `${verb} ${target}`)
    })
    const granted = (yield* Deploy.manifests(deploy))
      .flatMap(({ rules = [] }) => rules)
      .flatMap(({ resources, verbs }) => verbs.map((verb) => `${verb} ${resources}`))
    expect(granted.filter((grant) => !used.includes(grant)).sort()).toEqual(Object.values(NEEDED).flat().sort())
    expect(used.filter((request) => !granted.includes(request))).toEqual([])
  }).pipe(
    Effect.provide(
      Layer.provideMerge(
        Kube.layer(),
        TestCluster.layer({ permissions: deploy, readyWorkloads: true, streamingLists: "refuse" }),
      ),
    ),
  ),
)
