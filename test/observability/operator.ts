import { Context, Effect, Layer } from "effect"
import { Client, Controller, Kinds, Kube } from "effect-kube"
import { HealthServer } from "effect-kube/health-server"
import { TestCluster } from "effect-kube/testing"
import { until } from "../support/until.js"
import { recordingLogger } from "../webhook/stage.js"

export const inMemory = (log) => [Layer.provideMerge(Kube.layer(), TestCluster.layer()), recordingLogger(log).layer]

export const serve = (options) =>
  Effect.map(
    Layer.build(HealthServer.layer({ host: "127.0.0.1", port: 0, ...options })),
    Context.get(HealthServer.Address),
  )

/** Copies a ConfigMap into a Secret, unless its data says to fail or to hang. */
export const copier = () =>
  Controller.run({
    name: "copier",
    for: Kinds.ConfigMap,
    reconcile: ({ metadata: { name, namespace }, data = {} }) =>
      data.fail
        ? Effect.fail(new Error(data.fail))
        : data.hang
          ? Effect.never
          : Effect.flatMap(Client, (client) =>
              client.apply(Kinds.Secret, { metadata: { name, namespace }, stringData: data }),
            ).pipe(Effect.asVoid),
  })

/** Sets a ConfigMap's data, and waits until a run that began after that has ended. */
export const change = (name, data, { fieldManager = "kubectl" } = {}) =>
  Effect.gen(function* () {
    const runs = Effect.map(Controller.explain("copier", `default/${name}`), ({ runs }) => runs)
    const before = JSON.stringify(yield* until("the controller runs", runs))
    yield* (yield* Client).apply(Kinds.ConfigMap, { metadata: { name }, data }, { fieldManager, force: true })
    const isDone = (now) => JSON.stringify(now) !== before && (data.hang || now.at(-1).outcome !== "running")
    yield* until(`${name} has run`, Effect.map(runs, isDone))
  })
