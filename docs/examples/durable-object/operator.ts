import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Client, Conditions, Controller, CustomResource, Informer, Kinds } from "effect-kube"

export const Greeting = CustomResource.make({
  group: "example.com",
  version: "v1",
  kind: "Greeting",
  plural: "greetings",
  spec: Schema.Struct({ text: Schema.String, expires: Schema.optional(Schema.Date) }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})

/** Publishes a Greeting's text in a ConfigMap, until it expires. */
const reconcile = (greeting: CustomResource.Type<typeof Greeting>) =>
  Effect.gen(function* () {
    const client = yield* Client
    const { text, expires } = greeting.spec
    const remaining = expires === undefined ? Number.POSITIVE_INFINITY : expires.getTime() - Date.now()
    const isLive = remaining > 0
    const page = { metadata: { name: greeting.metadata.name }, data: { text: isLive ? text : "" } }
    yield* client.apply(Kinds.ConfigMap, page, { owner: greeting })
    yield* Conditions.set(Greeting, greeting, {
      type: "Ready",
      status: isLive ? "True" : "False",
      reason: isLive ? "Published" : "Expired",
    })
    return isLive && expires !== undefined ? Controller.requeueAfter(remaining) : undefined
  })

/** One pass over the Greetings of a namespace. It needs a `KeyValueStore` for its checkpoint. */
export const pass = (namespace: string) =>
  Controller.once({
    name: "greeting",
    for: Informer.make(Greeting, { namespace }),
    owns: [Informer.make(Kinds.ConfigMap, { namespace })],
    reconcile,
    checkpoint: Controller.checkpoint({ revision: "1" }),
    // Each reconcile makes two requests, and a host limits how many one invocation may make.
    budget: { time: "20 seconds", count: 15 },
    syncTimeout: "20 seconds",
    gracePeriod: "5 seconds",
  })
