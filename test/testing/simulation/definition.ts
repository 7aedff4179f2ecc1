import { Effect, Either, Schema } from "effect"
import { Client, Crd, CustomResource, Kinds, Resource } from "effect-kube"

/** The custom resource of the SDK's own scenario, and its definition before and after an upgrade. */

const ID = { group: "example.com", version: "v1", kind: "Widget", plural: "widgets" }

export const NAMES = ["a", "b", "c"]

/** Widgets as plain JSON, which always decodes. */
export const PlainWidget = Resource.make(ID)

export const Widget = CustomResource.make({
  ...ID,
  spec: Schema.Struct({
    size: Schema.Int,
    weight: Schema.Number,
    due: Schema.Date,
    driesAt: Schema.optional(Schema.Date),
    finish: Schema.optionalWith(Schema.String, { default: () => "matt" }),
  }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

export const decodes = (widget) => Number.isSafeInteger(widget.spec.size)

/** A spec as text, since none of its fields but `size` would survive being decoded and encoded again. */
export const specText = (size) =>
  `{"size":${size},"weight":9007199254740993,"due":"2030-01-02T03:04:05.123456789Z",` +
  `"legacy":{"serials":[-9223372036854775807,1]}}`

const definitionWith = (defaults) => {
  const definition = structuredClone(Either.getOrThrow(Crd.manifest(Widget)))
  const { spec } = definition.spec.versions[0].schema.openAPIV3Schema.properties
  spec["x-kubernetes-preserve-unknown-fields"] = true
  spec.properties = { ...spec.properties, size: { type: "integer" }, finish: { type: "string" }, ...defaults }
  return definition
}

/**
 * It is older than the Schema: it has no default for `finish`, it stores a `size` that does not decode, and it keeps fields
 * that the Schema does not name.
 */
const FIRST = definitionWith({})
export const NEW_DEFAULTS = {
  finish: { type: "string", default: "matt" },
  warranty: { type: "integer", default: 2 },
}
const UPGRADED = definitionWith(NEW_DEFAULTS)

export const install = Effect.flatMap(Client, (client) => client.create(Kinds.CustomResourceDefinition, FIRST))

export const upgrade = Effect.flatMap(Client, (client) =>
  client.patch(Kinds.CustomResourceDefinition, FIRST, { type: "merge", body: { spec: UPGRADED.spec } }),
)
