import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds, Owner, Version } from "effect-kube"
import { sample } from "./builtIns.js"
import { ConfigMap, eventually, merge, named, refusal, versionOf } from "./stage.js"

const keep = { finalizers: ["example.com/keep"] }
const finalizers = (list) => merge({ metadata: { finalizers: list } })

/**
 * A real garbage collector does not orphan a child that it has yet to see, and then deletes it. It sees the objects of one
 * kind in order, so it knows a child once it has collected a later object whose owner does not exist.
 */
const untilCollectorKnows = ({ client, gone }, { kind, metadata: { name } }) =>
  Effect.gen(function* () {
    const [resource, manifest] =
      kind === "ConfigMap" ? [ConfigMap, named(`${name}-probe`)] : sample(kind, {}, `${name}-probe`)
    const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "absent", uid: crypto.randomUUID() }]
    yield* gone(
      resource,
      yield* client.create(resource, { ...manifest, metadata: { ...manifest.metadata, ownerReferences } }),
    )
  })

export const deletion = {
  *"a delete answers with a Status, or with the object if finalizers keep it"({ client, raw }) {
    const a = yield* client.create(ConfigMap, named("a"))
    yield* client.create(ConfigMap, named("b", keep))
    const remove = (name) => raw({ verb: "delete", resource: ConfigMap, name })
    expect(yield* remove("a")).toEqual({
      kind: "Status",
      apiVersion: "v1",
      metadata: {},
      status: "Success",
      details: { name: "a", kind: "configmaps", uid: a.metadata.uid },
    })
    const kept = yield* remove("b")
    expect(kept.metadata).toMatchObject({ deletionTimestamp: expect.any(String), deletionGracePeriodSeconds: 0 })
    expect(yield* remove("b")).toEqual(kept)
  },

  *"a delete's preconditions must hold"({ client, exists }) {
    const a = yield* client.create(ConfigMap, named("a"))
    const remove = (preconditions) => client.delete(ConfigMap, a, { preconditions })
    expect(yield* refusal(remove({ uid: "other" }))).toBe("Conflict 409")
    expect(yield* refusal(remove({ resourceVersion: "1" }))).toBe("Conflict 409")
    yield* client.delete(ConfigMap, a, { preconditions: { uid: a.metadata.uid }, dryRun: true })
    yield* remove({ uid: a.metadata.uid, resourceVersion: versionOf(a) })
    expect(yield* exists(ConfigMap, a)).toBe(false)
  },

  *"removing the last finalizer answers with the old version, and the deletion has a new one"({ client, watchFrom }) {
    const a = yield* client.create(ConfigMap, named("a", { finalizers: ["a.io/x", "a.io/y"] }))
    yield* client.delete(ConfigMap, a)
    const adding = client.patch(ConfigMap, a, finalizers(["a.io/x", "a.io/z"]))
    expect(yield* refusal(adding)).toBe("Invalid 422 metadata.finalizers")
    const one = yield* client.patch(ConfigMap, a, finalizers(["a.io/y"]))
    const events = yield* watchFrom(ConfigMap, one)
    const none = yield* client.patch(ConfigMap, a, finalizers([]))
    expect([versionOf(none), none.metadata.finalizers]).toEqual([versionOf(one), undefined])
    const { type, object } = yield* events.next
    expect([type, object.metadata.finalizers]).toEqual(["DELETED", ["a.io/y"]])
    expect(Version.compare(versionOf(object), versionOf(one))).toBe("newer")
    expect(yield* refusal(client.patch(ConfigMap, a, finalizers([])))).toBe("NotFound 404")
  },
}

const family = (client, metadata) =>
  Effect.gen(function* () {
    const owner = yield* client.create(ConfigMap, named("owner"))
    return { owner, child: yield* client.create(ConfigMap, named("child", metadata), { owner }) }
  })

const referenceTo = ({ apiVersion, kind, metadata: { name, uid } }) => ({ apiVersion, kind, name, uid })

