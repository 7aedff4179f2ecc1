// Meets each flood in turn, and prints how it ended and the most memory that the process has had so far.
import * as FetchHttpClient from "@effect/platform/FetchHttpClient"
import { Effect, Layer, Logger, Schedule, Stream } from "effect"
import { Client, Connection, Informer, Kinds, Kube, WatchStream } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"

const [transport, server, path] = process.argv.slice(2)
const { ConfigMap } = Kinds
/** The two limits that are to be fitted to a process's memory. All others are at their defaults. */
const maxResponseBytes = 16 * 2 ** 20
const maxBytes = 32 * 2 ** 20

const list = (namespace) => Effect.flatMap(Client, (client) => client.list(ConfigMap, { namespace, maxBytes }))
const inform = (namespace, options) => Informer.make(ConfigMap, { namespace, maxBytes, ...options })
const watch = (namespace, options) =>
  Stream.unwrap(Effect.map(WatchStream, (watches) => watches.watch(ConfigMap, { namespace, maxBytes, ...options })))
const firstFailure = (events) => Stream.runForEach(events, (event) => event.error ?? Effect.void)

const lateReader = (namespace) =>
  Effect.gen(function* () {
    const informer = yield* inform(namespace)
    const { changes } = yield* informer.subscription()
    const until = (objects) => objects.some(({ metadata }) => metadata.name === "last")
    yield* Effect.repeat(informer.list, { until, schedule: Schedule.spaced(20) })
    const versions = new Map()
    let last = false
    yield* Stream.runForEachWhile(changes, ({ key, object }) => {
      versions.set(key, object.metadata.resourceVersion)
      last ||= key === "last"
      return Effect.succeed(!last)
    })
    const stored = yield* informer.list
    const current = stored.filter(({ metadata }) => versions.get(metadata.name) === metadata.resourceVersion)
    return `${current.length} of ${stored.length} final states`
  })

const trials = {
  "an endless line": firstFailure(watch("line")),
  "an endless body": list("body"),
  "an endless error body": list("error"),
  "endless pages, listed": list("objects"),
  "endless pages, in an informer": inform("objects"),
  "endless pages, in an informer that drops managedFields": inform("objects", { managedFields: "drop" }),
  "an endless streaming list": firstFailure(watch("objects", { streamingList: true })),
  "endless empty pages": inform("empty"),
  "a deep page, listed": list("deep-page"),
  "a deep page, in an informer": inform("deep-page"),
  "a deep line": firstFailure(watch("deep-line")),
  "a subscriber that sleeps through updates": lateReader("updates"),
  "a subscriber that sleeps through deletions": lateReader("deletions"),
  "a watch that is not read": Stream.runForEach(watch("unread"), ({ _tag }) =>
    _tag === "Modified" ? Effect.delay(Effect.fail({ _tag: "Slept", detail: "1 s" }), "1 second") : Effect.void,
  ),
}

const connection =
  transport === "fetch"
    ? Layer.merge(Connection.layer({ server, maxResponseBytes }), FetchHttpClient.layer)
    : Kubeconfig.layer({ path, maxResponseBytes })

const attempt = ([name, trial]) =>
  Effect.scoped(trial).pipe(
    Effect.timeout("1 minute"),
    Effect.catchAll(({ _tag, detail }) => Effect.succeed(detail ? `${_tag}: ${detail}` : _tag)),
    Effect.map((outcome) =>
      console.log(JSON.stringify({ name, outcome, peakMiB: process.resourceUsage().maxRSS / 1024 })),
    ),
  )

await Effect.forEach(Object.entries(trials), attempt).pipe(
  Effect.provide([Layer.provide(Kube.layer(), connection), Logger.remove(Logger.defaultLogger)]),
  Effect.runPromise,
)
