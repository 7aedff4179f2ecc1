// Runs on the release when its objects are recorded, and on today's code when they are taken over.
import { Effect, Schema } from "effect"
import {
  Client,
  Conditions,
  Controller,
  CustomResource,
  EventRecorder,
  Informer,
  Kinds,
  LeaderElection,
} from "effect-kube"

export const Website = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Website",
  plural: "websites",
  spec: Schema.Struct({ image: Schema.String, greeting: Schema.optional(Schema.String) }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

/** What is recorded. Owners come before what refers to them. */
export const resources = [
  Kinds.CustomResourceDefinition,
  Kinds.Namespace,
  Website,
  Kinds.Deployment,
  Kinds.ConfigMap,
  Kinds.Lease,
  Kinds.Endpoints,
  Kinds.EndpointSlice,
  Kinds.Event,
]

const reconcile = (site) =>
  Effect.gen(function* () {
    const client = yield* Client
    const { name } = site.metadata
    const { image, greeting } = site.spec
    const labels = { website: name }
    const env = greeting && { env: [{ name: "GREETING", value: greeting }] }
    const template = { metadata: { labels }, spec: { containers: [{ name: "web", image, ...env }] } }
    const spec = { selector: { matchLabels: labels }, template }
    yield* client.apply(Kinds.Deployment, { metadata: { name }, spec }, { owner: site })
    yield* client.apply(
      Kinds.ConfigMap,
      { metadata: { name }, data: { image, ...(greeting && { greeting }) } },
      { owner: site },
    )
    yield* Conditions.set(Website, site, { type: "Ready", status: "True", reason: "Applied" })
  })

/** Each mode of `ownWrites` has a namespace of that name. */
export const modes = ["versions", "annotation"]

export const controller = (mode, cleanup = () => Effect.void) =>
  Controller.run({
    name: "website",
    for: Informer.make(Website, { namespace: mode }),
    owns: [Kinds.Deployment, Kinds.ConfigMap].map((resource) => Informer.make(resource, { namespace: mode })),
    ownWrites: mode,
    reconcile,
    cleanup,
  })

/** Where everything but the controllers' objects is. */
export const namespace = "shared"

/** An apply outside any controller, under the default field manager. */
export const applySettings = (data) =>
  Effect.flatMap(Client, (client) => client.apply(Kinds.ConfigMap, { metadata: { namespace, name: "settings" }, data }))

export const elect = (name, work) =>
  LeaderElection.run(work, {
    namespace,
    name,
    leaseDuration: "3 seconds",
    renewDeadline: "2500 millis",
    retryPeriod: "1 second",
  })

const membersOf = (name, ips, form) =>
  ips.map((ip) => ({ namespace, name, ip, ports: [{ name: "https", port: 8443 }], ...form }))
const lease = { duration: "1 hour" }

/** The members of each Service. */
export const services = {
  counted: membersOf("counted", ["192.0.2.1", "192.0.2.2"], { count: 2 }),
  leased: membersOf("leased", ["192.0.2.1", "192.0.2.2"], { lease }),
  sliced: membersOf("sliced", ["2001:db8::1", "2001:db8::2"], { lease, sliceOnly: true }),
}

/** Records one occurrence twice, which makes an Event with a series. Closing the layer writes what waits. */
export const warnTwice = (object) =>
  EventRecorder.record(object, { type: "Warning", reason: "Stale", action: "Check", note: "It is old" }).pipe(
    Effect.repeatN(1),
    Effect.provide(EventRecorder.layer({ reporter: "example.com/website", instance: "website-0" })),
  )
