import { Schema } from "effect"
import { CustomResource } from "effect-kube"

export const Website = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Website",
  plural: "websites",
  spec: Schema.Struct({
    image: Schema.NonEmptyString,
    replicas: Schema.optionalWith(Schema.Int.pipe(Schema.between(0, 50)), { default: () => 1 }),
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
  printerColumns: [{ name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' }],
})
export type Website = CustomResource.Type<typeof Website>
