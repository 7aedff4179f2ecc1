import { Cause, Effect, Layer, Logger, Stream, TestClock } from "effect"
import { Client, Kinds } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { kubeOnPath } from "./paths.js"

export const { ConfigMap } = Kinds
export const always = { times: Number.POSITIVE_INFINITY }

/** Moves the clock, and then lets everything that is under way finish. */
export const advance = (duration = 0) => Effect.zipRight(TestClock.adjust(duration), TestClock.adjust(0))

export const create = (name, rest = {}) =>
  Effect.flatMap(Client, (client) => client.create(ConfigMap, { ...rest, metadata: { name, ...rest.metadata } }))
export const patch = (name, body, resource = ConfigMap) =>
  Effect.flatMap(Client, (client) => client.patch(resource, { name }, { type: "merge", body }))
export const edit = (name, value) => patch(name, { data: { value: String(value) } })
export const remove = (name) => Effect.flatMap(Client, (client) => client.delete(ConfigMap, { name }))

export const names = (objects) => objects.map(({ metadata }) => metadata.name).sort()

/** Changes as text, such as `Updated a`. */
export const told = (changes) => changes.map(({ _tag, object }) => `${_tag} ${object.metadata.name}`)

/** Runs a stream for as long as the scope lasts, and gives the array that it fills. */
export const record = (stream) =>
  Effect.gen(function* () {
    const seen = []
    yield* Effect.forkScoped(Stream.runForEach(stream, (value) => Effect.sync(() => seen.push(value))))
    yield* advance()
    return seen
  })

/** Runs a test on a new in-memory cluster. The test gets the cluster, the lifecycle events and the log. */
export const onCluster =
  (test, { plugins = [], ...options } = {}) =>
  () => {
    const lifecycle = []
    const log = []
    const spy = { name: "spy", onLifecycle: (event) => Effect.sync(() => lifecycle.push(event)) }
    const logger = Logger.make(({ logLevel, message, cause }) =>
      log.push(`${logLevel.label} ${message}${Cause.isEmpty(cause) ? "" : `: ${Cause.squash(cause).message}`}`),
    )
    const reported = (tag) => lifecycle.filter(({ _tag }) => _tag === tag)
    return Effect.flatMap(TestCluster, (cluster) => Effect.gen(() => test({ cluster, reported, log }))).pipe(
      Effect.scoped,
      Effect.provide(Layer.provideMerge(kubeOnPath({ plugins: [...plugins, spy] }), TestCluster.layer(options))),
      Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
    )
  }
