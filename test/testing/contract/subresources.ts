import { expect } from "@effect/vitest"
import { Effect, Redacted } from "effect"
import { Collection, Kinds, Pods, Scale, ServiceAccounts } from "effect-kube"
import { install } from "./discovery.js"
import { ConfigMap, Deployment, deployment, merge, named, names, refusal, versionOf } from "./stage.js"

const { Pod, PodDisruptionBudget, ServiceAccount } = Kinds

const setStatus = (client, resource, ref, status) =>
  client.patch(resource, ref, merge({ status }), { subresource: "status" })

export const pod = (name, spec = {}) => ({
  metadata: { name, labels: { app: "web" } },
  spec: { containers: [{ name: "main", image: "web:1" }], ...spec },
})

const running = (client, name, ready = "True") =>
  Effect.flatMap(client.create(Pod, pod(name)), (made) =>
    setStatus(client, Pod, made, { phase: "Running", conditions: [{ type: "Ready", status: ready }] }),
  )

/** No disruption controller runs on either server, so the status stays as it is written. */
const budget = (client, name, status, selector = { matchLabels: { app: "web" } }) =>
  Effect.tap(
    client.create(PodDisruptionBudget, { metadata: { name }, spec: { minAvailable: 1, selector } }),
    (made) => status && setStatus(client, PodDisruptionBudget, made, { observedGeneration: 1, ...status }),
  )

export const scale = {
  *"scale reads and sets the replicas, and nothing else"({ client }) {
    const made = yield* client.create(Deployment, deployment("web", { replicas: 2 }))
    const { metadata } = yield* setStatus(client, Deployment, made, { replicas: 1 })
    expect(yield* Scale.get(Deployment, made)).toMatchObject({
      metadata: { name: "web", uid: metadata.uid, resourceVersion: metadata.resourceVersion },
      spec: { replicas: 2 },
      status: { replicas: 1, selector: "app=web" },
    })
    expect((yield* Scale.set(Deployment, made, 9, { dryRun: true })).spec).toEqual({ replicas: 9 })
    const zero = yield* Scale.set(Deployment, { name: "web" }, 0)
    expect(zero.spec).toEqual({ replicas: 0 })
    const after = yield* client.get(Deployment, made)
    expect([after.spec, after.metadata.generation]).toEqual([{ ...made.spec, replicas: 0 }, 2])
    expect(versionOf(yield* Scale.set(Deployment, made, 0))).toBe(versionOf(after))
    yield* Scale.set(Deployment, made, 1, { resourceVersion: versionOf(zero) })
    yield* Scale.set(Deployment, made, 3, { fieldManager: "scaler" })
    expect((yield* client.get(Deployment, made)).metadata.managedFields).toContainEqual(
      expect.objectContaining({
        manager: "scaler",
        subresource: "scale",
        fieldsV1: { "f:spec": { "f:replicas": {} } },
      }),
    )
    expect(yield* refusal(Scale.set(Deployment, made, 4, { resourceVersion: versionOf(zero) }))).toBe("Conflict 409")
  },

  *"a Scale can be replaced, applied and patched in every way"({ client, raw }) {
    yield* client.create(Deployment, deployment("web", { replicas: 1 }))
    const write = (verb, type, body, query) =>
      raw({
        verb,
        resource: Deployment,
        name: "web",
        subresource: "scale",
        headers: { "content-type": `application/${type}` },
        body,
        query,
      })
    const whole = (replicas) => ({
      apiVersion: "autoscaling/v1",
      kind: "Scale",
      metadata: { name: "web" },
      spec: { replicas },
    })
    const answers = yield* Effect.all([
      write("update", "json", whole(2)),
      write("patch", "json-patch+json", [{ op: "replace", path: "/spec/replicas", value: 3 }]),
      write("patch", "strategic-merge-patch+json", { spec: { replicas: 4 } }),
      write("patch", "apply-patch+yaml", whole(5), { fieldManager: "a", force: "true" }),
    ])
    expect(answers.map(({ spec }) => spec.replicas)).toEqual([2, 3, 4, 5])
    expect(yield* refusal(write("update", "json", whole(-1)))).toBe("Invalid 422 spec.replicas")
    expect(yield* refusal(write("delete", "json"))).toBe("Rejected 405")
  },

  *"a custom resource scales by the paths in its definition"({ client, namespace }) {
    const paths = {
      specReplicasPath: ".spec.pool.size",
      statusReplicasPath: ".status.size",
      labelSelectorPath: ".status.pods",
    }
    const Herd = yield* install(client, `${namespace}.example.com`, "Herd", { subresources: { scale: paths } })
    const status = { size: 1, pods: "herd=a" }
    const herd = yield* client.create(Herd, {
      metadata: { name: "a" },
      spec: { pool: { size: 2, kept: true } },
      status,
    })
    expect(yield* Scale.set(Herd, herd, 5)).toMatchObject({
      spec: { replicas: 5 },
      status: { replicas: 1, selector: "herd=a" },
    })
    expect((yield* client.get(Herd, herd)).spec).toEqual({ pool: { size: 5, kept: true } })
    const bare = yield* client.create(Herd, { metadata: { name: "b" } })
    expect(yield* refusal(Scale.get(Herd, bare))).toBe("ServerError 500")
    expect((yield* Scale.set(Herd, bare, 1)).spec.replicas).toBe(1)
  },

  *"scale tells a missing object from a missing subresource, where the server does"({ client }) {
    const said = (...args) => Effect.map(Effect.flip(Scale.get(...args)), ({ _tag, detail }) => `${_tag} ${detail}`)
    expect(yield* said(Deployment, { name: "none" })).toMatch(/^NotFound .*"none" not found$/)
    expect(yield* said(ConfigMap, yield* client.create(ConfigMap, named("a")))).toMatch(
      /^NotFound .*no scale subresource$/,
    )
  },
}

