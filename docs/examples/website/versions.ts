import * as Schema from "effect/Schema"
import { CustomResource } from "effect-kube"
import { Website } from "./Website.js"

/** The first version, in which `replicas` was called `size`. */
export const OldWebsite = CustomResource.make({
  group: "example.com",
  version: "v1alpha1",
  kind: "Website",
  plural: "websites",
  spec: Schema.Struct({
    image: Schema.NonEmptyString,
    size: Schema.optionalWith(Schema.Int.pipe(Schema.between(0, 50)), { default: () => 1 }),
    greeting: Schema.optional(Schema.String),
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

// Any field may be missing, and whatever a converter does not pass on is lost.
export const AllWebsites = CustomResource.versions({
  hub: Website,
  spokes: [
    {
      resource: OldWebsite,
      deprecated: "Use example.com/v1, in which size is called replicas",
      toHub: ({ spec, ...site }) => {
        const { size, ...rest } = spec ?? {}
        return { ...site, spec: spec && { ...rest, replicas: size } }
      },
      fromHub: ({ spec, ...site }) => {
        const { replicas, ...rest } = spec ?? {}
        return { ...site, spec: spec && { ...rest, size: replicas } }
      },
    },
  ],
})
