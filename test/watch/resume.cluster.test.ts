import { expect, layer } from "@effect/vitest"
import { Effect, Stream } from "effect"
import { Informer, Kinds } from "effect-kube"
import { observed, onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"

/** Ends the first watch after its first deletion, and keeps the version of every deletion that it lets through. */
const cutAfterOneDeletion = (versions) => ({
  name: "cut",
  aroundRequest: (request, next) =>
    Effect.map(next(request), (response) => {
      if (request.verb !== "watch") return response
      const lines = response.body.pipe(
        Stream.decodeText(),
        Stream.splitLines,
        Stream.takeUntil((text) => {
          const { type, object } = JSON.parse(text)
          return type === "DELETED" && versions.push(object.metadata.resourceVersion) === 1
        }),
      )
      return { ...response, body: Stream.encodeText(Stream.map(lines, (text) => `${text}\n`)) }
    }),
})

// Events share a lease for a twentieth of their lifetime, in whole seconds.
layer(
  realServer({ apiServerFlags: ["--event-ttl=20s"] }),
  onRealServer,
)((it) => {
  it.effect("Events that expire together all leave the cache, though the watch is cut among them", () => {
    const versions = []
    return observed(
      function* ({ client }) {
        const events = yield* Informer.make(Kinds.Event, { namespace: "default", labelSelector: "brief" })
        yield* events.synced
        const gone = []
        yield* Informer.listen(events, (change) => change._tag === "Deleted" && gone.push(change.key))
        const regarding = { kind: "Pod", namespace: "default", name: "web" }
        const rest = {
          regarding,
          eventTime: "2026-01-01T00:00:00.000000Z",
          type: "Normal",
          action: "Start",
          reason: "Started",
          reportingController: "example.com/test",
          reportingInstance: "test",
        }
        const names = Array.from({ length: 20 }, (_, i) => `event-${i}`)
        yield* Effect.forEach(
          names,
          (name) =>
            client.create(Kinds.Event, {
              metadata: { name, namespace: "default", labels: { brief: "" } },
              ...rest,
            }),
          { concurrency: "unbounded" },
        )
        yield* until(
          "all have expired",
          Effect.sync(() => gone.length >= names.length),
        )
        expect(gone.toSorted()).toEqual(names.map((name) => `default/${name}`).toSorted())
        // The first deletion came twice, and others shared its version.
        expect(versions.filter((version) => version === versions[0]).length).toBeGreaterThan(2)
      },
      [cutAfterOneDeletion(versions)],
    )
  })
})
