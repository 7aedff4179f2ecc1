// The one scenario that every runtime runs. It reports what it saw, and the test that started it judges that.
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import * as Stream from "effect/Stream"
import {
  Client,
  Collection,
  Conditions,
  Controller,
  Crd,
  CustomResource,
  Discovery,
  EndpointReconciler,
  Informer,
  InformerStore,
  Kinds,
  Kube,
  LabelSelector,
  LeaderElection,
  Manifests,
  Pods,
  Prometheus,
  Quantity,
  Resource,
  Scale,
  ServiceAccounts,
  Wait,
  WatchStream,
} from "effect-kube"
import { Webhook } from "effect-kube/webhook"
import { onlyErrors, shouting } from "./effect3/parts.js"

const names = { group: "example.com", version: "v1", kind: "Greeting", plural: "greetings" }
const Greeting = CustomResource.make({
  ...names,
  spec: Schema.Struct({ text: Schema.String }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})
const Shouted = shouting(names)

const eventually = (probe) => Effect.retry(Effect.filterOrFail(probe, Boolean), Schedule.spaced("20 millis"))

/** A listed object, and then its live update and deletion, each made only once the one before has arrived. */
const watching = (client, namespace) =>
  Effect.gen(function* () {
    const metadata = { namespace, name: "watched", labels: { step: "watch" } }
    const set = (text) => client.apply(Kinds.ConfigMap, { metadata, data: { text } }, { fieldManager: "scenario" })
    const next = { SnapshotEnd: set("żółć 🙂"), Modified: client.delete(Kinds.ConfigMap, metadata) }
    yield* set("plain")
    const store = yield* (yield* InformerStore).make(Kinds.ConfigMap)
    const changes = []
    yield* (yield* WatchStream).watch(Kinds.ConfigMap, { namespace, labels: metadata.labels }).pipe(
      Stream.takeUntil((event) => event._tag === "Deleted"),
      Stream.runForEach((event) => {
        store.apply(event, (change) => changes.push(`${change._tag} ${change.object.data.text}`))
        return next[event._tag] ?? Effect.void
      }),
    )
    return { changes, stored: store.size }
  })

const resyncing = (client, namespace) =>
  Effect.gen(function* () {
    yield* client.create(Kinds.Secret, { metadata: { namespace, name: "quiet" } })
    const secrets = yield* Informer.make(Kinds.Secret, { namespace })
    const changes = yield* Stream.runCollect(Stream.take(secrets.subscribe({ resync: "1 second" }), 2))
    return Array.from(changes, (change) => `${change._tag} ${change.object.metadata.name}`)
  })

const merging = (client, namespace) =>
  Effect.gen(function* () {
    const stale = yield* client.create(Greeting, { metadata: { namespace, name: "shared" }, spec: { text: "hi" } })
    const set = (type) => Conditions.set(Greeting, stale, { type, status: "True", reason: "Done" })
    yield* Effect.forEach(["Signed", "Sealed"], set, { concurrency: 2 })
    const { status } = yield* client.get(Greeting, stale)
    const { spec } = yield* client.get(Shouted, stale)
    yield* client.delete(Greeting, stale)
    return { types: status.conditions.map(({ type }) => type), standalone: spec.text }
  })

// The addresses are only written into an object. Nothing dials them.
const publishing = (client, namespace) =>
  Effect.gen(function* () {
    const reconciler = yield* EndpointReconciler
    const name = "members"
    const round = Effect.zipRight(
      Effect.forEach(["192.0.2.2", "192.0.2.1"], (ip) =>
        reconciler.reconcile({ namespace, name, ip, ports: [{ port: 443 }], count: 2 }),
      ),
      client.get(Kinds.EndpointSlice, { namespace, name }),
    )
    const [first, second] = [yield* round, yield* round]
    return {
      addresses: second.endpoints.flatMap(({ addresses }) => addresses),
      rewritten: first.metadata.resourceVersion !== second.metadata.resourceVersion,
    }
  })

const controlling = (client, namespace) =>
  Effect.gen(function* () {
    const metadata = { namespace, name: "hello" }
    const cleaned = []
    yield* Controller.run({
      name: "greeter",
      for: Informer.make(Greeting, { namespace }),
      owns: [Informer.make(Kinds.ConfigMap, { namespace })],
      reconcile: (greeting) =>
        Effect.zipRight(
          client.apply(Kinds.ConfigMap, { metadata, data: greeting.spec }, { owner: greeting }),
          Conditions.set(Greeting, greeting, { type: "Ready", status: "True", reason: "Applied" }),
        ),
      cleanup: (greeting) => Effect.sync(() => cleaned.push(greeting.metadata.name)),
    }).pipe(
      LeaderElection.run({ name: "greeter", namespace }),
      Effect.tapErrorCause(Effect.logError),
      Effect.forkScoped,
    )

    yield* client.create(Greeting, { metadata, spec: { text: "hello" } })
    const [ready] = yield* eventually(Effect.map(client.get(Greeting, metadata), ({ status }) => status?.conditions))
    yield* client.delete(Kinds.ConfigMap, metadata)
    const repaired = yield* eventually(client.get(Kinds.ConfigMap, metadata))
    yield* client.delete(Greeting, metadata)
    const gone = yield* eventually(Effect.flip(client.get(Greeting, metadata)))
    return {
      ready: ready.status,
      repaired: repaired.data.text,
      owner: repaired.metadata.ownerReferences[0].kind,
      cleaned: [...new Set(cleaned)],
      gone: gone._tag,
    }
  })

const deploying = (_, namespace) =>
  Effect.gen(function* () {
    const objects = yield* Manifests.parse(
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: deployed, labels: {app: web}}\nimmutable: on\ndata: {size: 1.5Gi}",
    )
    const [{ metadata, immutable, data }] = yield* Wait.allReady(yield* Manifests.apply(objects, { namespace }))
    yield* Wait.allDeleted(yield* Manifests.delete(objects, { namespace }))
    const matches = yield* LabelSelector.matcher({ matchLabels: { app: "web" } })
    return { immutable, selected: matches(metadata.labels), size: Quantity.format(yield* Quantity.parse(data.size)) }
  })

