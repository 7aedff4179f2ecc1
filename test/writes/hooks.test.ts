import { expect, it } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { CustomResource, Kinds } from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { widgetOf } from "./stage.js"

const metadata = { name: "a" }
const Widget = widgetOf("hooks", { spec: Schema.Struct({ replicas: Schema.Number }) })
const withNaN = (object) => ({ ...object, spec: { ...object.spec, replicas: Number.NaN } })
const review = (hook, request) => hook.answer({ uid: "1", request, text: JSON.stringify({ request }) })

it.effect.each([Kinds.Deployment, Widget])(
  "a mutating hook on $kind cannot delete a field by setting it to NaN",
  (resource) =>
    Effect.gen(function* () {
      const hook = Webhook.mutate({
        name: "nan.example.com",
        for: resource,
        handle: (object) => Effect.succeed(withNaN(object)),
      })
      const error = yield* Effect.flip(
        review(hook, { operation: "CREATE", object: { metadata, spec: { replicas: 20 } } }),
      )
      expect(error.message).toBe("Invalid spec.replicas: JSON has no NaN")
    }),
)

it.effect("nor can a converter", () =>
  Effect.gen(function* () {
    const old = widgetOf("hooks", { version: "v0" })
    const versioned = CustomResource.versions({
      hub: Widget,
      spokes: [{ resource: old, toHub: withNaN, fromHub: withNaN }],
    })
    const objects = [{ apiVersion: old.apiVersion, kind: "Widget", metadata, spec: {} }]
    const { result } = yield* review(Webhook.convert(versioned), { desiredAPIVersion: Widget.apiVersion, objects })
    expect(result).toEqual({ status: "Failure", message: 'Cannot convert Widget "a": spec.replicas: JSON has no NaN' })
  }),
)
