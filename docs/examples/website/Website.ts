import * as Schema from "effect/Schema"
import { CustomResource } from "effect-kube"

/** One declaration gives the type, the decoder and the CustomResourceDefinition. */
export const Website = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Website",
  plural: "websites",
  spec: Schema.Struct({
    image: Schema.NonEmptyString.annotations({ description: "The container image that serves the site" }),
    replicas: Schema.optionalWith(Schema.Int.pipe(Schema.between(0, 50)), { default: () => 1 }),
    greeting: Schema.optional(Schema.String),
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
  printerColumns: [
    { name: "Image", type: "string", jsonPath: ".spec.image" },
    { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  ],
})
export type Website = CustomResource.Type<typeof Website>
