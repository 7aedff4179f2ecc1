import * as Schema from "@effect/schema/Schema"
import { expect, it } from "@effect/vitest"
import { CustomResource as Root } from "effect-kube"
import { CustomResource } from "effect-kube/effect-schema"

// Whatever the two libraries have in common is tested for both in test/crd.

it("has the same names as the root entry point", () => {
  expect(Object.keys(CustomResource).sort()).toEqual(Object.keys(Root).sort())
})

it("keeps the package's own messages, for a bad value and for a missing one", () => {
  const port = Schema.propertySignature(Schema.Int.annotations({ message: () => "must be whole" }))
  const { codec } = CustomResource.make({
    group: "example.com",
    version: "v1",
    kind: "Widget",
    plural: "widgets",
    spec: Schema.Struct({ port: port.annotations({ missingMessage: () => "pick a port" }) }),
  })
  expect(codec.decode({ metadata: {}, spec: { port: 1.5 } }).left).toBe("spec.port: must be whole")
  expect(codec.decode({ metadata: {}, spec: {} }).left).toBe("spec.port: pick a port")
})
