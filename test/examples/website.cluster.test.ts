import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Crd, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { operator } from "../../docs/examples/website/operator.js"
import { Website } from "../../docs/examples/website/Website.js"
import { until } from "../support/until.js"
import { DEMO, kubectl, output } from "./processes.js"

const { Deployment, Service } = Kinds
const seen = { reconciles: 0, writes: [] }
const spy = {
  name: "spy",
  aroundReconcile: (_, next) =>
    Effect.ensuring(
      next,
      Effect.sync(() => seen.reconciles++),
    ),
  aroundRequest: (request, next) => {
    const { query, resource, subresource } = request
    if (query?.fieldManager === "website") seen.writes.push([resource.plural, subresource].join(" ").trim())
    return next(request)
  },
}
const Live = Kube.layer({ plugins: [spy] }).pipe(
  Layer.provideMerge(
    ControlPlane.layer({ apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"] }),
  ),
  Layer.merge(Logger.minimumLogLevel(LogLevel.Warning)),
)

const read = (resource, ref) => Effect.flatMap(Client, (client) => client.get(resource, ref))
const untilRead = (what, resource, ref, test) => until(what, Effect.map(read(resource, ref), test))
const untilGone = (resource, ref) =>
  until(
    `the ${resource.kind} is gone`,
    Effect.map(Effect.flip(read(resource, ref)), ({ _tag }) => _tag === "NotFound"),
  )
const readyOf = (site) => site.status?.conditions?.[0]

/** A Website in a namespace of its own, with an operator that has reconciled it. */
const running = (namespace, spec) =>
  Effect.gen(function* () {
    const client = yield* Client
    const ref = { namespace, name: "blog" }
    yield* Crd.install(Website)
    yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
    Object.assign(seen, { reconciles: 0, writes: [] })
    yield* Effect.forkScoped(operator(namespace))
    yield* client.create(Website, { metadata: ref, spec: { image: "nginx", ...spec } })
    yield* until(
      "it is reconciled",
      Effect.sync(() => seen.reconciles > 0),
    )
    const edit = (spec) => client.patch(Website, ref, { type: "merge", body: { spec } })
    return { client, ref, edit }
  })

layer(Live, { excludeTestServices: true, timeout: "120 seconds" })("the Website operator on a real server", (it) => {
  it.scoped("the demo runs there, and removes its namespace and definition", () =>
    Effect.gen(function* () {
      const printed = yield* output("npm", ["start", "--", "--kubeconfig", (yield* ControlPlane).kubeconfig])
      for (const line of [...DEMO, "The subscriber saw 1, 2, 3."]) expect(printed).toContain(line)
      const name = printed.match(/effect-kube-demo-\w+/)[0]
      expect((yield* read(Kinds.Namespace, { name })).status.phase).toBe("Terminating")
      yield* untilGone(Kinds.CustomResourceDefinition, { name: "websites.example.com" })
    }),
  )

  it.scoped("a create causes one reconcile, 20 edits cause 20, and an idle operator writes nothing", () =>
    Effect.gen(function* () {
      const { client, ref, edit } = yield* running("edits")
      yield* Effect.sleep("500 millis")
      expect(seen).toEqual({ reconciles: 1, writes: ["websites", "deployments", "services", "websites status"] })
      Object.assign(seen, { reconciles: 0, writes: [] })
      for (let n = 1; n <= 20; n++) {
        yield* edit({ replicas: n + 1 })
        yield* until(
          `edit ${n} is reconciled`,
          Effect.sync(() => seen.reconciles >= n),
        )
        // The condition is written after the reconcile. An edit that overtook it would make it conflict and be sent again.
        yield* untilRead(`edit ${n} shows`, Website, ref, (site) => readyOf(site).observedGeneration === n + 1)
      }
      yield* Effect.sleep("2 seconds")
      expect(seen).toEqual({ reconciles: 20, writes: Array(20).fill(["deployments", "websites status"]).flat() })
      expect(readyOf(yield* read(Website, ref))).toMatchObject({
        observedGeneration: 21,
        message: "Deployment edits/blog: its controller has not yet seen generation 21",
      })

      seen.writes = []
      yield* client.patch(Website, ref, { type: "merge", body: { metadata: { labels: { poked: "yes" } } } })
      yield* until(
        "the label is reconciled",
        Effect.sync(() => seen.reconciles === 21),
      )
      expect(seen.writes).toEqual([])
    }),
  )

  it.scoped("a child that kubectl edits or deletes is repaired, and a field no longer set is removed", () =>
    Effect.gen(function* () {
      const { ref, edit } = yield* running("repairs", { greeting: "hello" })
      const container = ({ spec }) => spec.template.spec.containers[0]
      const edited = yield* kubectl(["-n", "repairs", "edit", "deployment", "blog", "-o", "yaml"], {
        KUBE_EDITOR: "sed -i s/nginx/rogue/",
      })
      expect(edited).toContain("image: rogue")
      yield* untilRead("the image is back", Deployment, ref, (found) => container(found).image === "nginx")

      const { uid } = (yield* read(Service, ref)).metadata
      yield* kubectl(["-n", "repairs", "delete", "service", "blog", "--wait=false"])
      yield* untilRead("the Service is back", Service, ref, ({ metadata }) => metadata.uid !== uid)

      expect(container(yield* read(Deployment, ref)).env).toEqual([{ name: "GREETING", value: "hello" }])
      yield* edit({ greeting: null })
      yield* untilRead("the variable is gone", Deployment, ref, (found) => container(found).env === undefined)
    }),
  )

  it.scoped("with the controller manager, Deployment status flows in and the children are collected", () =>
    Effect.gen(function* () {
      const { client, ref } = yield* running("managed")
      yield* (yield* ControlPlane).startControllerManager
      // There is no kubelet, so the test reports the Pod as ready.
      const pod = yield* until(
        "there is a Pod",
        Effect.map(client.list(Kinds.Pod, ref), ({ items }) => items[0]),
      )
      const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] }
      yield* client.patch(Kinds.Pod, pod, { type: "merge", body: { status } }, { subresource: "status" })
      yield* untilRead("it is ready", Website, ref, (site) => readyOf(site).status === "True")

      yield* client.delete(Website, ref)
      yield* Effect.forEach([Website, Deployment, Service], (resource) => untilGone(resource, ref))
    }),
  )
})