export const eviction = {
  *"an eviction deletes the Pod that was read, and no successor"({ client, exists }) {
    const first = yield* running(client, "a")
    yield* Pods.evict(first, { dryRun: true })
    expect(yield* exists(Pod, first)).toBe(true)
    yield* Pods.evict(first, { gracePeriodSeconds: 0 })
    expect(yield* refusal(Pods.evict(first))).toBe("NotFound 404")
    yield* running(client, "a")
    expect(yield* refusal(Pods.evict(first))).toBe("Conflict 409")
    yield* Pods.evict({ name: "a" })
    expect(yield* exists(Pod, first)).toBe(false)
  },

  *"each eviction uses up a disruption, and then the budget blocks"({ client, namespace, exists }) {
    const [a, b] = [yield* running(client, "a"), yield* running(client, "b")]
    const made = yield* budget(client, "keep-one", { disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1 })
    yield* budget(client, "others", undefined, {
      matchExpressions: [{ key: "app", operator: "NotIn", values: ["web"] }],
    })
    yield* budget(client, "nobody", undefined, null)
    yield* Pods.evict(a, { dryRun: true })
    yield* Pods.evict(a)
    const { status } = yield* client.get(PodDisruptionBudget, made)
    expect([status.disruptionsAllowed, Object.keys(status.disruptedPods)]).toEqual([0, ["a"]])
    const error = yield* Effect.flip(Pods.evict(b))
    expect(error).toMatchObject({ _tag: "EvictionBlocked", namespace, name: "b", uid: b.metadata.uid })
    expect(error.message).toMatch(/^Cannot evict Pod "scene-\d+\/b": .*keep-one/)
    expect([yield* exists(Pod, a), yield* exists(Pod, b)]).toEqual([false, true])
  },

  *"a budget without a current status blocks, and asks for a wait that is not made"({ client }) {
    yield* running(client, "a")
    yield* budget(client, "all", undefined, {})
    const error = yield* Effect.flip(Pods.evict({ name: "a" }))
    expect(error).toMatchObject({ _tag: "EvictionBlocked", uid: undefined, retryAfterSeconds: 10 })
    yield* budget(client, "second")
    expect(yield* refusal(Pods.evict({ name: "a" }))).toBe("ServerError 500")
  },

  *"a Pod that is pending, or unready while its budget is met, may go"({ client }) {
    const made = yield* budget(client, "web", { disruptionsAllowed: 0, currentHealthy: 0, desiredHealthy: 1 })
    yield* Pods.evict(yield* client.create(Pod, pod("pending")))
    const unready = yield* running(client, "unready", "False")
    expect(yield* refusal(Pods.evict(unready))).toBe("EvictionBlocked")
    yield* setStatus(client, PodDisruptionBudget, made, { currentHealthy: 1 })
    yield* Pods.evict(unready)
  },
}