/** These need the controller manager on a real control plane. */
export const collection = {
  *"dependents go after their owner, unless another owner remains"({ client, gone }) {
    const { owner, child } = yield* family(client)
    const grandchild = yield* client.create(ConfigMap, named("grandchild"), { owner: child })
    const other = yield* client.create(ConfigMap, named("other"))
    const manifest = yield* Owner.set(named("shared", { namespace: other.metadata.namespace }), other, {
      controller: false,
    })
    const shared = yield* client.create(ConfigMap, manifest, { owner })
    yield* client.delete(ConfigMap, owner, { propagation: "Background" })
    yield* gone(ConfigMap, grandchild)
    const left = yield* eventually(client.get(ConfigMap, shared), ({ metadata }) => metadata.ownerReferences.length < 2)
    expect(left.metadata.ownerReferences).toMatchObject([{ name: "other" }])
  },

  *"orphans stay, and lose their reference"({ client, gone }) {
    const { owner, child } = yield* family(client)
    yield* untilCollectorKnows({ client, gone }, child)
    yield* client.delete(ConfigMap, owner, { propagation: "Orphan" })
    yield* gone(ConfigMap, owner)
    expect((yield* client.get(ConfigMap, child)).metadata.ownerReferences).toBeUndefined()
  },

  *"in the foreground, an owner waits for its dependents"({ client, gone }) {
    const { owner, child } = yield* family(client, keep)
    yield* client.delete(ConfigMap, owner, { propagation: "Foreground" })
    yield* eventually(client.get(ConfigMap, child), ({ metadata }) => metadata.deletionTimestamp)
    expect((yield* client.get(ConfigMap, owner)).metadata.finalizers).toEqual(["foregroundDeletion"])
    yield* client.patch(ConfigMap, child, finalizers(null))
    yield* gone(ConfigMap, owner)
  },

  *"a Job's or a ReplicationController's Pods stay, unless the delete names a policy"({ client, gone }) {
    for (const [name, kind, propagation] of [
      ["a", "Job"],
      ["b", "ReplicationController"],
      ["c", "Job", "Background"],
    ]) {
      const owner = yield* client.create(...sample(kind, {}, name))
      const pod = yield* client.create(...sample("Pod", {}, name), { owner })
      yield* untilCollectorKnows({ client, gone }, pod)
      yield* client.delete(Kinds[kind], owner, { propagation })
      yield* gone(Kinds[kind], owner)
      if (propagation) yield* gone(Kinds.Pod, pod)
      else expect((yield* client.get(Kinds.Pod, pod)).metadata.ownerReferences).toBeUndefined()
    }
  },

  *"a policy in an object's finalizers holds, unless the delete names another"({ client, gone }) {
    for (const [name, propagation] of [["a"], ["b", "Background"]]) {
      const owner = yield* client.create(ConfigMap, named(name, { finalizers: ["orphan"] }))
      const child = yield* client.create(ConfigMap, named(`${name}-child`), { owner })
      yield* untilCollectorKnows({ client, gone }, child)
      yield* client.delete(ConfigMap, owner, { propagation })
      yield* gone(ConfigMap, owner)
      if (propagation) yield* gone(ConfigMap, child)
      else expect((yield* client.get(ConfigMap, child)).metadata.ownerReferences).toBeUndefined()
    }
  },

  *"a child goes if its owner is in another namespace, or is not what the reference says"({
    client,
    namespace,
    raw,
    gone,
    exists,
  }) {
    const elsewhere = `${namespace}-other`
    yield* client.create(Kinds.Namespace, { metadata: { name: elsewhere } })
    const owner = yield* client.create(ConfigMap, named("owner"))
    for (const [name, reference, where = namespace] of [
      ["away", referenceTo(owner), elsewhere],
      ["uid", { ...referenceTo(owner), uid: "made-up" }],
      ["name", { ...referenceTo(owner), name: "another" }],
      ["kind", { ...referenceTo(owner), kind: "Secret" }],
    ]) {
      const body = named(name, { ownerReferences: [reference] })
      yield* raw({ verb: "create", resource: ConfigMap, namespace: where, body })
      yield* gone(ConfigMap, { name, namespace: where })
    }
    expect(yield* exists(ConfigMap, owner)).toBe(true)
  },

  *"a child stays if it is cluster-scoped and its owner is not, or if its owner's kind is not served"({
    client,
    namespace,
    raw,
    gone,
    exists,
  }) {
    const { owner, child } = yield* family(client)
    const create = (resource, reference) =>
      raw({ verb: "create", resource, body: { metadata: { name: namespace, ownerReferences: [reference] } } })
    const role = yield* create(Kinds.ClusterRole, referenceTo(owner))
    const stray = yield* create(ConfigMap, { apiVersion: "nowhere.example.com/v1", kind: "X", name: "x", uid: "x" })
    yield* client.delete(ConfigMap, owner)
    yield* gone(ConfigMap, child)
    // The collector has had its turn once a later deletion has been carried out too.
    const later = yield* family(client)
    yield* client.delete(ConfigMap, later.owner)
    yield* gone(ConfigMap, later.child)
    expect([yield* exists(Kinds.ClusterRole, role), yield* exists(ConfigMap, stray)]).toEqual([true, true])
  },

  *"a namespaced child goes with a cluster-scoped owner"({ client, namespace, gone }) {
    const owner = yield* client.create(Kinds.ClusterRole, { metadata: { name: namespace } })
    const child = yield* client.create(ConfigMap, named("child"), { owner })
    yield* client.delete(Kinds.ClusterRole, owner)
    yield* gone(ConfigMap, child)
  },

  *"deleting a namespace deletes what is in it"({ client, namespace, gone }) {
    const a = yield* client.create(ConfigMap, named("a"))
    yield* client.delete(Kinds.Namespace, { name: namespace })
    yield* gone(ConfigMap, a)
    expect((yield* client.list(ConfigMap, { namespace })).items).toEqual([])
  },
}
