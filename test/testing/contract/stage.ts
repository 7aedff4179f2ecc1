import { Effect, Layer, Queue, Stream } from "effect"
import { Client, Connection, Kinds } from "effect-kube"
import { fetchText } from "../../../src/client/read.js"

export const { ConfigMap, Deployment } = Kinds

export const named = (name, metadata = {}, data = { k: "1" }) => ({ metadata: { name, ...metadata }, data })
export const merge = (body) => ({ type: "merge", body })
export const names = (objects) => objects.map(({ metadata }) => metadata.name)
export const versionOf = (object) => object.metadata.resourceVersion

export const deployment = (name, spec = {}, containers = [{ name: "web", image: "web:1" }]) => ({
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers } },
    ...spec,
  },
})

/** An error's tag and code, then the fields that it names. */
export const refusal = (effect) =>
  Effect.map(Effect.flip(effect), ({ _tag, code, causes = [] }) =>
    [_tag, code, ...new Set(causes.map(({ field }) => field))].filter(Boolean).join(" "),
  )

/** For what a real control plane does in the background. */
export const eventually = (effect, holds) =>
  Effect.flatMap(effect, (value) =>
    holds(value) ? Effect.succeed(value) : Effect.delay(eventually(effect, holds), "50 millis"),
  )

let scenes = 0

/** A new namespace, a client that defaults to it, and ways to see the wire. */
const makeStage = Effect.gen(function* () {
  const namespace = `scene-${++scenes}`
  const connection = Layer.succeed(Connection, { ...(yield* Connection), namespace })
  const client = yield* Effect.provide(Client, Layer.provide(Layer.fresh(Client.layer), connection))
  yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })

  const raw = (request) => Effect.map(fetchText(client, { namespace, ...request }, { retry: false }), JSON.parse)
  const exists = (resource, ref) =>
    Effect.catchTag(Effect.as(client.get(resource, ref), true), "NotFound", () => Effect.succeed(false))
  const watch = (resource, query) =>
    Effect.gen(function* () {
      const { body } = yield* client.request({ verb: "watch", resource, namespace, query })
      const events = yield* Queue.unbounded()
      yield* body.pipe(
        Stream.decodeText(),
        Stream.splitLines,
        Stream.runForEach((line) => events.offer(JSON.parse(line))),
        Effect.zipRight(events.offer({ type: "the end" })),
        Effect.forkScoped,
      )
      return { next: events.take, take: (count) => Effect.replicateEffect(events.take, count) }
    })
  return {
    client,
    namespace,
    raw,
    exists,
    watch,
    gone: (resource, ref) => eventually(exists(resource, ref), (found) => !found),
    watchFrom: (resource, object, query) => watch(resource, { resourceVersion: versionOf(object), ...query }),
  }
})

/** Makes a test of each scenario. `server` gives what cannot be had through the API. */
export const perform = (it, scenarios, server, options) => {
  for (const [name, scenario] of Object.entries(scenarios)) {
    it.scoped(
      name,
      () =>
        Effect.flatMap(Effect.all([makeStage, server]), ([stage, more]) =>
          Effect.provideService(
            Effect.gen(() => scenario({ ...stage, ...more })),
            Client,
            stage.client,
          ),
        ),
      { timeout: 90_000, ...options },
    )
  }
}
