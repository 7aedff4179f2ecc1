import { Schema } from "effect"
import { CustomResource } from "effect-kube"
import * as Schemas from "effect-kube/schemas"

const Backup = Schema.Struct({
  intervalSeconds: Schema.Int.pipe(Schema.between(1, 31_536_000)),
  target: Schema.Union(
    Schema.Struct({ type: Schema.Literal("volume"), claim: Schema.NonEmptyString }),
    Schema.Struct({ type: Schema.Literal("s3"), bucket: Schema.NonEmptyString, credentials: Schema.NonEmptyString }),
  ),
})
export type Backup = typeof Backup.Type

export const Database = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Database",
  plural: "databases",
  spec: Schema.Struct({
    image: Schema.NonEmptyString,
    // A StatefulSet's claims cannot change, so the API server refuses the edit at once.
    storage: CustomResource.immutable(Schemas.Quantity),
    settings: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
    /** The name of a `kubernetes.io/tls` Secret that somebody else keeps, such as cert-manager. */
    tlsSecret: Schema.NonEmptyString,
    resources: Schema.optional(Schemas.ResourceRequirements),
    tolerations: Schema.optional(Schema.Array(Schemas.Toleration)),
    affinity: Schema.optional(Schemas.Affinity),
    budget: Schema.optional(Schema.Struct({ minAvailable: Schemas.IntOrString })),
    /** A namespace that gets a copy of the password, if it accepts copies from this one. */
    shareWith: Schema.optional(Schema.String.pipe(Schema.pattern(/^[a-z0-9][-a-z0-9]{0,62}$/))),
    backup: Schema.optional(Backup),
  }),
  status: Schema.Struct({
    phase: Schema.Literal("Pending", "Starting", "Running"),
    /** Whether it is in the inventory. */
    registered: Schema.optional(Schema.Boolean),
    observedGeneration: Schema.Int,
    conditions: CustomResource.Conditions,
  }),
  validations: [
    {
      rule: "self.metadata.name.matches('^[a-z][-a-z0-9]*$') && size(self.metadata.name) <= 40",
      message: "the name must start with a letter and have no dot, like a Service's, and at most 40 characters",
    },
  ],
  printerColumns: [
    { name: "Phase", type: "string", jsonPath: ".status.phase" },
    { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  ],
})
export type Database = CustomResource.Type<typeof Database>
