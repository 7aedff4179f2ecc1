import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Conditions, Crd, Kinds, Manifests } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { parseAllDocuments } from "yaml"
import { Website as StarterWebsite } from "../../docs/examples/starter/resource.js"
import { Website } from "../../docs/examples/website/Website.js"
import { launch, output } from "../examples/processes.js"
import { kubeconfigOf } from "../support/accounts.js"
import { realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { checkOut } from "./checkout.js"

const { Deployment, Pod, ReplicaSet, Service } = Kinds
const [last, today] = [checkOut("21f18bd"), checkOut()]
const Live = realServer({ apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"] })

for (const [example, resource, children] of [
  ["starter", StarterWebsite, [Deployment]],
  ["website", Website, [Deployment, Service]],
]) {
  it.scopedLive(`the ${example} example takes over in place what it made with \`owns\`, and no Pod rolls`, () =>
    Effect.gen(function* () {
      const client = yield* Client
      const ref = { name: "blog" }
      const folder = `docs/examples/${example}`
      const applyRolesOf = (cwd) =>
        Effect.gen(function* () {
          const args = ["--import", "tsx", "src/cli/bin.ts", "manifests", `${folder}/deploy.ts`]
          const all = parseAllDocuments(yield* output(process.execPath, args, {}, cwd)).map((one) => one.toJS())
          yield* Manifests.apply(all.filter(({ kind }) => /Namespace|Account|Role/.test(kind)))
        })
      const scaleTo = (name, replicas) =>
        Effect.zipRight(
          client.apply(resource, { metadata: { name }, spec: { image: "nginx:1", replicas } }),
          Effect.filterOrFail(client.get(Deployment, { name }), ({ spec }) => spec.replicas === replicas),
        ).pipe((probe) => until(`${name} has ${replicas} replicas`, probe))
      const readyOnce = (what, test) =>
        until(
          what,
          Effect.filterOrFail(
            Effect.map(client.get(resource, ref), (site) => Conditions.get(site, "Ready")),
            (ready) => ready !== undefined && test(ready),
          ),
        )

      yield* Crd.install(resource)
      yield* (yield* ControlPlane).startControllerManager
      yield* applyRolesOf(last)
      const KUBECONFIG = yield* kubeconfigOf({ namespace: "website-system", name: "website" })
      const env = { KUBECONFIG, HEALTH_HOST: "127.0.0.1", HEALTH_PORT: "0" }
      const old = yield* launch(`${folder}/main.ts`, env, last)
      yield* scaleTo("blog", 1)
      // There is no kubelet, so the test reports the Pod as ready.
      const pod = yield* until(
        "there is a Pod",
        Effect.map(client.list(Pod, { namespace: "default" }), ({ items }) => items[0]),
      )
      const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] }
      yield* client.patch(Pod, pod, { type: "merge", body: { status } }, { subresource: "status" })
      const { lastTransitionTime } = yield* readyOnce("it is ready", ({ status }) => status === "True")

      const stored = Effect.forEach([resource, ...children, ReplicaSet, Pod], (kind) =>
        Effect.map(client.list(kind, { namespace: "default" }), ({ items }) =>
          items
            .filter(({ metadata }) => metadata.name.startsWith("blog"))
            .map(({ metadata: { name, uid, generation, ownerReferences, finalizers }, spec }) => ({
              ...{ name, uid, generation, ownerReferences, finalizers },
              spec,
            })),
        ),
      )
      const before = yield* stored
      expect(before.map(({ length }) => length)).toEqual(before.map(() => 1))

      // The roles change first, while the old replica still leads.
      yield* applyRolesOf(today)
      yield* scaleTo("meanwhile", 0)
      old.child.kill("SIGTERM")
      yield* old.exited
      const current = yield* launch(`${folder}/main.ts`, env, today)
      const ready = yield* readyOnce("today's has run", ({ reason }) => reason === "Reconciled")
      expect(ready).toMatchObject({ status: "True", lastTransitionTime })
      for (const kind of children)
        expect((yield* client.get(kind, ref)).metadata.labels).toMatchObject({ "effect-kube/controller": "website" })
      expect(yield* stored).toEqual(before)

      // They are watched now, so an edit is undone.
      yield* client.patch(Deployment, ref, { type: "merge", body: { spec: { replicas: 0 } } })
      yield* until(
        "it is repaired",
        Effect.map(client.get(Deployment, ref), ({ spec }) => spec.replicas === 1),
      )
      expect([...old.printed, ...current.printed].join("")).not.toMatch(/WARN|ERROR/)
    }).pipe(Effect.scoped, Effect.provide(Live)),
  )
}
