// One operator that is valid in both editions. It prints a line of JSON for each thing that it does.
import { NodeRuntime } from "@effect/platform-node"
import { Effect, Layer, Schema } from "effect"
import { Client, Conditions, Controller, Crd, CustomResource, Informer, Kinds, Kube, LeaderElection } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const Website = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Website",
  plural: "websites",
  spec: Schema.Struct({ image: Schema.NonEmptyString, replicas: Schema.Int, greeting: Schema.optional(Schema.String) }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

const print = (type, text) => Effect.sync(() => console.log(JSON.stringify({ type, text })))

const spy = {
  name: "spy",
  aroundRequest: (request, next) => {
    const { verb, resource, name, subresource } = request
    if (["get", "list", "watch"].includes(verb)) return next(request)
    const text = [verb, resource.plural, name, subresource].filter(Boolean).join(" ")
    return Effect.andThen(print("write", text), next(request))
  },
}

const reconcile = (site) =>
  Effect.gen(function* () {
    const client = yield* Client
    const { name } = site.metadata
    const { image, replicas, greeting } = site.spec
    const labels = { website: name }
    const template = { metadata: { labels }, spec: { containers: [{ name: "web", image }] } }
    const spec = { replicas, selector: { matchLabels: labels }, template }
    const data = { image, ...(greeting && { greeting }) }
    yield* client.apply(Kinds.Deployment, { metadata: { name }, spec }, { owner: site })
    yield* client.apply(Kinds.ConfigMap, { metadata: { name }, data }, { owner: site })
    yield* Conditions.set(Website, site, { type: "Ready", status: "True", reason: "Applied" })
    yield* print("reconcile", name)
  })

export const main = (store) => {
  const { NAMESPACE: namespace, REVISION: revision } = process.env
  const controller = Controller.run({
    name: "website",
    for: Informer.make(Website, { namespace }),
    owns: [Kinds.Deployment, Kinds.ConfigMap].map((resource) => Informer.make(resource, { namespace })),
    checkpoint: Controller.checkpoint({ revision }),
    reconcile,
    cleanup: (site) => print("cleanup", site.metadata.name),
  })
  const leading = Effect.andThen(print("state", "leading"), controller)
  Crd.install(Website).pipe(
    Effect.andThen(print("state", "waiting")),
    Effect.andThen(LeaderElection.run(leading, { namespace, name: "website", retryPeriod: "300 millis" })),
    Effect.provide([store, Layer.provide(Kube.layer({ plugins: [spy] }), Kubeconfig.layer())]),
    NodeRuntime.runMain,
  )
}