/** The Pod is on no node, so its log is empty. */
const operating = (client, namespace) =>
  Effect.gen(function* () {
    const labels = { app: "web" }
    const metadata = { namespace, name: "web", labels }
    const template = { metadata, spec: { containers: [{ name: "main", image: "web:1" }] } }
    const resource = yield* Discovery.resolve("deploy")
    yield* client.create(resource, { metadata, spec: { selector: { matchLabels: labels }, template } })
    const scale = yield* Scale.set(resource, metadata, 0)
    const pod = yield* client.create(Kinds.Pod, template)
    const lines = yield* Stream.runCount(Pods.logs(pod))
    yield* Pods.evict(pod)
    const { token } = yield* ServiceAccounts.token(yield* client.create(Kinds.ServiceAccount, { metadata }))
    return {
      kind: resource.kind,
      replicas: scale.spec.replicas,
      lines,
      evicted: (yield* Effect.flip(client.get(Kinds.Pod, pod)))._tag,
      token: Redacted.value(token).length > 0 && JSON.stringify(token),
      deleted: (yield* Collection.delete(resource, { namespace, labels })).map(({ name }) => name),
    }
  })

const admitting = () =>
  Effect.gen(function* () {
    const hook = Webhook.mutate({
      name: "labels.example.com",
      for: Kinds.ConfigMap,
      handle: (map) => Effect.succeed({ ...map, data: { mood: "🙂" } }),
    })
    const handle = yield* Webhook.handler([hook])
    const request = { uid: "1", operation: "CREATE", object: { metadata: { name: "a" } } }
    const body = JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request })
    const answer = yield* Effect.promise(() =>
      handle(new Request("https://hook/labels.example.com?timeout=10s", { method: "POST", body })),
    )
    const { response } = yield* Effect.promise(() => answer.json())
    return {
      patch: JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(response.patch), (char) => char.charCodeAt(0)))),
      counted: (yield* Prometheus.text).includes('requests_total{code="200",webhook="/labels.example.com"} 1'),
    }
  })

/** The fields at fault in an object that misses a pattern, one that breaks a rule, and a valid one. */
const validating = (client, namespace) =>
  Effect.gen(function* () {
    const spec = {
      type: "object",
      properties: { code: { type: "string", maxLength: 9, pattern: "^\\pL+\\z" } },
      "x-kubernetes-validations": [{ rule: "self.code.matches('(?i)^Ż') && size(bytes(self.code)) == 5" }],
    }
    const schema = { openAPIV3Schema: { type: "object", properties: { spec } } }
    yield* client.apply(Kinds.CustomResourceDefinition, {
      metadata: { name: "codes.example.com" },
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { kind: "Code", plural: "codes" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    })
    const Code = Resource.make({ ...names, kind: "Code", plural: "codes" })
    yield* eventually(client.list(Code, { namespace }))
    return yield* Effect.forEach(["żó1", "abc", "żól"], (code) =>
      client.create(Code, { metadata: { namespace, name: "a" }, spec: { code } }).pipe(
        Effect.as([]),
        Effect.catchTag("Invalid", ({ causes }) => Effect.succeed(causes.map(({ field }) => field))),
      ),
    )
  })

/** Runs in a new namespace of the cluster that the layer connects to. */
export const scenario = (connection, namespace) =>
  Effect.gen(function* () {
    const client = yield* Client
    yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
    yield* Crd.install(Greeting)
    const report = {}
    for (const [name, step] of Object.entries({
      watching,
      resyncing,
      merging,
      publishing,
      controlling,
      operating,
      deploying,
      admitting,
      validating,
    })) {
      report[name] = yield* Effect.scoped(step(client, namespace)).pipe(
        Effect.raceFirst(Effect.delay(Effect.fail(new Error(`${name} did not finish`)), "40 seconds")),
      )
    }
    return report
  }).pipe(Effect.provide(Kube.layer()), Effect.provide(connection), onlyErrors, Effect.runPromise)
