import { Schema } from "effect"
import { CustomResource, Kinds, Resource, Wait } from "effect-kube"
import { expect, it } from "vitest"
import { conditions, OTHERS, ROLLOUTS, STRICTER } from "./readinessCases.js"

const names = { group: "example.com", version: "v1", kind: "Job", plural: "jobs" }
const Plain = Resource.make(names)
const declared = (fields) => CustomResource.make({ ...names, spec: Schema.Struct({}), status: Schema.Struct(fields) })
const WithConditions = declared({ conditions: CustomResource.Conditions })
const Defaulted = Schema.optionalWith(CustomResource.Conditions, { default: () => [] })

const CUSTOM = [
  [Plain, {}, undefined, "Ready", "Ready"],
  [Plain, {}, conditions("Other", "False"), "Ready", "Ready"],
  [Plain, {}, { conditions: "none", observedGeneration: "abc" }, "Ready", "Ready"],
  [Plain, {}, conditions("Ready"), "Ready", "Ready"],
  [Plain, {}, conditions("Ready", "Unknown"), "InProgress", "NotReady"],
  [Plain, {}, conditions("Ready", "False", { reason: "NoDns" }), "InProgress", "NoDns"],
  [Plain, {}, conditions("Ready", "True", { observedGeneration: 0 }), "InProgress", "GenerationNotObserved"],
  [Plain, {}, { ...conditions("Ready"), observedGeneration: 0 }, "InProgress", "GenerationNotObserved"],
  [Plain, {}, conditions("Reconciling"), "InProgress", "Reconciling"],
  [Plain, {}, conditions("Stalled"), "Failed", "Stalled"],
  [Plain, {}, conditions("Stalled", "True", { observedGeneration: 0 }), "InProgress", "GenerationNotObserved"],
  [WithConditions, {}, undefined, "InProgress", "NoReadyCondition"],
  [WithConditions, {}, conditions("Ready"), "Ready", "Ready"],
  [declared({ conditions: Defaulted, size: Schema.NumberFromString }), {}, undefined, "InProgress", "NoReadyCondition"],
  [declared({ url: Schema.String }), {}, undefined, "Ready", "Ready"],
  [Resource.metadataOnly(Plain), {}, undefined, "Failed", "MetadataOnly"],
]

for (const [resource, spec, status, state, reason] of [...ROLLOUTS, ...STRICTER, ...OTHERS, ...CUSTOM]) {
  it(`${resource.apiVersion} ${resource.kind} ${JSON.stringify({ spec, status })} is ${state}`, () => {
    expect(Wait.readiness(resource, { metadata: { generation: 1 }, spec, status })).toMatchObject({ state, reason })
  })
}

it("an object that is being deleted is not ready", () => {
  const metadata = { deletionTimestamp: "2026-01-01T00:00:00Z" }
  expect(Wait.readiness(Kinds.ConfigMap, { metadata })).toMatchObject({ state: "InProgress", reason: "Terminating" })
})
