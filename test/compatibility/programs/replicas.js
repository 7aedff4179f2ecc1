// The parts of an operator that its replicas share. They run on a release when it is recorded, and on today's code.
import { Effect, Schema } from "effect"
import { Controller, CustomResource, Informer, Kinds, Sharding } from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { WebhookServer } from "effect-kube/webhook-server"

export const namespace = "replicas"

/** What is recorded. */
export const replicaResources = [
  Kinds.Namespace,
  Kinds.ConfigMap,
  Kinds.Lease,
  Kinds.Secret,
  Kinds.CustomResourceDefinition,
  Kinds.MutatingWebhookConfiguration,
  Kinds.ValidatingWebhookConfiguration,
]

export const SHARDS = 4

/** One replica of a sharded controller of ConfigMaps. */
export const replica = (identity, leaseDuration, reconcile) =>
  Controller.run({ name: "prober", for: Informer.make(Kinds.ConfigMap, { namespace }), reconcile }).pipe(
    Sharding.run({
      name: "prober",
      namespace,
      shards: SHARDS,
      identity,
      leaseDuration,
      renewDeadline: "2500 millis",
      retryPeriod: "500 millis",
    }),
  )

const crateOf = (version) =>
  CustomResource.make({
    group: "example.com",
    version,
    kind: "Crate",
    plural: "crates",
    spec: Schema.Struct({ color: Schema.String }),
  })
const Crate = crateOf("v1")
const same = (crate) => crate

/** No Crate is ever written, so the API server never calls this Service. No renewal is due for 16 years. */
export const webhookServer = WebhookServer.layer({
  name: "crates",
  hooks: [
    Webhook.mutate({ name: "paint.example.com", for: Crate, handle: Effect.succeed }),
    Webhook.validate({ name: "rules.example.com", for: Crate, handle: () => Effect.void }),
    Webhook.convert(
      CustomResource.versions({ hub: Crate, spokes: [{ resource: crateOf("v1beta1"), toHub: same, fromHub: same }] }),
    ),
  ],
  namespace,
  service: { name: "crates", namespace },
  host: "127.0.0.1",
  port: 0,
  shutdownDelay: 0,
  certificates: { lifetime: "9000 days", caLifetime: "18000 days" },
})
