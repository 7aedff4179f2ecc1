import { expect, layer } from "@effect/vitest"
import { Effect, Either, Layer, Logger } from "effect"
import { Client, Controller, Crd, Deploy, Informer, Kinds, Kube, keyOf, Manifests } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { kubeconfigOf } from "../support/accounts.js"
import { isGone, onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { cratesOf } from "../webhook/versions.js"

const { ConfigMap, Namespace, Secret } = Kinds
const labels = { mine: "yes" }

/** Installs an operator's account in a namespace of its name, and gives a way to run one pass with only that account. */
const install = (name, permissions) =>
  Effect.gen(function* () {
    const manifests = Either.getOrThrow(
      Deploy.manifests({ name, namespace: name, createNamespace: true, image: "example.com/operator:1", permissions }),
    )
    yield* Manifests.apply(manifests.filter(({ kind }) => kind !== "Deployment"))
    const path = yield* kubeconfigOf({ namespace: name, name })
    const log = []
    const logger = Logger.replace(
      Logger.defaultLogger,
      Logger.make(({ message }) => log.push(String(message))),
    )
    const as = (effect) =>
      effect.pipe(Effect.provide(Layer.provide(Kube.layer(), Kubeconfig.layer({ path }))), Effect.provide(logger))
    yield* until("the role holds", as(Effect.flatMap(Client, (own) => own.list(ConfigMap, { namespace: name }))))
    return { log, pass: (options) => as(Controller.once({ name, reconcile: () => Effect.void, ...options })) }
  })

layer(realServer(), onRealServer)("a controller with only its generated roles, on a real server", (it) => {
  it.effect("names an object that left and was deleted while it was down, and cleans it up if told to", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { log, pass } = yield* install("down", { namespaces: "own", watches: [ConfigMap], finalizes: [ConfigMap] })
      const ref = { namespace: "down", name: "site" }
      const handled = []
      const options = {
        for: Informer.make(ConfigMap, { namespaces: ["down"], labels }),
        cleanup: (map) => Effect.sync(() => handled.push(`cleanup ${keyOf(map)}`)),
        onGone: (name) => Effect.sync(() => handled.push(`gone ${keyOf(name)}`)),
      }
      yield* client.create(ConfigMap, { metadata: { ...ref, labels } })
      yield* pass(options)
      yield* client.patch(ConfigMap, ref, { type: "merge", body: { metadata: { labels: null } } })
      yield* client.delete(ConfigMap, ref)

      expect((yield* pass(options)).reconciled).toEqual([])
      expect(log).toEqual([expect.stringContaining("configmaps down/site has left the informer's selectors")])
      yield* pass({ ...options, unselected: "cleanup" })
      expect(handled).toEqual(["cleanup down/site", "gone down/site"])
      expect((yield* Effect.flip(client.get(ConfigMap, ref)))._tag).toBe("NotFound")
    }),
  )

  it.effect("runs onGone for an object that went with its definition", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { V1 } = cratesOf("removed.example.com")
      const { pass } = yield* install("removed", { watches: [ConfigMap, V1] })
      yield* Crd.install(V1)
      const owner = yield* client.create(V1, { metadata: { name: "a" }, spec: {} })
      yield* client.create(ConfigMap, { metadata: { name: "of-a", labels } }, { owner })
      yield* client.delete(V1, owner)
      const definition = { name: "crates.removed.example.com" }
      const gone = []
      // The informer has synced when the definition goes, and the child's key is looked at only after that.
      const crates = Effect.tap(Informer.make(V1, { labels }), () =>
        Effect.all([
          client.delete(Kinds.CustomResourceDefinition, definition),
          until(
            "the definition is gone",
            isGone(Kinds.CustomResourceDefinition, definition.name).pipe(Effect.provideService(Client, client)),
          ),
          until("it is not served", Effect.isFailure(client.list(V1))),
        ]),
      )
      yield* pass({
        for: crates,
        owns: [Informer.make(ConfigMap, { labels })],
        onGone: ({ name }) => Effect.sync(() => gone.push(name)),
      })
      expect(gone).toEqual(["a"])
    }),
  )

  it.effect("runs onGone for a child's owner that is gone, and not for one outside the selectors", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { pass } = yield* install("owners", { namespaces: "own", watches: [ConfigMap, Secret] })
      const namespace = "owners"
      for (const name of ["live", "deleted"]) {
        const owner = yield* client.create(ConfigMap, { metadata: { namespace, name } })
        yield* client.create(Secret, { metadata: { name } }, { owner })
      }
      yield* client.delete(ConfigMap, { namespace, name: "deleted" })
      const gone = []
      yield* pass({
        for: Informer.make(ConfigMap, { namespace, labels }),
        owns: [Informer.make(Secret, { namespace })],
        onGone: ({ name }) => Effect.sync(() => gone.push(name)),
      })
      expect(gone).toEqual(["deleted"])
    }),
  )

  it.effect("gets the refusal from a read of a namespace where it has no Role", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { pass } = yield* install("reader", { namespaces: "own", watches: [ConfigMap, Secret] })
      yield* client.create(Namespace, { metadata: { name: "closed" } })
      yield* client.create(ConfigMap, { metadata: { namespace: "reader", name: "site" } })
      const { failed } = yield* pass({
        for: Informer.make(ConfigMap, { namespace: "reader" }),
        timeout: "10 seconds",
        budget: { count: 1 },
        reconcile: () =>
          Effect.flatMap(Informer.make(Secret, { namespaces: ["reader", "closed"] }), (all) => all.get("closed/tls")),
      })
      expect(failed).toMatchObject([{ error: { _tag: "Forbidden", operation: { namespace: "closed" } } }])
    }),
  )
})
