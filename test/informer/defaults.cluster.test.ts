import { expect, layer } from "@effect/vitest"
import { Effect, Schema, Stream } from "effect"
import { CustomResource, Filter, Informer } from "effect-kube"
import { define, namesOf, observed, onRealServer, realServer, versionOf } from "../support/realServer.js"
import { until } from "../support/until.js"

const withSpec = (properties) => [
  versionOf("v1", { type: "object", properties: { spec: { type: "object", properties } } }),
]

layer(realServer(), onRealServer)("an informer on a real server", (it) => {
  it.effect("gets a default that the definition has gained with its next list, and no change for the others", () => {
    let relist = false
    // The server ends the watches of a definition that changes. This makes the next one find its version expired.
    const expire = {
      name: "expire",
      aroundRequest: (request, next) => {
        if (request.verb !== "watch" || !relist) return next(request)
        const status = '{"type":"ERROR","object":{"code":410,"reason":"Expired"}}\n'
        return Effect.succeed({ status: 200, headers: {}, body: Stream.make(new TextEncoder().encode(status)) })
      },
    }
    return observed(
      function* ({ client, log }) {
        const Json = yield* define("Widget", withSpec({ size: { type: "integer" } }))
        const Typed = CustomResource.make({ ...namesOf("Widget"), spec: Schema.Struct({}) })
        yield* client.create(Json, { metadata: { name: "bare" }, spec: {} })
        yield* client.create(Json, { metadata: { name: "sized" }, spec: { size: 1 } })
        const seen = []
        const stamp = (widget) => ({ ...widget, seenAt: Math.random() })
        for (const [resource, options] of [[Json], [Typed], [Json, { transform: stamp }]]) {
          const changes = []
          seen.push(changes)
          const widgets = yield* Informer.make(resource, { ...options, backoff: { initial: 100, max: 200 } })
          const updates = Stream.filter(
            widgets.subscribe({ filter: Filter.generationChanged }),
            ({ _tag }) => _tag !== "Added",
          )
          yield* Effect.forkScoped(
            Stream.runForEach(updates, ({ key, object, rollback }) =>
              Effect.sync(() => changes.push([key, object.spec, rollback])),
            ),
          )
        }
        relist = true
        yield* define("Widget", withSpec({ size: { type: "integer", default: 3 } }))
        yield* until(
          "each has the default",
          Effect.sync(() => seen.every((changes) => changes.length > 0)),
        )
        yield* Effect.sleep("1 second")
        expect(seen).toEqual(Array(3).fill([["default/bare", { size: 3 }, false]]))
        expect(log.filter((line) => line.includes("rolled"))).toEqual([])
      },
      [expire],
    )
  })
})
