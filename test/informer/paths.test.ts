import { HttpClient } from "@effect/platform"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Stream } from "effect"
import { Informer, Kube, WatchStream } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { onEveryPath, PATHS, wrapBodies, wrapEvents } from "../support/paths.js"
import { advance, ConfigMap, create, edit, onCluster, record, remove, told } from "../support/watching.js"
import { said, stream } from "../watch/stage.js"

/** Which stages were a Stream, going by whether their code is on the stack of the call that delivers an event. */
const pathOfThisCall = () => {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 50
  const { stack } = new Error()
  Error.stackTraceLimit = stackTraceLimit
  return { fromReader: stack.includes("watch/body.ts"), fromServer: stack.includes("testing/http.ts") }
}

onEveryPath("an event is one call from the response's body to its consumer, unless a stage is a Stream", (path) =>
  onCluster(function* () {
    const calls = []
    yield* Informer.listen(yield* Informer.make(ConfigMap), () => calls.push(pathOfThisCall()))
    yield* record(stream({}, ({ item }) => item && calls.push(pathOfThisCall())))
    yield* Effect.zipRight(create("a"), advance())
    const { body, events } = PATHS[path]
    const expected = { fromReader: !events, fromServer: !events && !body }
    expect(calls).toEqual([expected, expected])
  })(),
)

/** An addition, two updates out of order, a repeat, and a deletion. */
const churn = (cluster) =>
  Effect.all([
    advance(),
    create("a"),
    cluster.inject(Fault.reorder([1, 0, 1])),
    edit("a", 1),
    edit("a", 2),
    advance(),
    remove("a"),
    advance(),
  ])

it.effect(
  "a wrapped WatchStream sees every event, even old and repeated ones, with its whole object",
  onCluster(function* ({ cluster }) {
    const events = []
    const spy = Stream.tap((event) => Effect.sync(() => events.push(event)))
    const watches = wrapEvents(yield* WatchStream, spy)
    yield* Effect.provideService(Informer.make(ConfigMap), WatchStream, watches)
    yield* churn(cluster)
    expect(said(events.slice(3))).toEqual(["Added a", "Modified a", "Dropped a", "Modified a", "Deleted a"])
    expect(events.slice(4).map(({ item }) => item.object.data.value)).toEqual(["2", "1", "2", "2"])
  }),
)

it.effect(
  "a wrapped HttpClient sees every byte",
  onCluster(function* ({ cluster }) {
    let text = ""
    const spy = Stream.tap((bytes) => Effect.sync(() => (text += new TextDecoder().decode(bytes))))
    const http = Layer.succeed(HttpClient.HttpClient, wrapBodies(yield* HttpClient.HttpClient, spy))
    yield* Effect.provide(Informer.make(ConfigMap), yield* Layer.build(Layer.provide(Kube.layer(), http)))
    yield* churn(cluster)
    const kinds = text.match(/ConfigMapList|ADDED|MODIFIED|DELETED/g)
    expect(kinds).toEqual(["ConfigMapList", "ADDED", "MODIFIED", "MODIFIED", "MODIFIED", "DELETED"])
  }),
)

onEveryPath("every plugin hook sees all that is its business", () => {
  const seen = { transform: [], filter: [], watched: "" }
  const read = (bytes) => Effect.sync(() => (seen.watched += new TextDecoder().decode(bytes)))
  const plugin = {
    name: "everything",
    transform: (object) => {
      seen.transform.push(object.data?.value)
      return object
    },
    filter: (change) => seen.filter.push(change) > 0,
    aroundRequest: (request, next) =>
      Effect.map(next(request), (response) =>
        request.verb === "watch" ? { ...response, body: Stream.tap(response.body, read) } : response,
      ),
  }
  return onCluster(
    function* ({ cluster, reported }) {
      yield* Informer.make(ConfigMap)
      yield* churn(cluster)
      expect(seen.transform).toEqual([undefined, "2", "2"])
      expect(told(seen.filter)).toEqual(["Added a", "Updated a", "Deleted a"])
      expect(seen.watched.trim().split("\n")).toHaveLength(5)
      expect(reported("Synced")).toHaveLength(1)
      expect(reported("Dropped").map(({ reason }) => reason)).toEqual(["old", "repeated"])
    },
    { plugins: [plugin] },
  )()
})
