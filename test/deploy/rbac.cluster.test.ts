import { expect, layer } from "@effect/vitest"
import { Deferred, Effect, Either, Layer, Logger, LogLevel } from "effect"
import {
  Client,
  Conditions,
  Controller,
  Crd,
  Deploy,
  Informer,
  Kinds,
  Kube,
  LeaderElection,
  Manifests,
  Sharding,
} from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { WebhookServer } from "effect-kube/webhook-server"
import website from "../../docs/examples/website/deploy.js"
import { operator } from "../../docs/examples/website/operator.js"
import { Website } from "../../docs/examples/website/Website.js"
import { kubeconfigOf } from "../support/accounts.js"
import { isGone, onRealServer, realServer } from "../support/realServer.js"
import { until } from "../support/until.js"
import { cratesOf } from "../webhook/versions.js"

const Live = Layer.merge(
  realServer({ apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"] }),
  Logger.minimumLogLevel(LogLevel.None),
)
const manifestsOf = (options) => Either.getOrThrow(Deploy.manifests(options))

/** Runs an effect with nothing but an account's token. `refused` completes at the first 403. */
const runAs = (namespace, name, effect, refused) =>
  Effect.gen(function* () {
    const aroundRequest = (request, next) =>
      Effect.tapErrorTag(next(request), "Forbidden", (error) => Deferred.succeed(refused, error))
    const connection = Kubeconfig.layer({ path: yield* kubeconfigOf({ namespace, name }) })
    return yield* Effect.provide(
      effect,
      Layer.provide(Kube.layer({ plugins: [{ name: "spy", aroundRequest }] }), connection),
    )
  })

const { service: _, ...webhooks } = website.webhooks
const serving = Effect.provide(
  operator(),
  WebhookServer.layer({ ...webhooks, port: 0, url: (port) => `https://127.0.0.1:${port}` }),
)

/** What a user of the operator expects of one Website, from its creation to its deletion. */
const lifeOf = (name) =>
  Effect.gen(function* () {
    const client = yield* Client
    yield* until("it is admitted", client.create(Website, { metadata: { name }, spec: { image: "nginx" } }))
    yield* until(
      "it waits for its Deployment, which no controller rolls out here",
      Effect.map(
        client.get(Website, { name }),
        (site) => Conditions.get(site, "Ready")?.reason === "GenerationNotObserved",
      ),
    )
    yield* client.delete(Website, { name })
    yield* until("it is gone", isGone(Website, name))
    // The API server sometimes records an Event about the Service of the same name.
    const fields = `regarding.kind=Website,regarding.name=${name}`
    yield* until(
      "an Event is recorded",
      Effect.map(client.list(Kinds.Event, { fields }), ({ items }) => items.length),
    )
  })

layer(Live, onRealServer)("the manifests on a real server", (it) => {
  it.scoped("the operator passes as its ServiceAccount, and fails without any one of its rules", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const all = manifestsOf(website)
      yield* Manifests.apply(all)
      const rules = all.flatMap((it) => it.rules ?? [])
      const without = (index) => {
        let position = 0
        return manifestsOf({ ...website, name: `without-${index}`, namespace: "website-system" })
          .filter(({ kind }) => /Role|Account/.test(kind))
          .map((it) => (it.rules ? { ...it, rules: it.rules.filter(() => position++ !== index) } : it))
      }
      // This operator is called by URL, so it asks no Service for its replicas. The definition's status is written once.
      const indexes = [...rules.keys()].filter(
        (index) => !/endpointslices|definitions\/status/.test(rules[index].resources),
      )
      yield* Manifests.apply(indexes.flatMap(without))

      /** A 403 alone is no failure, since the operator may have another way. */
      const attempt = (account, site = account) =>
        Effect.gen(function* () {
          const refused = yield* Deferred.make()
          const running = Effect.as(Effect.exit(runAs("website-system", account, serving, refused)), "failed")
          const stuck = Effect.as(Effect.zipRight(refused, Effect.sleep("1500 millis")), "failed")
          const outcome = yield* Effect.raceAll([running, stuck, Effect.as(lifeOf(site), "passed")])
          return { outcome, refusal: (yield* Deferred.isDone(refused)) ? (yield* refused).detail : undefined }
        })
      expect(yield* attempt("website")).toEqual({ outcome: "passed", refusal: undefined })
      for (const index of indexes) {
        yield* Effect.ignore(client.delete(Kinds.Lease, { namespace: "website-system", name: "website" }))
        const [resource] = rules[index].resources
        expect(yield* attempt(`without-${index}`), resource).toEqual({
          outcome: "failed",
          refusal: expect.stringContaining(resource.replace(/.*\//, "")),
        })
      }
      expect(yield* attempt("website", "again")).toEqual({ outcome: "passed", refusal: undefined })
    }),
  )

  it.scoped("each other permission is enough for its call", () =>
    Effect.gen(function* () {
      const { V1 } = cratesOf("example.com")
      const map = { resource: Kinds.ConfigMap, names: ["settings"] }
      const permissions = {
        namespaces: "own",
        installs: [V1],
        migrates: [V1],
        creates: [V1, Kinds.ConfigMap, Kinds.Secret],
        updates: [map],
        adopts: [{ ...map, owner: Kinds.Secret }],
        leads: { name: "elsewhere", namespace: "default" },
      }
      yield* Manifests.apply(manifestsOf({ name: "other", image: "other:1", permissions }))
      const calls = Effect.gen(function* () {
        const client = yield* Client
        yield* until("the roles apply", Effect.as(Crd.install(V1), true))
        const metadata = { name: "settings" }
        yield* client.create(V1, { metadata, spec: {} })
        const owner = yield* client.create(Kinds.Secret, { metadata })
        yield* client.update(Kinds.ConfigMap, yield* client.create(Kinds.ConfigMap, { metadata }))
        yield* client.apply(Kinds.ConfigMap, { metadata }, { owner, adopt: true })
        return yield* LeaderElection.run({ name: "elsewhere", namespace: "default" })(Crd.migrate(V1))
      })
      expect(yield* runAs("other-system", "other", calls, yield* Deferred.make())).toEqual({ migrated: 1 })
    }),
  )

  it.scoped("`shards` is enough to reconcile under sharding, and to leave", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const permissions = { namespaces: "own", watches: [Kinds.ConfigMap], shards: "split" }
      const objects = manifestsOf({ name: "split", image: "split:1", permissions })
      expect(objects.at(-1).spec.replicas).toBe(2)
      yield* Manifests.apply(objects)
      const namespace = "split-system"
      yield* client.create(Kinds.ConfigMap, { metadata: { name: "a", namespace } })
      const [ran, refused] = [yield* Deferred.make(), yield* Deferred.make()]
      const replica = Controller.run({
        name: "split",
        for: Informer.make(Kinds.ConfigMap, { namespace }),
        reconcile: () => Deferred.succeed(ran, true),
      }).pipe(Sharding.run({ name: "split", shards: 2, retryPeriod: "200 millis" }))
      yield* runAs(namespace, "split", Effect.raceFirst(replica, ran), refused)
      expect(yield* Deferred.isDone(refused)).toBe(false)
      const { items } = yield* client.list(Kinds.Lease, { namespace })
      expect(items.map(({ metadata }) => metadata.name)).toEqual(["split-shard-0", "split-shard-1"])
    }),
  )

  it.scoped("the Pod is admitted where the restricted security standard is enforced, and a plain one is not", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const objects = manifestsOf({ name: "strict", image: "strict:1" })
      yield* Manifests.apply(objects)
      const metadata = { name: "a", namespace: "strict-system" }
      const admits = (spec) => Effect.isSuccess(client.create(Kinds.Pod, { metadata, spec }, { dryRun: true }))
      expect(yield* admits(objects.at(-1).spec.template.spec)).toBe(true)
      expect(yield* admits({ containers: [{ name: "a", image: "a" }] })).toBe(false)
    }),
  )
})
