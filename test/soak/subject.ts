import { readFileSync, writeFileSync } from "node:fs"
import { Effect, Layer, Stream } from "effect"
import { Client, Controller, Health, Informer, Kinds, Kube, keyOf } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { byKey, differences, Follower } from "./checks.js"
import { namespace } from "./churn.js"

const withoutManagedFields = ({ metadata: { managedFields: _, ...metadata }, ...rest }) => ({ ...rest, metadata })

export const INFORMERS = { plain: {}, trimmed: { managedFields: "drop" }, streaming: { streamingList: true } }
export const WORKERS = 4

/** Shorter than the defaults, under which a watch would sleep through most faults. */
const backoff = { initial: "200 millis", max: "2 seconds" }
const stateOf = (object) => `${object.metadata.uid} ${object.data.value}`

/** What is being soaked: three informers with a subscriber each, and a controller, all behind the proxy. */
export const startSubject = (plane, proxy) =>
  Effect.gen(function* () {
    const path = `${plane.kubeconfig}-proxied`
    writeFileSync(path, readFileSync(plane.kubeconfig, "utf8").replace(plane.server, `https://127.0.0.1:${proxy.port}`))
    const counts = { reconciles: 0, writes: 0, RolledBack: 0, "WatchFailed Expired": 0 }
    const onLifecycle = (event) =>
      Effect.sync(() => {
        const name = `${event._tag} ${event.cause ?? event.reason ?? event.error?._tag ?? ""}`.trim()
        counts[name] = (counts[name] ?? 0) + (event.count ?? 1)
      })
    const connection = Kubeconfig.layer({ path, silenceTimeout: "8 seconds" })
    const services = yield* Layer.build(
      Layer.provide(Kube.layer({ plugins: [{ name: "soak", onLifecycle }] }), connection),
    )
    return yield* Effect.provide(run(counts), services)
  })

const run = (counts) =>
  Effect.gen(function* () {
    const client = yield* Client
    const subject = { counts, restoring: false, caches: [], stopped: [] }
    const keep = (name, effect) =>
      Effect.forkScoped(Effect.onExit(effect, (exit) => Effect.sync(() => subject.stopped.push(`${name}: ${exit}`))))

    for (const [name, options] of Object.entries(INFORMERS)) {
      const informer = yield* Informer.make(Kinds.ConfigMap, { name, namespace, backoff, ...options })
      const follower = new Follower()
      const see = (change) => Effect.sync(() => follower.see(change, subject.restoring))
      yield* keep(name, Stream.runForEach(informer.subscribe(), see))
      subject.caches.push({ name, informer, follower })
    }

    const reconciled = new Map()
    const controller = Controller.run({
      name: "soak",
      for: Effect.succeed(subject.caches[0].informer),
      concurrency: WORKERS,
      backoff: { max: "2 seconds" },
      reconcile: (object) =>
        Effect.gen(function* () {
          const { annotations, resourceVersion } = object.metadata
          counts.reconciles++
          if (annotations?.seen !== object.data.value) {
            const body = { metadata: { resourceVersion, annotations: { seen: object.data.value } } }
            yield* client.patch(Kinds.ConfigMap, object, { type: "merge", body })
            counts.writes++
          }
          reconciled.set(keyOf(object), stateOf(object))
        }),
      onGone: ({ name }) => Effect.sync(() => reconciled.delete(`${namespace}/${name}`)),
    })
    yield* keep("the controller", controller)

    const report = yield* Effect.map(Effect.context(), (context) => Effect.provide(Health.report, context))
    return Object.assign(subject, {
      idle: Effect.map(report, ({ ready, controllers: [own] }) => ready && own?.waiting === 0 && own.running === 0),
      /** Every way in which the subject disagrees with the server's objects. */
      compare: (objects) =>
        Effect.gen(function* () {
          const versions = byKey(objects, (object) => Number(object.metadata.resourceVersion))
          const seen = byKey(objects, (object) => object.metadata.annotations?.seen)
          const values = byKey(objects, (object) => object.data.value)
          const found = [
            ...differences("What was last reconciled", byKey(objects, stateOf), reconciled),
            ...differences("What the controller wrote", values, seen),
          ]
          for (const { name, informer, follower } of subject.caches) {
            const expected = byKey(objects, INFORMERS[name].managedFields === "drop" ? withoutManagedFields : undefined)
            found.push(...differences(`The ${name} cache`, expected, byKey(yield* informer.list)))
            found.push(...differences(`The ${name} subscriber`, versions, follower.versions))
          }
          return found
        }),
    })
  })
