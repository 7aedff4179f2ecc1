import { Effect, Fiber, Option } from "effect"
import { Client, Informer, Kinds } from "effect-kube"
import { Fault, TestCluster } from "effect-kube/testing"
import { OwnWriter } from "../../../src/controller/own/writer.js"
import { SourceKey } from "../../../src/informer/service.js"
import { advance, ConfigMap } from "../../support/watching.js"

/** Matches the writes that count, and not the dry run before a stamp. */
export const WRITE = { verb: "write", where: ({ query }) => query.dryRun === undefined }

/** An informer, and a controller's writer that follows it. `told` is what would wake the key that writes. */
export const stage = (mode, { resource = ConfigMap, id = "writer-1", ...options } = {}) =>
  Effect.gen(function* () {
    const client = yield* Client
    const cluster = yield* TestCluster
    const informer = yield* Informer.make(resource, options)
    const writer = new OwnWriter({ name: "tester", mode, id, unstamped: [Kinds.Deployment] })
    const changes = []
    writer.watch(informer[SourceKey], {
      onChange: (change, writtenByKey) => writtenByKey === undefined && changes.push(change),
      onRollback: () => {},
      alwaysEnqueues: () => true,
    })
    yield* advance()
    const own = (effect) => writer.runAs("author", effect)
    const cached = (name) => own(Effect.map(informer.get(name), Option.getOrUndefined))
    return {
      client,
      informer,
      writer,
      changes,
      own,
      cached,
      told: () => changes.map(({ _tag, object }) => `${_tag} ${object.data?.value}`),
      read: (name) => Effect.map(cached(name), (object) => object?.data?.value),
      /** A conditional update of what the controller's cache shows. */
      update: (name, value) =>
        Effect.flatMap(cached(name), (object) => own(client.update(resource, { ...object, data: { value } }))),
      holdEvents: cluster.inject(Fault.holdEvents(), { resource }),
      /** Lets a write land and holds its response. Gives the Effect that lets it finish. */
      slowly: (write) =>
        Effect.gen(function* () {
          const hold = yield* cluster.inject(Fault.holdResponse(), WRITE)
          const fiber = yield* Effect.fork(write)
          yield* hold.reached
          yield* advance()
          return Effect.zipRight(hold.release, Effect.zipLeft(Fiber.join(fiber), advance()))
        }),
    }
  })

export const release = (fault) => Effect.zipRight(fault.release, advance())

export const relist = Effect.flatMap(TestCluster, (cluster) =>
  Effect.zipRight(cluster.inject(Fault.expire({ inStream: true }), { verb: "watch" }), advance("5 seconds")),
)

/** Keeps the watch down until the Effect that it gives is run, which then relists. */
export const outage = Effect.gen(function* () {
  const cluster = yield* TestCluster
  const hold = yield* cluster.inject(Fault.holdRequest(), { verb: "list" })
  yield* relist
  yield* hold.reached
  return release(hold)
})

export const MODES = [
  { mode: "versions", opaqueVersions: false },
  { mode: "annotation", opaqueVersions: false },
  { mode: "annotation", opaqueVersions: true },
]