export const tokens = {
  *"a token is redacted, and lasts as long as was asked"({ client }) {
    const account = yield* client.create(ServiceAccount, { metadata: { name: "robot" } })
    const minutesOf = ({ expiresAt }) => Math.round((expiresAt.getTime() - Date.now()) / 600_000) * 10
    const issued = yield* ServiceAccounts.token(account)
    expect(JSON.stringify(issued)).not.toContain(Redacted.value(issued.token))
    const short = yield* ServiceAccounts.token({ name: "robot" }, { duration: "20 minutes", audiences: ["vault"] })
    expect([minutesOf(issued), minutesOf(short)]).toEqual([60, 20])
    expect(Redacted.value(short.token)).not.toBe(Redacted.value(issued.token))
    expect(yield* refusal(ServiceAccounts.token({ name: "nobody" }))).toBe("NotFound 404")
  },

  *"a token is bound only to an object that exists and fits"({ client }) {
    const account = yield* client.create(ServiceAccount, { metadata: { name: "robot" } })
    const bind = (boundTo) => ServiceAccounts.token(account, { boundTo })
    const secret = yield* client.create(Kinds.Secret, { metadata: { name: "a" } })
    yield* bind(secret)
    yield* bind(yield* client.create(Pod, pod("ours", { serviceAccountName: "robot" })))
    expect(yield* refusal(bind(yield* client.create(Pod, pod("theirs"))))).toBe("Invalid 400")
    expect(yield* refusal(bind(yield* client.create(ConfigMap, named("a"))))).toBe("Invalid 400")
    yield* client.delete(Kinds.Secret, secret)
    expect(yield* refusal(bind(secret))).toBe("NotFound 404")
    yield* client.create(Kinds.Secret, { metadata: { name: "a" } })
    expect(yield* refusal(bind(secret))).toBe("Conflict 409")
  },
}

export const collections = {
  *"deleting a collection takes what is selected, in one namespace"({ client, namespace, exists }) {
    const old = { labels: { age: "old" } }
    const other = yield* client.create(Kinds.Namespace, { metadata: { name: `${namespace}-other` } })
    const outside = yield* client.create(ConfigMap, named("a", { ...old, namespace: other.metadata.name }))
    const all = [named("a", old), named("b", { ...old, finalizers: ["example.com/keep"] }), named("c"), named("d")]
    for (const manifest of all) yield* client.create(ConfigMap, manifest)
    const left = Effect.map(client.list(ConfigMap, { namespace }), ({ items }) => names(items).join(""))
    const selected = [
      { namespace, name: "a" },
      { namespace, name: "b" },
    ]
    expect([yield* Collection.delete(ConfigMap, { ...old, dryRun: true }), yield* left]).toEqual([selected, "abcd"])
    expect([yield* Collection.delete(ConfigMap, old), yield* left]).toEqual([selected, "bcd"])
    expect(yield* Collection.delete(ConfigMap, { labels: "age=none" })).toEqual([])
    yield* Collection.delete(ConfigMap, { fields: { "metadata.name": "c" } })
    expect(yield* left).toBe("bd")
    expect(yield* refusal(Collection.delete(ConfigMap, { fields: "data.k=1" }))).toBe("Invalid 400")
    yield* Collection.delete(ConfigMap, { all: true })
    expect([yield* left, yield* exists(ConfigMap, outside)]).toEqual(["b", true])
  },

  *"a collection may be custom or cluster-scoped, and its deletion has a policy"({ client, namespace }) {
    const labels = { scene: namespace }
    const Crate = yield* install(client, `${namespace}.example.com`, "Crate")
    const crate = yield* client.create(Crate, { metadata: { name: "a", labels } })
    yield* client.create(ConfigMap, named("child", { finalizers: ["example.com/keep"] }), { owner: crate })
    expect(yield* Collection.delete(Crate, { labels, propagation: "Foreground" })).toEqual([{ namespace, name: "a" }])
    expect((yield* client.get(Crate, crate)).metadata.finalizers).toEqual(["foregroundDeletion"])
    yield* client.create(Kinds.ClusterRole, { metadata: { name: namespace, labels } })
    expect(yield* Collection.delete(Kinds.ClusterRole, { labels })).toEqual([{ name: namespace }])
    expect(yield* refusal(Collection.delete(Kinds.Namespace, { labels }))).toBe("Rejected 405")
  },
}
