import { Effect, Layer, Redacted, Schema } from "effect"
import { Client, Connection, Controller, Crd, CustomResource, Kube } from "effect-kube"
import { until } from "../support/until.js"

/** Each scenario runs on services of its own, in its own namespace, and sees the requests that they send. */
export const withKube = (scenarios) =>
  Object.fromEntries(
    Object.entries(scenarios).map(([name, scenario]) => [
      name,
      function* (stage) {
        const requests = []
        const spy = {
          name: "spy",
          aroundRequest: (request, next) => {
            if (request.verb !== "watch") requests.push(request)
            return next(request)
          },
        }
        const connection = Layer.succeed(Connection, { ...stage.client.connection, headers: copyOf(stage.client) })
        const kube = (...plugins) => Layer.provide(Kube.layer({ plugins: [...plugins, spy] }), connection)
        const run = Effect.flatMap(Client, (client) =>
          Effect.gen(() => scenario({ ...stage, client, person: stage.client, requests, kube })),
        )
        yield* Effect.provide(Effect.scoped(run), kube())
      },
    ]),
  )

/** Other headers make another cluster of a connection, so that no scenario sees another's informers. */
const copyOf = ({ connection }) => Redacted.make({ ...Redacted.value(connection.headers) })

export const widgetOf = (namespace, options) =>
  CustomResource.make({
    group: `${namespace}.example.com`,
    version: "v1",
    kind: "Widget",
    plural: "widgets",
    spec: Schema.Struct({ size: Schema.optional(Schema.Int) }),
    status: Schema.Struct({ phase: Schema.String, size: Schema.Int }),
    ...options,
  })

/** Installs a resource in a group of the scenario's own. */
export const install = (namespace, options) => {
  const resource = widgetOf(namespace, options)
  return Effect.as(Crd.install(resource), resource)
}

export const control = (options) => Effect.forkScoped(Controller.run({ name: "tester", gracePeriod: 0, ...options }))
export const soon = (what, holds) => until(what, Effect.sync(holds))
export const labelled = (object) => ({ ...object, metadata: { ...object.metadata, labels: { added: "yes" } } })
export const outcome = (effect) =>
  Effect.match(effect, { onSuccess: () => "done", onFailure: ({ _tag, field }) => [_tag, field].join(" ").trim() })
