import { Schema } from "effect"
import { CustomResource } from "effect-kube"

const rename =
  (from, to) =>
  ({ spec, ...rest }) => {
    const { [from]: value, ...others } = spec ?? {}
    return { ...rest, spec: spec && { ...others, [to]: value } }
  }

/** A resource whose one number has another name in each of three versions. `v1` is the hub. */
export const cratesOf = (group, { spoke = {}, hub = {} } = {}) => {
  const make = (version, field, options) =>
    CustomResource.make({
      group,
      version,
      kind: "Crate",
      plural: "crates",
      spec: Schema.Struct({
        [field]: Schema.optional(Schema.Int),
        color: Schema.optional(Schema.String),
        extra: Schema.optional(CustomResource.PreserveUnknown),
      }),
      status: Schema.Struct({ count: Schema.Int }),
      ...options,
    })
  const [Alpha, Beta, V1] = [make("v1alpha1", "size"), make("v1beta1", "amount"), make("v1", "replicas", hub)]
  const spokeOf = (resource, field) => ({
    resource,
    toHub: rename(field, "replicas"),
    fromHub: rename("replicas", field),
  })
  const spokes = [{ ...spokeOf(Alpha, "size"), ...spoke }, spokeOf(Beta, "amount")]
  return { Alpha, Beta, V1, All: CustomResource.versions({ hub: V1, spokes }) }
}
