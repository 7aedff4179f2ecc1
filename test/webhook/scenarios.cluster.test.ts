import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Crd, Kinds, Kube, Pods, Scale } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"
import { onRealServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { scenarios } from "./scenarios.js"
import { gadget } from "./stage.js"
import { cratesOf } from "./versions.js"

const warnings = []
const plugins = [{ name: "warnings", onWarning: (text) => Effect.sync(() => warnings.push(text)) }]
const Live = Layer.merge(
  Layer.provideMerge(Kube.layer({ plugins }), ControlPlane.layer()),
  Logger.minimumLogLevel(LogLevel.None),
)
const serve = (name, hooks, options) =>
  WebhookServer.layer({ name, hooks, port: 0, url: (port) => `https://127.0.0.1:${port}`, ...options })

layer(Live, onRealServer)("hooks on a real server", (it) => {
  for (const [name, scenario] of Object.entries(scenarios)) {
    it.scoped(name, () => Effect.gen(() => scenario(serve, { warnings })), { concurrent: true })
  }

  it.scoped("a deprecated version warns, and an unserved one is not found", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const listOld = (group, spoke) =>
        Effect.gen(function* () {
          const { Alpha, All } = cratesOf(group, { spoke })
          yield* Layer.build(serve(group, [Webhook.convert(All)]))
          return yield* client.list(Alpha)
        })
      yield* listOld("deprecated.example.com", { deprecated: "Use v1" })
      expect(warnings).toContain("Use v1")
      expect((yield* Effect.flip(listOld("unserved.example.com", { served: false })))._tag).toBe("NotFound")
    }),
  )

  it.scoped("a selectable field selects", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { V1 } = cratesOf("select.example.com", { hub: { selectableFields: [".spec.color"] } })
      yield* Crd.install(V1)
      for (const color of ["red", "blue"]) yield* client.create(V1, gadget({ color }, { name: color }))
      const { items } = yield* client.list(V1, { fields: "spec.color=blue" })
      expect(items.map(({ metadata }) => metadata.name)).toEqual(["blue"])
    }),
  )

  it.scoped("a Deployment's scale and a Pod's eviction are judged, and match conditions choose what is sent", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const namespace = "subresources"
      const [metadata, labels] = [{ name: "a", namespace }, { app: "a" }]
      yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
      const template = { metadata: { labels }, spec: { containers: [{ name: "a", image: "a" }] } }
      const pod = yield* client.create(Kinds.Pod, { metadata, spec: template.spec })
      const spec = { selector: { matchLabels: labels }, template }
      const web = yield* client.create(Kinds.Deployment, { metadata, spec })
      const hooks = [
        Webhook.validate({
          name: "limit.example.com",
          for: Kinds.Deployment,
          matchConditions: [
            { name: "templated", expression: "object.spec.template.spec.containers.size() > 0" },
            { name: "not-free", expression: "request.name != 'free'" },
          ],
          handle: ({ spec }) => (spec.replicas > 3 ? Webhook.deny("at most 3") : Effect.void),
        }),
        Webhook.validate({
          name: "stay.example.com",
          for: Kinds.Pod,
          operations: [],
          subresources: ["eviction"],
          handle: ({ spec }, { subresourceObject }) =>
            Webhook.deny(`no ${subresourceObject.kind} of ${spec.containers[0].image}`),
        }),
      ]
      yield* Layer.build(serve("subresources", hooks))
      const refusal = yield* until(
        "a scale is refused",
        Effect.flip(Scale.set(Kinds.Deployment, web, 4, { dryRun: true })),
      )
      expect(refusal.message).toContain("at most 3")
      const free = yield* client.create(Kinds.Deployment, {
        metadata: { name: "free", namespace },
        spec: { ...spec, replicas: 4 },
      })
      expect((yield* Scale.set(Kinds.Deployment, free, 5)).spec.replicas).toBe(5)
      expect((yield* Effect.flip(Pods.evict(pod))).message).toContain("no Eviction of a")
    }),
  )

  it.scoped("a stopped server's hook on a built-in kind stays, but not for its own namespace or the cluster's", () =>
    Effect.gen(function* () {
      const client = yield* Client
      for (const name of ["operator", "tenant"]) yield* client.create(Kinds.Namespace, { metadata: { name } })
      const hook = Webhook.validate({ name: "all.example.com", for: Kinds.ServiceAccount, handle: () => Effect.void })
      yield* Effect.scoped(Layer.build(serve("dead", [hook], { namespace: "operator" })))
      const create = (namespace) =>
        Effect.isSuccess(client.create(Kinds.ServiceAccount, { metadata: { name: "a", namespace } }, { dryRun: true }))
      yield* until("the dead hook blocks", Effect.negate(create("tenant")))
      expect(yield* Effect.forEach(["operator", "kube-system", "kube-node-lease"], create)).toEqual([true, true, true])
    }),
  )
})
