import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "@effect/vitest"
import { Effect, Either, Layer } from "effect"
import { Client, Controller, Deploy, Kinds, Kube, keyOf, Manifests } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { controller } from "../../../docs/examples/database/controller.js"
import deploy from "../../../docs/examples/database/deploy.js"
import { Inventory, inventoryAt } from "../../../docs/examples/database/inventory.js"
import { ACCEPTS } from "../../../docs/examples/database/policy.js"
import { Database } from "../../../docs/examples/database/resource.js"
import { changedPaths } from "../../../src/model/changedPaths.js"
import { root } from "../../docs/pages.js"
import { kubeconfigOf } from "../../support/accounts.js"
import { realServer } from "../../support/realServer.js"

const { ConfigMap, Namespace, PodDisruptionBudget, Secret, Service, StatefulSet } = Kinds

/** The example as its next release: another setting, port and key in the copy, and no more budgets. */
const EDITS = [
  ["manifests.ts", 'ssl: "on",', 'ssl: "on", max_connections: "200",'],
  ["manifests.ts", "port: 5432 }]", 'port: 5432 }, { name: "metrics", port: 9187 }]'],
  ["manifests.ts", "host: hostOf(db), password", 'host: hostOf(db), user: "postgres", password'],
  ["controller.ts", "db.spec.budget ? [budgetFor(db)] : []", "[]"],
]

const nextRelease = Effect.gen(function* () {
  mkdirSync(join(root, ".cache"), { recursive: true })
  const folder = mkdtempSync(join(root, ".cache/release-"))
  yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(folder, { recursive: true })))
  cpSync(join(root, "docs/examples/database"), folder, { recursive: true, filter: (path) => !path.includes(".test.") })
  for (const [file, old, now] of EDITS) {
    const text = readFileSync(join(folder, file), "utf8")
    expect(text).toContain(old)
    writeFileSync(join(folder, file), text.replace(old, now))
  }
  return (yield* Effect.promise(() => import(join(folder, "controller.ts")))).controller
})

it.scopedLive(
  "the plan for a release of the database operator stores nothing, and is what that release then does",
  () =>
    Effect.gen(function* () {
      const client = yield* Client
      yield* Manifests.apply(Either.getOrThrow(Deploy.manifests(deploy)))
      const path = yield* kubeconfigOf({ namespace: "database-system", name: "database" })
      const asAccount = Layer.provide(Kube.layer(), Kubeconfig.layer({ path }))
      const pass = ({ uses }) =>
        Controller.once(uses).pipe(
          Effect.provideService(Inventory, { register: () => Effect.void }),
          Effect.provide(asAccount),
          Effect.map(({ failed }) => expect(failed).toEqual([])),
        )
      // The inventory's address is one that no request can be sent to, so a call from the plan would fail it.
      const planOf = (release) => Effect.provide(Controller.plan(release), Layer.merge(asAccount, inventoryAt("none:")))
      const stored = Effect.forEach(
        [Database, ConfigMap, PodDisruptionBudget, Secret, Service, StatefulSet, Kinds.Event],
        (kind) =>
          Effect.map(client.list(kind), ({ items }) =>
            items.filter(({ metadata }) => metadata.namespace !== "kube-system"),
          ),
      ).pipe(Effect.map((lists) => new Map(lists.flat().map((one) => [`${one.kind} ${keyOf(one)}`, one]))))

      yield* client.create(Namespace, { metadata: { name: "shop", annotations: { [ACCEPTS]: "default" } } })
      yield* client.create(Secret, { metadata: { name: "tls" }, stringData: { "tls.crt": "one", "tls.key": "key" } })
      const spec = {
        image: "postgres:17",
        storage: "1Gi",
        tlsSecret: "tls",
        budget: { minAvailable: 1 },
        shareWith: "shop",
      }
      yield* client.create(Database, { metadata: { name: "orders" }, spec })
      yield* pass(controller)
      const status = { observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1 }
      yield* client.patch(
        StatefulSet,
        { name: "orders" },
        { type: "merge", body: { status } },
        { subresource: "status" },
      )
      yield* pass(controller)
      expect(yield* planOf(controller)).toEqual({ changes: [], waiting: [], failed: [] })

      const next = yield* nextRelease
      const before = yield* stored
      const plan = yield* planOf(next)
      expect(yield* stored).toEqual(before)
      expect([plan.failed, plan.waiting.map(({ key }) => key)]).toEqual([[], ["default/orders"]])
      expect(Controller.formatPlan(plan)).toContain("~ update StatefulSet default/orders (1 Pod would roll)")

      yield* pass(next)
      const after = yield* stored
      const byType = (object) => ({
        ...object,
        metadata: { ...object.metadata, generation: 0 },
        status: {
          ...object.status,
          conditions: Object.fromEntries((object.status?.conditions ?? []).map((one) => [one.type, one])),
        },
      })
      // A time has whole seconds, so it may or may not have moved.
      const sorted = (paths) => paths.filter((path) => !path.endsWith("lastTransitionTime")).sort()
      const done = [...new Set([...before.keys(), ...after.keys()])].flatMap((id) => {
        if (!after.has(id)) return [[id, "delete", []]]
        const paths = changedPaths(before.has(id) && byType(before.get(id)), byType(after.get(id)))
        return paths.length === 0 ? [] : [[id, "update", sorted(paths)]]
      })
      const planned = plan.changes.map(({ kind, key, verb, paths }) => [`${kind} ${key}`, verb, sorted([...paths])])
      expect(planned.sort()).toEqual(done.sort())
      expect(planned).toHaveLength(6)
      const [{ new: checksum }] = plan.changes.find(({ kind }) => kind === "StatefulSet").fields
      expect(after.get("StatefulSet default/orders").spec.template.metadata.annotations["example.com/checksum"]).toBe(
        checksum,
      )
    }).pipe(Effect.provide(realServer())),
)
