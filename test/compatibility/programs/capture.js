// Runs the workload on a control plane of its own, and prints the objects that are then stored, one a line.
import { Console, Effect, Layer, Logger, LogLevel, Schedule } from "effect"
import { Client, Crd, EndpointReconciler, Kinds, Kube, Resource } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import {
  applySettings,
  controller,
  elect,
  modes,
  namespace,
  resources,
  services,
  Website,
  warnTwice,
} from "./workload.js"

const namespaces = [...modes, namespace]

const print = Effect.gen(function* () {
  const client = yield* Client
  for (const resource of resources) {
    // Read as JSON, so that no schema comes between the server and the recording.
    const { items } = yield* client.list(resource === Website ? Resource.make(Website) : resource)
    for (const object of items) {
      const home = object.metadata.namespace ?? object.metadata.name
      if (resource === Kinds.CustomResourceDefinition || namespaces.includes(home)) {
        yield* Console.log(JSON.stringify(object))
      }
    }
  }
})

await Effect.gen(function* () {
  const client = yield* Client
  yield* Crd.install(Website)
  for (const name of namespaces) yield* client.create(Kinds.Namespace, { metadata: { name } })

  for (const mode of modes) {
    const metadata = { namespace: mode, name: "blog", finalizers: ["example.com/other"] }
    const site = { metadata, spec: { image: "nginx", greeting: "hello" } }
    yield* client.create(Website, site, { fieldManager: "user" })
    yield* client
      .get(Website, metadata)
      .pipe(
        Effect.repeat({ until: ({ status }) => status !== undefined, schedule: Schedule.spaced(50) }),
        Effect.raceFirst(controller(mode)),
      )
  }
  yield* warnTwice(yield* applySettings({ kept: "yes", dropped: "later" }))
  yield* Effect.forEach(Object.values(services).flat(), (yield* EndpointReconciler).reconcile)
  yield* elect("released", Effect.void)
  // Printed while leading, so this Lease is as a leader that crashed would leave it.
  yield* elect("held", print)
}).pipe(
  Effect.timeout("2 minutes"),
  Effect.provide(Layer.provide(Kube.layer(), ControlPlane.layer())),
  Logger.withMinimumLogLevel(LogLevel.None),
  Effect.runPromise,
)
